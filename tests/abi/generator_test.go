package abi

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A generator writes two translation units that share a header. The caller passes known
// arguments to each function of the callee, which checks them and returns a known result.
type generator struct {
	*rand.Rand
	header, caller, callee strings.Builder
	nameCount              int
}

const prelude = `#include <stdarg.h>
void report_mismatch(int signature, const char *condition);
#define CHECK(signature, condition) if (!(condition)) report_mismatch(signature, #condition)
`

const mismatchReporter = `int printf(const char *, ...);
static int mismatch_count, last_signature;
void report_mismatch(int signature, const char *condition) {
	if (mismatch_count++ == 0 || last_signature != signature) printf("signature %d: %s\n", signature, condition);
	last_signature = signature;
}
`

// generateUnits returns the caller and the callee for count signatures, starting at seed first.
// Each signature depends only on its own seed, so that it can be reproduced alone.
func generateUnits(first, count int) (caller, callee string) {
	var g generator
	var calls strings.Builder
	for seed := first; seed < first+count; seed++ {
		g.Rand = rand.New(rand.NewPCG(uint64(seed), 0))
		g.writeSignature(seed)
		fmt.Fprintf(&calls, "\tcall%d();\n", seed)
	}
	header := prelude + g.header.String()
	main := "int main(void) {\n" + calls.String() + "\treturn mismatch_count != 0;\n}\n"
	return header + mismatchReporter + g.caller.String() + main, header + g.callee.String()
}

func chooseRandom[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) sampleOneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) createName(prefix string) string {
	g.nameCount++
	return fmt.Sprint(prefix, g.nameCount)
}

// A valueTransfer is the code that sets a variable on one side of a call, and the
// code that checks it on the other.
type valueTransfer struct{ assignmentCode, checkCode string }

func (g *generator) generateTransfer(seed int, name string, t ctype) valueTransfer {
	var set, check strings.Builder
	fmt.Fprintf(&set, "\t%s %s;\n", t.name, name)
	for _, l := range t.leaves {
		lvalue, value := fmt.Sprintf(l.lvalueFormat, name), g.generateLiteral(l)
		fmt.Fprintf(&set, "\t%s = %s;\n", lvalue, value)
		fmt.Fprintf(&check, "\tCHECK(%d, %s == %s);\n", seed, lvalue, value)
	}
	layout := g.createName("layout")
	layoutExpression := fmt.Sprintf("sizeof(%s) * 100 + __alignof__(%[1]s)", t.name)
	fmt.Fprintf(&g.header, "extern const int %s;\n", layout)
	fmt.Fprintf(&g.callee, "const int %s = %s;\n", layout, layoutExpression)
	fmt.Fprintf(&set, "\tCHECK(%d, %s == %s);\n", seed, layout, layoutExpression)
	return valueTransfer{set.String(), check.String()}
}

func (g *generator) writeSignature(seed int) {
	count := 1 + g.IntN(chooseRandom(g, 4, 10, 20))
	namedCount := count
	if g.sampleOneIn(3) {
		namedCount = 1 + g.IntN(count)
	}
	var parameters, arguments []string
	var set, check strings.Builder
	for i := range count {
		name, t := fmt.Sprint("a", i), g.generateType(2)
		// The types passed to va_start and va_arg must be unchanged by the default argument promotions.
		// Also, gcc's va_start is inconsistent with gcc's callers for a named argument that is all padding.
		for namedCount < count && (t.isPromoted && i >= namedCount-1 || len(t.leaves) == 0 && i < namedCount) {
			t = g.generateType(2)
		}
		arguments = append(arguments, name)
		if i == namedCount {
			parameters = append(parameters, "...")
			fmt.Fprintf(&check, "\tva_list ap;\n\tva_start(ap, a%d);\n", i-1)
		}
		if i < namedCount {
			parameters = append(parameters, t.name+" "+name)
		} else {
			fmt.Fprintf(&check, "\t%s %s = va_arg(ap, %[1]s);\n", t.name, name)
		}
		argument := g.generateTransfer(seed, name, t)
		set.WriteString(argument.assignmentCode)
		check.WriteString(argument.checkCode)
	}
	if namedCount < count {
		check.WriteString("\tva_end(ap);\n")
	}
	t := g.generateType(2)
	result := g.generateTransfer(seed, "result", t)
	prototype := fmt.Sprintf("%s f%d(%s)", t.name, seed, strings.Join(parameters, ", "))
	fmt.Fprintf(&g.header, "%s;\n", prototype)
	fmt.Fprintf(&g.callee, "%s {\n%s%s\treturn result;\n}\n", prototype, &check, result.assignmentCode)
	fmt.Fprintf(&g.caller, "static void call%d(void) {\n%s\t%s result = f%[1]d(%[4]s);\n%s}\n",
		seed, &set, t.name, strings.Join(arguments, ", "), result.checkCode)
}
