package lower

import (
	"zcc/codegen/abi"
	"zcc/codegen/ir"
	"zcc/cpu"
	"zcc/types"
)

// The Microsoft x64 calling convention, for calls and definitions of functions with the ms_abi attribute. An
// argument of 1, 2, 4 or 8 bytes is passed by value, and any other as the address of a copy.
//
//	g(s) for a 16-byte s   =>   copy $1 $0 #16; call @g $1

// convertToMicrosoftABI converts x to abiType for a call or return. Void means the address of a copy.
func (f *funcLowerer) convertToMicrosoftABI(x operand, abiType ir.Type) ir.Value {
	switch {
	case abiType == ir.Void:
		p := f.newTemporary(x.typ)
		f.storeLvalue(p, x.value)
		return p.base
	case abiType == ir.V128:
		return f.emitLoad(f.spillToMemory(x), abiType, ir.FullWidth)
	case abiType.IsInt():
		return f.bitcastToInteger(x)
	}
	return x.lo
}

// convertFromMicrosoftABI is the inverse of convertToMicrosoftABI, for a value that is not passed by address.
func (f *funcLowerer) convertFromMicrosoftABI(t *types.Type, v ir.Value) value {
	switch abiType := f.getValueType(v); {
	case abiType == ir.V128:
		p := f.newTemporary(t)
		f.emitStore(p, v, ir.FullWidth)
		return f.loadLvalue(p)
	case abiType.IsInt():
		return f.bitcastFromInteger(t, v)
	}
	return makeScalar(v)
}

// emitMicrosoftCall is emitCall for ms_abi.
func (f *funcLowerer) emitMicrosoftCall(site callSite) value {
	signature, abiValues := abi.NewMicrosoftBuilder(site.resultType), []ir.Value{site.callee}
	if signature.Indirect {
		if site.resultAddress == ir.None {
			site.resultAddress = f.newTemporary(site.resultType).base
		}
		abiValues = append(abiValues, site.resultAddress)
	}
	for _, x := range f.operands[site.firstArg:] {
		abiType := abi.ClassifyMicrosoftArgument(x.typ)
		v := f.convertToMicrosoftABI(x, abiType)
		abiValues = append(abiValues, v)
		if signature.AddArgument(abiType); site.variadic && signature.DuplicateInGeneralRegister() {
			abiValues = append(abiValues, f.bitcastToInteger(x))
		}
	}
	f.operands = f.operands[:site.firstArg]
	site.traits &^= ir.CallConst | ir.CallPure | ir.CallLibrary // the callee may write to the copies
	call := f.emitCallInst(&signature.Signature, &site, abiValues)
	switch {
	case !f.HasOpenBlock() || site.resultType.IsVoid():
		return f.newUndef(site.resultType)
	case signature.Indirect:
		return f.loadLvalue(makeUntypedLvalue(site.resultAddress, site.resultType.Unqualified()))
	}
	return f.convertFromMicrosoftABI(site.resultType, f.emitResult(call, 0, signature.Results[0].Type))
}

// lowerMicrosoftParameters is lowerParameters for ms_abi. The registers that are callee-saved only in this
// convention become extra parameters and extra results, so later stages need no support for it.
func (f *funcLowerer) lowerMicrosoftParameters() {
	signature, params := abi.NewMicrosoftBuilder(f.getResultType()), f.def.Type.Signature.Params
	for i := range f.def.Params {
		signature.AddArgument(abi.ClassifyMicrosoftArgument(params[i].Type))
	}
	f.Sig, f.resultABI = &signature.Signature, abi.ArgInfo{InMemory: signature.Indirect}
	f.Inline, f.Interposable = ir.InlineNever, true // calls have another signature
	if f.Naked {
		return
	}
	calleeSavedCount := signature.AddCalleeSavedRegisters(f.Features.Has(cpu.SSE))
	abiValues := f.emitParams()
	for _, v := range abiValues[len(abiValues)-calleeSavedCount:] {
		variable := f.NewVar(ir.Var{Type: f.getValueType(v)})
		f.EmitSetVar(variable, v)
		f.calleeSavedVars = append(f.calleeSavedVars, variable)
	}
	abiValues = f.bindResultAddress(abiValues)
	for i, sym := range f.def.Params {
		if t := params[i].Type; abi.ClassifyMicrosoftArgument(t) == ir.Void {
			f.EmitSetVar(f.declareIndirect(sym), abiValues[i])
		} else {
			f.bindParameter(sym, operand{t, f.convertFromMicrosoftABI(t, abiValues[i])})
		}
	}
}

// appendCalleeSavedResults appends the saved registers of an ms_abi function to the operands of a return.
func (f *funcLowerer) appendCalleeSavedResults(results []ir.Value) []ir.Value {
	if len(results)+len(f.calleeSavedVars) < len(f.Sig.Results) {
		results = []ir.Value{f.NewConstantOperand(ir.Undef, f.Sig.Results[0].Type, 0)}
	}
	for _, variable := range f.calleeSavedVars {
		results = append(results, f.EmitGetVar(variable))
	}
	return results
}
