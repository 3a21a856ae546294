package instrument

import (
	"encoding/binary"
	"strconv"
	"strings"

	"zcc/codegen"
	"zcc/codegen/ir"
)

// Global redzones, and the constructor that initializes the runtime.
//
//	short table[5];   =>   table: 64 bytes, aligned to 32
//	                       constructor: __asan_register_globals(&{table, 10, 64, "table", ...}, 1)

// initializerPriority is reserved for the implementation, and precedes the program's constructors.
const initializerPriority = 99

// The fields of the runtime's struct __asan_global, each of 8 bytes.
const (
	fieldAddress = iota
	fieldSize
	fieldPaddedSize
	fieldName
	fieldModule
	fieldHasDynamicInit
	fieldLocation
	fieldODRIndicator
	descriptorFieldCount
)

// A unitInstrumenter adds symbols to a unit that is otherwise complete.
type unitInstrumenter struct {
	unit            *ir.Unit
	options         *codegen.Options
	internedStrings map[string]*ir.Global
}

// FinishUnit adds redzones to the objects of unit, which is compiled from the file path. It returns the
// constructor and destructor that must still be compiled. Optimization must be complete, so that the optimizer
// uses the unpadded sizes of objects, and so that those it removes are not registered.
func FinishUnit(unit *ir.Unit, path string, options *codegen.Options) []*ir.Func {
	u := &unitInstrumenter{unit: unit, options: options, internedStrings: map[string]*ir.Global{}}
	if options.Function.Sanitizers.Has(codegen.SanitizeThread) {
		return []*ir.Func{u.buildInitializer("tsan.constructor", &unit.Constructors, func(r *rewriter) { r.callRuntime("__tsan_init") })}
	}
	table, count := u.protectGlobals(path)
	emitTableCall := func(r *rewriter, name string) {
		r.callRuntime(name, r.newAddress(ir.Ref{Global: table}), r.newI64(count))
	}
	constructor := u.buildInitializer("asan.constructor", &unit.Constructors, func(r *rewriter) {
		r.callRuntime("__asan_init")
		r.callRuntime("__asan_version_mismatch_check_v8")
		if count > 0 {
			emitTableCall(r, "__asan_register_globals")
		}
	})
	if count == 0 {
		return []*ir.Func{constructor}
	}
	return []*ir.Func{constructor, u.buildInitializer("asan.destructor", &unit.Destructors, func(r *rewriter) { emitTableCall(r, "__asan_unregister_globals") })}
}

func (u *unitInstrumenter) addGlobal(g ir.Global) *ir.Global {
	g.Index = int32(len(u.unit.Globals))
	if g.Linkage == ir.Private {
		g.Name = ".LASANG" + strconv.Itoa(int(g.Index))
	}
	u.unit.Globals = append(u.unit.Globals, &g)
	return &g
}

func (u *unitInstrumenter) GetRuntimeRef(name string, kind ir.GlobalKind) ir.Ref {
	for _, g := range u.unit.Globals {
		if g.Name == name {
			return ir.Ref{Global: g, Access: ir.ViaGOT}
		}
	}
	return ir.Ref{Global: u.addGlobal(ir.Global{Name: name, Kind: kind, Linkage: ir.External}), Access: ir.ViaGOT}
}

func (u *unitInstrumenter) addData(contents []byte, align int32, relocs []ir.Reloc) *ir.Global {
	return u.addGlobal(ir.Global{
		Defined: true, ReadOnly: relocs == nil, Align: align,
		Size: int64(len(contents)), Chunks: []ir.Chunk{{Bytes: contents}}, Relocs: relocs,
	})
}

func (u *unitInstrumenter) internString(text string) *ir.Global {
	if u.internedStrings[text] == nil {
		u.internedStrings[text] = u.addData([]byte(text+"\x00"), 1, nil)
	}
	return u.internedStrings[text]
}

func (u *unitInstrumenter) buildInitializer(name string, list *[]ir.Initializer, emitBody func(*rewriter)) *ir.Func {
	r := makeRewriter(new(ir.Builder), u)
	r.BeginFunc(new(ir.Func))
	r.Global = u.addGlobal(ir.Global{Name: name, Kind: ir.Function, Linkage: ir.Internal, Defined: true, Used: true})
	r.Sig, r.Features, r.Library, r.Files = new(ir.Signature), u.options.Features, u.unit.Library, u.unit.Debug.Files
	if u.options.TracksLocations() {
		r.DebugLocs = append(r.DebugLocs, ir.DebugLoc{}) // EpilogueLoc
	}
	emitBody(&r)
	r.EmitVariadic(ir.Return, ir.Void, 0, nil)
	r.EndBlock()
	*list = append(*list, ir.Initializer{Func: r.Global, Priority: initializerPriority})
	return r.Func
}

// getSourceName returns the name under which g is reported, or "" if it must not get a redzone. Programs
// rely on the layout of named sections, and the linker chooses among common and weak definitions.
func getSourceName(g *ir.Global) string {
	switch {
	case g.Kind != ir.Object, !g.Defined, g.Target != nil, g.ThreadLocal, g.Section != "", g.Size == 0,
		g.Linkage == ir.Common, g.Linkage == ir.Weak:
		return ""
	case g.Linkage != ir.Private:
		name, _, _ := strings.Cut(g.Name, ".") // a static local has a numeric suffix
		return name
	case strings.HasPrefix(g.Name, ".LS"):
		return "<string literal>"
	case strings.HasPrefix(g.Name, ".LO"):
		return "<compound literal>"
	}
	return ""
}

// protectGlobals pads the objects of the unit, and returns the array of their descriptors.
func (u *unitInstrumenter) protectGlobals(path string) (table *ir.Global, count int64) {
	if u.options.Sanitizer.NoGlobalRedzones {
		return nil, 0
	}
	declarations := map[*ir.Global]ir.Decl{}
	for _, definition := range u.unit.Debug.Definitions {
		declarations[definition.Global] = definition.Decl
	}
	var contents []byte
	var relocs []ir.Reloc
	for _, g := range u.unit.Globals {
		name := getSourceName(g)
		if name == "" {
			continue
		}
		var integerFields [descriptorFieldCount]int64
		pointerFields := [descriptorFieldCount]*ir.Global{fieldAddress: g, fieldName: u.internString(name), fieldModule: u.internString(path)}
		integerFields[fieldSize] = g.Size
		g.Size, g.Align, g.StringWidth = alignUp(g.Size+getRedzoneSize(g.Size), 2*redzoneUnit), max(g.Align, redzoneUnit), 0
		integerFields[fieldPaddedSize] = g.Size
		if g.Linkage == ir.External {
			// Another module may preempt the symbol with a definition that has no redzone.
			pointerFields[fieldAddress] = u.addGlobal(ir.Global{Defined: true, Target: g})
			pointerFields[fieldODRIndicator] = u.addGlobal(ir.Global{
				Name: "__odr_asan." + g.Name, Linkage: ir.External, Visibility: g.Visibility, Defined: true, Size: 1, Align: 1,
			})
		}
		if decl := declarations[g]; decl.Line != 0 {
			position := binary.LittleEndian.AppendUint64(make([]byte, 8), uint64(decl.Line)) // file, line and column
			pointerFields[fieldLocation] = u.addData(position, 8, []ir.Reloc{{Size: 8, Target: u.internString(u.unit.Debug.Files[decl.File-1])}})
		}
		for field, target := range pointerFields {
			if target != nil {
				relocs = append(relocs, ir.Reloc{Offset: int64(len(contents)), Size: 8, Target: target})
			}
			contents = binary.LittleEndian.AppendUint64(contents, uint64(integerFields[field]))
		}
		count++
	}
	if count == 0 {
		return nil, 0
	}
	return u.addData(contents, 8, relocs), count
}
