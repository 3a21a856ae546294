// The language-specific data area (LSDA) of the Itanium exception handling ABI, as text and as bytes. Each
// call-site entry has the start, the length and the landing pad of a call, and action 0, which means cleanup.

package x86

import (
	"encoding/binary"

	"zcc/codegen/dwarf"
	"zcc/codegen/ir"
	"zcc/codegen/obj"
)

// appendLSDADirectives makes the unwind entry name the personality routine and the LSDA at label lsda.
func (p *printer) appendLSDADirectives(b []byte, lsda Label) []byte {
	b = append(b, "\t.cfi_personality 0x9b,"+obj.PersonalityPointerName+"\n\t.cfi_lsda 0x1b,"...)
	return append(p.code.AppendLabel(b, lsda), '\n')
}

// appendLSDA appends the text of the LSDA, with label lsda, of the function that starts at label entry.
func (p *printer) appendLSDA(b []byte, lsda, entry Label) []byte {
	appendDistance := func(b []byte, from, to Label) []byte {
		return p.code.AppendLabel(append(p.code.AppendLabel(b, to), '-'), from)
	}
	tableStart, tableEnd := p.newMark(), p.newMark()
	b = obj.AppendString(append(p.appendDefinition(b, lsda), "\t.ascii "...), []byte(obj.LSDAHeader))
	b = append(appendDistance(append(b, "\n\t.uleb128 "...), tableStart, tableEnd), '\n')
	b = p.appendDefinition(b, tableStart)
	for _, site := range p.code.CallSites {
		b = appendDistance(append(b, "\t.uleb128 "...), entry, site.Start)
		b = appendDistance(append(b, ','), site.Start, site.End)
		b = append(appendDistance(append(b, ','), entry, site.LandingPad), ",0\n"...)
	}
	return p.appendDefinition(b, tableEnd)
}

// encodeLSDA appends the bytes of the LSDA. The code must have been relaxed.
func (e *encoder) encodeLSDA(b []byte) []byte {
	var table []byte
	for _, site := range e.code.CallSites {
		start, end := e.getOffset(e.labels[site.Start]), e.getOffset(e.labels[site.End])
		for _, field := range [...]int32{start, end - start, e.getOffset(e.labels[site.LandingPad]), 0} {
			table = binary.AppendUvarint(table, uint64(field))
		}
	}
	return append(binary.AppendUvarint(append(b, obj.LSDAHeader...), uint64(len(table))), table...)
}

// addLSDA adds the LSDA of a fragment, and returns what its unwind entry refers to.
func (w *elfWriter) addLSDA(f *Fragment) *dwarf.ExceptionData {
	if len(f.lsda) == 0 {
		return nil
	}
	section := w.file.GetOrCreateSection(w.layout.SelectLSDASection(f.fn))
	data := &dwarf.ExceptionData{Personality: w.file.ReferenceSymbol(w.getPersonalityPointer(w.file)), Section: section, Offset: section.Size()}
	section.AppendBytes(f.lsda)
	return data
}

// getPersonalityPointer returns the unit's pointer to the personality routine, which it writes on first use.
func (o *writerBase) getPersonalityPointer(a obj.Assembler) *ir.Global {
	if o.personality == nil {
		o.personality = obj.WritePersonalityPointer(a)
	}
	return o.personality
}
