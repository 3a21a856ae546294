// Formatting of numbers, names, strings and comments in GNU assembler syntax.

package obj

import (
	"strconv"

	"zcc/codegen/ir"
	"zcc/source"
)

// AppendInt appends n in decimal.
func AppendInt(b []byte, n int64) []byte {
	if n < 0 && n > -1000 {
		b, n = append(b, '-'), -n
	}
	switch u := uint64(n); {
	case u < 10:
		return append(b, '0'+byte(u))
	case u < 100:
		return append(b, '0'+byte(u/10), '0'+byte(u%10))
	case u < 1000:
		return append(b, '0'+byte(u/100), '0'+byte(u/10%10), '0'+byte(u%10))
	}
	return strconv.AppendInt(b, n, 10)
}

// AppendAddend appends n with its sign, unless it is 0.
func AppendAddend(b []byte, n int64) []byte {
	if n == 0 {
		return b
	}
	if n > 0 {
		b = append(b, '+')
	}
	return AppendInt(b, n)
}

// AppendLabel appends the name of the nth local label of the function fn.
func AppendLabel(b []byte, fn *ir.Global, n int32) []byte {
	b = AppendInt(append(b, ".L"...), int64(fn.Index))
	return AppendInt(append(b, '_'), int64(n))
}

// AppendName appends a symbol or section name, quoted unless it is a plain identifier. The assembler cannot
// parse a symbol name that contains a control character or one of " \ ; , or that starts with %, so the front
// end rejects those.
func AppendName(b []byte, name string) []byte {
	isIdentifier := name != "" && name != "." && name[0] != '$' && name[0]-'0' > 9
	for i := 0; isIdentifier && i < len(name); i++ {
		c := name[i]
		isIdentifier = (c|0x20)-'a' < 26 || c == '_' || c-'0' < 10 || c == '.' || c == '$' || c >= 0x80
	}
	if isIdentifier {
		return append(b, name...)
	}
	// Unlike a string, a symbol name has no escape sequences for non-ASCII bytes.
	b = append(b, '"')
	for _, c := range []byte(name) {
		switch {
		case c == '"' || c == '\\':
			b = append(b, '\\', c)
		case c < ' ':
			b = append(b, '\\', '0', '0'+c>>3, '0'+c&7)
		default:
			b = append(b, c)
		}
	}
	return append(b, '"')
}

// AppendString appends s as a quoted string.
func AppendString[S string | []byte](b []byte, s S) []byte {
	b = append(b, '"')
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			b = append(b, '\\', c)
		case ' ' <= c && c < 0x7f:
			b = append(b, c)
		case c == '\n':
			b = append(b, '\\', 'n')
		case c >= 0o100 || i+1 < len(s) && s[i+1]-'0' < 10:
			b = append(b, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		case c >= 0o10:
			b = append(b, '\\', '0'+c>>3, '0'+c&7)
		default:
			b = append(b, '\\', '0'+c)
		}
	}
	return append(b, '"')
}

// AppendComment appends text as a single-line comment. It requires Options.VerboseAsm.
func AppendComment(b, text []byte) []byte {
	// With a single '#', a comment such as "# 1" would parse as a line marker.
	b = append(b, "\t## "...)
	for _, c := range text {
		b = append(b, max(c, ' '))
	}
	return append(b, '\n')
}

// AppendInlineAsm appends inline assembly between #APP and #NO_APP, so that the assembler runs its pass that
// strips comments and whitespace on this text only. If location is known, line markers make the assembler
// report errors there.
func AppendInlineAsm[S string | []byte](b []byte, text S, location source.Location) []byte {
	b = append(b, "#APP\n"...)
	if location.Line > 0 {
		b = AppendInt(append(b, "# "...), int64(location.Line))
		b = append(AppendString(append(b, ' '), location.File), " 1\n"...)
	}
	b = append(append(append(b, '\t'), text...), '\n')
	if location.Line > 0 {
		b = append(b, "# 0 \"\" 2\n"...)
	}
	return append(b, "#NO_APP\n"...)
}
