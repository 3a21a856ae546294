package cpp

import "time"

// Options holds the preprocessor's command-line options. The language dialect
// comes from the lex.Context.
type Options struct {
	QuoteDirs   []string // -iquote
	IncludeDirs []string // -I
	SystemDirs  []string // -isystem
	AfterDirs   []string // -idirafter
	EmbedDirs   []string // --embed-dir
	Sysroot     string
	LibcDirs    []string // the C library's headers, if not in the standard directories
	NoStdInc    bool

	// Predefined holds the definitions, as "NAME=VALUE", that depend on options
	// outside lex.Dialect. They replace built-in ones of the same name.
	Predefined   []string
	NoPredefined bool          // -undef
	Macros       []MacroOption // -D and -U, in order
	MacroFiles   []string      // -imacros
	IncludeFiles []string      // -include

	Freestanding     bool
	Preprocessed     bool // the input is already preprocessed
	MissingHeadersOK bool // -MG
	RecordMacros     bool // for Preprocessor.MacroHistory

	PrefixMaps []PrefixMap // for __FILE__; the last match applies
	Now        time.Time   // for __DATE__ and __TIME__; the current time if zero

	Cache    *Cache // may be nil
	Features Features
}

// MacroOption is one -D or -U.
type MacroOption struct {
	Text     string // "NAME", "NAME=VALUE" or "NAME(x)=VALUE"
	Undefine bool
}

// PrefixMap is one -fmacro-prefix-map=Old=New.
type PrefixMap struct {
	Old, New string
}

// Features holds the callbacks for feature-test operators. A nil function means
// that nothing is supported.
type Features struct {
	HasBuiltin func(name string) bool
	// HasAttribute returns 0, 1, or the version date of a standard attribute.
	// scope and name have no surrounding double underscores. standardSyntax is
	// set for __has_c_attribute.
	HasAttribute func(scope, name string, standardSyntax bool) int
}

// MaxStreamSize limits a source that is read from a pipe or device. It is less
// than maxFileSize because a stream needs twice its size in memory.
const MaxStreamSize = 1 << 28

// Resource limits for malicious or erroneous input, far above the requirements of
// valid programs.
const (
	maxIncludeDepth   = 200
	maxInclusions     = 1 << 20 // files entered in one unit
	maxFileSize       = 1 << 30
	maxNesting        = 10000   // depth of invocations in arguments, and of an #if expression
	maxParameters     = 1 << 15 // per macro
	maxLiveTokens     = 1 << 23 // tokens held by the active expansions
	maxExpandedTokens = 1 << 25 // tokens from one top-level invocation, including nested ones
	maxOperandTokens  = 1 << 12 // tokens in the operand of _Pragma or a __has_ operator
	maxSpelling       = 1 << 24 // bytes in the result of # or ##
)
