package dump

import (
	"strconv"
	"unicode/utf8"

	"zcc/source"
)

// SchemaVersion is the "version" of JSON dumps. It changes only if a member is
// removed or changes its meaning.
const SchemaVersion = 1

// writeJSON writes one object, with a line for each top-level declaration. It
// avoids encoding/json, which would dominate the time on a large unit.
func (p *printer) writeJSON(tree, symbols items) {
	b := appendNumber([]byte{'{'}, `"version":`, SchemaVersion)
	b = appendString(b, `,"file":`, p.mainFile)
	p.out.Write(b)
	if p.Tree {
		p.writeJSONList(`,"tree":[`, tree)
	}
	if p.Symbols {
		p.writeJSONList(`,"symbols":[`, symbols)
	}
	p.writeStrings("}\n")
}

func (p *printer) writeJSONList(start string, list items) {
	p.writeStrings(start)
	var b []byte
	separator := "\n"
	for it := range list {
		b = p.appendItem(append(b[:0], separator...), it)
		p.out.Write(b)
		separator = ",\n"
	}
	p.writeStrings("\n]")
}

func (p *printer) appendItem(b []byte, it *item) []byte {
	b = appendString(b, `{"kind":`, it.kind)
	b = appendString(b, `,"role":`, it.role)
	b = appendString(b, `,"name":`, it.name)
	b = appendString(b, `,"op":`, it.op)
	b = appendString(b, `,"value":`, it.value)
	if it.typ != nil {
		spelling, resolved := p.names.lookupNames(it.typ)
		b = appendString(b, `,"type":`, spelling)
		b = appendString(b, `,"resolvedType":`, resolved)
	}
	b = appendString(b, `,"storage":`, it.storage)
	b = p.appendLocation(b, `,"at":`, it.pos)
	b = p.appendLocation(b, `,"start":`, it.span.Start)
	b = p.appendLocation(b, `,"end":`, it.span.End)
	if it.id != 0 {
		b = appendNumber(b, `,"id":`, int64(it.id))
	}
	if it.ref != 0 {
		b = appendNumber(b, `,"ref":`, int64(it.ref))
		b = p.appendLocation(b, `,"declaredAt":`, it.declaredAt)
	}
	for _, m := range it.numericAttributes {
		b = appendNumber(append(append(b, `,"`...), m.name...), `":`, m.value)
	}
	before := `,"flags":[`
	for _, f := range it.flags {
		b, before = appendString(b, before, f), ","
	}
	if it.flags != nil {
		b = append(b, ']')
	}
	before = `,"children":[`
	for _, child := range it.children {
		b, before = p.appendItem(append(b, before...), child), ","
	}
	if it.children != nil {
		b = append(b, ']')
	}
	return append(b, '}')
}

func (p *printer) appendLocation(b []byte, key string, pos source.Pos) []byte {
	loc := p.files.Location(pos)
	if loc.Line == 0 {
		return b
	}
	b = appendNumber(append(b, key...), `{"line":`, int64(loc.Line))
	b = appendNumber(b, `,"column":`, int64(loc.Column))
	if loc.File != p.mainFile {
		b = appendString(b, `,"file":`, loc.File)
	}
	return append(b, '}')
}

func appendNumber(b []byte, key string, n int64) []byte {
	return strconv.AppendInt(append(b, key...), n, 10)
}

// appendString appends key and text, unless text is empty. A byte that is not
// UTF-8 becomes U+FFFD.
func appendString(b []byte, key, text string) []byte {
	if text == "" {
		return b
	}
	const hex = "0123456789abcdef"
	b = append(append(b, key...), '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case r < ' ':
			b = append(b, '\\', 'u', '0', '0', hex[r>>4], hex[r&15])
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return append(b, '"')
}
