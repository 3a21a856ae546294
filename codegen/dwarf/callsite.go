// Call site entries (DWARF 5, 3.4), from which a debugger computes the values that parameters had on entry.

package dwarf

import "zcc/codegen/ir"

// A CallSite describes a call by locations that are valid in the caller's frame while the callee runs.
type CallSite struct {
	Target    Location
	Arguments []CallArgument
}

// A CallArgument is the value that a call passes in a register.
type CallArgument struct {
	Reg   Reg
	Value Location
}

// ReturnAddress is the Local of a LocationChange that only marks the return address of the next of Func.Calls.
const ReturnAddress = -1

func (w *writer) writeCallSites() {
	e, f := &w.info, w.fn
	for i, mark := range f.findLocationChanges(ReturnAddress) {
		site := &f.Calls[i]
		e.beginDIE(tagCallSite)
		w.addCodeAddress(atCallReturnPC, mark.At)
		if callee := site.Target.Global; callee != nil {
			w.addReference(atCallOrigin, w.internCallee(callee))
		} else {
			w.addValueExpression(atCallTarget, site.Target)
		}
		e.endDIE(withChildren)
		for _, argument := range site.Arguments {
			if argument.Value.hasValue() {
				e.beginDIE(tagCallSiteParameter)
				w.addExpression(atLocation, Location{Kind: InReg, Reg: argument.Reg}, false)
				w.addValueExpression(atCallValue, argument.Value)
				e.endDIE(noChildren)
			}
		}
		e.endChildren()
	}
}

func (w *writer) writeCallee(g *ir.Global) {
	w.info.beginDIE(tagSubprogram)
	w.info.addName(g.Name)
	w.info.addAttribute(atDeclaration)
	w.info.endDIE(noChildren)
}
