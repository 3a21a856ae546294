package sema

import (
	"zcc/ast"
	"zcc/types"
)

// checkVectorOperands checks a binary operator with a vector operand. A scalar
// operand is broadcast to every lane.
func (c *Checker) checkVectorOperands(o *binaryOperation) {
	x, y := o.x, o.y
	if !x.Type().IsVector() {
		x = c.splatScalar(x, y.Type(), false)
	} else if !y.Type().IsVector() {
		y = c.splatScalar(y, x.Type(), o.op == ast.Shl || o.op == ast.Shr)
	}
	a, b := x.Type().Unqualified(), y.Type().Unqualified()
	if a.IsInvalid() || b.IsInvalid() {
		o.result = getInvalidType()
		return
	}
	if !a.IsVector() || !b.IsVector() || a.Len != b.Len || a.Size() != b.Size() ||
		a.Elem.IsFloat() != b.Elem.IsFloat() || needsIntegers(o.op) && a.Elem.IsFloat() {
		return
	}
	if b.Elem.IsUnsigned() && !a.Elem.IsUnsigned() && o.op != ast.Shl && o.op != ast.Shr && !o.isCompound {
		x, a = c.newImplicitConversion(ast.Reinterpret, x, b), b
	} else if !hasSameRepresentation(a, b) {
		y = c.newImplicitConversion(ast.Reinterpret, y, a)
	}
	if o.x, o.y, o.result = x, y, a; o.op.IsComparison() {
		o.result = c.types.Vector(types.GetIntegerOfSize(a.Elem.Size(), true), a.Len)
	}
}

// splatScalar broadcasts the scalar x to a vector, which gcc allows only if the
// conversion is lossless. It returns x unchanged if its type cannot be
// broadcast.
func (c *Checker) splatScalar(x ast.Expr, vector *types.Type, isCount bool) ast.Expr {
	from, elem := x.Type(), vector.Elem
	if !from.IsReal() || from.IsFloat() && !elem.IsFloat() {
		return x
	}
	lane := c.convertScalar(x, elem)
	var exact bool
	switch k := x.(type) {
	case *ast.IntConst:
		signed := from.IsSigned()
		if elem.IsFloat() {
			roundTrip, _ := elem.Format().FromInt(k.Value, signed).ToInt(128, signed)
			exact = roundTrip == k.Value
		} else {
			exact = k.Value.Fits(signed, elem.Width(), true) || k.Value.Fits(signed, elem.Width(), false)
		}
	case *ast.FloatConst:
		exact = k.Value.Convert(elem.Format()).Convert(from.Format()) == k.Value
	default:
		exact = from.Size() <= elem.Size()
		if from.IsInteger() && elem.IsFloat() {
			exact = from.Width() <= elem.Format().Precision()
		}
	}
	if !exact && !isCount {
		return c.rejectExpr(errSplatTruncates, x, from, vector)
	}
	return c.newImplicitConversion(ast.Splat, lane, vector.Unqualified())
}

// checkShuffle checks __builtin_shuffle.
func (c *Checker) checkShuffle(call *builtinCall) ast.Expr {
	args := c.convertToValues(call.args)
	first, mask := args[0].Type(), args[len(args)-1].Type()
	switch {
	case !first.IsVector():
		return c.rejectArgument(call, 0, "a vector")
	case len(args) == 3 && !types.AreCompatibleUnqualified(first, args[1].Type()):
		return c.rejectArgument(call, 1, "a vector of the same type as the first")
	case !mask.IsVector() || !mask.Elem.IsInteger() || mask.Len != first.Len || mask.Size() != first.Size():
		return c.rejectArgument(call, len(args)-1, "an integer vector with the same lanes as the first")
	}
	return c.newBuiltinCall(call, ast.Shuffle, first.Unqualified(), args...)
}

// checkShuffleVector checks __builtin_shufflevector.
func (c *Checker) checkShuffleVector(call *builtinCall) ast.Expr {
	args := c.convertToValues(call.args)
	a, b, lanes := args[0].Type(), args[1].Type(), int64(len(args)-2)
	switch {
	case !a.IsVector():
		return c.rejectArgument(call, 0, "a vector")
	case !b.IsVector() || !types.AreCompatible(a.Elem, b.Elem):
		return c.rejectArgument(call, 1, "a vector with the same element type as the first")
	case lanes&(lanes-1) != 0:
		c.Report(errLaneCount, call.loc.At, lanes)
		return c.NewBadExpr(call.loc)
	}
	for i := 2; i < len(args); i++ {
		if !c.checkConstantArgument(call, i, -1, a.Len+b.Len-1) {
			return c.NewBadExpr(call.loc)
		}
	}
	return c.newBuiltinCall(call, ast.ShuffleVector, c.types.Vector(a.Elem, lanes), args...)
}

// CheckConvertVector checks __builtin_convertvector.
func (c *Checker) CheckConvertVector(loc ast.Loc, x ast.Expr, to TypeName) ast.Expr {
	call := &builtinCall{name: "__builtin_convertvector", loc: loc, args: []ast.Expr{c.convertToValue(x)}}
	if t := call.args[0].Type(); !t.IsVector() || !to.Type.IsVector() || t.Len != to.Type.Len {
		return c.rejectArgument(call, 0, "a vector with as many lanes as "+to.Type.Quoted())
	}
	return c.newBuiltinCall(call, ast.ConvertVector, to.Type.Unqualified(), call.args...)
}
