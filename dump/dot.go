package dump

import (
	"fmt"
	"slices"
	"strings"

	"zcc/types"
)

// escapeLabel escapes text for an HTML-like Graphviz label.
func escapeLabel(text string) string {
	var b strings.Builder
	for _, r := range text {
		if strings.ContainsRune(`&<>"\`, r) {
			fmt.Fprintf(&b, "&#%d;", r)
		} else {
			b.WriteRune(r)
		}
		if r == '\\' {
			b.WriteString("&#92;") // dot reads backslash escapes even here
		}
	}
	return b.String()
}

func (p *printer) formatType(it *item) string {
	if it.typ == nil {
		return ""
	}
	spelling, _ := p.names.lookupNames(it.typ)
	return spelling
}

// A treeGraph draws the syntax tree, with a dashed edge from each use to its declaration.
type treeGraph struct {
	*printer
	nodeCount        int
	declarationNodes map[int]int // maps an item's ID to the node that first declares it
	useEdges         [][2]int    // pairs of a node and the ID that it references
}

func (p *printer) writeTreeDot(decls items) {
	p.writeStrings("digraph tree {\n\tgraph [ordering=out, splines=line];\n",
		"\tnode [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=11];\n",
		"\tedge [fontname=Helvetica, fontsize=9, arrowsize=0.6];\n")
	g := treeGraph{printer: p, declarationNodes: make(map[int]int)}
	for it := range decls {
		g.writeSubtree(it)
	}
	for _, use := range g.useEdges {
		if node, ok := g.declarationNodes[use[1]]; ok {
			fmt.Fprintf(p.out, "\tn%d -> n%d [style=dashed, color=gray75, constraint=false];\n", use[0], node)
		}
	}
	p.writeStrings("}\n")
}

// writeSubtree writes the subtree of it and returns the number of its root
// node.
func (g *treeGraph) writeSubtree(it *item) int {
	g.nodeCount++
	node, fill := g.nodeCount, "#f4f4f4"
	switch {
	case it.id != 0:
		fill = "#dbeafe"
		if _, ok := g.declarationNodes[it.id]; !ok {
			g.declarationNodes[it.id] = node
		}
	case it.typ != nil:
		fill = "#fef9c3"
	}
	if it.ref != 0 {
		g.useEdges = append(g.useEdges, [2]int{node, it.ref})
	}
	label := "<b>" + it.kind + "</b>"
	for _, line := range []string{it.formatLabel(), g.formatType(it)} {
		if line != "" {
			label += "<br/>" + escapeLabel(line)
		}
	}
	fmt.Fprintf(g.out, "\tn%d [fillcolor=%q, label=<%s>];\n", node, fill, label)
	for _, child := range it.children {
		target := g.writeSubtree(child)
		fmt.Fprintf(g.out, "\tn%d -> n%d [label=%q];\n", node, target, child.role)
	}
	return node
}

// A scopeGraph draws each scope and tag as a table. Solid edges lead from a row
// to the scope or tag that it opens, and dashed ones to the tag that its type uses.
type scopeGraph struct {
	*printer
	tableCount int
	tags       map[int]int // maps a tag's ID to its table
	uses       []tagUse
}

type tagUse struct{ table, row, tag int }

func (p *printer) writeSymbolsDot(decls items) {
	p.writeStrings("digraph symbols {\n\trankdir=LR;\n\tnode [shape=plain, fontname=Helvetica, fontsize=11];\n\tedge [arrowsize=0.6];\n")
	g := scopeGraph{printer: p, tags: make(map[int]int)}
	g.writeScopeTable(&item{kind: "file", name: p.mainFile, children: slices.Collect(decls)})
	for _, use := range g.uses {
		if table, ok := g.tags[use.tag]; ok {
			fmt.Fprintf(p.out, "\tt%d:r%d:e -> t%d [style=dashed, color=gray50];\n", use.table, use.row, table)
		}
	}
	p.writeStrings("}\n")
}

// writeScopeTable writes the tables of it and of its descendants that have
// children, and returns the number of the first.
func (g *scopeGraph) writeScopeTable(it *item) int {
	g.tableCount++
	table, fill := g.tableCount, "#dbeafe"
	if slices.Contains(tagKinds[:], it.kind) {
		g.tags[it.id], fill = table, "#dcfce7"
	}
	fmt.Fprintf(g.out, "\tt%d [label=<<table border=\"0\" cellborder=\"1\" cellspacing=\"0\">\n", table)
	fmt.Fprintf(g.out, "\t\t<tr><td colspan=\"3\" bgcolor=%q><b>%s %s</b></td></tr>\n", fill, it.kind, escapeLabel(it.name))
	for i, child := range it.children {
		fmt.Fprintf(g.out, "\t\t<tr><td align=\"left\">%s %s</td><td align=\"left\">%s</td><td align=\"left\" port=\"r%d\">%s</td></tr>\n",
			child.kind, escapeLabel(child.formatLabel()), escapeLabel(g.formatType(child)), i, strings.Join(child.formatAttributes(), " "))
		if tag := findTag(child.typ); tag != nil {
			g.uses = append(g.uses, tagUse{table, i, g.getID(tag)})
		}
	}
	g.writeStrings("\t</table>>];\n")
	for i, child := range it.children {
		if child.children != nil {
			inner := g.writeScopeTable(child)
			fmt.Fprintf(g.out, "\tt%d:r%d -> t%d;\n", table, i, inner)
		}
	}
	return table
}

// findTag returns the tag of t or of the type that t is derived from, or nil.
func findTag(t *types.Type) *types.Tag {
	for ; t != nil; t = t.Elem {
		if t.Tag != nil {
			return t.Tag
		}
	}
	return nil
}
