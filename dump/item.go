package dump

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// An item is a node of either dump. Fields that do not apply are zero.
type item struct {
	kind  string
	role  string // its role in its parent, such as "cond"
	name  string
	op    string
	value string // in C's syntax
	typ   *types.Type

	pos  source.Pos
	span source.Range

	id         int // the ID of the entity that it declares
	ref        int // the ID of the entity that it references
	declaredAt source.Pos

	storage           string
	flags             []string
	numericAttributes []numericAttribute
	children          []*item
}

// A numericAttribute is a named number of an item, such as its size.
type numericAttribute struct {
	name  string
	value int64
}

func (it *item) addNumber(name string, value int64) {
	it.numericAttributes = append(it.numericAttributes, numericAttribute{name, value})
}

func (it *item) addFlag(name string, set bool) {
	if set {
		it.flags = append(it.flags, name)
	}
}

func (it *item) addChild(child *item) *item {
	it.children = append(it.children, child)
	return child
}

// addSize adds the size of the item's type, if that is constant.
func (it *item) addSize() {
	if t := it.typ; t.IsComplete() && !t.IsVLA() && !t.IsFunction() && !t.IsInvalid() {
		it.addNumber("size", t.Size())
	}
}

// symbolFlags are the symbol flags that dumps show.
var symbolFlags = [...]struct {
	flag symtab.Flags
	name string
}{
	{symtab.Constexpr, "constexpr"}, {symtab.Inline, "inline"}, {symtab.AlwaysInline, "always_inline"},
	{symtab.NoInline, "noinline"}, {symtab.NoReturn, "noreturn"}, {symtab.Const, "const"}, {symtab.Pure, "pure"},
	{symtab.Cold, "cold"}, {symtab.Weak, "weak"}, {symtab.Constructor, "constructor"},
	{symtab.Destructor, "destructor"}, {symtab.Deprecated, "deprecated"}, {symtab.Implicit, "implicit"},
}

// describeDecl returns the item for the declaration of sym.
func (p *printer) describeDecl(kind string, sym *symtab.Symbol) *item {
	it := &item{kind: kind, name: sym.Name(), typ: sym.Type, pos: sym.Pos, id: p.getSymbolID(sym), storage: getStorageClass(sym)}
	if name := sym.Type.Typedef; sym.Kind == symtab.Typedef && name != nil && name.Ident == sym.Ident {
		it.typ = name.Type // the aliased type
	}
	for _, f := range symbolFlags {
		it.addFlag(f.name, sym.Is(f.flag))
	}
	return it
}

// enumeratorKey identifies an enumeration constant, which its tag and the symbol table hold separately.
type enumeratorKey struct {
	name string
	pos  source.Pos
}

func (p *printer) getSymbolID(sym *symtab.Symbol) int {
	if sym.Kind == symtab.Enumerator {
		return p.getID(enumeratorKey{sym.Name(), sym.Pos})
	}
	return p.getID(sym)
}

// getStorageClass returns the specifiers that would give sym its storage and linkage.
func getStorageClass(sym *symtab.Symbol) string {
	class := "static"
	switch {
	case sym.Kind == symtab.Typedef:
		return "typedef"
	case sym.Is(symtab.Register):
		return "register"
	case sym.Storage == symtab.Automatic:
		return "auto"
	case sym.Linkage == symtab.External:
		class = "extern"
	}
	if sym.Storage == symtab.Thread {
		return class + " thread_local"
	}
	return class
}

// describeField returns the item for a member, with its offset and size.
func (p *printer) describeField(kind string, f *types.Field) *item {
	it := &item{kind: kind, name: f.Name(), typ: f.Type, pos: f.Pos, id: p.getID(f)}
	it.addNumber("offset", f.Offset)
	if f.IsBitField {
		it.addNumber("bit", int64(f.BitOffset))
		it.addNumber("width", int64(f.Width))
	} else {
		it.addSize()
	}
	return it
}

func (p *printer) describeEnumerator(kind string, tag *types.Tag, e *types.Enumerator) *item {
	signed := tag.Underlying == nil || tag.Underlying.IsSigned()
	return &item{kind: kind, name: e.Name(), value: e.Value.Text(signed), pos: e.Pos, id: p.getID(enumeratorKey{e.Name(), e.Pos})}
}

// typeNameCache memoizes type names, since a unit uses few types many times.
type typeNameCache map[*types.Type][2]string

// lookupNames returns t as written and, if that differs, with typedefs
// resolved.
func (names typeNameCache) lookupNames(t *types.Type) (spelling, resolved string) {
	pair, ok := names[t]
	if !ok {
		if pair = [2]string{t.String(), t.Resolved()}; pair[0] == pair[1] {
			pair[1] = ""
		}
		names[t] = pair
	}
	return pair[0], pair[1]
}

// quoteCString writes the characters in data, each of the given size, as a C string literal.
func quoteCString(data string, size int) string {
	var b strings.Builder
	b.WriteByte('"')
	afterHex := false
	for len(data) >= size {
		r, n := decodeCodeUnit(data, size)
		text := string(r)
		switch i := strings.IndexRune("\a\b\f\n\r\t\v\\\"", r); {
		case i >= 0:
			text = `\` + `abfnrtv\"`[i:i+1]
		case r == utf8.RuneError && n == 1, size == 1 && !unicode.IsPrint(r):
			text, n = fmt.Sprintf(`\%03o`, data[0]), 1
		case !unicode.IsPrint(r):
			text = `\x` + strconv.FormatUint(uint64(uint32(r)), 16)
		case afterHex && unicode.Is(unicode.ASCII_Hex_Digit, r):
			b.WriteString(`""`) // otherwise the hex escape would include this digit
		}
		b.WriteString(text)
		data, afterHex = data[n:], strings.HasPrefix(text, `\x`)
	}
	b.WriteByte('"')
	return b.String()
}

func decodeCodeUnit(data string, size int) (rune, int) {
	switch size {
	case 2:
		return rune(binary.LittleEndian.Uint16([]byte(data[:2]))), size
	case 4:
		return rune(binary.LittleEndian.Uint32([]byte(data[:4]))), size
	}
	return utf8.DecodeRuneInString(data)
}
