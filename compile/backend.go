package compile

import (
	"errors"
	"sync"
	"sync/atomic"

	"zcc/ast"
	"zcc/codegen"
	"zcc/codegen/amd64"
	"zcc/codegen/instrument"
	"zcc/codegen/ir"
	"zcc/codegen/opt"
	"zcc/codegen/opt/ipo"
	"zcc/codegen/x86"
	"zcc/diag"
	"zcc/source"
)

// A backend receives functions as they are lowered, and generates their code.
//
// At -O0 a function is compiled concurrently with parsing. With optimization it is only prepared at that
// point, and is compiled after the optimizer has analyzed the whole unit.
type backend struct {
	*compilation
	program          *opt.Program
	writer           x86.Writer
	workers          []worker
	tasks            pipeline[task]
	annotator        *annotator       // nil without -fverbose-asm
	hasOversizedFunc bool             // whether isOversized holds for any function so far
	cpuDetection     *ir.CPUDetection // set once the unit has ended

	// Owned by the goroutine that is retiring tasks.
	err                 error
	selectionErrors     []*amd64.Error
	deferredDiagnostics []*ir.DeferredDiagnostic
	frameReports        []frameReport
	remarks             []opt.Remark
	avx2Symbols         []*ir.Global

	needsAssembler atomic.Bool // the unit needs the external assembler, so the parser may stop

	mu        sync.Mutex
	freeFuncs []*ir.Func
}

// A worker holds the buffers of one thread. Each is created on first use.
type worker struct {
	optimizer *opt.PassManager
	selector  *amd64.Compiler
	emitter   x86.Emitter
}

// A task is one taskSpec and its results.
type task struct {
	taskSpec
	fragment            x86.Fragment
	avx2Fragment        *x86.Fragment // nil unless the function dispatches
	avx2Symbol          *ir.Global
	remarks             []opt.Remark
	stackUsage          amd64.StackUsage
	deferredDiagnostics []*ir.DeferredDiagnostic
	err                 error
}

// A taskSpec describes the work of a task on one function.
type taskSpec struct {
	kind taskKind
	body *ir.Func
	node *ipo.Node
	asm  string
	// measuresStack requests task.stackUsage.
	measuresStack bool

	// For internal error reports.
	name string
	pos  source.Pos
}

type taskKind uint8

const (
	compileBody      taskKind = iota
	prepareBody               // pass body to the optimizer, as the call graph node
	compileOptimized          // finish optimizing node, and compile the result
	writeAsm
)

func (b *backend) scheduleTask(s taskSpec, weight int) {
	s.measuresStack = (s.kind == compileBody || s.kind == compileOptimized) && (b.opts.ReportsStackUsage || limitsStackUsage(b.ctx.Diags))
	b.tasks.allocateTask().taskSpec = s
	b.tasks.submitTask(weight)
}

func (c *compilation) newBackend() *backend {
	threads := max(c.opts.Workers, 1)
	if c.timer != nil || c.opts.Dump.IR != "" || c.opts.Code.VerboseAsm {
		threads = 1
	}
	b := &backend{compilation: c, program: opt.NewProgram(c.buildOptimizerOptions()), workers: make([]worker, threads)}
	b.tasks = pipeline[task]{workerCount: threads, runTask: b.runTask, retireTask: b.retireTask}
	if c.opts.Code.VerboseAsm {
		b.annotator = &annotator{c.ctx.Files, make(map[string][]string)}
	}
	if c.OutputKind == Object {
		b.writer = x86.NewELFWriter(c.Output, c.buildWriterOptions())
	} else {
		b.writer = x86.NewTextWriter(c.Output, c.buildWriterOptions())
	}
	return b
}

// NewFunc returns a recycled or new ir.Func for the next function to be lowered.
func (b *backend) NewFunc() *ir.Func {
	b.mu.Lock()
	defer b.mu.Unlock()
	n := len(b.freeFuncs)
	if n == 0 {
		return new(ir.Func)
	}
	f := b.freeFuncs[n-1]
	b.freeFuncs = b.freeFuncs[:n-1]
	return f
}

// isOversized reports whether f is too large for its buffers to be reused: they would outlive their stage, and more
// than double peak memory.
func isOversized(f *ir.Func) bool { return len(f.Insts) > 1<<18 }

func (b *backend) recycleFunc(f *ir.Func) {
	if isOversized(f) {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.freeFuncs = append(b.freeFuncs, f)
}

// Emit schedules the lowered function f.
func (b *backend) Emit(f *ir.Func) {
	b.dumpIR(f, LoweredIR)
	s := taskSpec{kind: prepareBody, body: f, node: b.program.Add(f), name: f.Global.Name, pos: f.Pos}
	if s.node == nil {
		s.kind = compileBody
	}
	b.hasOversizedFunc = b.hasOversizedFunc || isOversized(f)
	b.scheduleTask(s, len(f.Insts))
	if b.needsAssembler.Load() {
		b.ctx.Diags.Report(fatalNeedsAssembler, source.NoPos)
	}
}

// emitAsm schedules file-scope assembly, which may define symbols or macros that later functions use.
func (b *backend) emitAsm(list []*ast.Asm) {
	for _, asm := range list {
		b.scheduleTask(taskSpec{kind: writeAsm, asm: asm.Template, pos: asm.Pos()}, 0)
	}
}

// optimizedFuncWeight estimates the size of an optimized function, which is not known in advance.
const optimizedFuncWeight = batchWeight / 2

// finishUnit compiles the deferred functions, and writes the rest of the unit.
func (b *backend) finishUnit(unit *ir.Unit) error {
	b.tasks.waitForTasks()
	if b.flushDiagnostics() {
		return b.err
	}
	if !b.program.IsEmpty() {
		b.timer.enterStage(stageOptimize)
		optimizers := make([]*opt.PassManager, len(b.workers))
		for i := range optimizers {
			optimizers[i] = b.getOptimizer(&b.workers[i])
		}
		functions := b.program.Finish(unit, optimizers)
		b.cpuDetection = ir.NewCPUDetection(unit)
		if b.hasOversizedFunc {
			clear(b.workers)
		}
		for _, node := range functions {
			b.scheduleTask(taskSpec{kind: compileOptimized, node: node, name: node.Global.Name, pos: node.Pos}, optimizedFuncWeight)
		}
		if b.tasks.waitForTasks(); b.flushDiagnostics() {
			return b.err
		}
	}
	if b.timer != nil {
		b.timer.passTimes = b.program.PassTimes()
	}
	b.timer.enterStage(stageEmit)
	if len(b.avx2Symbols) > 0 {
		if err := b.addCPUDetection(unit); err != nil {
			return err
		}
	}
	if b.opts.Code.Function.Sanitizers.Has(codegen.SanitizeAddress | codegen.SanitizeThread) {
		for _, f := range instrument.FinishUnit(unit, b.Path, &b.opts.Code) {
			b.scheduleTask(taskSpec{kind: compileBody, body: f, name: f.Global.Name}, len(f.Insts))
		}
		if b.tasks.waitForTasks(); b.flushDiagnostics() {
			return b.err
		}
	}
	for _, text := range unit.Asm {
		if err := b.writer.AddAsm(text); err != nil {
			return err
		}
	}
	if err := b.writer.FinishUnit(unit); err != nil || !b.opts.Code.ReportsVectorization {
		return err
	}
	return b.writeRemarks(b.remarks, unit.Debug.Files)
}

// addCPUDetection defines the symbols that the dispatching functions of unit refer to.
func (b *backend) addCPUDetection(unit *ir.Unit) error {
	b.cpuDetection.AddTo(unit, b.avx2Symbols)
	var fragment x86.Fragment
	if err := b.writer.NewEmitter().EmitFunc(amd64.BuildCPUDetector(b.cpuDetection), &fragment); err != nil {
		return err
	}
	return b.writer.AddFunc(&fragment)
}

var (
	errCannotCompile = &diag.Message{Class: diag.Error, Format: "%s"}
	// fatalNeedsAssembler only stops the parser: no diagnostic is printed after ErrNeedsAssembler.
	fatalNeedsAssembler = &diag.Message{Class: diag.Fatal, Format: "the unit needs the assembler"}
)

// flushDiagnostics reports the deferred diagnostics, and returns whether compilation has failed. The pipeline
// must be drained.
func (b *backend) flushDiagnostics() bool {
	for _, e := range b.selectionErrors {
		b.ctx.Diags.Report(errCannotCompile, e.Pos, e.Text)
	}
	for _, c := range b.deferredDiagnostics {
		c.Report(b.ctx.Diags)
	}
	for i := range b.frameReports {
		b.frameReports[i].checkLimits(b.ctx.Diags)
		if b.opts.ReportsStackUsage {
			b.stackUsageReport = b.frameReports[i].appendReportLine(b.stackUsageReport, b.compilation)
		}
	}
	b.selectionErrors, b.deferredDiagnostics, b.frameReports = nil, nil, nil
	return b.err != nil || b.ctx.Diags.ErrorCount() > 0
}

func (b *backend) getOptimizer(w *worker) *opt.PassManager {
	if w.optimizer == nil {
		w.optimizer = b.program.NewPassManager()
	}
	return w.optimizer
}

// runTask runs t on a worker thread.
func (b *backend) runTask(thread int, t *task) {
	w := &b.workers[thread]
	defer b.timer.enterStage(b.timer.enterStage(stageOptimize))
	defer t.recoverPanic(&t.err)

	t.deferredDiagnostics, t.avx2Fragment, t.remarks, t.stackUsage, t.err = nil, nil, nil, amd64.StackUsage{}, nil
	switch t.kind {
	case compileBody:
		b.compileFunc(w, t, t.body, &t.fragment)
		b.recycleFunc(t.body)
	case prepareBody:
		wasOversized := isOversized(t.body)
		if b.getOptimizer(w).RunEarlyPasses(t.node, t.body); wasOversized {
			w.optimizer = nil
		}
		b.recycleFunc(t.body)
	case compileOptimized:
		result := b.getOptimizer(w).CompileVersions(t.node, b.cpuDetection)
		f := result.Baseline
		if isOversized(f) {
			f, w.optimizer = new(*f), nil // f is owned by the optimizer
		}
		t.remarks = result.Remarks
		if b.compileFunc(w, t, f, &t.fragment); result.AVX2 != nil && t.err == nil {
			t.avx2Fragment, t.avx2Symbol = new(x86.Fragment), result.AVX2.Global
			b.compileFunc(w, t, result.AVX2, t.avx2Fragment)
		}
	}
	t.body = nil
}

// compileFunc compiles f, a version of the function of t, into fragment.
func (b *backend) compileFunc(w *worker, t *task, f *ir.Func, fragment *x86.Fragment) {
	b.dumpIR(f, FinalIR)
	if f.Global.Origin == nil {
		t.deferredDiagnostics = f.CollectDiagnostics()
	}
	b.timer.enterStage(stageSelect)
	if w.selector == nil {
		w.selector, w.emitter = amd64.NewCompiler(&b.opts.Code), b.writer.NewEmitter()
	}
	code, err := w.selector.Compile(f)
	if err != nil {
		t.err = err
		return
	}
	if t.measuresStack {
		t.stackUsage = t.stackUsage.Union(w.selector.StackUsage())
	}
	b.timer.enterStage(stageEmit)
	if b.annotator != nil {
		b.annotator.addSourceComments(code)
	}
	t.err = w.emitter.EmitFunc(code, fragment)
}

// writeResult writes the result of t. Like runTask, it may run on any worker thread.
func (b *backend) writeResult(t *task) {
	defer b.timer.enterStage(b.timer.enterStage(stageEmit))
	defer t.recoverPanic(&b.err)
	switch t.kind {
	case compileBody, compileOptimized:
		if b.err = b.writer.AddFunc(&t.fragment); b.err == nil && t.avx2Fragment != nil {
			b.avx2Symbols, b.err = append(b.avx2Symbols, t.avx2Symbol), b.writer.AddFunc(t.avx2Fragment)
		}
	case writeAsm:
		b.err = b.writer.AddAsm(t.asm)
	}
}

// recoverPanic, when deferred, converts a panic to an internal error in the task's function.
func (t *task) recoverPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = newInternalError(cause, t.pos, t.name)
	}
}

// retireTask appends the code of t to the output. Tasks retire in source order.
func (b *backend) retireTask(t *task) {
	b.deferredDiagnostics = append(b.deferredDiagnostics, t.deferredDiagnostics...)
	b.remarks = append(b.remarks, t.remarks...)
	if selectionError, ok := errors.AsType[*amd64.Error](t.err); ok {
		b.selectionErrors = append(b.selectionErrors, selectionError)
		return
	}
	if b.err != nil {
		return
	}
	if t.measuresStack && t.err == nil {
		b.frameReports = append(b.frameReports, frameReport{t.stackUsage, t.name, t.pos})
	}
	if b.err = t.err; b.err == nil {
		b.writeResult(t)
	}
	if b.err == ErrNeedsAssembler {
		b.needsAssembler.Store(true)
	}
}
