package link

// This file builds the notes that the linker generates: the program properties and the build ID.

import (
	"github.com/cespare/xxhash/v2"
)

const (
	noteTypeBuildID    = 3
	noteTypeProperties = 5
	gnuNoteHeaderSize  = 16 // with the name "GNU"

	// The x86-64 psABI, 5.3, specifies how each property is merged.
	propertyFeaturesSupported = 0xc0000002 // IBT and SHSTK; by intersection
	propertyISANeeded         = 0xc0008002 // by union
	propertyFeaturesUsed      = 0xc0010001 // informational
	propertyISAUsed           = 0xc0010002 // informational

	buildIDSize = 16
)

type programProperties struct {
	missingFeatures uint32 // those that some object does not support
	isaNeeded       uint32
}

// mergeNote reads a .note.gnu.property section, and returns the features that its object supports.
func (p *programProperties) mergeNote(s *inputSection) (features uint32) {
	const propertyWords = 4 // the type, the size, a 32-bit value and padding
	for words := castSlice[uint32](s.getContents()); len(words) > 0; {
		if len(words) < gnuNoteHeaderSize/4 || int(words[1]) > 4*len(words)-gnuNoteHeaderSize {
			abortMalformed(s.file.name, "%s is truncated", s.name)
		}
		if words[0] != 4 || words[2] != noteTypeProperties {
			abortUnsupported("a note of type %d in %s (%s)", words[2], s.name, s.file.name)
		}
		properties := words[gnuNoteHeaderSize/4:][:words[1]/4]
		for words = words[gnuNoteHeaderSize/4+len(properties):]; len(properties) > 0; properties = properties[propertyWords:] {
			switch isWord := len(properties) >= propertyWords && properties[1] == 4; {
			case isWord && properties[0] == propertyFeaturesSupported:
				features |= properties[2]
			case isWord && properties[0] == propertyISANeeded:
				p.isaNeeded |= properties[2]
			case isWord && (properties[0] == propertyFeaturesUsed || properties[0] == propertyISAUsed):
			default:
				abortUnsupported("the program property %#x (%s)", properties[0], s.file.name)
			}
		}
	}
	return features
}

func formatGNUNote(noteType uint32, descriptor []byte) []byte {
	note := castToBytes([]uint32{4, uint32(len(descriptor)), noteType})
	note = append(append(note, "GNU\x00"...), descriptor...)
	return append(note, make([]byte, -len(note)&3)...)
}

func (l *linker) buildNotes() {
	if len(l.objects) > 0 && ^l.properties.missingFeatures != 0 {
		abortUnsupported("an output with control-flow protection, which all of its objects support")
	}
	if isa := l.properties.isaNeeded; isa != 0 {
		l.syntheticSections.properties.setContents(formatGNUNote(noteTypeProperties, castToBytes([]uint32{propertyISANeeded, 4, isa, 0})))
	}
	if id := l.fixedBuildID; l.hasBuildID {
		if id == nil {
			id = make([]byte, buildIDSize)
		}
		l.syntheticSections.buildID.setContents(formatGNUNote(noteTypeBuildID, id))
	}
}

// writeBuildID hashes the finished image. The ID is a 64-bit hash of the loaded
// sections, followed by one of the rest. SHA-1 would take as long as the link.
func (l *linker) writeBuildID(image []byte) {
	if !l.hasBuildID || l.fixedBuildID != nil {
		return
	}
	loaded, rest := xxhash.Sum64(image[:l.layout.loadedSize]), xxhash.Sum64(image[l.layout.loadedSize:])
	// The first byte names a directory under .build-id, so it depends on both parts.
	copy(l.syntheticSections.buildID.getImageRange(image)[gnuNoteHeaderSize:], castToBytes([]uint64{loaded ^ rest, rest}))
}
