package warn

import (
	"fmt"
	"sort"
	"strings"

	"zcc/ast"
	"zcc/constant"
	"zcc/diag"
	"zcc/symtab"
	"zcc/types"
)

// This file checks switch statements: enumerator coverage (-Wswitch), case
// ranges and unreachable statements before the first label.

func (c *Checker) checkSwitch(s *ast.Switch) {
	if s.Default == nil && c.isAnyEnabled(diag.WSwitchDefault) {
		c.diags.Report(warnNoDefault, s.At)
	}
	c.checkSwitchStart(s.Body)
	tag := ignoreImplicitCasts(s.Tag)
	switch t := tag.Type(); {
	case isConstant(tag):
	case isBoolean(tag):
		// A switch with cases for only true and false is accepted.
		if n := len(s.Cases); n > 0 && (s.Cases[0].Low.Value.Lo > 1 || s.Cases[n-1].High.Value.Lo > 1 || n == 2 && s.Default != nil) {
			c.reportAt(warnSwitchBool, tag)
		}
	case t.Kind == types.Enum:
		if c.isAnyEnabled(diag.WSwitch, diag.WSwitchEnum) {
			c.checkEnumCases(s, t)
		}
	case t.Width() < s.Tag.Type().Width():
		for _, label := range s.Cases {
			if k := label.Low; k == label.High && !k.Value.Fits(k.Typ.IsSigned(), t.Width(), t.IsSigned()) {
				c.reportAt(warnCaseOutsideType, k, k.Value.Text(k.Typ.IsSigned()), formatType(t))
			}
		}
	}
}

// checkSwitchStart reports code before the first label of a switch.
func (c *Checker) checkSwitchStart(body ast.Stmt) {
	block, ok := body.(*ast.Block)
	if !ok {
		return
	}
	for _, s := range block.Stmts {
		switch s := s.(type) {
		case *ast.Decl:
			if s.Init == nil || s.Sym.Storage != symtab.Automatic {
				continue
			}
			c.reportAt(warnBeforeFirstCase, s)
		case *ast.ExprStmt:
			if ast.HasSideEffects(s.X) {
				c.reportAt(warnBeforeFirstCase, s)
			}
		}
		return
	}
}

// findCase returns the case label of s that covers value, or nil.
func findCase(s *ast.Switch, value constant.Int) *ast.Case {
	signed := s.Tag.Type().IsSigned()
	i := sort.Search(len(s.Cases), func(i int) bool { return s.Cases[i].High.Value.Cmp(value, signed) >= 0 })
	if i < len(s.Cases) && s.Cases[i].Low.Value.Cmp(value, signed) <= 0 {
		return s.Cases[i]
	}
	return nil
}

// checkEnumCases compares the cases of s with the enumerators of t.
func (c *Checker) checkEnumCases(s *ast.Switch, t *types.Type) {
	var missing []string
	matched := make([]bool, len(s.Cases))
	for i := range t.Tag.Enumerators {
		e := &t.Tag.Enumerators[i]
		if label := findCase(s, e.Value); label != nil {
			matched[label.Index] = true
		} else if s.Default == nil || c.isAnyEnabled(diag.WSwitchEnum) {
			missing = append(missing, e.Name())
		}
	}
	if len(missing) > 0 {
		m := warnMissingCases
		if s.Default != nil || !c.diags.Enabled(m, s.At) {
			m = warnMissingEnumCases
		}
		c.diags.Report(m, s.At, formatType(t), formatNameList(missing)).AddRange(s.Tag.Range())
	}
	for i, label := range s.Cases {
		if k := label.Low; !matched[i] {
			c.reportAt(warnCaseOutsideEnum, k, k.Value.Text(k.Typ.IsSigned()), formatType(t))
		}
	}
}

// formatNameList quotes the first few names and counts the rest.
func formatNameList(names []string) string {
	const maxNames = 5
	if len(names) > maxNames {
		return fmt.Sprintf("'%s' and %d more", strings.Join(names[:maxNames-1], "', '"), len(names)-maxNames+1)
	}
	last := len(names) - 1
	if last == 0 {
		return "'" + names[0] + "'"
	}
	return "'" + strings.Join(names[:last], "', '") + "' and '" + names[last] + "'"
}
