package amd64

import "zcc/codegen/ir"

// StackUsage is the stack space of one function, without that of its callees.
type StackUsage struct {
	// LocalBytes counts local variables and spill slots.
	LocalBytes int64
	// TotalBytes adds the return address, saved registers, outgoing arguments, alignment padding and
	// allocas of constant size.
	TotalBytes int64
	// IsUnbounded reports an alloca or variable length array whose size is not constant.
	IsUnbounded bool
}

// Union returns the maximum stack usage of two versions of a function.
func (u StackUsage) Union(other StackUsage) StackUsage {
	return StackUsage{max(u.LocalBytes, other.LocalBytes), max(u.TotalBytes, other.TotalBytes), u.IsUnbounded || other.IsUnbounded}
}

// StackUsage returns the stack usage of the function that Compile last compiled.
func (c *Compiler) StackUsage() StackUsage {
	f, fr := c.fn.f, &c.fn.frame
	usage := StackUsage{LocalBytes: fr.localBytes, TotalBytes: int64(fr.getPushedSize()) + max(int64(fr.size), fr.localBytes)}
	if fr.isRealigned {
		usage.TotalBytes += int64(fr.align)
	}
	for _, block := range f.Order {
		for _, v := range f.Blocks[block].Insts {
			if in := &f.Insts[v]; in.Op == ir.Alloca {
				if size := &f.Insts[in.Args[0]]; size.Op == ir.Const && uint64(size.Imm) <= maxFrameSize {
					usage.TotalBytes += alignUp(size.Imm, int64(fr.callAlign)) + max(0, in.Imm-int64(fr.callAlign))
				} else {
					usage.IsUnbounded = true
				}
			}
		}
	}
	return usage
}
