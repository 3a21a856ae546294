package driver

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// splitInterpreterLine splits the options of a "#!" line, which the kernel passes as one argument.
func splitInterpreterLine(args []string) []string {
	if len(args) < 2 || !strings.HasPrefix(args[0], "-") {
		return args
	}
	options := strings.Fields(args[0])
	if i := slices.Index(options, "-run"); i >= 0 {
		return slices.Concat(options[:i], options[i+1:], []string{"-run"}, args[1:])
	}
	return args
}

// maxResponseFiles bounds recursive response files.
const maxResponseFiles = 2000

// expandResponseFiles replaces each @file in args by the arguments in that file.
// As in gcc, an argument whose file is unreadable is kept literally. Arguments
// after -run belong to the program, and are not expanded.
func expandResponseFiles(args []string) ([]string, error) {
	for i, expanded := 0, 0; i < len(args) && args[i] != "-run"; {
		path, ok := strings.CutPrefix(args[i], "@")
		if !ok {
			i++
			continue
		}
		text, err := readFile(path)
		if err != nil {
			i++
			continue
		}
		if expanded++; expanded > maxResponseFiles {
			return nil, fmt.Errorf("%s: more than %d response files; check for recursive inclusion", path, maxResponseFiles)
		}
		args = slices.Concat(args[:i], splitResponseFile(bytes.TrimPrefix(text, []byte("\ufeff"))), args[i+1:])
	}
	return args, nil
}

// splitResponseFile splits a response file at white space. Quotes group, and a
// backslash escapes the next character, even within quotes.
func splitResponseFile(text []byte) []string {
	var (
		args  []string
		arg   []byte
		inArg bool
		quote byte
	)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
			arg = append(arg, text[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && (c == ' ' || '\t' <= c && c <= '\r'):
			if inArg {
				args = append(args, string(arg))
			}
			arg, inArg = arg[:0], false
			continue
		default:
			arg = append(arg, c)
		}
		inArg = true
	}
	if inArg {
		args = append(args, string(arg))
	}
	return args
}

// formatResponseFile is the inverse of splitResponseFile.
func formatResponseFile(args []string) []byte {
	var text []byte
	for _, w := range args {
		text = append(text, '"')
		for _, c := range []byte(w) {
			if c == '"' || c == '\\' {
				text = append(text, '\\')
			}
			text = append(text, c)
		}
		text = append(text, '"', '\n')
	}
	return text
}

// formatShellCommand quotes args so that they can be pasted into a POSIX shell.
func formatShellCommand(args []string) string {
	const shellSafeCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%"
	quoted := slices.Clone(args)
	for i, w := range args {
		if w == "" || strings.Trim(w, shellSafeCharacters) != "" {
			quoted[i] = "'" + strings.ReplaceAll(w, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// escapeOperand prefixes path so that a tool parses it as neither an option nor a response file.
func escapeOperand(path string) string {
	if strings.HasPrefix(path, "-") || strings.HasPrefix(path, "@") {
		return "./" + path
	}
	return path
}
