package compile

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"zcc/codegen/opt"
)

// RemarkOptions select the vectorizers' remarks (-fopt-info-vec), and their destination.
type RemarkOptions struct {
	Optimized, Missed bool
	// Path is the file to append to, or "stdout". The default is the unit's Messages.
	Path string
}

// writeRemarks prints remarks in gcc's format, in source order. A loop may have several remarks, from its
// inlined copies, from its function's versions and from repeated attempts. Only the first success is
// printed, or else the first failure.
func (c *compilation) writeRemarks(remarks []opt.Remark, files []string) error {
	options := &c.opts.Remarks
	compareLocs := func(a, b opt.Remark) int {
		return cmp.Or(cmp.Compare(a.Loc.File, b.Loc.File), cmp.Compare(a.Loc.Line, b.Loc.Line), cmp.Compare(a.Loc.Column, b.Loc.Column))
	}
	getSortKey := func(r opt.Remark) int {
		if r.IsVectorized {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(remarks, func(a, b opt.Remark) int { return cmp.Or(compareLocs(a, b), getSortKey(a)-getSortKey(b)) })
	var text []byte
	for _, r := range slices.CompactFunc(remarks, func(a, b opt.Remark) bool { return compareLocs(a, b) == 0 }) {
		kind, isSelected := "missed", options.Missed
		if r.IsVectorized {
			kind, isSelected = "optimized", options.Optimized
		}
		if isSelected && r.Loc.File > 0 {
			text = fmt.Appendf(text, "%s:%d:%d: %s: %s\n", files[r.Loc.File-1], r.Loc.Line, r.Loc.Column, kind, r.Message)
		}
	}

	output := c.Messages
	switch options.Path {
	case "", "stderr":
	case "stdout":
		output = c.Dumps
	default:
		// One write in append mode prevents the remarks of concurrent compilations from interleaving.
		file, err := os.OpenFile(options.Path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		if err != nil {
			return err
		}
		_, err = file.Write(text)
		return cmp.Or(err, file.Close())
	}
	_, err := output.Write(text)
	return err
}
