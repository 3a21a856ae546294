package warn

import (
	"math/bits"

	"zcc/ast"
	"zcc/symtab"
)

// This file checks the constant arguments of builtins and allocation functions:
// -Wframe-address, -Winvalid-memory-model and -Walloc-size-larger-than.

// memoryOrderNames is indexed by the value of a memory order.
var memoryOrderNames = [...]string{"relaxed", "consume", "acquire", "release", "acq_rel", "seq_cst"}

// The memory orders that some atomic operation forbids, as bit sets.
const (
	orderConsume = 1 << (iota + 1)
	orderAcquire
	orderRelease
	orderAcquireRelease
)

func (c *Checker) checkBuiltinCall(x *ast.BuiltinCall) {
	if c.deadCodeDepth > 0 {
		return
	}
	switch x.Op {
	case ast.FrameAddress, ast.ReturnAddress:
		if getConstantSize(x.Args[0]) > 0 {
			c.reportAt(warnFrameAddress, x, x.Name)
		}
	case ast.AtomicLoad:
		c.checkMemoryOrder(x, "an atomic load", orderRelease|orderAcquireRelease)
	case ast.AtomicStore:
		c.checkMemoryOrder(x, "an atomic store", orderConsume|orderAcquire|orderAcquireRelease)
	case ast.AtomicCompareExchange:
		c.checkMemoryOrder(x, "a failed compare-exchange", orderRelease|orderAcquireRelease)
	}
}

// checkMemoryOrder reports the last argument of x if it is among the forbidden
// memory orders (C17 7.17.7).
func (c *Checker) checkMemoryOrder(x *ast.BuiltinCall, operation string, forbidden uint64) {
	order := x.Args[len(x.Args)-1]
	if value := getConstantSize(order); forbidden>>value&1 != 0 {
		c.reportAt(warnMemoryOrder, order, memoryOrderNames[value], operation)
	}
}

// checkAllocationSize reports a call of sym whose alloc_size arguments are
// constants that exceed the limit, which is PTRDIFF_MAX by default.
func (c *Checker) checkAllocationSize(x *ast.Call, sym *symtab.Symbol) {
	var overflow, size uint64 = 0, 1
	for i, number := range sym.Attrs().AllocSize {
		if number == 0 && i == 0 || int(number) > len(x.Args) {
			return
		}
		if number > 0 {
			overflow, size = bits.Mul64(size, getConstantSize(x.Args[number-1]))
		}
	}
	if limit := c.diags.SizeLimit(warnAllocationTooLarge, x.At); overflow != 0 || size > uint64(limit) {
		c.reportAt(warnAllocationTooLarge, x, sym.Name(), limit)
	}
}
