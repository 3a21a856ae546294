package intrinsics

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"zcc/cpu"
	"zcc/intrinsic"
)

var (
	// The results of these depend on more than their operands; tests/programs/intrinsics tests them.
	nondeterministicPattern = regexp.MustCompile(`undefined|rdtsc|csr|xgetbv|__builtin_cpu|prefetch`)
	// These may propagate either operand's NaN.
	nanPropagatingPattern = regexp.MustCompile(`(add|mul|sub|dp)_[ps][sd]$`)
	// Widening casts leave the upper half of the result undefined.
	wideningCastPattern = regexp.MustCompile(`cast..128_..256`)
	// Bit scans are undefined for a zero operand.
	bitScanPattern = regexp.MustCompile(`_bs[fr][dqs]|bit_scan`)
	// A rotate count must be less than the operand width.
	rotatePattern = regexp.MustCompile(`^__ro|^_l?rot`)
)

func TestEveryIntrinsicMatchesGCC(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 6))
	var cases []testCase
	for id := range intrinsic.All() {
		if nondeterministicPattern.MatchString(id.Name()) {
			continue
		}
		// Operands come from memory first, and then from registers.
		body := generateCall(random, id, false) + generateCall(random, id, true)
		if params := id.Signature().Params; len(params) > 0 && params[len(params)-1].IsImmediate() {
			body += generateCall(random, id, false) + generateCall(random, id, true)
		}
		cases = append(cases, testCase{id.Name(), id.RequiredFeatures(), body})
	}
	compareWithGCC(t, cases, cpu.SSE2, cpu.AVX)
}

// generateCall returns a statement that calls the intrinsic and records its result.
func generateCall(random *rand.Rand, id intrinsic.ID, inRegister bool) string {
	name, sig := id.Name(), id.Signature()
	var args []string
	for i := range sig.Params {
		args = append(args, generateArgument(random, id, i, inRegister))
	}
	text := name + "(" + strings.Join(args, ", ") + ")"
	recordFunction, size := "record_bytes", "sizeof result"
	switch kind := sig.Result.Kind; {
	case kind == intrinsic.Void:
		return text + ";\n"
	case wideningCastPattern.MatchString(name):
		size = "16"
	case nanPropagatingPattern.MatchString(name) && strings.HasSuffix(name, "s"):
		recordFunction = "record_floats"
	case nanPropagatingPattern.MatchString(name):
		recordFunction = "record_doubles"
	}
	return fmt.Sprintf("RECORD(%s, %s, %s);\n", recordFunction, size, text)
}

func generateArgument(random *rand.Rand, id intrinsic.ID, i int, inRegister bool) string {
	name, params := id.Name(), id.Signature().Params
	t := params[i]
	switch {
	case t.Pointer:
		return fmt.Sprintf("MEMORY(%d)", i%2)
	case t.Kind == intrinsic.Scale:
		return strconv.Itoa(1 << random.IntN(4))
	case t.Kind == intrinsic.Immediate && id.Shape() == intrinsic.Shift, t.Kind == intrinsic.Immediate && strings.Contains(name, "align"):
		return strconv.Itoa(random.IntN(20))
	case t.Kind == intrinsic.Immediate:
		return strconv.Itoa(random.IntN(1 << t.Bits))
	case strings.Contains(name, "gather") && i > 0 && params[i-1].Pointer:
		return fmt.Sprintf("*(%v *)indices%s", t.Kind, name[strings.Index(name, "gather")-2:][:2])
	case bitScanPattern.MatchString(name):
		return fmt.Sprintf("OPERAND(%v, 0) | 256", t.Kind)
	case rotatePattern.MatchString(name) && i == 1:
		return fmt.Sprintf("OPERAND(int, 1) & %d", 8*params[0].Kind.Size()-1)
	case id.Shape() == intrinsic.Shift && i == 1 && !inRegister:
		return strconv.Itoa(random.IntN(20))
	case !inRegister || t.Kind == intrinsic.M64 || len(params) > 8:
		return fmt.Sprintf("OPERAND(%v, %d)", t.Kind, i)
	case t.Kind >= intrinsic.Float:
		return fmt.Sprintf(`REGISTER_OPERAND(%v, %d, "+x")`, t.Kind, i)
	}
	return fmt.Sprintf(`REGISTER_OPERAND(%v, %d, "+r")`, t.Kind, i)
}
