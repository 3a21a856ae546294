package include

import (
	"strings"
	"testing"
)

// The headers that C23 4p7 requires of a freestanding implementation's compiler.
func TestFreestandingHeadersExist(t *testing.T) {
	for name := range strings.FieldsSeq("float iso646 limits stdalign stdarg stdatomic stdbool stdckdint stddef stdint stdnoreturn") {
		if text, ok := LookupHeader(name + ".h"); !ok || !strings.Contains(text, "#define") {
			t.Errorf("<%s.h> is missing or empty", name)
		}
	}
}

func TestOtherNamesAreNotFound(t *testing.T) {
	for _, name := range []string{"stdio.h", "include.go", "../stddef.h", ".", ""} {
		if _, ok := LookupHeader(name); ok {
			t.Errorf("found %q", name)
		}
	}
}
