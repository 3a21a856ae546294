package sema

import (
	"iter"
	"slices"
	"strings"

	"zcc/diag"
	"zcc/lex"
	"zcc/symtab"
	"zcc/types"
)

// Typo correction by edit distance, and missing-#include hints, for undeclared
// names.

// maxSuggestions bounds the typo-correction searches per translation unit, so
// that a file with many errors still takes linear time.
const maxSuggestions = 50

// reportWithTypoCorrection reports m at name. The format arguments are args, the name,
// and a suggestion of the closest of the known names.
func (c *Checker) reportWithTypoCorrection(m *message, name Name, candidates iter.Seq[string], args ...any) (d *diag.Diagnostic, hasSuggestion bool) {
	if c.isUndeclaredErrorSuppressed(name.Ident) {
		return nil, false
	}
	spelling, closest, hint := name.Ident.Text, "", ""
	if c.suggestionCount++; c.suggestionCount <= maxSuggestions && len(spelling) > 2 {
		closest = diag.FindClosest(spelling, func(yield func(string) bool) {
			candidates(func(text string) bool { return text[0] == '_' && spelling[0] != '_' || yield(text) })
		})
	}
	if closest != "" {
		hint = "; did you mean '" + closest + "'?"
	}
	if d = c.reportAtName(m, name, append(args, name.Ident, hint)...); closest != "" {
		d.AddFixIt(name.getSourceRange(), closest)
	}
	return d, closest != ""
}

// reportUnknownName reports m, which takes a name and a hint. The hint is the
// header that declares a standard name, or else a similar name that isCandidate
// accepts.
func (c *Checker) reportUnknownName(m *message, name Name, keywords string, isCandidate func(*symtab.Symbol) bool) (d *diag.Diagnostic, hasSuggestion bool) {
	if !c.isDiagnosticEnabled(m, name.Pos) || c.isUndeclaredErrorSuppressed(name.Ident) {
		return nil, false
	}
	if header := findStandardHeader(name.Ident.Text); header != "" {
		return c.reportAtName(m, name, name.Ident, "; did you forget to '#include <"+header+">'?"), true
	}
	candidates := strings.Fields(keywords)
	if c.suggestionCount < maxSuggestions {
		for sym := range c.scopes.IterateVisible {
			if isCandidate(sym) && !sym.Is(symtab.Implicit) {
				candidates = append(candidates, sym.Name())
			}
		}
		// The most recently declared names are the most probable, so they
		// are ordered first and break ties.
		slices.Reverse(candidates)
		for _, id := range c.ctx.Names.All() {
			if id.Macro != 0 {
				candidates = append(candidates, id.Text)
			}
		}
	}
	return c.reportWithTypoCorrection(m, name, slices.Values(candidates))
}

// reportUndeclared reports a name once in each function.
func (c *Checker) reportUndeclared(name Name) {
	switch {
	case isBuiltin(name.Ident.Text):
		c.reportAtName(errBuiltinNotCalled, name, name.Ident)
	case isBuiltinName(name.Ident.Text):
		c.reportAtName(errUnknownBuiltin, name, name.Ident)
	case name.Ident.Macro != 0 && c.ctx.Diags.ErrorCount() > c.initialErrorCount:
		// The preprocessor leaves the name of a macro whose invocation it has
		// diagnosed.
	case !c.undeclaredNames[name.Ident]:
		c.reportUnknownName(errUndeclared, name, "return break continue else do",
			func(sym *symtab.Symbol) bool { return sym.Kind != symtab.Typedef })
	}
	c.undeclaredNames[name.Ident], c.lastUndeclaredEnd = true, name.getEndPos()
}

func (c *Checker) reportImplicitFunction(name Name) {
	if c.dialect.Edition >= lex.C99 {
		c.reportUnknownName(pedImplicitFunction, name, "return while switch sizeof",
			func(sym *symtab.Symbol) bool { return sym.Kind == symtab.Function })
	}
}

// reportUnknownType reports an undeclared name where a type is required, and
// returns the type to use for error recovery.
func (c *Checker) reportUnknownType(name Name, isLoneIdentifier bool) *types.Type {
	if tag, _ := c.scopes.LookupTag(name.Ident); tag != nil {
		c.reportAtName(errMissingTagKeyword, name, name.Ident, tag.Type.String()).
			AddInsertion(name.Pos, tag.Kind.String()+" ")
		return tag.Type
	}
	d, hasSuggestion := c.reportUnknownName(errUnknownType, name,
		"void char short int long float double signed unsigned struct union enum const static extern typedef return",
		func(sym *symtab.Symbol) bool { return sym.Kind == symtab.Typedef })
	if isLoneIdentifier && !hasSuggestion {
		d.AddNote(noteParameterType, name.Pos, quoteIdent(name.Ident))
	}
	return getInvalidType()
}

// standardNames lists, for each header, the names that programs most often use
// without including it.
var standardNames = [...]struct{ header, names string }{
	{"stdio.h", "FILE EOF BUFSIZ stdin stdout stderr printf fprintf sprintf snprintf vprintf vfprintf vsnprintf scanf fscanf sscanf " +
		"puts fputs putchar putc fputc getchar getc fgetc fgets fopen fclose fflush fread fwrite fseek ftell feof ferror perror " +
		"remove rename rewind SEEK_SET SEEK_CUR SEEK_END"},
	{"stddef.h", "NULL size_t ptrdiff_t wchar_t offsetof max_align_t nullptr_t"},
	{"stdlib.h", "malloc calloc realloc free exit abort atexit atoi atol atof strtol strtoul strtoll strtoull strtod getenv system " +
		"qsort bsearch rand srand abs labs EXIT_SUCCESS EXIT_FAILURE RAND_MAX"},
	{"string.h", "memcpy memmove memset memcmp memchr strlen strcpy strncpy strcat strncat strcmp strncmp strchr strrchr strstr " +
		"strdup strtok strspn strcspn strerror"},
	{"stdbool.h", "bool true false"},
	{"stdint.h", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t intmax_t uintmax_t SIZE_MAX " +
		"INT8_MAX INT16_MAX INT32_MAX INT64_MAX INT32_MIN INT64_MIN UINT8_MAX UINT16_MAX UINT32_MAX UINT64_MAX"},
	{"inttypes.h", "PRId32 PRIu32 PRIx32 PRId64 PRIu64 PRIx64"},
	{"limits.h", "CHAR_BIT CHAR_MAX CHAR_MIN UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN " +
		"ULONG_MAX LLONG_MAX LLONG_MIN ULLONG_MAX PATH_MAX"},
	{"float.h", "FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN DBL_EPSILON"},
	{"stdarg.h", "va_list va_start va_arg va_end va_copy"},
	{"assert.h", "assert static_assert"},
	{"errno.h", "errno EINVAL ENOMEM ENOENT ERANGE EDOM EINTR EAGAIN"},
	{"ctype.h", "isalpha isdigit isalnum isspace isupper islower ispunct isprint isxdigit toupper tolower"},
	{"math.h", "sqrt pow exp log log10 sin cos tan atan2 floor ceil round fabs fmod isnan isinf NAN INFINITY HUGE_VAL M_PI"},
	{"time.h", "time_t clock_t time clock localtime strftime CLOCKS_PER_SEC"},
	{"setjmp.h", "jmp_buf setjmp longjmp"},
	{"unistd.h", "ssize_t read write close fork sleep usleep getpid"},
}

func findStandardHeader(name string) string {
	for _, entry := range standardNames {
		for candidate := range strings.FieldsSeq(entry.names) {
			if candidate == name {
				return entry.header
			}
		}
	}
	return ""
}
