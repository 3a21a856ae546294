package simplify

import (
	"bytes"

	"zcc/codegen/ir"
	"zcc/libc"
)

// foldLibraryCall implements library call simplification (SimplifyLibCalls). It expands a call of the C
// library inline, and returns its result, or None.
//
//	v1 = call library @strlen @hello    =>    5L
func (s *simplifier) foldLibraryCall(call ir.Value) ir.Value {
	operands := s.Operands(call)
	g, args := s.AsGlobal(operands[0]), operands[1:]
	if g == nil || len(args) == 0 || s.TypeOf(args[0]) != ir.I64 {
		return ir.None
	}
	callee, _ := libc.Lookup(g.Name)
	r := libc.Fold(callee, libraryArguments{s, args})
	// A call without a prototype may pass other types than the function takes.
	switch {
	case r.Kind == libc.NoReplacement:
	case r.Kind == libc.Constant && callee.Operation == libc.StringLength:
		return s.Const(ir.I64, r.Value)
	case r.Kind == libc.Constant:
		return s.Const(ir.I32, r.Value)
	case r.Kind == libc.Zero, r.Kind == libc.Fill && s.TypeOf(args[1]) == ir.I32, r.Kind != libc.Fill && s.TypeOf(args[1]) == ir.I64:
		return libc.Expand(libraryEmitter{s}, r, args[0], args[1])
	}
	return ir.None
}

// libraryArguments is the optimizer's libc.Arguments.
type libraryArguments struct {
	s      *simplifier
	values []ir.Value
}

func (a libraryArguments) Len() int { return len(a.values) }

func (a libraryArguments) ConstantInt(index int) (int64, bool) { return a.s.AsConst(a.values[index]) }

func (a libraryArguments) ConstantString(index int) (string, bool) {
	const maxLength = 1024
	g, offset := a.s.findConstantObject(a.values[index])
	if g == nil || offset < 0 || offset >= g.Size {
		return "", false
	}
	text := make([]byte, min(g.Size-offset, maxLength))
	if !readInitializer(g, offset, text) {
		return "", false
	}
	text, _, ok := bytes.Cut(text, []byte{0})
	return string(text), ok
}

// libraryEmitter is the optimizer's libc.Emitter.
type libraryEmitter struct{ s *simplifier }

func (e libraryEmitter) Int(n int64) ir.Value            { return e.s.Const(ir.I32, n) }
func (e libraryEmitter) Subtract(x, y ir.Value) ir.Value { return e.s.buildBinary(ir.Sub, x, y) }

func (e libraryEmitter) AddOffset(address ir.Value, offset int64) ir.Value {
	return e.s.buildWithConst(ir.Add, address, offset)
}

func (e libraryEmitter) SplatByte(x ir.Value) ir.Value {
	return e.s.buildWithConst(ir.Mul, e.s.buildUnary(ir.Zext8, ir.I64, x), 0x0101010101010101)
}

func (e libraryEmitter) Load(address ir.Value, offset, size int64) ir.Value {
	return e.s.buildLoad(e.AddOffset(address, offset), size)
}

func (e libraryEmitter) Store(address ir.Value, offset, size int64, x ir.Value) {
	e.s.buildStore(e.AddOffset(address, offset), x, size)
}

func (e libraryEmitter) Copy(destination, source ir.Value, size int64) {
	e.s.simplifyBlockAccess(ir.Inst{Op: ir.Copy, Args: [3]ir.Value{destination, source}, Imm: size}, ir.None)
}

func (e libraryEmitter) Zero(destination ir.Value, size int64) {
	e.s.simplifyBlockAccess(ir.Inst{Op: ir.Zero, Args: [3]ir.Value{destination}, Imm: size}, ir.None)
}
