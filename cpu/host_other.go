//go:build !amd64

package cpu

// DetectHost returns Baseline, since the host is not an x86-64 processor.
func DetectHost() Features { return Baseline }
