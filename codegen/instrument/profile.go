package instrument

import (
	"encoding/binary"
	"hash/crc32"
	"slices"

	"zcc/codegen"
	"zcc/codegen/gcov"
	"zcc/codegen/ir"
)

// Arc counters for libgcov, and their use as branch probabilities.
//
//	b1: branch v1 -> b2 b3   =>   b1: branch v1 -> b2 b3
//	b2: ...                       b2: store @counters+8, (load @counters+8) + 1; ...

const (
	counterSize     = 8
	libgcovPriority = 100 // of the constructor and the destructor, as in gcc
)

// A Profiler builds the flow graphs of a unit's functions, and instruments or annotates the functions.
type Profiler struct {
	rewriter
	options   *codegen.Options
	graph     *flowGraph // of the current function
	counted   []int      // its arcs that have a counter
	functions []*gcov.Function
	counters  []*ir.Global // parallel to functions, with -fprofile-arcs
	usedIDs   map[uint32]bool
}

// NewProfiler returns a Profiler for the functions that builder builds.
func NewProfiler(builder *ir.Builder, runtime RuntimeResolver, options *codegen.Options) *Profiler {
	return &Profiler{rewriter: makeRewriter(builder, runtime), options: options, usedIDs: map[uint32]bool{}}
}

// AddFunction builds the graph of the function that the builder has just completed, and returns its ID.
func (p *Profiler) AddFunction(start, end gcov.Position, marks *SourceMarks) uint32 {
	id := crc32.ChecksumIEEE([]byte(p.Global.Name))
	for p.usedIDs[id] {
		id++
	}
	p.usedIDs[id] = true
	p.graph = buildFlowGraph(&gcov.Function{Name: p.Global.Name, ID: id, Start: start, End: end}, p.Func, marks)
	p.counted, p.functions = p.graph.SelectSpanningTree(), append(p.functions, p.graph.Function)
	return id
}

// ApplyCounts sets the likelihood of each executed branch of the current function, and marks the function as
// cold if it never ran. It reports whether counts match the function.
func (p *Profiler) ApplyCounts(counts gcov.Counts) bool {
	if counts.Checksum != p.graph.Checksum() || counts.Length != len(p.counted) {
		return false
	}
	if counts.Values == nil {
		p.Cold = true
		return true
	}
	arcCounts := p.graph.SolveCounts(counts.Values)
	for i, site := range p.graph.sites {
		if in := &p.Insts[p.Blocks[site.block].Last()]; site.succ == 1 && in.Op == ir.Branch {
			// Racing updates can make a derived count negative.
			if taken, notTaken := float64(max(arcCounts[i-1], 0)), float64(max(arcCounts[i], 0)); taken+notTaken > 0 {
				in.Aux = uint8(ir.MakeMeasuredLikelihood(taken / (taken + notTaken)))
			}
		}
	}
	return true
}

// InsertCounters defines counters as the counter array of the current function, and emits the increments.
func (p *Profiler) InsertCounters(counters *ir.Global) {
	counters.Defined, counters.Align, counters.Size = true, counterSize, counterSize*int64(len(p.counted))
	p.counters = append(p.counters, counters)
	beforeInst, onEdge := map[ir.Value][]int{}, map[ir.BlockID][]int{}
	for counter, arc := range p.counted {
		site := p.graph.sites[arc]
		if site.inst == ir.None {
			succ := p.Blocks[site.block].Succs[site.succ]
			if p.graph.predCounts[succ] > 1 {
				onEdge[succ] = append(onEdge[succ], counter)
				continue
			}
			site.inst = findFirstUnpinned(p.Func, succ)
		}
		beforeInst[site.inst] = append(beforeInst[site.inst], counter)
	}
	p.rewriteBlocks(func(_ ir.BlockID, old ir.Block) {
		for _, v := range old.Insts {
			p.Loc = p.Insts[v].Loc
			for _, counter := range beforeInst[v] {
				p.emitIncrement(counters, counter)
			}
			p.redirectProcessCall(v)
			p.Reemit(v)
		}
	})
	// A block that splits an edge directly precedes its successor, and so lies within the layout range of
	// every variable that is live on the edge.
	order := slices.Clone(p.Order)
	p.Order = p.Order[:0]
	for _, id := range order {
		for _, counter := range onEdge[id] {
			site, block := p.graph.sites[p.counted[counter]], p.NewBlock()
			p.Blocks[site.block].Succs[site.succ] = block
			p.Loc, p.Freq = p.Insts[p.Blocks[id].Insts[0]].Loc, p.Blocks[id].Freq
			p.StartBlock(block)
			p.emitIncrement(counters, counter)
			p.EmitJump(id)
		}
		p.Order = append(p.Order, id)
	}
}

func findFirstUnpinned(f *ir.Func, id ir.BlockID) ir.Value {
	insts := f.Blocks[id].Insts
	return insts[slices.IndexFunc(insts, func(v ir.Value) bool { return !f.Insts[v].Op.Is(ir.Pinned) })]
}

func (p *Profiler) emitIncrement(counters *ir.Global, index int) {
	address := p.NewConstantOperand(ir.GlobalAddr, ir.I64, ir.PackImm(p.InternRef(ir.Ref{Global: counters}), int32(counterSize*index)))
	if p.options.Profile.AtomicCounters {
		p.Emit(ir.Inst{Op: ir.AtomicAdd, Type: ir.I64, Flags: ir.Volatile | ir.Atomic, Args: [3]ir.Value{address, p.newI64(1)}})
		return
	}
	sum := p.EmitBinary(ir.Add, p.EmitUnary(ir.Load, ir.I64, address), p.newI64(1))
	p.Emit(ir.Inst{Op: ir.Store, Args: [3]ir.Value{address, sum}})
}

// redirectProcessCall replaces fork and exec by libgcov's wrappers, which keep counts from being written twice
// or lost.
func (p *Profiler) redirectProcessCall(v ir.Value) {
	if op := p.Insts[v].Op; op != ir.Call && op != ir.Invoke {
		return
	}
	switch name := p.getCalleeName(&p.Insts[v]); name {
	case "fork", "execl", "execle", "execlp", "execv", "execve", "execvp":
		if callee := p.Refs[p.Insts[p.Args(&p.Insts[v])[0]].Index()].Global; !callee.Defined && callee != p.Global {
			wrapper := p.newAddress(p.runtime.GetRuntimeRef("__gcov_"+name, ir.Function))
			p.Args(&p.Insts[v])[0] = wrapper
		}
	}
}

// FinishUnit adds the notes and libgcov's tables to unit. It returns the constructor and destructor.
func (p *Profiler) FinishUnit(unit *ir.Unit) []*ir.Func {
	options := &p.options.Profile
	// The stamp depends on the graphs alone, so that builds are reproducible.
	var stamp uint32
	for _, f := range p.functions {
		stamp = crc32.Update(stamp, crc32.IEEETable, packWords(f.ID, f.Checksum()))
	}
	if options.WritesNotes {
		unit.CoverageNotes = gcov.FormatNotes(p.functions, stamp, options.WorkingDir)
	}
	if len(p.counters) == 0 {
		return nil
	}
	u := &unitInstrumenter{unit: unit, options: p.options, internedStrings: map[string]*ir.Global{}}
	// struct gcov_info { u32 version; next; u32 stamp, checksum; filename; merge[8]; u32 n_functions; functions; }
	const filenameOffset, mergeOffset, functionsOffset = 24, 32, 104
	header := slices.Concat(packWords(gcov.Version, 0, 0, 0, stamp, stamp), make([]byte, 9*8), packWords(uint32(len(p.functions)), 0, 0, 0))
	info := u.addData(header, 8, []ir.Reloc{
		{Offset: filenameOffset, Size: 8, Target: u.internString(options.CounterFile)},
		{Offset: mergeOffset, Size: 8, Target: u.GetRuntimeRef("__gcov_merge_add", ir.Function).Global},
	})
	var pointers []ir.Reloc
	for i, f := range p.functions {
		// struct gcov_fn_info { key; u32 ident, lineno_checksum, cfg_checksum; struct { u32 num; values; } ctrs; }
		const valuesOffset = 32
		contents := packWords(0, 0, f.ID, 0, f.Checksum(), 0, uint32(p.counters[i].Size/counterSize), 0, 0, 0)
		record := u.addData(contents, 8, []ir.Reloc{{Size: 8, Target: info}, {Offset: valuesOffset, Size: 8, Target: p.counters[i]}})
		pointers = append(pointers, ir.Reloc{Offset: 8 * int64(i), Size: 8, Target: record})
	}
	info.Relocs = append(info.Relocs, ir.Reloc{Offset: functionsOffset, Size: 8, Target: u.addData(make([]byte, 8*len(pointers)), 8, pointers)})
	initializers := []*ir.Func{
		u.buildInitializer("gcov.constructor", &unit.Constructors, func(r *rewriter) { r.callRuntime("__gcov_init", r.newAddress(ir.Ref{Global: info})) }),
		u.buildInitializer("gcov.destructor", &unit.Destructors, func(r *rewriter) { r.callRuntime("__gcov_exit") }),
	}
	unit.Constructors[len(unit.Constructors)-1].Priority = libgcovPriority
	unit.Destructors[len(unit.Destructors)-1].Priority = libgcovPriority
	return initializers
}

func packWords(words ...uint32) (contents []byte) {
	for _, word := range words {
		contents = binary.LittleEndian.AppendUint32(contents, word)
	}
	return contents
}

// AddEntryExitHooks adds the calls of -finstrument-functions to the function that builder has just completed.
func AddEntryExitHooks(builder *ir.Builder, frontend Frontend) {
	r := makeRewriter(builder, frontend)
	emitHook := func(name string) {
		r.callRuntime(name, r.newAddress(frontend.GetFunctionRef()), r.Emit(ir.Inst{Op: ir.ReturnAddr, Type: ir.I64}))
	}
	start := findFirstUnpinned(r.Func, ir.Entry)
	r.rewriteBlocks(func(_ ir.BlockID, old ir.Block) {
		for _, v := range old.Insts {
			if r.Loc = r.Insts[v].Loc; v == start {
				emitHook("__cyg_profile_func_enter")
			}
			if r.Insts[v].Op == ir.Return {
				emitHook("__cyg_profile_func_exit")
			}
			r.Reemit(v)
		}
	})
}
