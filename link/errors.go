package link

// This file defines how a link fails. An error that leaves the state consistent
// is recorded, and the link continues in order to find more. Any other aborts it.

import (
	"errors"
	"fmt"
)

// An UnsupportedError reports a link that may be valid, but needs a feature
// that this package does not implement.
type UnsupportedError struct {
	Feature string // a noun phrase
}

func (e *UnsupportedError) Error() string { return "the linker does not implement " + e.Feature }

// maxErrorCount is the number of errors after which no more are recorded.
const maxErrorCount = 20

// An abortPanic is the panic value that unwinds to recoverAbort.
type abortPanic struct{ err error }

func recoverAbort(err *error) {
	switch value := recover().(type) {
	case nil:
	case abortPanic:
		*err = value.err
	default:
		panic(value)
	}
}

func abortf(format string, args ...any) {
	panic(abortPanic{fmt.Errorf(format, args...)})
}

func abortUnsupported(format string, args ...any) {
	panic(abortPanic{&UnsupportedError{fmt.Sprintf(format, args...)}})
}

func abortMalformed(fileName, format string, args ...any) {
	abortf("%s: malformed file: %s", fileName, fmt.Sprintf(format, args...))
}

func (l *linker) recordErrorf(format string, args ...any) {
	l.errorsMu.Lock()
	defer l.errorsMu.Unlock()
	switch {
	case len(l.errors) < maxErrorCount:
		l.errors = append(l.errors, fmt.Errorf(format, args...))
	case len(l.errors) == maxErrorCount:
		l.errors = append(l.errors, errors.New("too many errors; the rest are omitted"))
	}
}

func (l *linker) recordWarningf(format string, args ...any) {
	if l.fatalWarnings {
		l.recordErrorf(format+" (--fatal-warnings)", args...)
	} else {
		l.warnings = append(l.warnings, fmt.Sprintf(format, args...))
	}
}
