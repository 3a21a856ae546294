// Parser for trivial inline assembly. Most asm statements in portable programs are a compiler barrier, a
// comment, an alignment directive or an instruction without operands. Parsing those here lets their units bypass
// the external assembler.
//
//	asm("rep; nop")  =>  PAUSE

package x86

import (
	"bytes"
	"slices"
	"strconv"
)

// expandSimpleAsm replaces each trivial InlineAsm with the equivalent instructions.
func expandSimpleAsm(c *Code) {
	if !c.hasInlineAsm() {
		return
	}
	original := slices.Clone(c.Insts)
	c.Insts = c.Insts[:0]
	for _, in := range original {
		if in.Op == InlineAsm {
			if insts, ok := appendSimpleAsm(c.Insts, c.Texts[in.Imm]); ok {
				c.Insts = insts
				continue
			}
		}
		c.Insts = append(c.Insts, in)
	}
}

// maxSimpleAlign is the log2 of the largest alignment to which the assembler pads without a jump.
const maxSimpleAlign = 6

func appendSimpleAsm(insts []Inst, text []byte) (_ []Inst, ok bool) {
	// Tokens are collected across statements, since a prefix may be a separate statement.
	var tokens []string
	for line := range bytes.Lines(text) {
		line, _, _ = bytes.Cut(line, []byte("#"))
		for statement := range bytes.SplitSeq(line, []byte(";")) {
			fields := bytes.Fields(statement)
			if len(fields) > 2 || len(fields) == 2 && string(fields[0]) != "rep" && string(fields[0]) != ".p2align" {
				return nil, false
			}
			for _, token := range fields {
				tokens = append(tokens, string(token))
			}
		}
	}
	for len(tokens) > 0 {
		in, consumed := parseSimpleInst(tokens)
		if consumed == 0 {
			return nil, false
		}
		insts, tokens = append(insts, in), tokens[consumed:]
	}
	return insts, true
}

// parseSimpleInst returns the instruction at the start of tokens, and the number of tokens consumed, which is
// 0 on failure.
func parseSimpleInst(tokens []string) (in Inst, consumed int) {
	if len(tokens) > 1 {
		if tokens[0] == "rep" && tokens[1] == "nop" {
			return Inst{Op: PAUSE}, 2
		}
		if n, err := strconv.ParseUint(tokens[1], 10, 8); tokens[0] == ".p2align" && err == nil && n <= maxSimpleAlign {
			return Inst{Op: Align, Imm: int64(n)}, 2
		}
	}
	for op := firstIntegerOp; op < firstPackedOp; op++ {
		if r := op.getDesc(); r.name == tokens[0] && r.fixed != "" && r.flags == 0 {
			return Inst{Op: op}, 1
		}
	}
	return Inst{}, 0
}
