package sema

import (
	"slices"
	"strings"

	"zcc/ast"
	"zcc/symtab"
)

// maxAsmOperands is gcc's limit on the operands and labels of one statement.
const maxAsmOperands = 30

// CheckAsmOperand checks an operand of an extended asm statement. The back end
// validates the constraint letters.
func (c *Checker) CheckAsmOperand(name string, text *ast.StringLit, x ast.Expr, output bool) ast.AsmOperand {
	constraint := c.GetNarrowString(text)
	memory := strings.ContainsAny(constraint, "moVg<>X")
	onlyMemory := memory && strings.Trim(constraint, "=+&%,moV<>") == ""
	writes := strings.ContainsAny(constraint, "=+")
	switch {
	case output && !writes:
		c.reportAt(errAsmOutputConstraint, text)
	case !output && (writes || strings.Contains(constraint, "&")):
		c.reportAt(errAsmInputConstraint, text)
	case onlyMemory && ast.GetBitField(x) != nil:
		c.reportAt(errAsmBitField, x)
	case onlyMemory && (ast.IsLvalue(x) || isIndirection(x)) && !x.Type().IsFunction():
		if output && x.Type().IsConst() {
			c.reportReadOnly(x, x.Pos(), "write to")
		}
		c.markAddressTaken(findBaseObject(x))
	case output && x.Type().IsArray() && ast.IsLvalue(x):
		c.markAddressTaken(findBaseObject(x))
	case output:
		c.checkModifiable(x, x.Pos(), "write to")
	case onlyMemory:
		c.rejectExpr(errAsmMemoryInput, x)
	default:
		if x = c.convertToValue(x); x.Type().IsVoid() {
			x = c.rejectExpr(errVoidValue, x)
		}
	}
	operand := ast.AsmOperand{Name: name, Constraint: constraint, X: x}
	if !output && !onlyMemory && x.Type().IsScalar() {
		e := evaluator{c: c, readsObjects: !strings.ContainsAny(constraint, "rqabcdSDgm")}
		if operand.X = e.foldExpr(x); !isConstant(operand.X) {
			if a, ok := e.evaluateStaticAddress(x); ok {
				operand.Address = &a
			}
		}
	}
	return operand
}

// CheckAsmLabel returns a label that an asm goto statement may jump to.
func (c *Checker) CheckAsmLabel(name Name) *ast.Label { return c.recordJump(name.Pos, name) }

// CheckAsm checks and adds an asm statement or a file-scope asm declaration.
func (c *Checker) CheckAsm(n *ast.Asm) {
	n.Volatile = n.Volatile || len(n.Outputs) == 0 || len(n.Labels) > 0
	if len(n.Outputs)+len(n.Inputs)+len(n.Labels) > maxAsmOperands {
		c.Report(errAsmOperands, n.At, maxAsmOperands)
	}
	var names []string
	operands := slices.Concat(n.Outputs, n.Inputs)
	for i, operand := range operands {
		if strings.Count(operand.Constraint, ",") != strings.Count(operands[0].Constraint, ",") {
			c.reportAt(errAsmAlternatives, operand.X)
		}
		if operand.Name != "" && slices.Contains(names, operand.Name) {
			c.reportAt(errAsmName, operand.X, operand.Name)
		}
		names = append(names, operand.Name)
		if digit := strings.IndexAny(operand.Constraint, "0123456789"); digit >= 0 && !strings.ContainsAny(operand.Constraint, "[@") {
			if i < len(n.Outputs) || int(operand.Constraint[digit]-'0') >= len(n.Outputs) {
				c.reportAt(errAsmMatching, operand.X, operand.Constraint)
			}
		}
	}
	if c.scopes.Kind() == symtab.FileScope {
		c.unit.Asm = append(c.unit.Asm, n)
	}
	c.AddStmt(n)
}
