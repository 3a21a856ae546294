// The line number program of .debug_line (DWARF 4, 6.2).

package dwarf

import (
	"bytes"
	"encoding/binary"

	"zcc/codegen/ir"
	"zcc/codegen/obj"
	"zcc/internal/slab"
)

// The line number program's opcodes and parameters (DWARF 4, 6.2).
const (
	lineExtended       = 0
	lineAdvancePC      = 2
	lineAdvanceLine    = 3
	lineSetFile        = 4
	lineSetColumn      = 5
	lineSetPrologueEnd = 10

	lineEndSequence = 1
	lineSetAddress  = 2

	lineBase   = -5
	lineRange  = 14
	opcodeBase = 13
	// standardOpcodeLengths holds the operand count of each standard opcode.
	standardOpcodeLengths = "\x00\x01\x01\x01\x01\x00\x00\x00\x01\x00\x00\x01"
)

// A LineProgram encodes the rows of one function's line table.
type LineProgram struct {
	bytes    []byte
	offset   int32
	debugLoc ir.DebugLoc
}

// Reset empties p, retaining its buffer.
func (p *LineProgram) Reset() {
	*p = LineProgram{bytes: p.bytes[:0], debugLoc: ir.DebugLoc{File: 1, Line: 1}}
}

// AddRow maps the code from offset onward to the source location debugLoc.
func (p *LineProgram) AddRow(offset int32, debugLoc ir.DebugLoc, prologueEnd bool) {
	b := p.bytes
	if debugLoc.File != p.debugLoc.File {
		b = binary.AppendUvarint(append(b, lineSetFile), uint64(debugLoc.File))
	}
	if debugLoc.Column != p.debugLoc.Column {
		b = binary.AppendUvarint(append(b, lineSetColumn), uint64(debugLoc.Column))
	}
	if prologueEnd {
		b = append(b, lineSetPrologueEnd)
	}
	lines, advance := int64(debugLoc.Line)-int64(p.debugLoc.Line), int64(offset-p.offset)
	if lines < lineBase || lines >= lineBase+lineRange {
		b, lines = appendSLEB(append(b, lineAdvanceLine), lines), 0
	}
	special := opcodeBase + lines - lineBase
	if special+lineRange*advance > 0xff {
		b, advance = binary.AppendUvarint(append(b, lineAdvancePC), uint64(advance)), 0
	}
	p.bytes, p.offset, p.debugLoc = append(b, byte(special+lineRange*advance)), offset, debugLoc
}

// EndSequence terminates the program of a function of size bytes.
func (p *LineProgram) EndSequence(size int32) {
	p.bytes = binary.AppendUvarint(append(p.bytes, lineAdvancePC), uint64(size-p.offset))
	p.bytes = append(p.bytes, lineExtended, 1, lineEndSequence)
}

// A LineTable collects the line programs of a unit's functions.
type LineTable struct {
	sequences slab.List[sequence]
	size      int // in bytes
}

// A sequence is one function's line program, without its leading DW_LNE_set_address.
type sequence struct {
	function *ir.Global
	program  []byte
}

var setAddress = [...]byte{lineExtended, 1 + addressSize, lineSetAddress}

// AddSequence appends the line program of fn.
func (t *LineTable) AddSequence(fn *ir.Global, p *LineProgram) {
	t.sequences.Add(sequence{fn, bytes.Clone(p.bytes)})
	t.size += len(setAddress) + addressSize + len(p.bytes)
}

// WriteSection emits .debug_line to a. File numbers in the rows are 1-based indices into files.
func (t *LineTable) WriteSection(a obj.Assembler, files []string, o *Options) {
	a.SwitchSection(obj.SectionSpec{Name: sectionNames[lineSection], Type: obj.ProgBits})
	a.EmitBytes(buildLineHeader(files, o, t.size).bytes, 0)
	for s := range t.sequences.All {
		a.EmitBytes(setAddress[:], 0)
		a.EmitAddress(addressSize, makeCodeLocation(s.function, 0), 0)
		a.EmitBytes(s.program, 0)
	}
}

// buildLineHeader returns the header for a program of programSize bytes. A line table has its own version number.
func buildLineHeader(files []string, o *Options, programSize int) *buffer {
	const version, instructionLength, operationsPerInstruction, isStatement = 4, 1, 1, 1
	h := new(buffer)
	h.appendUint32(0)
	h.appendUint16(version)
	h.appendUint32(0)
	lengthEnd := len(h.bytes)
	h.bytes = append(h.bytes, instructionLength, operationsPerInstruction, isStatement, lineBase&0xff, lineRange, opcodeBase)
	h.appendString(standardOpcodeLengths) // the terminator also encodes an empty include_directories
	for _, name := range files {
		h.appendString(o.RemapPath(name))
		h.bytes = append(h.bytes, 0, 0, 0) // directory index, modification time and size
	}
	h.appendByte(0)
	binary.LittleEndian.PutUint32(h.bytes, uint32(len(h.bytes)-4+programSize))
	binary.LittleEndian.PutUint32(h.bytes[lengthEnd-4:], uint32(len(h.bytes)-lengthEnd))
	return h
}
