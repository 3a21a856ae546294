package compile

import (
	"bufio"
	"fmt"
	"io"
	"strconv"

	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/dump"
	"zcc/frontend"
	"zcc/lex"
)

// These values of [DumpOptions.IR] are not passes.
const (
	LoweredIR = "lower" // the output of lowering
	FinalIR   = "final" // the input of instruction selection
	EveryIR   = "all"   // both of those, and the result of each pass
)

// dumpTokens prints the tokens that the parser will read. It preprocesses the source separately from the
// compilation, which reports any errors.
func (c *compilation) dumpTokens() error {
	r := frontend.NewReader(c.opts.buildFrontendOptions())
	if err := r.Open(c.Path, c.Text); err != nil {
		return err
	}
	w, files := bufio.NewWriter(c.Dumps), r.Context.Files
	for t := r.Preprocessor.Next(); t.Kind != lex.EOF; t = r.Preprocessor.Next() {
		if !c.opts.Dump.System && files.InSystemHeader(t.Pos) {
			continue
		}
		class := t.Kind.String()
		if t.Kind.IsKeyword() {
			class = "keyword"
		} else if t.Kind.IsPunctuator() {
			class = "punctuator"
		}
		fmt.Fprintf(w, "%v\t%s\t%s\n", files.Location(t.Pos), class, r.Context.Spelling(t))
	}
	return w.Flush()
}

// dumpTree prints the syntax tree and the symbol table, if requested.
func (c *compilation) dumpTree(tree *ast.Unit) error {
	if o := c.opts.Dump.Options; o.Tree || o.Symbols {
		return dump.Write(c.Dumps, c.Path, tree, c.ctx.Files, o)
	}
	return nil
}

// dumpIR prints f if the options request a dump at point.
func (c *compilation) dumpIR(f *ir.Func, point string) {
	if requested := c.opts.Dump.IR; requested == point || requested == EveryIR {
		c.printIR(point, f)
	}
}

func (c *compilation) printIR(point string, f *ir.Func) {
	switch o := &c.opts.Dump; {
	case !o.MatchesName(f.Global.Name):
	case o.Format == dump.Dot:
		writeFlowGraph(c.Dumps, f)
	default:
		fmt.Fprintf(c.Dumps, "; %s\n%v\n", point, f)
	}
}

// writeFlowGraph writes the control-flow graph of f in Graphviz format.
func writeFlowGraph(out io.Writer, f *ir.Func) {
	w := bufio.NewWriter(out)
	defer w.Flush()
	fmt.Fprintf(w, "digraph %q {\n\tnode [shape=box, fontname=Courier, fontsize=10];\n", f.Global.Name)
	for _, b := range f.Order {
		block := &f.Blocks[b]
		fmt.Fprintf(w, "\tb%d [label=\"b%[1]d:\\l", b)
		for _, v := range block.Insts {
			quoted := strconv.Quote(f.FormatInst(v))
			fmt.Fprintf(w, `  %s\l`, quoted[1:len(quoted)-1])
		}
		w.WriteString("\"];\n")
		for _, next := range block.Succs {
			fmt.Fprintf(w, "\tb%d -> b%d;\n", b, next)
		}
	}
	w.WriteString("}\n")
}
