package dump

import (
	"encoding/json"
	"fmt"
	goast "go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zcc/ast"
	"zcc/frontend"
)

// samplePath is a file with every kind of node. Its golden file holds the
// expected text dump.
const samplePath = "../tests/golden/dumps/tree.c"

func mustParse(t *testing.T, path string, text []byte) *frontend.Unit {
	t.Helper()
	unit, err := frontend.Parse(path, text, nil)
	if err != nil {
		t.Fatal(err)
	}
	return unit
}

func dumpToString(t *testing.T, path string, text []byte, opts Options) string {
	t.Helper()
	unit := mustParse(t, path, text)
	var b strings.Builder
	if err := Write(&b, path, unit.Unit, unit.Files, opts); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// TestEveryNodeKind fails when package ast has a node type that the sample
// does not contain. Once the sample has it, the golden test fails until the dump supports
// it.
func TestEveryNodeKind(t *testing.T) {
	seen := map[string]bool{"ExprHeader": true, "StmtHeader": true}
	for _, decl := range mustParse(t, samplePath, nil).Decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			seen[strings.TrimPrefix(fmt.Sprintf("%T", n), "*ast.")] = true
			return true
		})
	}
	paths, _ := filepath.Glob("../ast/*.go")
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for n := range goast.Preorder(file) {
			if spec, ok := n.(*goast.TypeSpec); ok && isNode(spec) && !seen[spec.Name.Name] {
				t.Errorf("%s has no ast.%s", samplePath, spec.Name)
			}
		}
	}
}

func isNode(spec *goast.TypeSpec) bool {
	s, ok := spec.Type.(*goast.StructType)
	if !ok {
		return false
	}
	for _, f := range s.Fields.List {
		if name := fmt.Sprint(f.Type); f.Names == nil && (name == "Loc" || strings.HasSuffix(name, "Header")) {
			return true
		}
	}
	return false
}

type jsonNode struct {
	Kind, Name               string
	ID, Ref                  int
	Offset, Size, Bit, Width int
	Children                 []jsonNode
}

func (n *jsonNode) walkNodes(visit func(*jsonNode)) {
	visit(n)
	for i := range n.Children {
		n.Children[i].walkNodes(visit)
	}
}

func decodeJSON(t *testing.T, path string, text []byte) (tree, symbols jsonNode) {
	t.Helper()
	var doc struct{ Tree, Symbols []jsonNode }
	if err := json.Unmarshal([]byte(dumpToString(t, path, text, Options{Tree: true, Symbols: true, Format: JSON})), &doc); err != nil {
		t.Fatal(err)
	}
	return jsonNode{Children: doc.Tree}, jsonNode{Children: doc.Symbols}
}

func TestUsesReferToDeclarations(t *testing.T) {
	tree, _ := decodeJSON(t, samplePath, nil)
	names, uses := make(map[int]string), 0
	tree.walkNodes(func(n *jsonNode) { names[n.ID] = n.Name })
	tree.walkNodes(func(n *jsonNode) {
		if n.Ref != 0 {
			if uses++; names[n.Ref] != n.Name {
				t.Errorf("%s %s refers to %q", n.Kind, n.Name, names[n.Ref])
			}
		}
	})
	if uses == 0 {
		t.Error("there are no references")
	}
}

func TestFileNameEscaping(t *testing.T) {
	if tree, _ := decodeJSON(t, "a\"b\\c\n\xff.c", []byte("int x;")); len(tree.Children) != 1 {
		t.Errorf("actual %v", tree)
	}
}

// TestLayoutAgreesWithGCC compiles with gcc an assertion for each offset and size in the dump, and
// checks that members and gaps cover each structure.
func TestLayoutAgreesWithGCC(t *testing.T) {
	source := `
		struct a { char c; long double d; short s[3]; _Alignas(32) int i; char tail[]; };
		struct b { char c; int x : 3, : 0, y : 30; long z : 40; char after; };
		struct __attribute__((packed)) c { char c; struct b b; unsigned f : 9; void *p; };
	`
	_, symbols := decodeJSON(t, "t.c", []byte(source))
	for _, tag := range symbols.Children {
		source += fmt.Sprintf("_Static_assert(sizeof(struct %s) == %d);\n", tag.Name, tag.Size)
		end := 0
		for _, m := range tag.Children {
			if m.Kind == "member" && m.Width == 0 {
				source += fmt.Sprintf("_Static_assert(__builtin_offsetof(struct %s, %s) == %d);\n", tag.Name, m.Name, m.Offset)
			}
			if start := m.Offset*8 + m.Bit; start != end {
				t.Errorf("struct %s: %s %s starts at bit %d, not %d", tag.Name, m.Kind, m.Name, start, end)
			}
			end += m.Size*8 + m.Width
		}
		if end != tag.Size*8 {
			t.Errorf("struct %s: the member sizes sum to %d bits", tag.Name, end)
		}
	}
	gcc := exec.Command("gcc", "-fsyntax-only", "-xc", "-")
	gcc.Stdin = strings.NewReader(source)
	if output, err := gcc.CombinedOutput(); err != nil || len(symbols.Children) != 3 {
		t.Errorf("%d structures: %v\n%s", len(symbols.Children), err, output)
	}
}

func TestGraphvizReadsDot(t *testing.T) {
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip(err)
	}
	dot := exec.Command("dot", "-Tcanon")
	dot.Stdin = strings.NewReader(dumpToString(t, samplePath, nil, Options{Tree: true, Symbols: true, Format: Dot}))
	if output, err := dot.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestColor(t *testing.T) {
	actual := dumpToString(t, "t.c", []byte("int x;"), Options{Tree: true, Color: true})
	expected := "\x1b[1;35mVarDecl\x1b[0m\x1b[1;36m x\x1b[0m\x1b[32m 'int'\x1b[0m\x1b[33m <1:5>\x1b[0m extern\n"
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Error(diff)
	}
}

func TestDeepTreeTakesLinearSpace(t *testing.T) {
	const terms = 3000
	text := "int f(int x) { return x" + strings.Repeat(" + x", terms) + "; }"
	if size := len(dumpToString(t, "t.c", []byte(text), Options{Tree: true})); size > terms*1000 {
		t.Errorf("%d bytes", size)
	}
}
