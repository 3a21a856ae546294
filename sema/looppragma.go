package sema

import (
	"math"

	"zcc/ast"
)

// CheckUnrollCount returns the ast.LoopPragmas.UnrollCount of "#pragma GCC unroll x", or 0 after an error.
func (c *Checker) CheckUnrollCount(x ast.Expr) uint16 {
	count := c.requireIntegerConstant(x, "the count of '#pragma GCC unroll'")
	if count == nil {
		return 0
	}
	if count.Value.Hi != 0 || count.Value.Lo >= math.MaxUint16 {
		c.reportAt(errUnrollCount, x, math.MaxUint16-1)
		return 0
	}
	return uint16(max(count.Value.Lo, 1))
}
