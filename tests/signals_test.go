//go:build runtimesignals

package tests

func init() { hasRuntimeSignals = true }
