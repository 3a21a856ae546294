// Package amd64 is the x86-64 back end: it compiles the IR of a function to machine instructions.
//
// All optimization levels share one pipeline. The selector covers IR expression trees with machine instructions on
// virtual registers. The register allocator (regalloc's AllocateFast or AllocateGreedy) assigns their locations.
// The emitter lays out the stack frame and the blocks, and writes the final instructions.
package amd64

import (
	"errors"

	"zcc/codegen"
	"zcc/codegen/amd64/legalize"
	"zcc/codegen/ir"
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
	"zcc/source"
)

// An Error reports a construct that cannot be compiled for the target.
type Error struct {
	Pos  source.Pos
	Text string
}

func (e *Error) Error() string { return e.Text }

// A Compiler compiles one function at a time, and reuses its buffers between functions.
type Compiler struct {
	fn        machineFunc
	selector  selector
	allocator regalloc.Allocator
	emitter   emitter
}

// NewCompiler returns a Compiler for one goroutine.
func NewCompiler(opts *codegen.Options) *Compiler {
	c := &Compiler{fn: machineFunc{opts: opts}}
	c.selector.machineFunc = &c.fn
	c.emitter.machineFunc = &c.fn
	return c
}

// Compile returns the machine code of f, which is valid until the next call. It may modify f. Any error is an
// *Error.
func (c *Compiler) Compile(f *ir.Func) (*x86.Code, error) {
	m := &c.fn
	legalize.Run(f)
	m.reset(f)
	c.selector.selectFunction()
	if m.err != nil {
		return nil, m.err
	}
	allocation, err := c.allocateRegisters()
	if err != nil {
		return nil, err
	}
	c.emitter.emitFunction(allocation)
	if m.err != nil {
		return nil, m.err
	}
	return &m.code, nil
}

func (c *Compiler) allocateRegisters() (allocation *regalloc.Result, err error) {
	m := &c.fn
	if m.optimize {
		allocation, err = c.allocator.AllocateGreedy(&m.machine, &m.ra)
	} else {
		allocation, err = c.allocator.AllocateFast(&m.machine, &m.ra)
	}
	if constraintError, ok := errors.AsType[*regalloc.ConstraintError](err); ok {
		if in := &m.insts[constraintError.Inst]; in.Op == opAsm {
			return nil, &Error{m.asms[in.Imm].Pos, "'asm' operand has impossible constraints"}
		}
		return nil, &Error{m.f.Pos, "unable to find a register to spill: global register variables reserve too many registers"}
	}
	if err == nil && m.opts.Verify {
		err = regalloc.Check(&m.machine, &m.ra, allocation)
	}
	if err != nil {
		panic(err)
	}
	return allocation, nil
}
