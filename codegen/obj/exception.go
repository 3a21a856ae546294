package obj

import "zcc/codegen/ir"

// A function with landing pads has a language-specific data area (LSDA), which its unwind entry names
// together with a personality routine. The unwinder calls that routine, which finds the return address
// among the LSDA's call sites (Itanium C++ ABI, "Exception Handling"; libgcc's unwind-c.c). A call that
// is not listed has no cleanups.

// LSDAHeader precedes the ULEB128 size of the call-site table. It specifies that landing pads are relative
// to the function's entry, that there is no type table, and that call-site fields are ULEB128.
const LSDAHeader = "\xff\xff\x01"

// PersonalityPointerName is the local symbol of a word that holds the personality routine's address.
// Through it, the read-only unwind table needs no dynamic relocation.
const PersonalityPointerName = ".Lpersonality"

// WritePersonalityPointer defines the symbol PersonalityPointerName, and returns it.
func WritePersonalityPointer(a Assembler) *ir.Global {
	const pointerSize = 8
	pointer := &ir.Global{Name: PersonalityPointerName, Index: -1, Linkage: ir.Private, Size: pointerSize}
	routine := &ir.Global{Name: "__gcc_personality_v0", Index: -1, Kind: ir.Function, Linkage: ir.External}
	a.SwitchSection(makeSectionSpec(".data.rel.ro", 0))
	a.EmitAlignment(pointerSize)
	a.DefineObject(pointer)
	a.EmitAddress(pointerSize, Location{Global: routine}, 0)
	return pointer
}

// SelectLSDASection returns the section for the LSDA of the function fn.
func (o *Options) SelectLSDASection(fn *ir.Global) SectionSpec {
	name := ".gcc_except_table"
	if o.FunctionSections {
		name += "." + fn.Name
	}
	return SectionSpec{Name: name, Type: ProgBits, Flags: Allocated}
}
