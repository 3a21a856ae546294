package compile

import (
	"fmt"

	"zcc/codegen/amd64"
	"zcc/diag"
	"zcc/source"
)

var (
	warnFrameTooLarge  = &diag.Message{Class: diag.Warning, Flag: diag.WFrameLargerThan, Format: "the frame size of '%s' is %d bytes, which exceeds the limit of %d bytes"}
	warnStackUsage     = &diag.Message{Class: diag.Warning, Flag: diag.WStackUsage, Format: "stack usage of '%s' is %d bytes, which exceeds the limit of %d bytes"}
	warnUnboundedStack = &diag.Message{Class: diag.Warning, Flag: diag.WStackUsage, Format: "stack usage of '%s' might be unbounded"}
)

// A frameReport is the stack usage of one compiled function.
type frameReport struct {
	amd64.StackUsage
	name string
	pos  source.Pos
}

// limitsStackUsage reports whether an option or pragma has enabled a warning that needs frameReports.
func limitsStackUsage(diags *diag.Reporter) bool {
	enabled := diags.EnabledAnywhere()
	return enabled.Has(diag.WFrameLargerThan) || enabled.Has(diag.WStackUsage)
}

func (r *frameReport) checkLimits(diags *diag.Reporter) {
	if limit := diags.SizeLimit(warnFrameTooLarge, r.pos); r.LocalBytes > limit {
		diags.Report(warnFrameTooLarge, r.pos, r.name, r.LocalBytes, limit)
	}
	switch limit := diags.SizeLimit(warnStackUsage, r.pos); {
	case limit == diag.NoSizeLimit:
	case r.IsUnbounded:
		diags.Report(warnUnboundedStack, r.pos, r.name)
	case r.TotalBytes > limit:
		diags.Report(warnStackUsage, r.pos, r.name, r.TotalBytes, limit)
	}
}

// appendReportLine appends the function's line of the .su file to report.
func (r *frameReport) appendReportLine(report []byte, c *compilation) []byte {
	if r.pos == source.NoPos { // a generated constructor or destructor
		return report
	}
	location, kind := c.ctx.Files.Location(r.pos), "static"
	if r.IsUnbounded {
		kind = "dynamic"
	}
	return fmt.Appendf(report, "%s:%d:%d:%s\t%d\t%s\n", location.File, location.Line, location.Column, r.name, r.TotalBytes, kind)
}
