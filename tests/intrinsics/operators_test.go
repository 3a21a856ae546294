package intrinsics

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"zcc/cpu"
)

// An elementType is the type of a vector's lanes.
type elementType struct {
	name     string
	size     int
	maskType string // the integer type of the same size, for floating-point types only
}

var elementTypes = []elementType{
	{"signed char", 1, ""}, {"unsigned char", 1, ""}, {"short", 2, ""}, {"unsigned short", 2, ""},
	{"int", 4, ""}, {"unsigned", 4, ""}, {"long", 8, ""}, {"unsigned long", 8, ""},
	{"float", 4, "int"}, {"double", 8, "long"},
}

func (e elementType) getRecordFunction() string {
	if e.maskType != "" {
		return "record_" + e.name + "s"
	}
	return "record_bytes"
}

func formatVectorType(name string, size int) string {
	return fmt.Sprintf("%s __attribute__((vector_size(%d), may_alias))", name, size)
}

func TestVectorOperatorsMatchGCC(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(7, 8))
	var cases []testCase
	for _, e := range elementTypes {
		for _, size := range []int{8, 16, 32, 64} {
			if size == 64 && e.size != 8 {
				continue // adds no coverage, and gcc compiles it slowly
			}
			mask := e.name
			if e.maskType != "" {
				mask = e.maskType
			}
			prologue := fmt.Sprintf("typedef %s T; typedef %s V; typedef %s M; V x = OPERAND(V, 0), y = OPERAND(V, 1); T s = OPERAND(T, 2);\n",
				e.name, formatVectorType("T", size), formatVectorType(mask, size))
			addCase := func(recordFunction, x string) {
				name := fmt.Sprintf("%s[%d]: %s", e.name, size/e.size, x)
				cases = append(cases, testCase{name: name, body: fmt.Sprintf("%sRECORD(%s, sizeof result, %s);\n", prologue, recordFunction, x)})
			}
			for _, x := range listArithmeticExpressions(e) {
				addCase(e.getRecordFunction(), x)
			}
			for _, x := range append(generateShuffleExpressions(random, size/e.size), "x == y", "x != y", "x < y", "x <= y", "x > y", "x >= y") {
				addCase("record_bytes", x)
			}
			for _, to := range elementTypes {
				if x := generateConversion(e, to, size/e.size); x != "" {
					addCase(to.getRecordFunction(), x)
				}
			}
		}
	}
	compareWithGCC(t, cases, cpu.SSE2, cpu.SSE42, cpu.AVX, cpu.AVX2)
}

func listArithmeticExpressions(e elementType) []string {
	list := []string{"x + y", "x - y", "x * y", "-x", "x * s", "3 - x"}
	if e.maskType != "" {
		return append(list, "x / y")
	}
	last := 8*e.size - 1
	for _, count := range []string{"3", fmt.Sprintf("(s & %d)", last), fmt.Sprintf("(y & %d)", last)} {
		list = append(list, "x << "+count, "x >> "+count)
	}
	return append(list, "~x ^ (x & y)", "x / ((y & 63) + 1)")
}

// generateShuffleExpressions returns expressions that only permute, insert or extract lanes.
func generateShuffleExpressions(random *rand.Rand, laneCount int) []string {
	formatIndexList := func(getLaneIndex func(i int) int) string {
		var list []string
		for i := range laneCount {
			list = append(list, strconv.Itoa(getLaneIndex(i)))
		}
		return strings.Join(list, ", ")
	}
	sourceIndex := 0
	indexPatterns := []func(int) int{
		func(int) int { return random.IntN(laneCount) },
		func(int) int { return random.IntN(2 * laneCount) },
		func(i int) int { return i/2 + i%2*laneCount },
		func(i int) int { return (laneCount+i)/2 + i%2*laneCount },
		func(i int) int {
			if sourceIndex++; i%2 == 0 {
				sourceIndex = random.IntN(laneCount) * 2
			}
			return sourceIndex
		},
	}
	list := []string{
		"__builtin_shuffle(x, (M)y)", "__builtin_shuffle(x, y, OPERAND(M, 2))",
		"__builtin_shuffle(x, (M){" + formatIndexList(func(int) int { return random.IntN(100) }) + "})",
		fmt.Sprintf("((V){y[%d], s})", random.IntN(laneCount)), fmt.Sprintf("x[%d]", laneCount-1),
	}
	if laneCount == 1 {
		list[3] = "((V){s})"
	}
	for i, getSourceIndex := range indexPatterns {
		if i%2 == 0 {
			list = append(list, "__builtin_shuffle(x, y, (M){"+formatIndexList(getSourceIndex)+"})")
		} else {
			list = append(list, "__builtin_shufflevector(x, y, "+formatIndexList(getSourceIndex)+")")
		}
	}
	return list
}

// generateConversion returns a conversion of x that is defined for every value,
// or "" if the result would exceed 32 bytes.
func generateConversion(from, to elementType, laneCount int) string {
	x := "x"
	switch {
	case laneCount*to.size > 32:
		return ""
	case from.maskType != "" && to.maskType == "":
		x = "__builtin_convertvector((M)x & 255, V) / 2"
	}
	return fmt.Sprintf("__builtin_convertvector(%s, %s)", x, formatVectorType(to.name, laneCount*to.size))
}
