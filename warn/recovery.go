package warn

import (
	"slices"

	"zcc/ast"
	"zcc/diag"
)

// This file supports error recovery: it identifies the parts of a function with
// errors that can still be checked.

// isError reports whether d is an error other than a warning promoted by
// -Werror, which leaves the AST complete.
func isError(d *diag.Diagnostic) bool { return d.Severity >= diag.SeverityError && d.Option == "" }

// collectErrorLines sets errorLines for the current function.
func (c *Checker) collectErrorLines() {
	diagnostics := c.diags.Diagnostics()
	if c.def.HasErrors {
		for _, d := range diagnostics[c.scannedDiagnosticCount:] {
			if isError(d) {
				c.errorLines = append(c.errorLines, c.files.Location(d.Pos).Line)
			}
		}
		slices.Sort(c.errorLines)
	}
	c.scannedDiagnosticCount = len(diagnostics)
}

// hasParseErrors reports whether the function's AST may be incomplete.
func (c *Checker) hasParseErrors() bool { return len(c.errorLines) > 0 }

// isErrorFree reports whether the full expression x is unaffected by error
// recovery.
func (c *Checker) isErrorFree(x ast.Expr) bool {
	return !c.hasParseErrors() || c.isOutsideErrorLines(x)
}

func (c *Checker) isOutsideErrorLines(x ast.Expr) bool {
	r := x.Range()
	i, _ := slices.BinarySearch(c.errorLines, c.files.Location(r.Start).Line)
	ok := i == len(c.errorLines) || c.errorLines[i] > c.files.Location(r.End).Line
	ast.Inspect(x, func(n ast.Node) bool {
		if part, isExpr := n.(ast.Expr); isExpr && part.Type().IsInvalid() {
			ok = false
		}
		return ok
	})
	return ok
}
