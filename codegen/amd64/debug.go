package amd64

import (
	"zcc/codegen/dwarf"
	"zcc/codegen/ir"
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
)

// describeMemory returns the DWARF location of mem, an address in the frame.
func (fr *frame) describeMemory(mem x86.Mem) dwarf.Location {
	switch {
	case fr.isRealigned:
		return dwarf.Location{Kind: dwarf.AtReg, Reg: mem.Base.DWARFNumber(), Offset: mem.Disp}
	case fr.hasFramePointer:
		return dwarf.Location{Kind: dwarf.AtCFA, Offset: mem.Disp - 16}
	}
	return dwarf.Location{Kind: dwarf.AtCFA, Offset: mem.Disp - fr.size - fr.getPushedSize()}
}

func (fr *frame) locateSlot(slot int32) dwarf.Location {
	mem := x86.Mem{Base: frameIndexBase, Ref: slot}
	fr.eliminateFrameIndex(&mem)
	return fr.describeMemory(mem)
}

func (fr *frame) describeLocation(loc regalloc.Loc) dwarf.Location {
	switch {
	case loc.IsReg():
		return dwarf.Location{Kind: dwarf.InReg, Reg: x86.Reg(loc.Reg()).DWARFNumber()}
	case loc.IsSlot():
		return fr.describeMemory(fr.getSpillAddressFromBase(loc))
	}
	return dwarf.Location{}
}

// recordLocalLocations records the DWARF location of each local variable whose location is fixed.
func (m *machineFunc) recordLocalLocations() {
	fr := &m.frame
	for i := range m.f.Locals {
		var location dwarf.Location
		switch local := &m.f.Locals[i]; {
		case local.Storage == ir.InSlot && fr.isSlotUsed[local.Index]:
			location = fr.locateSlot(local.Index)
		case local.Storage == ir.InVar && !m.optimize:
			location = fr.describeLocation(m.ra.Variables[local.Index].AssignedLocation)
		}
		m.code.Locations = append(m.code.Locations, location)
	}
}

// keepLocalsInMemory gives each named variable an address, as gcc -O0 does. Hardware watchpoints and valgrind's
// reports of uninitialized values depend on that.
func (m *machineFunc) keepLocalsInMemory() {
	for i := range m.f.Locals {
		if local := &m.f.Locals[i]; local.Storage == ir.InVar {
			m.ra.Variables[local.Index].InMemory = true
		}
	}
}
