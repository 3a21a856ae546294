package sema

import (
	"zcc/ast"
	"zcc/intrinsic"
	"zcc/lex"
	"zcc/symtab"
	"zcc/types"
)

// lookupIntrinsicFunction returns the intrinsic for an undeclared name, if its
// header has been included. The header x.h signals this by declaring __zcc_x,
// which is preserved by separate preprocessing.
func (c *Checker) lookupIntrinsicFunction(name Name, called bool) *symtab.Symbol {
	sym := c.intrinsicSymbols[name.Ident]
	if sym == nil {
		id, ok := intrinsic.Lookup(name.Ident.Text)
		if !ok || id.Header() != "" && !c.IsDeclared(c.internIdent("__zcc_"+id.Header())) {
			return nil
		}
		if c.intrinsics == nil {
			c.intrinsics, c.intrinsicSymbols = map[*symtab.Symbol]intrinsic.ID{}, map[*lex.Ident]*symtab.Symbol{}
		}
		sym = c.globals.New()
		sym.Ident, sym.Kind, sym.Storage, sym.Flags = name.Ident, symtab.Function, symtab.Static, symtab.Implicit|symtab.LibraryChecked
		sym.Type = c.buildIntrinsicPrototype(id.Signature())
		c.intrinsics[sym], c.intrinsicSymbols[name.Ident] = id, sym
	}
	if !called && c.unevaluatedDepth == 0 {
		c.reportAtName(errIntrinsicAddress, name, name.Ident)
	}
	return sym
}

func (c *Checker) buildIntrinsicPrototype(sig intrinsic.Signature) *types.Type {
	params := make([]types.Param, len(sig.Params))
	for i, t := range sig.Params {
		params[i].Type = c.buildIntrinsicType(t)
	}
	return c.types.Function(c.buildIntrinsicType(sig.Result), types.Signature{Params: params, Prototype: true})
}

var intrinsicScalars = [...]types.Kind{
	intrinsic.Void: types.Void, intrinsic.Short: types.Short, intrinsic.Int: types.Int, intrinsic.LongLong: types.LongLong,
	intrinsic.UChar: types.UChar, intrinsic.UShort: types.UShort, intrinsic.UInt: types.UInt, intrinsic.ULongLong: types.ULongLong,
	intrinsic.Float: types.Float, intrinsic.Double: types.Double, intrinsic.Immediate: types.Int, intrinsic.Scale: types.Int,
}

func (c *Checker) buildIntrinsicType(t intrinsic.Type) *types.Type {
	var base *types.Type
	switch kind := t.Kind; {
	case kind == intrinsic.FeatureName || kind == intrinsic.ModelName:
		return c.types.Pointer(c.types.Qualified(c.charType, types.Const))
	case kind == intrinsic.Char:
		base = c.charType
	case kind.IsVector():
		name := c.internIdent(kind.String())
		if !c.IsTypeName(name) {
			return getInvalidType()
		}
		base = c.scopes.Lookup(name).Type
	default:
		base = intrinsicScalars[kind].Type()
	}
	if t.Const {
		base = c.types.Qualified(base, types.Const)
	}
	if t.Pointer {
		return c.types.Pointer(base)
	}
	return base
}

// checkIntrinsicCall rewrites a call, whose arguments have been converted, to an
// intrinsic node. Code generation validates the target features and
// immediates, since they matter only in reachable code.
func (c *Checker) checkIntrinsicCall(id intrinsic.ID, n *ast.Call) ast.Expr {
	params := id.Signature().Params
	call := &builtinCall{name: n.Callee().Name(), loc: n.Loc, args: n.Args[:len(params)]}
	for i, t := range params {
		switch {
		case t.IsImmediate():
			if k, ok := (evaluator{c: c, readsObjects: true}).foldExpr(call.args[i]).(*ast.IntConst); ok {
				call.args[i] = k
			}
		case t.Kind == intrinsic.FeatureName:
			call.args[i] = c.checkCPUPropertyName(call, intrinsic.LookupFeature)
		case t.Kind == intrinsic.ModelName:
			call.args[i] = c.checkCPUPropertyName(call, intrinsic.LookupModel)
		}
	}
	x := c.newBuiltinCall(call, ast.Intrinsic, n.Typ, call.args...)
	if node, ok := x.(*ast.BuiltinCall); ok {
		node.Intrinsic = uint16(id)
	}
	return x
}

// checkCPUPropertyName returns the ID of the CPU feature or model that the
// only argument of call names.
func (c *Checker) checkCPUPropertyName(call *builtinCall, lookup func(string) (intrinsic.CPUProperty, bool)) ast.Expr {
	literal, ok := ast.GetSourceExpr(call.args[0]).(*ast.StringLit)
	if !ok {
		return c.rejectExpr(errProcessorString, call.args[0], call.name)
	}
	property, ok := lookup(c.GetNarrowString(literal))
	if !ok {
		return c.rejectExpr(errProcessorName, literal, call.name, c.GetNarrowString(literal))
	}
	return c.newInt64Const(int64(property), getIntType(), literal.Loc)
}
