package link

// This file tokenizes GNU ld's script language, and parses the scripts that
// replace a library, such as libc.so.

import "strings"

type scriptScanner struct {
	path        string
	text        string // what remains
	punctuation string // the characters that are tokens on their own
}

// peekToken returns the next token, or "" at the end. A quoted token keeps its quotes.
func (s *scriptScanner) peekToken() string {
	for {
		s.text = strings.TrimLeft(s.text, " \t\r\n")
		if strings.HasPrefix(s.text, "#") {
			_, s.text, _ = strings.Cut(s.text, "\n")
		} else if comment, isComment := strings.CutPrefix(s.text, "/*"); !isComment {
			break
		} else if _, s.text, isComment = strings.Cut(comment, "*/"); !isComment {
			s.rejectToken("/*")
		}
	}
	if strings.HasPrefix(s.text, `"`) {
		length := strings.IndexByte(s.text[1:], '"')
		if length < 0 {
			s.rejectToken(`"`)
		}
		return s.text[:length+2]
	}
	for i := range len(s.text) {
		if c := s.text[i]; c <= ' ' || c == '"' || strings.IndexByte(s.punctuation, c) >= 0 || strings.HasPrefix(s.text[i:], "/*") {
			return s.text[:max(i, 1)]
		}
	}
	return s.text
}

func (s *scriptScanner) consumeToken() string {
	token := s.peekToken()
	s.text = s.text[len(token):]
	return token
}

// consumeName returns the next token, which must not be punctuation.
func (s *scriptScanner) consumeName() string {
	token := s.consumeToken()
	if token == "" || token[0] < ' ' || strings.Contains(s.punctuation, token) {
		s.rejectToken(token)
	}
	return token
}

func (s *scriptScanner) acceptToken(expected string) bool {
	return s.peekToken() == expected && s.consumeToken() == expected
}

func (s *scriptScanner) expectToken(expected string) {
	if token := s.consumeToken(); token != expected {
		s.rejectToken(token)
	}
}

// rejectToken aborts the link. Only GNU ld can distinguish a syntax error from the rest of its language.
func (s *scriptScanner) rejectToken(token string) {
	abortUnsupported("the token %.40q in a linker script (%s)", token, s.path)
}

func trimQuotes(token string) string { return strings.Trim(token, `"`) }

// parseInputScript returns the inputs that a script of INPUT and GROUP commands names.
func parseInputScript(file *inputFile, mode inputMode) (specs []inputSpec) {
	s := &scriptScanner{path: file.path, text: castToString(file.data), punctuation: "(),;"}
	for s.peekToken() != "" {
		switch command := s.consumeToken(); command {
		case ";":
		case "INPUT":
			specs = append(specs, s.parseInputList(mode, true)...)
		case "GROUP":
			specs = append(specs, inputSpec{kind: groupInput, members: s.parseInputList(mode, true)})
		case "OUTPUT_FORMAT":
			s.expectToken("(")
			s.expectToken("elf64-x86-64")
			s.expectToken(")")
		default:
			s.rejectToken(command)
		}
	}
	return specs
}

// parseInputList parses
//
//	list: "(" { file | "-l" name | "AS_NEEDED" list | "," } ")"
func (s *scriptScanner) parseInputList(mode inputMode, isOutermost bool) (specs []inputSpec) {
	s.expectToken("(")
	for !s.acceptToken(")") {
		if s.acceptToken(",") {
			continue
		}
		switch name := s.consumeName(); {
		case name == "AS_NEEDED" && isOutermost:
			nestedMode := mode
			nestedMode.asNeeded = true
			specs = append(specs, s.parseInputList(nestedMode, false)...)
		case strings.HasPrefix(name, "-l"):
			specs = append(specs, inputSpec{kind: libraryInput, name: name[2:], mode: mode})
		case name[0] == '=' || name[0] == '$':
			s.rejectToken(name) // relative to the sysroot
		default:
			specs = append(specs, inputSpec{kind: scriptPathInput, name: trimQuotes(name), mode: mode})
		}
	}
	return specs
}
