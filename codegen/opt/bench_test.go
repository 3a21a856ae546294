package opt

import (
	"fmt"
	"strings"
	"testing"

	"zcc/codegen"
	"zcc/codegen/ir"
)

// interpreterCase is one case of an interpreter's loop, in the form that lowering emits: a call that can fail,
// and a loop. In it N is replaced by the case's number.
const interpreterCase = `
caseN:
  vpcN = getvar.i64 #0
  vopN = load.i32 vpcN offset=4 alias=1
  vbitN = and.i32 vopN N
  setvar 0 #2
  branch vbitN -> callN testN
callN:
  vcallN = call @g vmemory N
  vrcN = result.i32 vcallN #0
  branch vrcN -> done testN
testN:
  viN = getvar.i32 #2
  vcountN = load.i32 vpcN offset=8 alias=1
  vmoreN = cmp.i32 lt viN vcountN
  branch vmoreN -> bodyN next
bodyN:
  vwideN = sext32.i64 viN
  vscaledN = mul.i64 vwideN 8L
  vatN = add.i64 vmemory vscaledN
  vitemN = load.i64 vatN alias=2
  vsumN = getvar.i64 #1
  vtotalN = add.i64 vsumN vitemN
  setvar vtotalN #1
  vstepN = add.i32 nsw viN 1
  setvar vstepN #2
  jump -> testN
`

func generateInterpreter(cases int) string {
	var bodies, ranges, succs strings.Builder
	for n := 1; n <= cases; n++ {
		bodies.WriteString(strings.ReplaceAll(interpreterCase, "N", fmt.Sprint(n)))
		fmt.Fprintf(&ranges, " case=%d,%d,%d", n, n, n)
		fmt.Fprintf(&succs, " case%d", n)
	}
	return fmt.Sprintf(`func f
entry:
  vstart = param.i64 #0
  vmemory = param.i64 #1
  setvar vstart #0
  setvar 0L #1
  jump -> next
next:
  vlast = getvar.i64 #0
  vpc = add.i64 vlast 12L
  setvar vpc #0
  vop = load.i32 vpc alias=1
  switch vop%s -> done%s
done:
  vresult = getvar.i64 #1
  return vresult
%s`, &ranges, &succs, &bodies)
}

// BenchmarkLargeFunction shows how time and memory grow with the size of one function.
func BenchmarkLargeFunction(b *testing.B) {
	for _, size := range []int{2_000, 20_000, 200_000} {
		b.Run(fmt.Sprint(size, " instructions"), func(b *testing.B) {
			text := generateInterpreter(size / strings.Count(interpreterCase, "\n  "))
			b.ReportAllocs()
			for b.Loop() {
				b.StopTimer()
				unit, funcs, err := ir.Parse(text)
				if err != nil {
					b.Fatal(err)
				}
				b.StartTimer()
				optimizeUnit(unit, funcs, Options{Options: &codegen.Options{Function: codegen.FunctionOptions{Level: codegen.O2}}}, 1)
			}
		})
	}
}
