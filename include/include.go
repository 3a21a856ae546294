// Package include holds the headers that belong to the compiler and not to the C
// library: those of a freestanding implementation, and GNU's additions to them.
package include

import "embed"

//go:embed *.h sanitizer/*.h
var headers embed.FS

// LookupHeader returns the text of the named header, if there is one.
func LookupHeader(name string) (text string, ok bool) {
	data, err := headers.ReadFile(name)
	return string(data), err == nil
}
