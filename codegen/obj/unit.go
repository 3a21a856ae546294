package obj

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"zcc/codegen/ir"
)

// WriteUnit emits everything that follows a unit's code: objects, constructors, notes and symbol attributes.
func WriteUnit(a Assembler, u *ir.Unit, o *Options) error {
	// A named section gets the union of the flags that its objects require.
	var named map[string]SectionFlags
	for _, g := range u.Globals {
		if hasStorage(g) && g.Section != "" {
			if named == nil {
				named = make(map[string]SectionFlags)
			}
			named[g.Section] |= o.computeDataFlags(g)
		}
	}
	var section string
	var aligned int32 // known alignment of the current offset in that section
	for _, g := range u.Globals {
		if !hasStorage(g) {
			continue
		}
		s := o.selectDataSection(g)
		if g.Section != "" {
			s = makeSectionSpec(g.Section, named[g.Section])
			if s.Type == noBits && !g.IsZero() {
				return fmt.Errorf("'%s' has a nonzero initializer, but only zero initializers are allowed in section '%s'", g.Name, s.Name)
			}
		}
		a.SwitchSection(s)
		// The GNU assembler allocates a fragment for each alignment directive.
		if s.Name != section || aligned < g.Align {
			a.EmitAlignment(g.Align)
		}
		writeObject(a, g, s.Type == noBits)
		section, aligned = s.Name, 1<<bits.TrailingZeros64(uint64(g.Size)|uint64(max(g.Align, 1)))
	}
	writeInitializers(a, ".init_array", u.Constructors)
	writeInitializers(a, ".fini_array", u.Destructors)
	writeRetainedReferences(a, u)
	writeNotes(a, o)
	for _, g := range u.Globals {
		// An unreferenced weak or hidden declaration must not appear in the symbol table.
		if g.Kind != ir.CodeLabel && (a.GetSymbolStatus(g) != 0 || g.Defined && (g.Target != nil || g.Linkage == ir.Common)) {
			a.DeclareSymbol(g)
		}
	}
	return nil
}

// hasStorage reports whether g is an object that occupies space in one of the unit's sections.
func hasStorage(g *ir.Global) bool {
	return g.Kind == ir.Object && g.Defined && g.Target == nil && g.Linkage != ir.Common
}

func writeObject(a Assembler, g *ir.Global, allZero bool) {
	a.DefineObject(g)
	rest := dataCursor{chunks: g.Chunks}
	if allZero {
		rest.chunks = nil
	}
	for i := range g.Relocs {
		r := &g.Relocs[i]
		rest.emitBytesBefore(a, r.Offset)
		if r.Subtrahend != nil {
			a.EmitDifference(int(r.Size), Location{Global: r.Subtrahend}, Location{Global: r.Target}, r.Addend)
		} else {
			a.EmitAddress(int(r.Size), Location{Global: r.Target}, r.Addend)
		}
		rest.offset += int64(r.Size)
	}
	rest.emitBytesBefore(a, g.Size)
}

// A dataCursor is the unwritten part of an object's initializer, from offset onward.
type dataCursor struct {
	offset int64
	chunks []ir.Chunk
}

// emitBytesBefore emits the bytes before offset end.
func (c *dataCursor) emitBytesBefore(a Assembler, end int64) {
	for c.offset < end {
		var b []byte
		if c.skipWrittenChunks(); len(c.chunks) > 0 && c.chunks[0].Offset <= c.offset {
			first := &c.chunks[0]
			b = first.Bytes[c.offset-first.Offset : min(int64(len(first.Bytes)), end-first.Offset)]
			c.offset += int64(len(b))
			c.skipWrittenChunks()
		}
		next := end
		if len(c.chunks) > 0 {
			next = max(c.offset, min(end, c.chunks[0].Offset))
		}
		a.EmitBytes(b, next-c.offset)
		c.offset = next
	}
}

func (c *dataCursor) skipWrittenChunks() {
	for len(c.chunks) > 0 && c.chunks[0].Offset+int64(len(c.chunks[0].Bytes)) <= c.offset {
		c.chunks = c.chunks[1:]
	}
}

// writeInitializers emits function pointers into sections that the linker sorts by their priority suffix.
func writeInitializers(a Assembler, section string, list []ir.Initializer) {
	for _, init := range list {
		name := section
		if init.Priority != ir.NoPriority {
			name = fmt.Sprintf("%s.%05d", section, init.Priority)
		}
		a.SwitchSection(makeSectionSpec(name, 0))
		a.EmitAlignment(8)
		a.EmitAddress(8, Location{Global: init.Func}, 0)
	}
}

// writeRetainedReferences prevents the linker from discarding symbols with the retain attribute, regardless of their
// sections, by referencing them from a retained section.
func writeRetainedReferences(a Assembler, u *ir.Unit) {
	for _, g := range u.Globals {
		if !g.Retain || a.GetSymbolStatus(g)&Defined == 0 {
			continue
		}
		a.SwitchSection(makeSectionSpec(".data.rel.ro.zcc-retained", retainFlag))
		a.EmitAlignment(8)
		if g.ThreadLocal {
			a.EmitTLSOffset(g)
		} else {
			a.EmitAddress(8, Location{Global: g}, 0)
		}
	}
}

// From the x86-64 psABI, "Program Property".
const (
	notePropertyType0   = 5
	propertyFeature1And = 0xc0000002
	featureIBT          = 1 << 0
	featureShadowStack  = 1 << 1
)

func writeNotes(a Assembler, o *Options) {
	if o.Producer != "" && !o.NoIdent {
		a.EmitIdent(o.Producer)
	}
	// Without this section, the linker makes the stack executable.
	a.SwitchSection(SectionSpec{Name: ".note.GNU-stack", Type: ProgBits})

	var features uint32
	if o.BranchTracking {
		features |= featureIBT
	}
	if o.ShadowStack {
		features |= featureShadowStack
	}
	if features == 0 {
		return
	}
	const owner, ownerSize, propertySize = 'G' | 'N'<<8 | 'U'<<16, 4, 16
	var b []byte
	for _, word := range [...]uint32{ownerSize, propertySize, notePropertyType0, owner, propertyFeature1And, 4, features, 0} {
		b = binary.LittleEndian.AppendUint32(b, word)
	}
	a.SwitchSection(makeSectionSpec(".note.gnu.property", Allocated))
	a.EmitAlignment(8)
	a.EmitBytes(b, 0)
}
