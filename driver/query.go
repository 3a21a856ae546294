package driver

import (
	"os"
	"strings"

	"zcc/codegen"
	"zcc/cpp"
)

const (
	// Version is the release of zcc.
	Version = "0.1.0"

	// gccVersion is the release of GCC that zcc is compatible with.
	gccMajor   = "12"
	gccVersion = gccMajor + ".2.0"

	targetMachine = "x86_64-linux-gnu"
)

// Build systems detect a GNU-compatible compiler by "Free Software Foundation" in
// the first of these, and by "gcc version" in the second.
const (
	versionText = "zcc " + Version + "\n" +
		"A C compiler that takes the command line of the Free Software Foundation's GCC " + gccVersion + ".\n"
	verboseBanner = "Target: " + targetMachine + "\nThread model: posix\n" +
		"zcc " + Version + ", compatible with gcc version " + gccVersion + "\n"
)

// A query prints information instead of building.
type query func(*invocation) error

func printText(text string) error {
	_, err := os.Stdout.WriteString(text)
	return wrapWriteError("standard output", err)
}

// setPrintQuery is the action of -print-QUERY. Most queries concern linking,
// and are forwarded to cc.
func setPrintQuery(c *config, a argument) error {
	switch name, operand, _ := strings.Cut(a.value, "="); {
	case a.value == "multiarch":
		return printConstant(targetMachine+"\n").applyToConfig(c, a)
	case a.value == "file-name=include":
		return printConstant(cpp.BuiltinDir+"\n").applyToConfig(c, a)
	case name == "prog-name" && strings.HasPrefix(operand, "cc1"):
		return printConstant(operand+"\n").applyToConfig(c, a) // a name without a directory means not found
	case !codegen.ContainsWord(linkerQueries, name):
		return newUnrecognizedOptionError(a.option.name + a.value)
	}
	c.query = func(s *invocation) error { return s.runLinker(append(s.linkerOptions, "-print-"+a.value)) }
	return nil
}

const linkerQueries = "search-dirs file-name prog-name libgcc-file-name sysroot multi-lib multi-directory multi-os-directory"
