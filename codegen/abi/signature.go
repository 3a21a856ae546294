// Argument and result register assignment for System V x86-64 (psABI 3.2.3).

package abi

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/types"
)

var (
	generalArgumentRegs = [...]ir.Reg{ir.RDI, ir.RSI, ir.RDX, ir.RCX, ir.R8, ir.R9}
	generalResultRegs   = [...]ir.Reg{ir.RAX, ir.RDX}
)

const vectorArgumentRegCount = 8

// A Builder builds one signature at a time: call BeginSignature, AddArgument for each argument, then
// EndSignature. The zero Builder is ready for use.
type Builder struct {
	AVX bool // whether ymm registers may be used

	sig ir.Signature
	// cache is a direct-mapped cache of signatures by hash. Most calls share one of a few signatures.
	cache [256]*ir.Signature
}

// BeginSignature starts the signature of a function that returns result. If result is returned InMemory, its
// address is the first parameter and the only result.
func (b *Builder) BeginSignature(result *types.Type, variadic bool) ArgInfo {
	b.sig = ir.Signature{Params: b.sig.Params[:0], Results: b.sig.Results[:0], Variadic: variadic}
	p := ClassifyValue(result, b.AVX)
	if p.InMemory {
		b.sig.ReturnsInMemory = true
		b.addRegister(ir.I64, true)
		b.sig.Results = append(b.sig.Results, ir.ArgLocation{Type: ir.I64, Reg: ir.RAX})
	}
	general, vector := 0, ir.XMM0
	for i, part := range p.Parts() {
		location := ir.ArgLocation{Type: part.Type}
		if width := result.Size() - int64(part.Offset); !result.IsVoid() && width < int64(part.Type.Size()) {
			location.Width = uint8(width)
		}
		switch {
		case part.Type.IsInt():
			location.Reg = generalResultRegs[general]
			general++
		case part.Type == ir.F80:
			location.Reg = ir.ST0 + ir.Reg(i)
		default:
			location.Reg = vector
			vector++
		}
		b.sig.Results = append(b.sig.Results, location)
	}
	return p
}

// AddArgument appends an argument of type t: one location per part, or one for its address if it is InMemory.
// named is false for a variadic argument.
func (b *Builder) AddArgument(t *types.Type, named bool) ArgInfo {
	p := ClassifyValue(t, b.AVX && named)
	general, vector := p.CountRegisters()
	if general+vector > 0 && int(b.sig.IntRegs)+general <= len(generalArgumentRegs) &&
		int(b.sig.VectorRegs)+vector <= vectorArgumentRegCount {
		for _, part := range p.Parts() {
			b.addRegister(part.Type, t.Quals&types.Restrict != 0)
		}
		return p
	}
	size, align := ComputeStackLayout(t)
	if size == 0 && align == 8 {
		return ArgInfo{}
	}
	offset := (b.sig.StackSize + align - 1) &^ (align - 1)
	b.sig.StackSize, b.sig.StackAlign = offset+size, max(b.sig.StackAlign, int32(align))
	if p.InMemory {
		b.sig.Params = append(b.sig.Params, ir.ArgLocation{Type: ir.I64, Reg: ir.OnStack, ByValue: true, Offset: offset, Size: t.Size()})
	}
	for _, part := range p.Parts() {
		b.sig.Params = append(b.sig.Params, ir.ArgLocation{Type: part.Type, Reg: ir.OnStack, Offset: offset + int64(part.Offset)})
	}
	return p
}

func (b *Builder) addRegister(t ir.Type, restrict bool) {
	location := ir.ArgLocation{Type: t, Restrict: restrict}
	if t.IsInt() {
		location.Reg = generalArgumentRegs[b.sig.IntRegs]
		b.sig.IntRegs++
	} else {
		location.Reg = ir.XMM0 + ir.Reg(b.sig.VectorRegs)
		b.sig.VectorRegs++
	}
	b.sig.Params = append(b.sig.Params, location)
}

// EndSignature returns the signature, which is shared and must not be modified.
func (b *Builder) EndSignature() *ir.Signature {
	s := &b.sig
	hash := uint32(len(s.Results))
	if s.Variadic {
		hash += 3
	}
	for _, locations := range [...][]ir.ArgLocation{s.Params, s.Results} {
		for i := range locations {
			hash = hash*7 + uint32(locations[i].Type)
		}
	}
	const goldenRatio = 0x9e3779b1
	entry := &b.cache[hash*goldenRatio>>24]
	if old := *entry; old == nil || old.ReturnsInMemory != s.ReturnsInMemory ||
		old.Variadic != s.Variadic || old.StackSize != s.StackSize || old.StackAlign != s.StackAlign ||
		!slices.Equal(old.Params, s.Params) || !slices.Equal(old.Results, s.Results) {
		clone := *s
		clone.Params, clone.Results = slices.Clone(s.Params), slices.Clone(s.Results)
		*entry = &clone
	}
	return *entry
}
