package dump

import (
	"zcc/symtab"
	"zcc/types"
)

// describeSymbols yields the file-scope declarations: tags first, then ordinary
// identifiers.
func (p *printer) describeSymbols(file *symtab.Scope) items {
	return func(yield func(*item) bool) {
		bodies := make(map[*symtab.Symbol]*symtab.Scope)
		for _, scope := range file.Children {
			bodies[scope.Function] = scope
		}
		for _, tag := range file.Tags {
			if p.isSelected(tag.Name(), tag.Pos) && !yield(p.describeTag(tag)) {
				return
			}
		}
		for _, sym := range file.Symbols {
			if sym.Kind == symtab.Enumerator || !p.isSelected(sym.Name(), sym.Pos) {
				continue
			}
			if !yield(p.describeSymbol(sym, bodies[sym])) {
				return
			}
		}
	}
}

// describeSymbol returns the item for sym. body is the scope of a function
// definition, or nil.
func (p *printer) describeSymbol(sym *symtab.Symbol, body *symtab.Scope) *item {
	it := p.describeDecl(sym.Kind.String(), sym)
	it.addSize()
	it.addFlag("undefined", sym.Linkage != symtab.NoLinkage && !sym.Is(symtab.Defined))
	switch {
	case body != nil:
		p.addScope(it, body)
	case sym.Kind == symtab.Function:
		for _, param := range sym.Type.Signature.Params {
			it.addChild(&item{kind: "parameter", name: param.Name(), typ: param.Type, pos: param.Pos, storage: "auto"}).addSize()
		}
	}
	return it
}

// addScope adds the declarations and nested blocks of scope to it.
func (p *printer) addScope(it *item, scope *symtab.Scope) {
	for _, sym := range scope.Symbols {
		if sym.Kind != symtab.Enumerator && !sym.Is(symtab.Implicit) {
			it.addChild(p.describeSymbol(sym, nil))
		}
	}
	for _, tag := range scope.Tags {
		it.addChild(p.describeTag(tag))
	}
	for _, inner := range scope.Children {
		p.addScope(it.addChild(&item{kind: "block", pos: inner.Pos}), inner)
	}
}

var tagKinds = [...]string{types.Struct: "struct", types.Union: "union", types.Enum: "enum"}

// describeTag returns the item for a structure, union or enumeration.
func (p *printer) describeTag(tag *types.Tag) *item {
	it := &item{kind: tagKinds[tag.Kind], name: tag.Name(), pos: tag.Pos, id: p.getID(tag)}
	it.addFlag("packed", tag.Packed)
	it.addFlag("incomplete", !tag.Complete)
	if !tag.Complete {
		return it
	}
	it.addNumber("size", tag.Type.Size())
	it.addNumber("align", tag.Type.Align())
	if tag.Kind != types.Enum {
		p.addRecordLayout(it, tag)
		return it
	}
	it.typ = tag.Underlying
	for i := range tag.Enumerators {
		it.addChild(p.describeEnumerator("enumerator", tag, &tag.Enumerators[i]))
	}
	return it
}

// addRecordLayout adds the members of a record, the holes between them and its
// tail padding.
func (p *printer) addRecordLayout(it *item, tag *types.Tag) {
	var end int64 // in bits
	for i := range tag.Fields {
		f := &tag.Fields[i]
		if f.IsPadding() {
			continue
		}
		start, bits := f.Offset*8+int64(f.BitOffset), int64(f.Width)
		if !f.IsBitField && f.Type.IsComplete() && !f.Type.IsVLA() {
			bits = f.Type.Size() * 8
		}
		addGap(it, "hole", end, start)
		it.addChild(p.describeField("member", f))
		end = max(end, start+bits)
	}
	addGap(it, "padding", end, tag.Size*8)
}

// addGap adds items for the unused bits in [start, end): one for whole bytes,
// and one for each partial byte.
func addGap(it *item, kind string, start, end int64) {
	for start < end {
		gap := it.addChild(&item{kind: kind})
		gap.addNumber("offset", start/8)
		if start%8 == 0 && end-start >= 8 {
			gap.addNumber("size", (end-start)/8)
			start += (end - start) &^ 7
			continue
		}
		width := min(end-start, 8-start%8)
		gap.addNumber("bit", start%8)
		gap.addNumber("width", width)
		start += width
	}
}
