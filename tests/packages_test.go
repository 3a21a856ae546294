package tests

import (
	"slices"
	"strings"
	"testing"
)

// packageOrder lists the packages so that each imports only those before it.
var packageOrder = strings.Fields(`
	internal/slab internal/grow internal/chain internal/heap cpu intrinsic source diag lex include cpp constant types symtab libc codegen ast sema parse warn frontend dump
	codegen/ir codegen/ir/vecfold codegen/amd64/legalize codegen/abi codegen/gcov codegen/instrument codegen/lower codegen/opt/constfold codegen/opt/edit codegen/opt/valuerange codegen/opt/analysis
	codegen/opt/objectsize codegen/opt/transform codegen/opt/simplify codegen/opt/scalar codegen/opt/loopopt codegen/opt/vectorize codegen/opt/slp codegen/opt/ipo codegen/opt codegen/regalloc codegen/obj codegen/dwarf
	codegen/x86 codegen/amd64 compile link driver cmd/zcc
`)

func TestPackageOrder(t *testing.T) {
	listing := runCommand(t, "..", "go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./cmd/zcc")
	packageCount := 0
	for line := range strings.Lines(listing.mustSucceed(t, "go list")) {
		paths := strings.Fields(line)
		name, isInModule := strings.CutPrefix(paths[0], "zcc/")
		if !isInModule {
			continue
		}
		packageCount++
		index := slices.Index(packageOrder, name)
		if index < 0 {
			t.Errorf("package %s is missing from packageOrder", name)
			continue
		}
		for _, path := range paths[1:] {
			if imported, isInModule := strings.CutPrefix(path, "zcc/"); isInModule && slices.Index(packageOrder, imported) > index {
				t.Errorf("%s imports %s, which follows it in packageOrder", name, imported)
			}
		}
	}
	if packageCount == 0 {
		t.Error("go list printed no package of the zcc module")
	}
}
