package lower

import (
	"zcc/codegen"
	"zcc/symtab"
)

// resolveOptions returns the options of the function sym: those of the command line, overridden by
// its attributes.
func (u *Unit) resolveOptions(sym *symtab.Symbol) codegen.FunctionOptions {
	options := u.options.Function
	options.SetAttributeOptions(sym.Attrs().Optimize)
	options.ExcludeSanitizers(sym.Attrs().NoSanitize)
	if sym.Is(symtab.NoInstrument | symtab.Naked) {
		options.Set(codegen.CallsMcount|codegen.EntryExitHooks, false)
	}
	switch {
	case sym.Is(symtab.NoStackProtector):
		options.StackProtector = codegen.ProtectNone
	case sym.Is(symtab.StackProtect):
		options.StackProtector = codegen.ProtectAll
	}
	return options
}

// restrictAssumptions drops the assumptions about undefined behavior that options disable. They are
// recorded in the instructions, and so remain valid after inlining.
func (f *funcLowerer) restrictAssumptions(options *codegen.FunctionOptions) {
	f.emitsTBAATags = f.emitsTBAATags && options.Has(codegen.StrictAliasing)
	if options.Has(codegen.Wrapv | codegen.WrapvPointer) {
		f.noWrapFlags = 0
	}
	f.selectChecks(options)
}
