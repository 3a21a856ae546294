package driver

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"zcc/codegen"
	"zcc/cpp"
)

// stdioPath is the file name that denotes standard input or output.
const stdioPath = "-"

// A language is the type of an input file.
type language uint8

const (
	langBySuffix language = iota // no -x is in effect
	langC
	langZC
	langHeader
	langPreprocessed
	langAssembly
	langAssemblyWithCPP
	langUnsupported // a language of gcc's that is not C
	linkerInput
)

// languages gives each language's name for -x, and its suffixes.
var languages = [...]struct{ name, suffixes string }{
	langBySuffix:        {"none", ""},
	langC:               {"c", ".c"},
	langZC:              {"zc", ".zc"},
	langHeader:          {"c-header", ".h"},
	langPreprocessed:    {"cpp-output", ".i"},
	langAssembly:        {"assembler", ".s"},
	langAssemblyWithCPP: {"assembler-with-cpp", ".S .sx"},
	langUnsupported:     {"", ".cc .cp .cpp .cxx .c++ .CPP .C .ii .hh .hpp .hxx .m .mi .mm .f .F .f90 .F90 .go .adb"},
}

func (l language) isAssembly() bool { return l == langAssembly || l == langAssemblyWithCPP }

func detectLanguage(path string) language {
	suffix := filepath.Ext(path)
	for l := range languages {
		if slices.Contains(strings.Fields(languages[l].suffixes), suffix) {
			return language(l)
		}
	}
	return linkerInput
}

// isObjectOrLibrary reports whether path ends in .o, .a, .so or .so.VERSION.
func isObjectOrLibrary(path string) bool {
	return codegen.ContainsWord(".o .a .so", filepath.Ext(path)) || strings.HasSuffix(strings.TrimRight(path, ".0123456789"), ".so")
}

// An input is a file, or an option for the linker whose position among the files matters.
type input struct {
	language   language
	path       string
	linkerArgs []string // the option, if this is not a file

	size     int64
	isStream bool // it is a pipe or a device
}

// getStem returns the file's name without its directory and suffix.
func (in input) getStem() string { return trimSuffix(filepath.Base(in.path)) }

func trimSuffix(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

func (c *config) addFile(path string) {
	l := c.currentLanguage
	if l == langBySuffix {
		l = detectLanguage(path)
	}
	c.inputs = append(c.inputs, input{language: l, path: path})
}

// readFile is os.ReadFile with a size limit, for a path that may be an unbounded pipe or device.
func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readStream(file)
}

func readStream(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(r, cpp.MaxStreamSize))
	if len(text) == cpp.MaxStreamSize {
		return nil, cpp.ErrStreamTooLarge
	}
	return text, err
}
