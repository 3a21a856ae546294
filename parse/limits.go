package parse

import (
	"zcc/ast"
	"zcc/diag"
	"zcc/lex"
)

// The parser and all AST traversals are recursive. Two limits keep them well
// within a goroutine's maximum stack size.
const (
	// maxNesting bounds the depth of brackets, operators and statements.
	maxNesting = 1 << 14
	// maxTreeHeight bounds the AST height that results from constructs parsed
	// iteratively: binary and postfix operators, and "else if".
	maxTreeHeight = 1 << 18
)

// enterNesting increments the nesting depth, which leaveNesting decrements.
func (p *parser) enterNesting() {
	if p.nestingDepth++; p.nestingDepth > maxNesting {
		p.reportLimitExceeded(fatalNesting, maxNesting)
	}
}

func (p *parser) leaveNesting() { p.nestingDepth-- }

// beginSubtree starts measuring the height of a subtree. It returns the height of
// the preceding siblings, to be passed to endSubtree.
func (p *parser) beginSubtree() (siblingHeight int) {
	siblingHeight, p.treeHeight = p.treeHeight, 0
	return siblingHeight
}

func (p *parser) endSubtree(siblingHeight int) { p.treeHeight = max(p.treeHeight, siblingHeight) }

// addTreeHeight adds chainLength iteratively parsed nodes to the height of the current
// subtree.
func (p *parser) addTreeHeight(chainLength int) {
	if p.treeHeight += chainLength; p.treeHeight > maxTreeHeight {
		p.reportLimitExceeded(fatalTreeHeight, maxTreeHeight)
	}
}

// countAnonymousMembers counts the anonymous members on the access path of x, if it
// is a member access.
func countAnonymousMembers(x ast.Expr) (n int) {
	for m, _ := x.(*ast.Member); m != nil; n++ {
		if m, _ = m.X.(*ast.Member); m == nil || m.Field.Ident != nil {
			break
		}
	}
	return n
}

// reportLimitExceeded reports an exceeded limit, and stops parsing by forcing end of file.
func (p *parser) reportLimitExceeded(m *diag.Message, limit int) {
	p.ctx.Diags.Report(m, p.tok.Pos, limit)
	p.tok.Kind, p.lookaheadCount = lex.EOF, 0
}
