// Lookup of operations, conditions and forms, for table-driven clients such as intrinsic selection.

package x86

// LookupOp returns the operation with the mnemonic name. If two share it, immediate selects between them.
func LookupOp(name string, immediate bool) (Op, bool) {
	found := Deleted
	for op := firstIntegerOp; op < NumOps; op++ {
		if r := op.getDesc(); r.name == name && (found == Deleted || immediate == (r.mi|r.rmi|r.mri != 0)) {
			found = op
		}
	}
	return found, found != Deleted
}

// LookupCond returns the condition whose mnemonic suffix is name, as in "set<name>".
func LookupCond(name string) (Cond, bool) {
	for c, spelling := range condNames {
		if spelling == name {
			return Cond(c), true
		}
	}
	return 0, false
}

// LookupForm returns the form with the given number of register and memory operands. memory is the index of
// the memory operand, or negative for none.
func LookupForm(operands, memory int, immediate bool) Form {
	if memory < 0 {
		memory = noMemory
	}
	form := FormNone
	for formInfos[form] != (formInfo{int8(operands), int8(memory), immediate}) {
		form++
	}
	return form
}

// UsesVEX reports whether the operation has the VEX encoding, in a function with or without AVX.
func (op Op) UsesVEX(avx bool) bool {
	flags := op.getDesc().flags
	return flags&alwaysVEX != 0 || avx && flags&optionalVEX != 0
}

// CanFoldLoad reports whether the last source operand, or the one before a mask, can be a memory operand.
func (op Op) CanFoldLoad() bool {
	r := op.getDesc()
	return r.m|r.rm|r.rmi != 0 && r.flags&(registerOnly|hasDistinctMemoryForm|vvvvLast) == 0
}
