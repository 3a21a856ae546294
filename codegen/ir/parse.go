package ir

import (
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"zcc/internal/grow"
)

// Parse reads the text format that Func.String prints, for tests. Tokens are separated by spaces, and a semicolon
// begins a comment:
//
//	data table static readonly 01020304   ; an object, and its bytes
//	func sum static inline                ; a function, which ends at the next one
//	  slot $0 16 8                        ; size, alignment, and optionally "scoped"
//	b0:
//	  v1 = param.i64 #0
//	  v2 = load.i32 u8 v1 offset=4        ; opcode, type, keywords for Aux and Flags, operands, Imm
//	  v3 = call pure @g v2 5L $0+8 1.5D   ; constants are I32, or end in L, F or D
//	  v4 = result.i32 v3 #0
//	  switch v4 case=1,3,1 -> b1 b2       ; a case is low, high and successor index
//	b1:
//	  v5 = phi.i32 b0:v2 b2:undef.i32
//
// Signatures and variables are inferred from their uses. Inline assembly has no text format.
func Parse(text string) (unit *Unit, funcs []*Func, err error) {
	p := parser{globals: map[string]*Global{}}
	number := 0
	for line := range strings.Lines(text) {
		number++
		line, _, _ = strings.Cut(line, ";")
		if tokens := strings.Fields(line); len(tokens) > 0 {
			p.parseLine(tokens)
		}
		if p.err != nil {
			return nil, nil, fmt.Errorf("line %d: %w", number, p.err)
		}
	}
	p.endFunc()
	return &p.unit, p.funcs, p.err
}

type parser struct {
	Builder
	unit    Unit
	funcs   []*Func
	globals map[string]*Global
	values  map[string]Value
	blocks  map[string]BlockID
	err     error
}

func (p *parser) recordError(format, token string) {
	if p.err == nil {
		p.err = fmt.Errorf(format, token)
	}
}

func (p *parser) parseNumber(token string) int64 {
	n, err := strconv.ParseInt(token, 0, 64)
	if err != nil {
		p.recordError("%q is not a number", token)
	}
	return n
}

func (p *parser) getGlobal(name string) *Global {
	if p.globals[name] == nil {
		g := &Global{Name: name, Index: int32(len(p.unit.Globals)), Linkage: External}
		p.globals[name], p.unit.Globals = g, append(p.unit.Globals, g)
	}
	return p.globals[name]
}

func (p *parser) defineGlobal(tokens []string, kind GlobalKind) *Global {
	g := p.getGlobal(tokens[1])
	g.Kind, g.Defined, g.ReadOnly = kind, true, slices.Contains(tokens, "readonly")
	if slices.Contains(tokens, "static") {
		g.Linkage = Internal
	}
	return g
}

func (p *parser) parseLine(tokens []string) {
	switch {
	case tokens[0] == "data" && len(tokens) > 2:
		bytes, err := hex.DecodeString(tokens[len(tokens)-1])
		g := p.defineGlobal(tokens, Object)
		g.Size, g.Chunks, p.err = int64(len(bytes)), []Chunk{{Bytes: bytes}}, err
	case tokens[0] == "func" && len(tokens) > 1:
		p.endFunc()
		p.Func = new(Func)
		p.Reset()
		p.Global, p.Sig = p.defineGlobal(tokens, Function), new(Signature)
		p.Inline = InlinePolicy(max(slices.Index(inlinePolicyNames[:], tokens[len(tokens)-1]), 0))
		p.funcs, p.values, p.blocks = append(p.funcs, p.Func), map[string]Value{}, map[string]BlockID{}
	case p.Func == nil:
		p.recordError("%q is outside any function", tokens[0])
	case tokens[0] == "slot" && len(tokens) >= 4:
		i := p.parseNumber(strings.TrimPrefix(tokens[1], "$"))
		p.Slots = grow.EnsureIndex(p.Slots, int(i))
		p.Slots[i] = Slot{Size: p.parseNumber(tokens[2]), Align: int32(p.parseNumber(tokens[3])), Scoped: slices.Contains(tokens, "scoped")}
	case strings.HasSuffix(tokens[0], ":"):
		p.currentBlock = p.getBlock(strings.TrimSuffix(tokens[0], ":"))
		p.Order = append(p.Order, p.currentBlock)
		if len(tokens) > 1 {
			label := p.getGlobal(strings.TrimPrefix(tokens[1], "@"))
			label.Kind, p.Blocks[p.currentBlock].Label, p.Labels = CodeLabel, label, append(p.Labels, label)
		}
	case len(p.Order) == 0:
		p.recordError("%q is outside any block", tokens[0])
	case len(tokens) > 2 && tokens[1] == "=":
		p.parseInst(p.getValue(tokens[0]), tokens[2:])
	default:
		p.parseInst(p.NewInst(Inst{}), tokens)
	}
}

func (p *parser) getBlock(name string) BlockID {
	if _, ok := p.blocks[name]; !ok {
		p.blocks[name] = p.NewBlock()
	}
	return p.blocks[name]
}

func (p *parser) getValue(name string) Value {
	if p.values[name] == None {
		p.values[name] = p.NewInst(Inst{})
	}
	return p.values[name]
}

func (p *parser) parseType(name string) Type {
	for t := range NumTypes {
		if t.String() == name || name == "" {
			return t
		}
	}
	p.recordError("%q is not a type", name)
	return Void
}

func (p *parser) parseOp(name string) Op {
	for op := range NumOps {
		if op.String() == name {
			return op
		}
	}
	p.recordError("%q is not an operation", name)
	return Nop
}

func (p *parser) parseInst(v Value, tokens []string) {
	name, typeName, _ := strings.Cut(tokens[0], ".")
	in := Inst{Op: p.parseOp(name), Type: p.parseType(typeName), Block: p.currentBlock}
	switch in.Op {
	case Call, Invoke:
		in.Imm, p.Calls = int64(len(p.Calls)), append(p.Calls, CallInfo{Sig: new(Signature)})
	case Switch:
		in.Imm, p.Switches = int64(len(p.Switches)), append(p.Switches, nil)
	}
	var args []Value
	var preds, succs []BlockID
	for i, token := range tokens[1:] {
		if token == "->" {
			for _, name := range tokens[i+2:] {
				succs = append(succs, p.getBlock(name))
			}
			break
		}
		if from, operand, ok := strings.Cut(token, ":"); ok {
			preds, token = append(preds, p.getBlock(from)), operand
		}
		if !p.parseAttribute(&in, token) {
			args = append(args, p.parseOperand(token))
		}
	}
	if !in.Op.Is(Variadic) && len(args) != in.Op.NumArgs() {
		p.recordError("wrong number of operands for %s", name)
	}
	p.SetArgs(&in, args)
	p.Insts[v] = in
	block := &p.Blocks[p.currentBlock]
	block.Insts, block.Succs = append(block.Insts, v), succs
	if in.Op == Phi && block.Preds != nil && !slices.Equal(block.Preds, preds) {
		p.recordError("each %s of a block must name its predecessors in the same order", name)
	} else if in.Op == Phi {
		block.Preds = preds
	}
}

// parseAttribute applies token to in, and reports false if it is an operand instead.
func (p *parser) parseAttribute(in *Inst, token string) bool {
	key, value, _ := strings.Cut(token, "=")
	aux, flag, trait := slices.Index(getAuxNames(in.Op), token), slices.Index(flagNames[:], token), slices.Index(callTraitNames[:], token)
	switch numbers := strings.Split(value, ","); {
	case aux >= 0:
		in.Aux = uint8(aux)
	case flag >= 0:
		in.Flags |= 1 << flag
	case trait >= 0 && in.Op.Is(Calls):
		p.Calls[in.Imm].Traits |= 1 << trait
	case key == "op":
		in.Imm = int64(p.parseOp(value))
	case token[0] == '#':
		in.Imm = p.parseNumber(token[1:])
	case key == "aux":
		in.Aux = uint8(p.parseNumber(value))
	case key == "offset":
		in.SetOffset(int32(p.parseNumber(value)))
	case key == "alias":
		in.Imm = PackImm(uint32(p.parseNumber(value)), in.Offset())
	case key == "case" && len(numbers) == 3 && in.Op == Switch:
		c := Case{p.parseNumber(numbers[0]), p.parseNumber(numbers[1]), int32(p.parseNumber(numbers[2]))}
		p.Switches[in.Imm] = append(p.Switches[in.Imm], c)
	default:
		return false
	}
	return true
}

func (p *parser) parseOperand(token string) Value {
	name, offset := token[1:], int64(0)
	if i := strings.IndexAny(name, "+-"); i > 0 && (token[0] == '@' || token[0] == '$') {
		name, offset = name[:i], p.parseNumber(name[i:])
	}
	digits, typeName, _ := strings.Cut(token, ".")
	switch suffix := token[len(token)-1]; {
	case token[0] == 'v':
		return p.getValue(token)
	case token[0] == '@':
		return p.NewConstantOperand(GlobalAddr, I64, PackImm(p.InternRef(Ref{Global: p.getGlobal(name)}), int32(offset)))
	case token[0] == '$':
		return p.NewConstantOperand(SlotAddr, I64, PackImm(uint32(p.parseNumber(name)), int32(offset)))
	case digits == "undef":
		return p.NewConstantOperand(Undef, p.parseType(typeName), 0)
	case suffix == 'L':
		return p.NewConst(I64, p.parseNumber(token[:len(token)-1]))
	case suffix == 'F' || suffix == 'D':
		x, err := strconv.ParseFloat(token[:len(token)-1], 64)
		if err != nil {
			p.recordError("%q is not a number", token)
		}
		if suffix == 'F' {
			return p.NewConstantOperand(Const, F32, int64(math.Float32bits(float32(x))))
		}
		return p.NewConstantOperand(Const, F64, int64(math.Float64bits(x)))
	case typeName != "":
		var wide [32]byte
		bytes, err := hex.DecodeString(digits)
		if copy(wide[:], bytes); err != nil {
			p.recordError("%q is not a constant", token)
		}
		p.WideConsts = append(p.WideConsts, wide)
		return p.NewConstantOperand(WideConst, p.parseType(typeName), int64(len(p.WideConsts)-1))
	}
	return p.NewConst(I32, p.parseNumber(token))
}

// endFunc infers the signatures and the variables of the function just read.
func (p *parser) endFunc() {
	if p.Func == nil {
		return
	}
	setLocation := func(locations *[]ArgLocation, i int64, t Type) {
		for int64(len(*locations)) <= i {
			*locations = append(*locations, ArgLocation{Type: I64, Reg: Reg(len(*locations))})
		}
		(*locations)[i].Type = t
	}
	for v := range p.Insts {
		in := &p.Insts[v]
		args := p.Args(in)
		switch in.Op {
		case Param:
			setLocation(&p.Sig.Params, in.Imm, in.Type)
		case Result:
			if call := &p.Insts[args[0]]; call.Op == Call || call.Op == Invoke && in.Block == p.Blocks[call.Block].Succs[0] {
				setLocation(&p.Calls[call.Imm].Sig.Results, in.Imm, in.Type)
			}
		case Call, Invoke:
			for i := 1; i < len(args); i++ {
				setLocation(&p.Calls[in.Imm].Sig.Params, int64(i-1), p.Insts[args[i]].Type)
			}
		case Return:
			for i, a := range args {
				setLocation(&p.Sig.Results, int64(i), p.Insts[a].Type)
			}
		case GetVar, SetVar:
			p.Vars = grow.EnsureIndex(p.Vars, int(in.Imm))
			p.Vars[in.Imm].Type = max(in.Type, p.Insts[in.Args[0]].Type)
		}
	}
	if len(p.Order) != len(p.Blocks) || slices.ContainsFunc(p.Blocks, func(b Block) bool { return len(b.Insts) == 0 }) {
		p.recordError("%s has a block that is missing, empty or repeated", p.Global.Name)
		return
	}
	p.ComputePreds()
}
