//go:build runtimesignals

package driver

import (
	"os/signal"
	"syscall"
	_ "unsafe" // for go:linkname
)

// inheritedHandlers holds, by signal, the handler that Go's runtime replaced at start-up. No API exposes it,
// and the linker accepts this reference only with -checklinkname=0, which the Makefile passes with the tag.
//
//go:linkname inheritedHandlers runtime.fwdSig
var inheritedHandlers [65]uintptr

func init() { restoreIgnoredSignals = ignoreInheritedSignals }

func ignoreInheritedSignals() {
	const sigIgn = 1
	for number, handler := range inheritedHandlers {
		if handler == sigIgn {
			signal.Ignore(syscall.Signal(number))
		}
	}
}
