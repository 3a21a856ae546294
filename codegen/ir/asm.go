package ir

import "zcc/source"

// An InlineAsm is an asm statement after its template has been parsed and a constraint alternative selected.
type InlineAsm struct {
	Pos      source.Pos
	Location source.Location // of Pos, for assembler diagnostics; zero for compiler-generated text
	Template []AsmPart
	Operands []AsmOperand
	Clobbers RegSet
	// ClobbersX87 has bit i set if st(i) is clobbered: an input there is popped by the statement.
	ClobbersX87    uint8
	ClobbersMemory bool
	Volatile       bool
}

// An AsmPart is literal text followed, unless Kind is AsmText, by one substitution.
type AsmPart struct {
	Text     string
	Kind     AsmPartKind
	Modifier byte  // the letter after %, or 0
	Index    int32 // into Operands, or into the block's Succs
}

// An AsmPartKind is the kind of a template substitution.
type AsmPartKind uint8

// The kinds of substitution.
const (
	AsmText       AsmPartKind = iota
	AsmOperandRef             // %0
	AsmLabel                  // %l0
	AsmUniqueID               // %=
)

// An AsmOperand is an input, an output or both. An input with a matching (digit) constraint is merged into its
// output, like a "+" operand.
type AsmOperand struct {
	Kind           AsmOperandKind
	Reg            Reg    // for AsmFixed
	Flag           string // for AsmFlag: the condition, as in setcc
	Size           uint8  // of the C type, in bytes
	EarlyClobber   bool
	Arg            int16 // index of the instruction's operand that is read, or -1
	Result         int16 // Imm of the Result that is written, or -1
	Type           Type  // of that Result
	IsMemoryOutput bool  // for AsmMemory: the operand is an output
}

// An AsmOperandKind is the constraint class selected for an operand.
type AsmOperandKind uint8

const (
	AsmGeneral            AsmOperandKind = iota // any general register; the value is an integer
	AsmHighByte                                 // one of a, b, c and d
	AsmVector                                   // any vector register; the value is not an integer
	AsmFixed                                    // Reg; for ST0 and ST1 the value is an F80
	AsmMemory                                   // Arg is the address
	AsmImmediate                                // Arg must be a Const or a GlobalAddr by instruction selection
	AsmGeneralOrImmediate                       // an input: an immediate if it is a 32-bit Const by instruction selection, else AsmGeneral
	AsmFlag                                     // an I32 output read from the condition codes
)
