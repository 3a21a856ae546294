package simplify

import (
	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/ir/vecfold"
)

// rewriteVector applies the rules of package vecfold.
func (s *simplifier) rewriteVector(in *ir.Inst) ir.Value {
	return vecfold.Folder{Func: &s.Func, Builder: vectorBuilder{s}, RoundingMath: s.Options.Has(codegen.RoundingMath)}.Simplify(in)
}

// A vectorBuilder implements vecfold.Builder.
type vectorBuilder struct{ s *simplifier }

func (b vectorBuilder) Build(in ir.Inst) ir.Value            { return b.s.simplifyPureInst(in, ir.None) }
func (b vectorBuilder) Const(t ir.Type, bits int64) ir.Value { return b.s.Const(t, bits) }

func (b vectorBuilder) WideConst(t ir.Type, bytes [32]byte) ir.Value {
	return b.s.WideConst(t, bytes)
}
