package driver

// This file implements gcc's link specs: it translates cc's command line into
// ld's, with the start files, library directories and default libraries.

import (
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"zcc/link"
)

const (
	targetTriple  = "x86_64-linux-gnu"
	dynamicLinker = "/lib64/ld-linux-x86-64.so.2"
)

// linkerSystemDirs are the directories that Debian's ld searches by default.
var linkerSystemDirs = []string{
	"/usr/local/lib/" + targetTriple, "/lib/" + targetTriple, "/usr/lib/" + targetTriple,
	"/usr/local/lib64", "/lib64", "/usr/lib64", "/usr/local/lib", "/lib", "/usr/lib",
}

func newUnsupportedError(feature string) error { return &link.UnsupportedError{Feature: feature} }

// findLibraryDirs returns the directories in which cc searches for start files and
// libraries. Other distributions than Debian configure gcc with other defaults,
// which can be determined only by running it.
func (s *invocation) findLibraryDirs() ([]string, error) {
	_, resolved := s.findCompilerDriver()
	version, isDebian := strings.CutPrefix(resolved, "/usr/bin/"+targetTriple+"-gcc-")
	gccDir := "/usr/lib/gcc/" + targetTriple + "/" + version
	switch {
	case !isDebian || unix.Access(gccDir, unix.F_OK) != nil:
		return nil, newUnsupportedError("finding the libraries of a cc that is not Debian's gcc")
	case unix.Access(gccDir+"/specs", unix.F_OK) == nil:
		return nil, newUnsupportedError("the specs file in " + gccDir)
	case os.Getenv("GCC_EXEC_PREFIX") != "":
		return nil, newUnsupportedError("GCC_EXEC_PREFIX")
	}
	var dirs []string
	userDirs := getSearchPath("LIBRARY_PATH")
	for _, dir := range userDirs {
		dirs = append(dirs, dir+"/"+targetTriple+"/"+version, dir+"/"+targetTriple, dir+"/../lib")
	}
	return slices.Concat(dirs, []string{gccDir, "/usr/lib/" + targetTriple, "/usr/lib", "/lib/" + targetTriple, "/lib"}, userDirs), nil
}

// A linkCommand is a parsed command line of cc.
type linkCommand struct {
	mode         string // the last of -pie, -no-pie and -shared
	options      []string
	inputs       []string // files, -l and the arguments of -Wl, in order
	libgccArgs   []string // the arguments that link libgcc
	noStartFiles bool
	noLibraries  bool
	noLibc       bool
	pthread      bool
	fastMath     bool
}

func parseLinkCommand(args []string) (*linkCommand, error) {
	c := &linkCommand{mode: "-pie", libgccArgs: []string{"-lgcc", "--push-state", "--as-needed", "-lgcc_s", "--pop-state"}}
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; arg {
		case "-pie", "-no-pie", "-shared":
			c.mode = arg
		case "--shared":
			c.mode = "-shared"
		case "-rdynamic", "-export-dynamic":
			c.options = append(c.options, "--export-dynamic")
		case "-s":
			c.options = append(c.options, arg)
		case "-nostdlib":
			c.noStartFiles, c.noLibraries = true, true
		case "-nostartfiles":
			c.noStartFiles = true
		case "-nodefaultlibs":
			c.noLibraries = true
		case "-nolibc":
			c.noLibc = true
		case "-pthread":
			c.pthread = true
		case "-ffast-math":
			c.fastMath = true
		case "-static-libgcc":
			c.libgccArgs = []string{"-lgcc", "-lgcc_eh"}
		case "-v", "-static-libstdc++", "-fuse-linker-plugin", "-fno-use-linker-plugin":
			// These do not affect a link of C objects without gcc's bytecode.
		case "-o":
			i++ // the caller writes the output
		case "-L", "-e", "--entry", "-u", "-z":
			i++
			c.options = append(c.options, arg, args[i])
		case "-l":
			i++
			c.inputs = append(c.inputs, arg+args[i])
		case "-Xlinker":
			i++
			c.inputs = append(c.inputs, args[i])
		default:
			switch list, isList := strings.CutPrefix(arg, "-Wl,"); {
			case isList:
				c.inputs = append(c.inputs, strings.Split(list, ",")...)
			case !strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "-l"):
				c.inputs = append(c.inputs, arg)
			case strings.HasPrefix(arg, "-L") || strings.HasPrefix(arg, "-z") || strings.HasPrefix(arg, "--entry="):
				c.options = append(c.options, arg)
			case strings.HasPrefix(arg, "-u"):
				c.options = append(c.options, "-u", arg[2:])
			default:
				return nil, newUnsupportedError("the option '" + arg + "'")
			}
		}
	}
	return c, nil
}

// getStartFiles returns the names of the objects that precede and follow the inputs.
func (c *linkCommand) getStartFiles() (leadingFiles, trailingFiles []string) {
	switch {
	case c.noStartFiles:
		return nil, nil
	case c.mode == "-shared":
		leadingFiles, trailingFiles = []string{"crti.o", "crtbeginS.o"}, []string{"crtendS.o", "crtn.o"}
	case c.mode == "-pie":
		leadingFiles, trailingFiles = []string{"Scrt1.o", "crti.o", "crtbeginS.o"}, []string{"crtendS.o", "crtn.o"}
	default:
		leadingFiles, trailingFiles = []string{"crt1.o", "crti.o", "crtbegin.o"}, []string{"crtend.o", "crtn.o"}
	}
	if c.fastMath {
		trailingFiles = slices.Insert(trailingFiles, 0, "crtfastmath.o")
	}
	return leadingFiles, trailingFiles
}

// buildLDArgs returns the arguments, except for -o, that cc would pass to ld.
func (s *invocation) buildLDArgs(ccArgs []string) ([]string, error) {
	c, err := parseLinkCommand(ccArgs)
	if err != nil {
		return nil, err
	}
	dirs, err := s.findLibraryDirs()
	if err != nil {
		return nil, err
	}
	args := []string{"--build-id", "--eh-frame-hdr", "--hash-style=gnu", "--as-needed"}
	if c.mode != "-shared" {
		args = append(args, "-dynamic-linker", dynamicLinker)
	}
	if c.mode != "-no-pie" {
		args = append(args, c.mode)
	}
	args = append(args, c.options...)
	for _, dir := range dirs {
		args = append(args, "-L"+dir)
	}
	leadingFiles, trailingFiles := c.getStartFiles()
	args = append(appendStartFiles(args, leadingFiles, dirs), c.inputs...)
	if !c.noLibraries {
		args = append(args, c.libgccArgs...)
		if c.pthread {
			args = append(args, "-lpthread")
		}
		if !c.noLibc {
			args = append(args, "-lc")
		}
		args = append(args, c.libgccArgs...)
	}
	return appendStartFiles(args, trailingFiles, dirs), nil
}

// appendStartFiles appends the path of each named file. Like gcc, it leaves one that is in none of dirs for the linker to report.
func appendStartFiles(args, names, dirs []string) []string {
	for _, name := range names {
		for _, dir := range dirs {
			if path := dir + "/" + name; unix.Access(path, unix.R_OK) == nil {
				name = path
				break
			}
		}
		args = append(args, name)
	}
	return args
}
