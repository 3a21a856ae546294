package lower

import (
	"zcc/codegen/abi"
	"zcc/codegen/ir"
	"zcc/types"
)

// Expansion of va_arg for the System V x86-64 ABI (psABI 3.5.7).
//
//	va_arg(ap, int)   =>   if (ap->gp_offset <= 40) { p = ap->reg_save_area + ap->gp_offset; ap->gp_offset += 8; }
//	                       else { p = ap->overflow_arg_area; ap->overflow_arg_area += 8; }
//	                       *(int *)p

// emitVaArg loads the next argument, of type t, from the va_list at list.
func (f *funcLowerer) emitVaArg(list ir.Value, t *types.Type) value {
	t = t.Unqualified()
	argABI := abi.ClassifyValue(t, false)
	general, vector := argABI.CountRegisters()
	if general+vector == 0 {
		return f.loadLvalue(makeUntypedLvalue(f.emitVaArgFromStack(list, t), t))
	}
	generals := regSaveCursor{f.getVaListField(list, abi.VaGeneralOffset, intType), int64(general), 8, int64(abi.GeneralSaveEnd), ir.None}
	vectors := regSaveCursor{f.getVaListField(list, abi.VaVectorOffset, intType), int64(vector), 16, int64(abi.VectorSaveEnd), ir.None}
	fits := f.emitIntOp(ir.And, f.emitRegisterCountCheck(&generals), f.emitRegisterCountCheck(&vectors))
	address := f.emitIfElse(longType, fits, ir.Likely,
		func() value { return makeScalar(f.emitVaArgFromRegisters(list, t, &argABI, &generals, &vectors)) },
		func() value { return makeScalar(f.emitVaArgFromStack(list, t)) })
	return f.loadLvalue(makeUntypedLvalue(address.lo, t))
}

func (f *funcLowerer) getVaListField(list ir.Value, offset int64, t *types.Type) lvalue {
	return f.offsetLvalue(makeUntypedLvalue(list, t), offset, t)
}

// A regSaveCursor is the position of one register class in the register save area.
type regSaveCursor struct {
	field                            lvalue // gp_offset or fp_offset
	registerCount, registerSize, end int64
	offset                           ir.Value
}

// emitRegisterCountCheck returns a value whose bit 0 is set if c.registerCount registers remain.
func (f *funcLowerer) emitRegisterCountCheck(c *regSaveCursor) ir.Value {
	if c.registerCount == 0 {
		return f.newI32(-1)
	}
	c.offset = f.loadLvalue(c.field).lo
	return f.EmitCompare(ir.ULe, c.offset, f.newI32(c.end-c.registerCount*c.registerSize))
}

// emitVaArgFromRegisters returns the address of the argument. Unless one register holds all of it, that is a
// temporary copy.
func (f *funcLowerer) emitVaArgFromRegisters(list ir.Value, t *types.Type, argABI *abi.ArgInfo, generals, vectors *regSaveCursor) ir.Value {
	area := f.loadLvalue(f.getVaListField(list, abi.VaSaveArea, longType)).lo
	var abiValues []ir.Value
	for _, part := range argABI.Parts() {
		c := vectors
		if part.Type.IsInt() {
			c = generals
		}
		address := f.EmitBinary(ir.Add, area, f.resizeInteger(c.offset, ir.I64, false))
		c.offset = f.emitIntOpImm(ir.Add, c.offset, c.registerSize)
		f.storeLvalue(c.field, makeScalar(c.offset))
		if getPartSize(t, part) == t.Size() {
			return address
		}
		abiValues = append(abiValues, f.emitLoad(makeUntypedLvalue(address, t), part.Type, ir.FullWidth))
	}
	temporary := f.newTemporary(t).base
	f.storeParts(temporary, t, argABI, abiValues)
	return temporary
}

func (f *funcLowerer) emitVaArgFromStack(list ir.Value, t *types.Type) ir.Value {
	field := f.getVaListField(list, abi.VaOverflowArea, longType)
	size, align := abi.ComputeStackLayout(t)
	address := f.loadLvalue(field).lo
	if align > 8 {
		address = f.emitIntOpImm(ir.And, f.emitIntOpImm(ir.Add, address, align-1), -align)
	}
	f.storeLvalue(field, makeScalar(f.emitIntOpImm(ir.Add, address, size)))
	return address
}
