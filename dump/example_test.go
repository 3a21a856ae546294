package dump_test

import (
	"os"

	"zcc/dump"
	"zcc/frontend"
)

func ExampleWrite() {
	unit, _ := frontend.Parse("t.c", []byte("long twice(int n) { return 2 * n; }"), nil)
	dump.Write(os.Stdout, "t.c", unit.Unit, unit.Files, dump.Options{Tree: true})
	// Output:
	// FuncDef twice 'long (int)' <1:6> extern
	// ├─Param n 'int' <1:16> auto
	// └─body: Block <1:19>
	//   └─Return <1:21>
	//     └─Convert value 'long' <1:30> implicit
	//       └─Binary * 'int' <1:30>
	//         ├─IntConst 2 'int' <1:28>
	//         └─Ref n 'int' <1:32> lvalue → 1:16
}
