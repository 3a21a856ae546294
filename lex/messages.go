package lex

import "zcc/diag"

// Characters, comments and tokens.
var (
	fatalUnitTooLarge      = &diag.Message{Class: diag.Fatal, Format: "the translation unit exceeds the limit of 2 GB of text"}
	errUnterminatedComment = &diag.Message{Class: diag.Error, Format: "unterminated comment"}
	errUnterminatedQuote   = &diag.Message{Class: diag.Error, Format: "missing terminating %c character"}
	errUnterminatedRaw     = &diag.Message{Class: diag.Error, Format: "unterminated raw string"}
	errRawDelimiter        = &diag.Message{Class: diag.Error, Format: "invalid delimiter of raw string"}
	errLineComment         = &diag.Message{Class: diag.Error, Format: "C++ style comments are not allowed in ISO C90"}
	errUCNInIdentifier     = &diag.Message{Class: diag.Error, Format: "universal character %s is not valid in an identifier"}
	errCombiningStartsName = &diag.Message{Class: diag.Error, Format: "character %U is not valid at the start of an identifier"}
	errStray               = &diag.Message{Class: diag.Error, Format: "stray '%s' in program"}
	errStrayRune           = &diag.Message{Class: diag.Error, Format: "stray character %#U in program"}
	errStrayByte           = &diag.Message{Class: diag.Error, Format: "stray byte 0x%02X in program; outside comments and strings, a file must be in UTF-8"}
	errStrayByteOrderMark  = &diag.Message{Class: diag.Error, Format: "stray byte-order mark in the middle of a file"}
	errHomoglyph           = &diag.Message{Class: diag.Error, Format: "%s %#U in program; did you mean the ASCII character '%c'?"}
	warnUnterminatedQuote  = &diag.Message{Class: diag.Pedwarn, Format: "missing terminating %c character"}
	warnTrigraphIgnored    = &diag.Message{Class: diag.Warning, Flag: diag.WTrigraphs, Format: "trigraph ??%c ignored, use -trigraphs to enable"}
	warnSpliceSpace        = &diag.Message{Class: diag.Warning, Format: "backslash and newline separated by space"}
	warnSpliceAtEnd        = &diag.Message{Class: diag.Pedwarn, Format: "backslash-newline at end of file"}
	warnNullCharacter      = &diag.Message{Class: diag.Warning, Format: "null character(s) ignored"}
	warnNestedComment      = &diag.Message{Class: diag.Warning, Flag: diag.WComment, Format: `"/*" within comment`}
	warnContinuedComment   = &diag.Message{Class: diag.Warning, Flag: diag.WComment, Format: "multi-line comment"}
	pedanticLineComment    = &diag.Message{Class: diag.Pedantic, Format: "C++ style comments are not allowed in ISO C90"}
	pedanticDirectiveSpace = &diag.Message{Class: diag.Pedantic, Format: "form feed or vertical tab in preprocessing directive"}
)

// Numbers.
var (
	errInvalidSuffix    = &diag.Message{Class: diag.Error, Format: `invalid suffix "%s" on %s constant`}
	errInvalidDigit     = &diag.Message{Class: diag.Error, Format: `invalid digit "%c" in %s constant`}
	errMalformedFloat   = &diag.Message{Class: diag.Error, Format: "%s"}
	errDecimalFloat     = &diag.Message{Class: diag.Error, Format: "decimal floating constants are not supported"}
	errBitIntTooLarge   = &diag.Message{Class: diag.Error, Format: "integer constant is too large for any _BitInt type"}
	warnIntegerTooLarge = &diag.Message{Class: diag.Pedwarn, Format: "integer constant is too large for its type"}
	pedanticImaginary   = &diag.Message{Class: diag.Pedantic, Format: "imaginary constants are a GCC extension"}
	pedanticBinary      = &diag.Message{Class: diag.Pedantic, Format: "binary constants are a C23 feature or GCC extension"}
	pedanticLongLong    = &diag.Message{Class: diag.Pedantic, Flag: diag.WLongLong, Format: "use of C99 long long integer constant"}
	pedanticHexFloat    = &diag.Message{Class: diag.Pedantic, Format: "use of C99 hexadecimal floating constant"}
	pedanticSuffix      = &diag.Message{Class: diag.Pedantic, Format: "non-standard suffix on constant"}
)

// Strings and character constants.
var (
	errMixedEncodings = &diag.Message{Class: diag.Error, Format: "concatenation of string literals with different encoding prefixes"}
	errEmptyChar      = &diag.Message{Class: diag.Error, Format: "empty character constant"}
	errCharTooLong    = &diag.Message{Class: diag.Error, Format: "character constant too long for its type"}
	errWideNotUTF8    = &diag.Message{Class: diag.Error, Format: "wide literal contains invalid UTF-8"}
	errEmptyHexEscape = &diag.Message{Class: diag.Error, Format: `\x used with no following hex digits`}
	errIncompleteUCN  = &diag.Message{Class: diag.Error, Format: "incomplete universal character name %s"}
	errInvalidUCN     = &diag.Message{Class: diag.Error, Format: "%s is not a valid universal character"}
	warnCharTooLong   = &diag.Message{Class: diag.Warning, Format: "character constant too long for its type"}
	warnMultichar     = &diag.Message{Class: diag.Warning, Flag: diag.WMultichar, Format: "multi-character character constant"}
	warnUnknownEscape = &diag.Message{Class: diag.Pedwarn, Format: `unknown escape sequence: '\%s'`}
	warnEscapeRange   = &diag.Message{Class: diag.Pedwarn, Format: "%s escape sequence out of range"}
	warnUCNInC89      = &diag.Message{Class: diag.Warning, Format: "universal character names are only valid in C99 and later"}
	pedanticEscape    = &diag.Message{Class: diag.Pedantic, Format: `non-ISO-standard escape sequence, '\%c'`}
)
