// Macro information (DWARF 5, 6.3). With DWARF 4, the same format is a GNU extension.

package dwarf

import "zcc/codegen/ir"

func (w *writer) writeMacros(debug *ir.DebugInfo) {
	const hasLineOffset = 2
	var b buffer
	b.appendUint16(w.getVersion())
	b.appendByte(hasLineOffset)
	b.appendSectionOffset(lineSection, 0)
	for _, m := range debug.Macros {
		if b.appendByte(byte(m.Kind)); m.Kind != ir.MacroEndFile {
			b.appendULEB(uint64(max(m.Line, 0)))
		}
		switch m.Kind {
		case ir.MacroDefine, ir.MacroUndef:
			b.appendString(m.Text)
		case ir.MacroStartFile:
			b.appendULEB(uint64(m.File))
		}
	}
	b.appendByte(0)
	if w.inDWO {
		w.flushSection(buildLineHeader(debug.Files, &w.Options, 0), lineSection) // for the file names
	}
	w.flushSection(&b, macroSection)
}
