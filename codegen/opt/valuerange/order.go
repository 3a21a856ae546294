package valuerange

import (
	"zcc/codegen/ir"
)

// An OrderSet is a set of the five ways in which two integers can compare, signed and unsigned at once.
type OrderSet uint8

const (
	// Equal is the order of equal integers.
	Equal        OrderSet = 1 << iota
	lessBelow             // less as signed numbers, and below as unsigned numbers
	lessAbove             // negative against non-negative
	greaterBelow          // non-negative against negative
	greaterAbove

	less    = lessBelow | lessAbove
	greater = greaterBelow | greaterAbove
	below   = lessBelow | greaterBelow
	above   = lessAbove | greaterAbove
)

var condOrders = [...]OrderSet{
	ir.Eq: Equal, ir.Ne: less | greater,
	ir.Lt: less, ir.Le: less | Equal, ir.Gt: greater, ir.Ge: greater | Equal,
	ir.ULt: below, ir.ULe: below | Equal, ir.UGt: above, ir.UGe: above | Equal,
}

// OrdersOf returns the orders for which an integer relation holds.
func OrdersOf(c ir.Cond) OrderSet { return condOrders[c] }

// Compare returns the orders that values in the ranges x and y can have.
func Compare(x, y Range) OrderSet {
	var set OrderSet
	if x.Min <= y.Max && y.Min <= x.Max &&
		!(y.IsConst() && (y.Min == 0 && x.NonZero || y.PossibleOnes&^x.PossibleOnes != 0)) {
		set |= Equal
	}
	if x.Min < 0 && y.Max >= 0 {
		set |= lessAbove
	}
	if x.Max >= 0 && y.Min < 0 {
		set |= greaterBelow
	}
	if max(x.Min, 0) < y.Max && x.Max >= 0 || x.Min < min(y.Max, -1) && y.Min < 0 {
		set |= lessBelow
	}
	if max(y.Min, 0) < x.Max && y.Max >= 0 || y.Min < min(x.Max, -1) && x.Min < 0 {
		set |= greaterAbove
	}
	return set
}

// EvaluateRelation returns the result of the relation c, and whether it is the same for every order in the set.
func (set OrderSet) EvaluateRelation(c ir.Cond) (holds, isKnown bool) {
	return set&condOrders[c] != 0, set&condOrders[c] == 0 || set&^condOrders[c] == 0
}
