package x86

// An Op is an opcode. The comments list each one's forms, without the Form prefix.
type Op uint16

// Pseudo-instructions.
const (
	Deleted     Op = iota // emits nothing: a placeholder or a removed instruction
	DefineLabel           // FormLabel or FormSym: defines the label or symbol here
	Align                 // pads to a multiple of 1<<Imm bytes, unless Size is nonzero and the padding exceeds it
	DebugLoc              // sets the source location of the following instructions to Func.DebugLocs[Imm]
	InlineAsm             // passes Code.Texts[Imm] to the assembler unchanged
	Comment               // prints Code.Texts[Imm] as a comment in assembly text
	DebugValue            // dwarf.Func.LocationChanges[Imm] takes effect here

	CFIDefCFA         // the canonical frame address is R[0]+Imm
	CFIDefCFAOffset   // ... is the same register plus Imm
	CFIDefCFARegister // ... is R[0] plus the same offset
	CFIOffset         // R[0] is saved at CFA+Imm
	CFIRestore        // R[0] reverts to its rule at function entry
	CFIRememberState
	CFIRestoreState

	// TLSGD is the general-dynamic TLS sequence, a call that returns the address of the Sym in Mem.Ref in
	// %rax. The linker relaxes it, so its bytes are fixed.
	TLSGD

	firstIntegerOp
)

// Integer operations.
const (
	// RR, RM, MR, RI, MI.
	MOV Op = firstIntegerOp + iota
	ADD
	OR
	ADC
	SBB
	AND
	SUB
	XOR
	CMP
	TEST

	LEA // RM

	// RR, RM. The last letter is the source's size, and Size is the destination's.
	MOVZXB
	MOVZXW
	MOVSXB
	MOVSXW
	MOVSXL

	// R, M.
	NOT
	NEG
	INC
	DEC
	MUL
	DIV
	IDIV
	IMUL // also RR, RM, RRI, RMI

	// RI, MI; R and M shift by %cl.
	ROL
	ROR
	SHL
	SHR
	SAR
	// RRI, MRI; RR and MR shift by %cl.
	SHLD
	SHRD

	// RR, MR, RI, MI.
	BT
	BTS
	BTR
	BTC

	// RR, RM.
	BSF
	BSR
	TZCNT
	LZCNT
	POPCNT
	CMOVCC

	SETCC  // R, M
	BSWAP  // R
	MOVBE  // RM, MR
	MOVNTI // MR
	CRC32  // RR, RM; Size is that of the source

	// BMI and BMI2.
	ANDN // RRR, RRM
	PDEP
	PEXT
	MULX
	BEXTR // RRR, RMR
	BZHI
	SHLX
	SHRX
	SARX
	RORX // RRI, RMI
	BLSI // RR, RM
	BLSMSK
	BLSR

	// RR, MR.
	XCHG
	XADD
	CMPXCHG
	CMPXCHG16B // M

	PUSH // R, M, I
	POP  // R, M
	CALL // R, M, Sym
	JMP  // R, M, Sym, Label
	JCC  // Label, Sym

	// M.
	PREFETCHNTA
	PREFETCHT0
	PREFETCHT1
	PREFETCHT2
	PREFETCHW
	CLFLUSH
	LDMXCSR
	STMXCSR

	// R. Shadow stack.
	RDSSP
	INCSSP

	// No operands.
	MOVS // by Size, with Rep
	STOS
	CWD  // sign-extend %ax into %dx
	CDQ  // ... %eax into %edx
	CQO  // ... %rax into %rdx
	CDQE // ... %eax into %rax
	RET
	LEAVE
	NOP
	UD2
	INT3
	ENDBR64
	PAUSE
	EMMS
	LFENCE
	MFENCE
	SFENCE
	CPUID
	RDTSC
	RDTSCP
	XGETBV
	SYSCALL

	firstX87Op
)

// x87 operations.
const (
	// M. The number is the operand's size in bits.
	FLD32 Op = firstX87Op + iota
	FLD64
	FLD80
	FSTP32
	FSTP64
	FSTP80
	FILD16
	FILD32
	FILD64
	FISTP16
	FISTP32
	FISTP64
	FISTTP32
	FISTTP64
	FADD32
	FADD64
	FSUB32
	FMUL32
	FNSTCW
	FLDCW

	// I: the operand is st(Imm).
	FLD
	FSTP
	FXCH
	FUCOMIP // compare st(0) with it, and pop
	FCOMIP
	FUCOMI

	// No operands.
	FADDP  // st(1) = st(1) + st(0), and pop
	FSUBP  // st(1) = st(1) - st(0), and pop
	FSUBRP // st(1) = st(0) - st(1), and pop
	FMULP
	FDIVP
	FDIVRP
	FCHS
	FABS
	FSQRT
	FLDZ
	FLD1

	firstSSEOp
)

// Scalar SSE operations, and the packed ones needed without intrinsics. Unless noted, their forms are RR and
// RM, plus RRR and RRM under VEX for operations with two sources.
const (
	// Also MR.
	MOVSS Op = firstSSEOp + iota
	MOVSD
	MOVAPS
	MOVUPS
	MOVAPD
	MOVUPD
	MOVDQA
	MOVDQU
	MOVD // between an xmm register and a general one or memory
	MOVQ // the same, or between xmm registers

	MOVLPS // RM, MR
	MOVHPS
	MOVLHPS // RR
	MOVHLPS
	MOVMSKPS
	MOVMSKPD
	PMOVMSKB

	ADDSS
	ADDSD
	SUBSS
	SUBSD
	MULSS
	MULSD
	DIVSS
	DIVSD
	MINSS
	MINSD
	MAXSS
	MAXSD
	SQRTSS
	SQRTSD
	UCOMISS
	UCOMISD
	COMISS
	COMISD
	CVTSS2SD
	CVTSD2SS

	// Size is that of the integer.
	CVTSI2SS
	CVTSI2SD
	CVTTSS2SI
	CVTTSD2SI
	CVTSS2SI
	CVTSD2SI

	ANDPS
	ANDPD
	ANDNPS
	ANDNPD
	ORPS
	ORPD
	XORPS
	XORPD
	PAND
	PANDN
	POR
	PXOR
	PCMPEQB
	PCMPEQD
	UNPCKLPS
	UNPCKLPD
	UNPCKHPS
	UNPCKHPD
	PUNPCKLBW
	PUNPCKLWD
	PUNPCKLDQ
	PUNPCKLQDQ
	PUNPCKHQDQ

	// RRI, RMI.
	CMPSS
	CMPSD
	ROUNDSS
	ROUNDSD
	SHUFPS
	SHUFPD
	PSHUFD
	PSHUFLW
	PINSRW

	PEXTRW       // RRI
	VINSERTF128  // RRRI, RRMI
	VEXTRACTF128 // RRI, MRI
	VZEROUPPER

	firstPackedOp
)
