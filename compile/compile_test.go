package compile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"zcc/codegen"
)

func compileText(text []byte, outputKind OutputKind, output io.Writer, opts *Options) (messages string, err error) {
	var b strings.Builder
	_, err = Run(&Unit{Path: "t.c", Text: text, OutputKind: outputKind, Output: output, Dumps: io.Discard, Messages: &b}, opts)
	return b.String(), err
}

func generateManyFunctions() []byte {
	text := []byte("static int f0(int n) { return n; }\n")
	for i := 1; i < 200; i++ {
		text = fmt.Appendf(text, "int f%d(int n) { int s = 0; while (n--) s += f%d(n) * \"%[1]d\"[n]; return s; }\n", i, i/2)
	}
	return text
}

func TestConcurrentOutputIsDeterministic(t *testing.T) {
	for _, level := range []codegen.Level{codegen.O0, codegen.O2} {
		for _, outputKind := range []OutputKind{Assembly, Object} {
			var outputs [2]bytes.Buffer
			for i, workers := range []int{1, 6} {
				opts := DefaultOptions()
				opts.Code.Function.Level, opts.Code.Debug, opts.Workers = level, codegen.DebugFull, workers
				if messages, err := compileText(generateManyFunctions(), outputKind, &outputs[i], &opts); err != nil {
					t.Fatal(err, messages)
				}
			}
			if !bytes.Equal(outputs[0].Bytes(), outputs[1].Bytes()) {
				t.Errorf("level %d, %v: the output depends on the number of threads", level, outputKind)
			}
		}
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestFailedWriteIsAnError(t *testing.T) {
	fullDiskWriter := writerFunc(func([]byte) (int, error) { return 0, syscall.ENOSPC })
	for _, outputKind := range []OutputKind{Preprocess, Assembly, Object} {
		opts := DefaultOptions()
		if _, err := compileText(generateManyFunctions(), outputKind, fullDiskWriter, &opts); !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("%v: actual %v", outputKind, err)
		}
	}
}

func TestPanicIsAnInternalError(t *testing.T) {
	panickingWriter := writerFunc(func([]byte) (int, error) { panic("injected failure") })
	for _, workers := range []int{1, 4} {
		opts := DefaultOptions()
		opts.Workers = workers
		_, err := compileText(generateManyFunctions(), Assembly, panickingWriter, &opts)
		if e, ok := err.(*InternalError); !ok || e.Location.File != "t.c" || !strings.Contains(e.FormatReport(), "internal compiler error") {
			t.Errorf("%d workers: actual %v", workers, err)
		}
	}
}

func TestNeedsAssemblerWritesNothing(t *testing.T) {
	var output bytes.Buffer
	opts := DefaultOptions()
	messages, err := compileText([]byte("#warning w\nvoid f(void) { asm(\".rept 2; nop; .endr\"); }"), Object, &output, &opts)
	if err != ErrNeedsAssembler || messages != "" || output.Len() > 0 {
		t.Errorf("actual %v, messages %q and %d bytes", err, messages, output.Len())
	}
}

// FuzzCompile requires every input to be compiled or diagnosed. The low bits of mode select optimization,
// debug information, the output kind and dumps.
func FuzzCompile(f *testing.F) {
	for _, pattern := range []string{"programs/*/*.c", "diagnostics/*.c", "golden/*/*.c"} {
		paths, _ := filepath.Glob("../tests/" + pattern)
		for i, path := range paths {
			if text, err := os.ReadFile(path); err == nil && len(text) < 1<<13 {
				f.Add(text, uint8(i))
			}
		}
	}
	testDirectories, _ := filepath.Glob("../tests/programs/*") // the seeds include headers from their own directories
	f.Fuzz(func(t *testing.T, text []byte, mode uint8) {
		opts := DefaultOptions()
		opts.Preprocessor.QuoteDirs = testDirectories
		opts.Warnings.Set("all")
		opts.Warnings.Set("extra")
		opts.Code.Verify = true
		opts.Code.Function.Level = codegen.O2 * codegen.Level(mode&1)
		opts.Code.Debug = codegen.DebugFull * codegen.DebugLevel(mode>>1&1)
		opts.Dump.Tree, opts.Dump.Symbols = mode&8 != 0, mode&8 != 0
		_, err := compileText(append([]byte{}, text...), Assembly+OutputKind(mode>>2&1), io.Discard, &opts)
		if e, ok := err.(*InternalError); ok {
			t.Fatal(e.FormatReport())
		}
	})
}
