package opt

import (
	"zcc/codegen/ir"
	"zcc/codegen/opt/ipo"
)

// A Remark is a vectorizer's report on the code at a source location.
type Remark struct {
	Loc          ir.DebugLoc
	IsVectorized bool
	Message      string
}

// completeWithRemarks is Complete, and also returns the remarks if the options enable them.
func (o *PassManager) completeWithRemarks(node *ipo.Node) (*ir.Func, []Remark) {
	if !o.options.ReportsVectorization {
		return o.RunLatePasses(node), nil
	}
	var remarks []Remark
	o.context.Remark = func(loc ir.DebugLocID, isVectorized bool, message string) {
		remarks = append(remarks, Remark{o.context.DebugLocs[loc], isVectorized, message})
	}
	f := o.RunLatePasses(node)
	return f, remarks
}
