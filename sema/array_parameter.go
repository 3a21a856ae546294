package sema

import (
	"math"
	"strconv"

	"zcc/diag"
	"zcc/symtab"
	"zcc/types"
)

// This file compares the array bounds of parameters across the declarations of
// a function (-Warray-parameter and -Wvla-parameter). The bounds are not part
// of the function's type (C17 6.7.6.3p7), so a mismatch is not an error:
//
//	void setKey(char key[16]);
//	void setKey(char key[32]);

var (
	warnArrayParameter = &message{Class: diag.Warning, Flag: diag.WArrayParameter, Format: "parameter %d of '%s' is declared with %s, but previously with %s"}
	warnVLAParameter   = &message{Class: diag.Warning, Flag: diag.WVLAParameter, Format: warnArrayParameter.Format}
	noteArrayParameter = &message{Class: diag.Note, Format: "the previous declaration of the parameter is here"}
)

// getDeclaredBound returns the bound of a parameter whose declarator d gives it
// the array type t.
func getDeclaredBound(t *types.Type, d *Declarator) types.DeclaredBound {
	switch {
	case len(d.Derivations) == 0 || t.Len > math.MaxInt32:
		return types.UnknownBound
	case t.Bound != nil:
		return types.VariableBound
	}
	return types.DeclaredBound(max(t.Len, 0))
}

func describeBound(bound types.DeclaredBound) string {
	switch bound {
	case types.NoBound:
		return "no bound"
	case types.VariableBound:
		return "a variable bound"
	}
	return "bound " + strconv.Itoa(int(bound))
}

// checkParameterBounds checks the redeclaration of sym with type t.
func (c *Checker) checkParameterBounds(sym *symtab.Symbol, t *types.Type) {
	if !t.IsFunction() || !sym.Type.IsFunction() || len(t.Signature.Params) != len(sym.Type.Signature.Params) {
		return
	}
	for i, param := range t.Signature.Params {
		previous, m := sym.Type.Signature.Params[i], warnArrayParameter
		if param.Bound == previous.Bound || param.Bound == types.UnknownBound || previous.Bound == types.UnknownBound ||
			!t.Signature.Prototype || !sym.Type.Signature.Prototype || !types.AreCompatibleUnqualified(param.Type, previous.Type) {
			continue
		}
		if param.Bound == types.VariableBound || previous.Bound == types.VariableBound {
			m = warnVLAParameter
		}
		c.Report(m, param.Pos, i+1, sym.Name(), describeBound(param.Bound), describeBound(previous.Bound)).AddNote(noteArrayParameter, previous.Pos)
	}
}
