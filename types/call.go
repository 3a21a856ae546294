package types

// CallChecks holds the attributes used to check calls through a function
// pointer. They affect only warnings, not type compatibility.
type CallChecks struct {
	Format Format
	// NonNull has bit i set if parameter i must not be a null pointer.
	NonNull          uint16
	WarnUnusedResult bool
}

// A Format is a format attribute.
type Format struct {
	Kind FormatKind
	// The one-based indices of the format string and of the first argument
	// that it describes. FirstArg is 0 if the arguments are passed in a
	// va_list.
	String, FirstArg uint16
}

// A FormatKind is the archetype of a format attribute.
type FormatKind uint8

const (
	NoFormat FormatKind = iota
	Printf
	Scanf
	Strftime
	Strfmon
)
