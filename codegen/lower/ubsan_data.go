package lower

import (
	"encoding/binary"
	"math/bits"

	"zcc/codegen/ir"
	"zcc/source"
	"zcc/types"
)

// The static data of undefined behavior checks: libubsan's descriptors, hash-consed as ir.CheckTables.
//
//	a + b at f.c:3:9   =>   site {3, 9, template}; template {add_overflow, "f.c", descriptor of int}

// A checkHandler is a function of libubsan, named without the prefix __ubsan_handle_ and the suffix _abort.
type checkHandler uint8

const (
	addOverflowHandler checkHandler = iota
	subOverflowHandler
	mulOverflowHandler
	negateOverflowHandler
	divisionHandler
	shiftHandler
	floatCastHandler
	boundsHandler
	typeMismatchHandler
	pointerOverflowHandler
	invalidValueHandler
	vlaBoundHandler
	nonnullArgumentHandler
	nonnullReturnHandler
	invalidBuiltinHandler
	unreachableHandler
)

var handlerNames = [...]string{
	addOverflowHandler: "add_overflow", subOverflowHandler: "sub_overflow", mulOverflowHandler: "mul_overflow",
	negateOverflowHandler: "negate_overflow", divisionHandler: "divrem_overflow", shiftHandler: "shift_out_of_bounds",
	floatCastHandler: "float_cast_overflow", boundsHandler: "out_of_bounds", typeMismatchHandler: "type_mismatch_v1",
	pointerOverflowHandler: "pointer_overflow", invalidValueHandler: "load_invalid_value",
	vlaBoundHandler: "vla_bound_not_positive", nonnullArgumentHandler: "nonnull_arg",
	nonnullReturnHandler: "nonnull_return_v1", invalidBuiltinHandler: "invalid_builtin",
	unreachableHandler: "builtin_unreachable",
}

// A checkDescriptor is a handler's static argument, without the source location at its start.
type checkDescriptor struct {
	types         [2]*types.Type // nil if the handler takes fewer
	trailingField uint32         // the field after the types
	handler       checkHandler
}

// A templateKey identifies an entry of ir.CheckTables.Templates.
type templateKey struct {
	checkDescriptor
	file    *ir.Global
	isFatal bool
}

// A checkTableBuilder collects the static data of a unit's checks.
type checkTableBuilder struct {
	ir.CheckTables
	sites, templates []byte
	templateOffsets  map[templateKey]uint32
	typeDescriptors  map[*types.Type]*ir.Global
	lastFileName     string
	lastFile         *ir.Global
}

// getCheckTables returns the unit's builder, which the first check creates.
func (u *Unit) getCheckTables() *checkTableBuilder {
	if u.checkTables == nil {
		u.checkTables = &checkTableBuilder{
			CheckTables:     ir.CheckTables{Sites: u.newCheckData(), Templates: u.newCheckData()},
			templateOffsets: map[templateKey]uint32{}, typeDescriptors: map[*types.Type]*ir.Global{},
		}
		u.output.Checks = &u.checkTables.CheckTables
	}
	return u.checkTables
}

// newCheckData returns an empty writable object. It is marked as used, since assembly text may be its only user.
func (u *Unit) newCheckData() *ir.Global {
	g := u.newGlobal(u.makeUniqueName(".Lubsan"), ir.Object, ir.Private)
	g.Defined, g.Used, g.Align = true, true, 8
	return g
}

func setBytes(g *ir.Global, bytes []byte) {
	g.Size, g.Chunks = int64(len(bytes)), []ir.Chunk{{Bytes: bytes}}
}

// finishCheckTables sets the contents of the tables, if the unit has any.
func (u *Unit) finishCheckTables() {
	if b := u.checkTables; b != nil {
		setBytes(b.Sites, b.sites)
		setBytes(b.Templates, b.templates)
	}
}

// addCheckSite returns the offset of a new entry of the site table.
func (u *Unit) addCheckSite(pos source.Pos, descriptor checkDescriptor, isFatal bool) int64 {
	b, location := u.getCheckTables(), u.ctx.Files.Location(pos)
	if b.lastFile == nil || location.File != b.lastFileName {
		b.lastFileName, b.lastFile = location.File, u.internString(location.File+"\x00", 1)
	}
	key := templateKey{descriptor, b.lastFile, isFatal}
	template, exists := b.templateOffsets[key]
	if !exists {
		template = u.addCheckTemplate(key)
		b.templateOffsets[key] = template
	}
	offset := len(b.sites)
	b.sites = binary.LittleEndian.AppendUint32(appendLineAndColumn(b.sites, location), template)
	return int64(offset)
}

func appendLineAndColumn(bytes []byte, location source.Location) []byte {
	return binary.LittleEndian.AppendUint64(bytes, uint64(location.Line)|uint64(location.Column)<<32)
}

// getSiteTemplate returns the template field of the site at offset.
func (b *checkTableBuilder) getSiteTemplate(offset int64) uint32 {
	return binary.LittleEndian.Uint32(b.sites[offset+ir.CheckSiteSize-4:])
}

// addCheckTemplate adds an entry to the template table, and returns the template field of its sites.
func (u *Unit) addCheckTemplate(key templateKey) uint32 {
	b, name := u.checkTables, "__ubsan_handle_"+handlerNames[key.handler]
	if key.isFatal && key.handler != unreachableHandler {
		name += "_abort"
	}
	start := len(b.templates)
	b.templates = append(b.templates, make([]byte, ir.CheckTemplateSize)...)
	offset := start
	addPointer := func(target *ir.Global) {
		b.Templates.Relocs = append(b.Templates.Relocs, ir.Reloc{Offset: int64(offset), Size: 8, Target: target})
		offset += 8
	}
	addPointer(u.getRuntimeRef(name).Global)
	addPointer(key.file)
	offset += 8 // the line and the column
	for _, t := range key.types {
		if t != nil {
			addPointer(u.getTypeDescriptor(t))
		}
	}
	if key.handler == nonnullArgumentHandler {
		offset += 16 // the location of the attribute, which is unknown
	}
	binary.LittleEndian.PutUint32(b.templates[offset:], key.trailingField)
	if key.isFatal {
		return uint32(start) | ir.CheckIsFatal
	}
	return uint32(start)
}

// getTypeDescriptor returns libubsan's TypeDescriptor for t: its kind, its width and its quoted name.
func (u *Unit) getTypeDescriptor(t *types.Type) *ir.Global {
	const integerType, floatType, unknownType = 0, 1, 0xffff
	g := u.checkTables.typeDescriptors[t]
	if g != nil {
		return g
	}
	kind, info := uint16(unknownType), uint16(0)
	switch {
	case t.IsInteger() && t.Size() <= 16:
		if kind, info = integerType, uint16(bits.TrailingZeros64(uint64(8*t.Size())))<<1; t.IsSigned() {
			info |= 1
		}
	case t.IsFloat() && t.Kind != types.Float16 && t.Kind != types.Float128:
		kind, info = floatType, uint16(8*t.Size())
	}
	bytes := binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(nil, kind), info)
	g = u.newCheckData()
	setBytes(g, append(bytes, "'"+t.Unqualified().Resolved()+"'\x00"...))
	u.checkTables.typeDescriptors[t] = g
	return g
}

// newSourceLocation returns an object that holds libubsan's SourceLocation for pos.
func (u *Unit) newSourceLocation(pos source.Pos) *ir.Global {
	g, location := u.newCheckData(), u.ctx.Files.Location(pos)
	setBytes(g, appendLineAndColumn(make([]byte, 8), location))
	g.Relocs = []ir.Reloc{{Size: 8, Target: u.internString(location.File+"\x00", 1)}}
	return g
}
