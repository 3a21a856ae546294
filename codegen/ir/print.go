package ir

import (
	"fmt"
	"math"
	"strings"
)

// The keywords of the text format, which Parse describes.
var (
	condNames         = [...]string{"eq", "ne", "lt", "ge", "gt", "le", "ult", "uge", "ugt", "ule", "unordered", "ordered"}
	accessNames       = [...]string{"", "s8", "u8", "s16", "u16", "s32", "u32"}
	likelihoodNames   = [...]string{"", "likely", "unlikely"}
	flagNames         = [...]string{"nsw", "volatile", "atomic", "aligned", "tail", "mayloop", "stop", "inbounds"}
	callTraitNames    = [...]string{"const", "pure", "noreturn", "returnstwice", "cold", "library", "nothrow", "nocfcheck"}
	inlinePolicyNames = [...]string{"", "inline", "alwaysinline", "noinline"}
)

func (c Cond) String() string { return condNames[c] }

// getAuxNames returns the keywords for the Aux of op, or nil if it has none.
func getAuxNames(op Op) []string {
	switch op {
	case Cmp, FCmp, VCmp, VFCmp:
		return condNames[:]
	case Load, Store, AtomicSwap, AtomicAdd, AtomicCAS:
		return accessNames[:]
	case Branch:
		return likelihoodNames[:]
	}
	if op.Is(TypeInAux) {
		names := make([]string, NumTypes)
		for t := range NumTypes {
			names[t] = t.String()
		}
		return names
	}
	return nil
}

// String returns the function as text.
func (f *Func) String() string {
	var w strings.Builder
	name := "f"
	if f.Global != nil {
		name = f.Global.Name
	}
	fmt.Fprintf(&w, "func %s", name)
	if f.Inline != InlineDefault {
		fmt.Fprintf(&w, " %s", inlinePolicyNames[f.Inline])
	}
	w.WriteByte('\n')
	for i, s := range f.Slots {
		if s.Scoped {
			fmt.Fprintf(&w, "  slot $%d %d %d scoped\n", i, s.Size, s.Align)
		} else if s.Size > 0 {
			fmt.Fprintf(&w, "  slot $%d %d %d\n", i, s.Size, s.Align)
		}
	}
	for _, b := range f.Order {
		block := &f.Blocks[b]
		fmt.Fprintf(&w, "b%d:", b)
		if block.Label != nil {
			fmt.Fprintf(&w, " @%s", block.Label.Name)
		}
		if block.Freq != 0 {
			fmt.Fprintf(&w, " ; %.3g", block.Freq)
		}
		w.WriteByte('\n')
		for _, v := range block.Insts {
			fmt.Fprintf(&w, "  %s\n", f.FormatInst(v))
		}
	}
	return w.String()
}

// FormatInst returns an instruction as a line of text.
func (f *Func) FormatInst(v Value) string {
	var w strings.Builder
	in := &f.Insts[v]
	if in.Type != Void || in.Op.Is(Calls|Assembly) {
		fmt.Fprintf(&w, "v%d = ", v)
	}
	w.WriteString(in.Op.String())
	if in.Type != Void {
		fmt.Fprintf(&w, ".%s", in.Type)
	}
	if names := getAuxNames(in.Op); names != nil && names[in.Aux] != "" {
		fmt.Fprintf(&w, " %s", names[in.Aux])
	} else if in.Aux != 0 {
		fmt.Fprintf(&w, " aux=%d", in.Aux)
	}
	writeBits(&w, uint(in.Flags), flagNames[:])
	if in.Op.Is(Calls) {
		writeBits(&w, uint(f.Calls[in.Imm].Traits), callTraitNames[:])
	}
	for i, a := range f.Args(in) {
		w.WriteByte(' ')
		if in.Op == Phi && i < len(f.Blocks[in.Block].Preds) {
			fmt.Fprintf(&w, "b%d:", f.Blocks[in.Block].Preds[i])
		}
		w.WriteString(f.formatOperand(a))
	}
	f.writeImm(&w, in)
	if in.Op.Is(Terminator) && len(f.Blocks[in.Block].Succs) > 0 {
		w.WriteString(" ->")
		for _, s := range f.Blocks[in.Block].Succs {
			fmt.Fprintf(&w, " b%d", s)
		}
	}
	return w.String()
}

func writeBits(w *strings.Builder, bits uint, names []string) {
	for i, name := range names {
		if bits&(1<<i) != 0 {
			fmt.Fprintf(w, " %s", name)
		}
	}
}

func (f *Func) writeImm(w *strings.Builder, in *Inst) {
	switch in.Op {
	case Load, Store:
		if in.Offset() != 0 {
			fmt.Fprintf(w, " offset=%d", in.Offset())
		}
		if in.TBAATag() != 0 {
			fmt.Fprintf(w, " alias=%#x", in.TBAATag())
		}
	case Switch:
		for _, c := range f.Switches[in.Imm] {
			fmt.Fprintf(w, " case=%d,%d,%d", c.Low, c.High, c.Succ)
		}
	case VReduce, VFReduce:
		fmt.Fprintf(w, " op=%s", in.ReductionOp())
	case Call, Invoke:
	case VInsert, VExtract, Param, Result, GetVar, SetVar, LifetimeStart, LifetimeEnd:
		fmt.Fprintf(w, " #%d", in.Imm)
	default:
		if in.Imm != 0 {
			fmt.Fprintf(w, " #%d", in.Imm)
		}
	}
}

func (f *Func) formatOperand(v Value) string {
	in := &f.Insts[v]
	offset := ""
	if in.Offset() != 0 {
		offset = fmt.Sprintf("%+d", in.Offset())
	}
	switch in.Op {
	case Undef:
		return "undef." + in.Type.String()
	case WideConst:
		return fmt.Sprintf("%x.%s", f.WideConsts[in.Imm][:in.Type.Size()], in.Type)
	case GlobalAddr:
		return "@" + f.Refs[in.Index()].Global.Name + offset
	case SlotAddr:
		return fmt.Sprintf("$%d%s", in.Index(), offset)
	case Const:
		switch in.Type {
		case I32:
			return fmt.Sprint(in.Imm)
		case I64:
			return fmt.Sprintf("%dL", in.Imm)
		case F32:
			return fmt.Sprintf("%gF", math.Float32frombits(uint32(in.Imm)))
		}
		return fmt.Sprintf("%gD", math.Float64frombits(uint64(in.Imm)))
	}
	return fmt.Sprintf("v%d", v)
}
