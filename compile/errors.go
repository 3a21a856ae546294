package compile

import (
	"errors"
	"fmt"
	"runtime/debug"

	"zcc/codegen/x86"
	"zcc/source"
)

var (
	// ErrDiagnosed means that the source has errors, which have been written to Unit.Messages.
	ErrDiagnosed = errors.New("the source has errors")

	// ErrNeedsAssembler means that an Object cannot be produced directly, because the source contains inline
	// assembly. No output or diagnostic has been written.
	ErrNeedsAssembler = x86.ErrNeedsAssembler
)

// An InternalError is a bug in the compiler.
type InternalError struct {
	Location source.Location // source location being processed
	Function string          // the C function being compiled, if any
	Cause    string
	Stack    []byte // Go stack trace

	pos source.Pos // unresolved form of Location
}

func (e *InternalError) Error() string {
	if e.Function == "" {
		return fmt.Sprintf("%v: internal compiler error: %s", e.Location, e.Cause)
	}
	return fmt.Sprintf("%v: internal compiler error: in function '%s': %s", e.Location, e.Function, e.Cause)
}

// FormatReport returns the text to show to the user.
func (e *InternalError) FormatReport() string {
	return fmt.Sprintf("%v\n%sThis is a bug in zcc. Please submit a bug report with the preprocessed source (the .i file from -save-temps).\n", e, e.Stack)
}

// newInternalError describes a recovered panic. It must be called before the stack unwinds.
func newInternalError(cause any, pos source.Pos, function string) *InternalError {
	return &InternalError{Function: function, Cause: fmt.Sprint(cause), Stack: debug.Stack(), pos: pos}
}
