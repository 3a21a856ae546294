package sema

import (
	"zcc/diag"
	"zcc/types"
)

// This file holds warnings about declarations that are valid but probably
// unintended.

var (
	warnMissingParameterType = &message{Class: diag.Warning, Flag: diag.WMissingParameterType, Format: "the type of parameter '%s' defaults to 'int'"}
	warnVolatileRegister     = &message{Class: diag.Warning, Flag: diag.WVolatileRegisterVar, Format: "'volatile' does not preserve the accesses to register variable '%s'"}
	warnReservedPriority     = &message{Class: diag.Warning, Flag: diag.WPrioCtorDtor, Format: "priorities from 0 to %d are reserved for the implementation"}
	warnPackedNotAligned     = &message{Class: diag.Warning, Flag: diag.WPackedNotAligned, Format: "packing %s misaligns member '%s', whose type %s is declared with alignment %d"}
)

// maxReservedPriority is the last constructor and destructor priority of the C library and gcc's runtime.
const maxReservedPriority = 100

// checkPackedAlignment reports the members of the complete packed record tag whose
// record types lose their stated alignment.
func (c *Checker) checkPackedAlignment(tag *types.Tag) {
	for i := range tag.Fields {
		f := &tag.Fields[i]
		if t := f.Type; t.IsRecord() && t.Tag.Aligned && f.Ident != nil && (tag.Align < t.Align() || f.Offset%t.Align() != 0) {
			c.Report(warnPackedNotAligned, f.Pos, tag.Type, f.Name(), t, t.Align())
		}
	}
}
