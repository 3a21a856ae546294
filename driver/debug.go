package driver

import (
	"errors"
	"os"
	"strings"

	"zcc/codegen"
)

// This file handles the -g options, and the steps after assembly that they need.

var objcopy = tool{"objcopy", "object copier", "binutils"}

func setDebugOption(c *config, a argument) error {
	code := &c.unitOptions.Code
	switch value := strings.TrimPrefix(a.value, "gdb"); value {
	case "0":
		code.Debug, code.DebugMacros = codegen.NoDebug, false
	case "1":
		code.Debug, code.DebugMacros = codegen.DebugLines, false
	case "2", "3":
		code.Debug, code.DebugMacros = codegen.DebugFull, value == "3"
	case "", "dwarf":
		code.Debug = codegen.DebugFull
	case "dwarf-2", "dwarf-3", "dwarf-4", "dwarf-5":
		code.Debug, code.DWARF4 = codegen.DebugFull, value != "dwarf-5"
	case "split-dwarf", "no-split-dwarf":
		c.splitDWARF = value == "split-dwarf"
	case "z", "z=zlib":
		c.debugCompression = "zlib"
	case "z=zlib-gnu":
		c.debugCompression = "zlib-gnu"
	case "z=none":
		c.debugCompression = ""
	default:
		if !codegen.ContainsWord(noOpOptions, "-g"+a.value) {
			return newUnrecognizedOptionError("-g" + a.value)
		}
	}
	return nil
}

var errSplitDWARF4 = errors.New("-gsplit-dwarf requires DWARF 5; remove it, or add -gdwarf-5")

// getSplitDWARFPath returns the path of the job's .dwo file, or "" if it has none.
func (j *job) getSplitDWARFPath() string {
	if !j.splitDWARF || j.unitOptions.Code.Debug == codegen.NoDebug || j.language.isAssembly() || j.stage < stageCompile {
		return ""
	}
	return j.getAuxiliaryPath(".dwo")
}

// needsDebugTools reports whether binutils must compress or split the object's debug sections.
func (j *job) needsDebugTools() bool {
	return j.debugCompression != "" && j.unitOptions.Code.Debug != codegen.NoDebug || j.getSplitDWARFPath() != ""
}

// extractDWO moves the .dwo sections of the object at objectPath to their own file, under -gsplit-dwarf.
func (j *job) extractDWO(objectPath string) error {
	path := j.getSplitDWARFPath()
	if path == "" || !j.dryRun && (!fileExists(objectPath) || isSpecialFile(j.outputPath)) {
		return nil
	}
	object := escapeOperand(objectPath)
	for _, args := range [...][]string{{"--extract-dwo", object, escapeOperand(path)}, {"--strip-dwo", object}} {
		c, err := j.newCommand(objcopy, args, j.stderr)
		if err == nil && !j.dryRun {
			c.files = []*os.File{os.Stdin, os.Stdout, os.Stderr}
			if err = j.startCommand(c); err == nil {
				err = j.waitForCommand(c)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
