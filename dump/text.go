package dump

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"zcc/source"
)

// A color is the argument of a terminal's "select graphic rendition" sequence.
type color string

const (
	plain         color = ""
	kindColor     color = "1;35"
	nameColor     color = "1;36"
	typeColor     color = "32"
	locationColor color = "33"
	faint         color = "2"
	bold          color = "1"
)

func (p *printer) writeColored(c color, texts ...string) {
	if !p.Color || c == plain {
		p.writeStrings(texts...)
		return
	}
	p.writeStrings("\x1b[", string(c), "m")
	p.writeStrings(texts...)
	p.writeStrings("\x1b[0m")
}

// formatLocation returns "line:column", prefixed by the file name unless it is
// the main file.
func (p *printer) formatLocation(pos source.Pos) string {
	loc := p.files.Location(pos)
	if loc.Line == 0 {
		return ""
	}
	text := strconv.Itoa(loc.Line) + ":" + strconv.Itoa(loc.Column)
	switch {
	case loc.File == p.mainFile:
		return text
	case strings.ContainsFunc(loc.File, unicode.IsControl):
		return quoteCString(loc.File, 1) + ":" + text
	}
	return loc.File + ":" + text
}

// formatLabel returns the item's operator, name and value.
func (it *item) formatLabel() string {
	if it.name != "" && it.value != "" {
		return it.name + " = " + it.value
	}
	return it.op + it.name + it.value
}

// formatAttributes returns the item's storage class, numeric attributes and
// flags.
func (it *item) formatAttributes() []string {
	var attributes []string
	if it.storage != "" {
		attributes = append(attributes, it.storage)
	}
	for _, m := range it.numericAttributes {
		attributes = append(attributes, m.name+"="+strconv.FormatInt(m.value, 10))
	}
	return append(attributes, it.flags...)
}

// maxIndent is the depth beyond which lines print their depth instead of more
// indentation. A long operator chain would otherwise take quadratic space.
const maxIndent = 64

func (p *printer) writeTreeText(decls items) {
	for it := range decls {
		p.writeNodeText(it, "", 0)
	}
}

func (p *printer) writeNodeText(it *item, indent string, depth int) {
	p.writeNodeLine(it)
	for i, child := range it.children {
		branch, below := "├─", "│ "
		if i == len(it.children)-1 {
			branch, below = "└─", "  "
		}
		if depth >= maxIndent {
			branch, below = "["+strconv.Itoa(depth+1)+"] ", ""
		}
		p.writeColored(faint, indent, branch)
		p.writeNodeText(child, indent+below, depth+1)
	}
}

func (p *printer) writeNodeLine(it *item) {
	if it.role != "" {
		p.writeColored(faint, it.role, ": ")
	}
	p.writeColored(kindColor, it.kind)
	if label := it.formatLabel(); label != "" {
		p.writeColored(nameColor, " ", label)
	}
	if it.typ != nil {
		spelling, resolved := p.names.lookupNames(it.typ)
		p.writeColored(typeColor, " '", spelling, "'")
		if resolved != "" {
			p.writeColored(typeColor, ":'", resolved, "'")
		}
	}
	if location := p.formatLocation(it.pos); location != "" {
		p.writeColored(locationColor, " <", location, ">")
	}
	for _, attribute := range it.formatAttributes() {
		p.writeStrings(" ", attribute)
	}
	if location := p.formatLocation(it.declaredAt); location != "" {
		p.writeColored(faint, " → ", location)
	}
	p.writeStrings("\n")
}

// sections are the parts of the symbol table's text, and the kinds of item in each.
var sections = [...]struct {
	title string
	kinds []string
}{
	{"Variables", []string{"variable"}},
	{"Functions", []string{"function"}},
	{"Structures and unions", []string{"struct", "union"}},
	{"Enumerations", []string{"enum"}},
	{"Typedefs", []string{"typedef"}},
}

// A row of the symbol table holds the kind, name, type, location and attributes
// of an item.
type row [5]string

var columnColors = [len(row{})]color{kindColor, nameColor, typeColor, locationColor, plain}

// maxColumn is the width above which a cell does not widen its column.
const maxColumn = 40

func (p *printer) writeSymbolsText(decls items) {
	all := slices.Collect(decls)
	for _, section := range sections {
		var rows []row
		for _, it := range all {
			if slices.Contains(section.kinds, it.kind) {
				rows = p.appendRows(rows, it, 1)
			}
		}
		if rows != nil {
			p.writeColored(bold, section.title)
			p.writeStrings("\n")
			p.writeTable(rows)
		}
	}
}

func (p *printer) appendRows(rows []row, it *item, depth int) []row {
	r := row{strings.Repeat("  ", min(depth, maxIndent)) + it.kind, it.formatLabel(), "", p.formatLocation(it.pos), strings.Join(it.formatAttributes(), " ")}
	if it.typ != nil {
		r[2], _ = p.names.lookupNames(it.typ)
	}
	rows = append(rows, r)
	for _, child := range it.children {
		rows = p.appendRows(rows, child, depth+1)
	}
	return rows
}

func (p *printer) writeTable(rows []row) {
	var widths [len(row{})]int
	for _, r := range rows {
		for i, cell := range r {
			if n := utf8.RuneCountInString(cell); n <= maxColumn {
				widths[i] = max(widths[i], n)
			}
		}
	}
	for _, r := range rows {
		gap := 0 // pending spaces, which are omitted at the end of a line
		for i, cell := range r {
			if cell != "" {
				p.writeStrings(strings.Repeat(" ", gap))
				p.writeColored(columnColors[i], cell)
				gap = 0
			}
			gap += max(0, widths[i]-utf8.RuneCountInString(cell)) + 2
		}
		p.writeStrings("\n")
	}
}
