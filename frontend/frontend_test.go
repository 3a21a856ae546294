package frontend

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"testing"

	"zcc/cpp"
)

func TestMissingFile(t *testing.T) {
	if _, err := Parse("no-such-file.c", nil, nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("actual %v", err)
	}
}

// TestConcurrent is most useful under the race detector.
func TestConcurrent(t *testing.T) {
	opts := DefaultOptions()
	opts.Preprocessor.Cache = new(cpp.Cache)
	var group sync.WaitGroup
	for n := range int64(8) {
		group.Go(func() {
			text := fmt.Appendf(nil, "#include <stdio.h>\n#include <stdlib.h>\nconst char *f(int *p) { return p ? \"\" : getenv(__func__); }\nlong last[%d];", n+1)
			unit, err := Parse("t.c", text, &opts)
			if err != nil || len(unit.Diagnostics) > 0 {
				t.Errorf("unit %d: %v, %v", n, err, unit)
				return
			}
			if actual := unit.Objects[0].Sym.Type.Size(); actual != 8*(n+1) {
				t.Errorf("unit %d: size %d", n, actual)
			}
		})
	}
	group.Wait()
}
