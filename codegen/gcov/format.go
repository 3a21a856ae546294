package gcov

import (
	"encoding/binary"
	"errors"
)

// Both files are a header and a sequence of records. A record is a tag, a length in bytes, and its data.

// Version is that of gcc 12.2, "B22*". libgcov rejects objects that have another.
const Version = 0x4232322a

const (
	notesMagic  = 0x67636e6f // "gcno"
	countsMagic = 0x67636461 // "gcda"

	tagFunction    = 0x01000000
	tagBlocks      = 0x01410000
	tagArcs        = 0x01430000
	tagLines       = 0x01450000
	tagArcCounters = 0x01a10000
)

type encoder []byte

func (e *encoder) appendWords(words ...uint32) {
	for _, word := range words {
		*e = binary.LittleEndian.AppendUint32(*e, word)
	}
}

func (e *encoder) appendString(text string) {
	e.appendWords(uint32(len(text) + 1))
	*e = append(append(*e, text...), 0)
}

func (e *encoder) appendRecord(tag uint32, appendData func()) {
	e.appendWords(tag, 0)
	start := len(*e)
	appendData()
	binary.LittleEndian.PutUint32((*e)[start-4:], uint32(len(*e)-start))
}

// FormatNotes returns the contents of a .gcno file. gcov accepts only counts that have the same stamp.
func FormatNotes(functions []*Function, stamp uint32, workingDir string) []byte {
	var e encoder
	e.appendWords(notesMagic, Version, stamp, 0)
	e.appendString(workingDir)
	e.appendWords(1) // gcov may mark the lines that have an unexecuted block
	for _, f := range functions {
		e.appendFunction(f)
	}
	return e
}

func (e *encoder) appendFunction(f *Function) {
	e.appendRecord(tagFunction, func() {
		e.appendWords(f.ID, 0, f.Checksum()) // no line checksum, so that a function may move
		e.appendString(f.Name)
		e.appendWords(0) // not compiler-generated
		e.appendString(f.Start.File)
		e.appendWords(uint32(f.Start.Line), uint32(f.Start.Column), uint32(f.End.Line), uint32(f.End.Column))
	})
	e.appendRecord(tagBlocks, func() { e.appendWords(uint32(len(f.Lines))) })
	for arcs := f.Arcs; len(arcs) > 0; {
		e.appendRecord(tagArcs, func() {
			from := arcs[0].From
			for e.appendWords(uint32(from)); len(arcs) > 0 && arcs[0].From == from; arcs = arcs[1:] {
				e.appendWords(uint32(arcs[0].To), uint32(arcs[0].Flags))
			}
		})
	}
	for node, lines := range f.Lines {
		if len(lines) == 0 {
			continue
		}
		e.appendRecord(tagLines, func() {
			e.appendWords(uint32(node))
			for i, line := range lines {
				if i == 0 || line.File != lines[i-1].File {
					e.appendWords(0)
					e.appendString(line.File)
				}
				e.appendWords(uint32(line.Line))
			}
			e.appendWords(0, 0)
		})
	}
}

// Counts are the arc counters of one function.
type Counts struct {
	Checksum uint32
	Length   int     // the number of counters
	Values   []int64 // nil if all are zero
}

var (
	errFormat    = errors.New("not a gcov 12 data file")
	errTruncated = errors.New("a record is truncated")
)

// ParseCounts returns the counters in the contents of a .gcda file, by Function.ID.
func ParseCounts(data []byte) (map[uint32]Counts, error) {
	const headerSize, recordHeaderSize, functionSize = 16, 8, 12
	getWord := binary.LittleEndian.Uint32
	if len(data) < headerSize || getWord(data) != countsMagic || getWord(data[4:]) != Version {
		return nil, errFormat
	}
	functions := map[uint32]Counts{}
	var id, checksum uint32
	for data = data[headerSize:]; len(data) >= recordHeaderSize; {
		// A negative length stands for that many zero bytes.
		tag, length := getWord(data), int(int32(getWord(data[4:])))
		if data = data[recordHeaderSize:]; length > len(data) {
			return nil, errTruncated
		}
		switch {
		case tag == tagFunction && length == functionSize:
			id, checksum = getWord(data), getWord(data[8:])
		case tag == tagArcCounters:
			counts := Counts{Checksum: checksum, Length: max(length, -length) / 8}
			for i := range length / 8 {
				counts.Values = append(counts.Values, int64(binary.LittleEndian.Uint64(data[8*i:])))
			}
			functions[id] = counts
		}
		data = data[max(length, 0):]
	}
	if len(data) != 4 || getWord(data) != 0 {
		return nil, errTruncated
	}
	return functions, nil
}
