package abi

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"zcc/codegen/ir"
	"zcc/types"
)

func newRecord(kind types.Kind, packed bool, members ...types.Kind) *types.Type {
	var f types.Factory
	var fields []types.Field
	for _, k := range members {
		fields = append(fields, types.Field{Type: k.Type(), Packed: packed})
	}
	tag := f.NewTag(kind, nil, 0)
	f.CompleteRecord(tag, fields, types.LayoutRules{})
	return tag.Type
}

func TestClassify(t *testing.T) {
	var f types.Factory
	for name, test := range map[string]struct {
		t        *types.Type
		parts    []Part
		inMemory bool
	}{
		"empty":         {t: newRecord(types.Struct, false)},
		"mixed":         {t: newRecord(types.Struct, false, types.Float, types.Int, types.Float), parts: []Part{{ir.I64, 0}, {ir.F32, 8}}},
		"large":         {t: newRecord(types.Struct, false, types.Long, types.Long, types.Char), inMemory: true},
		"misaligned":    {t: newRecord(types.Struct, true, types.Char, types.Int), inMemory: true},
		"x87 or int":    {t: newRecord(types.Union, false, types.LongDouble, types.Int), inMemory: true},
		"complex float": {t: f.Complex(types.Float.Type()), parts: []Part{{ir.F64, 0}}},
		"binary128":     {t: types.Float128.Type(), parts: []Part{{ir.V128, 0}}},
		"ymm, no AVX":   {t: f.Vector(types.Int.Type(), 8), inMemory: true},
	} {
		p := ClassifyValue(test.t, false)
		if !cmp.Equal(test.parts, p.Parts(), cmpopts.EquateEmpty()) || p.InMemory != test.inMemory {
			t.Errorf("%s: actual %+v", name, p)
		}
	}
}

func TestStackPassedPairLeavesRegisterFree(t *testing.T) {
	var b Builder
	b.BeginSignature(types.Void.Type(), false)
	for _, k := range []types.Kind{types.Int128, types.Int128, types.Int, types.Int128, types.Char} {
		b.AddArgument(k.Type(), true)
	}
	expected := []ir.ArgLocation{
		{Type: ir.I32, Reg: ir.R8},
		{Type: ir.I64, Reg: ir.OnStack}, {Type: ir.I64, Reg: ir.OnStack, Offset: 8},
		{Type: ir.I32, Reg: ir.R9},
	}
	if diff := cmp.Diff(expected, b.EndSignature().Params[4:]); diff != "" {
		t.Error(diff)
	}
}
