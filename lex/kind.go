package lex

import "slices"

// Kind is the kind of a token.
type Kind uint8

// Token kinds without a fixed spelling.
const (
	EOF Kind = iota
	Identifier
	Number // a preprocessing number; see Context.ParseNumber
	CharLit
	StringLit
	HeaderName // <name>, in a directive
	Other      // a character that starts no token; never reaches the parser
	EndOfLine  // ends a directive; the parser sees it after a Pragma
	Pragma     // starts a pragma for the parser; its tokens follow, then EndOfLine
	LoopPragma // likewise for "#pragma GCC" before a loop, which is part of the grammar

	// Kinds internal to the preprocessor.
	Directive   // the # that opens a directive
	Comment     // kept for -C
	Parameter   // a parameter in a macro's replacement list
	Placemarker // an empty argument of ## (C17 6.10.3.3p2)

	// Punctuators. A digraph has the kind of its primary spelling.
	LParen        // (
	RParen        // )
	LBracket      // [
	RBracket      // ]
	LBrace        // {
	RBrace        // }
	Comma         // ,
	Semicolon     // ;
	Question      // ?
	Tilde         // ~
	Colon         // :
	ColonColon    // ::
	Dot           // .
	Arrow         // ->
	Ellipsis      // ...
	Inc           // ++
	Dec           // --
	Not           // !
	Star          // *
	Slash         // /
	Percent       // %
	Plus          // +
	Minus         // -
	Shl           // <<
	Shr           // >>
	Less          // <
	Greater       // >
	LessEq        // <=
	GreaterEq     // >=
	Eq            // ==
	NotEq         // !=
	Amp           // &
	Caret         // ^
	Pipe          // |
	AndAnd        // &&
	OrOr          // ||
	Assign        // =
	StarAssign    // *=
	SlashAssign   // /=
	PercentAssign // %=
	PlusAssign    // +=
	MinusAssign   // -=
	ShlAssign     // <<=
	ShrAssign     // >>=
	AmpAssign     // &=
	CaretAssign   // ^=
	PipeAssign    // |=
	Hash          // #
	HashHash      // ##

	// Keywords. Alternate spellings share a kind. The preprocessor treats
	// keywords as identifiers and assigns these kinds on output.
	KwTypedef
	KwExtern
	KwStatic
	KwAuto
	KwRegister
	KwThreadLocal
	KwConstexpr
	KwInline
	KwNoreturn
	KwConst
	KwVolatile
	KwRestrict
	KwAtomic
	KwAlignas
	KwVoid
	KwBool
	KwChar
	KwShort
	KwInt
	KwLong
	KwFloat
	KwDouble
	KwSigned
	KwUnsigned
	KwComplex
	KwImaginary
	KwBitInt
	KwInt128
	KwFloat16
	KwFloat32
	KwFloat64
	KwFloat128
	KwFloat32x
	KwFloat64x
	KwDecimal32
	KwDecimal64
	KwDecimal128
	KwStruct
	KwUnion
	KwEnum
	KwTypeof
	KwTypeofUnqual
	KwAutoType
	KwAttribute
	KwExtension
	KwStaticAssert
	KwAsm
	KwLabel
	KwIf
	KwElse
	KwSwitch
	KwCase
	KwDefault
	KwWhile
	KwDo
	KwFor
	KwGoto
	KwContinue
	KwBreak
	KwReturn
	KwSizeof
	KwAlignof
	KwGNUAlignof
	KwCountof
	KwGeneric
	KwTrue
	KwFalse
	KwNullptr
	KwReal
	KwImag
	KwFuncName

	// KindCount is the size of a table that is indexed by Kind.
	KindCount
)

// IsKeyword reports whether k is a keyword.
func (k Kind) IsKeyword() bool { return k >= KwTypedef }

// IsName reports whether k is an identifier or a keyword, and so has a Name.
func (k Kind) IsName() bool { return k == Identifier || k.IsKeyword() }

// IsLiteral reports whether k is a number, character constant or string literal.
func (k Kind) IsLiteral() bool { return Number <= k && k <= StringLit }

// IsPunctuator reports whether k is a punctuator.
func (k Kind) IsPunctuator() bool { return LParen <= k && k <= HashHash }

// String returns the usual spelling of a punctuator or keyword, and a
// description of any other kind.
func (k Kind) String() string {
	if !k.IsKeyword() {
		return kindNames[k]
	}
	return keywords[slices.IndexFunc(keywords[:], func(kw keyword) bool { return kw.kind == k })].spelling
}

var kindNames = [KwTypedef]string{
	EOF: "end of file", Identifier: "identifier", Number: "number", CharLit: "character constant",
	StringLit: "string literal", HeaderName: "header name", Other: "stray character",
	EndOfLine: "end of line", Pragma: "#pragma", LoopPragma: "#pragma GCC", Directive: "#", Comment: "comment",
	Parameter: "macro parameter", Placemarker: "placemarker",

	LParen: "(", RParen: ")", LBracket: "[", RBracket: "]", LBrace: "{",
	RBrace: "}", Comma: ",", Semicolon: ";", Question: "?", Tilde: "~",
	Colon: ":", ColonColon: "::", Dot: ".", Arrow: "->", Ellipsis: "...",
	Inc: "++", Dec: "--", Not: "!", Star: "*", Slash: "/",
	Percent: "%", Plus: "+", Minus: "-", Shl: "<<", Shr: ">>",
	Less: "<", Greater: ">", LessEq: "<=", GreaterEq: ">=", Eq: "==",
	NotEq: "!=", Amp: "&", Caret: "^", Pipe: "|", AndAnd: "&&",
	OrOr: "||", Assign: "=", StarAssign: "*=", SlashAssign: "/=", PercentAssign: "%=",
	PlusAssign: "+=", MinusAssign: "-=", ShlAssign: "<<=", ShrAssign: ">>=", AmpAssign: "&=",
	CaretAssign: "^=", PipeAssign: "|=", Hash: "#", HashHash: "##",
}
