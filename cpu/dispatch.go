package cpu

// DispatchFeatures are the extensions that the function versions of run-time dispatch add: those of x86-64-v3
// without FMA, which rounds differently from a multiplication and an addition.
const DispatchFeatures = levelV3 &^ FMA &^ Baseline

// AVXStateMask has the bits of XCR0 that are set if the kernel saves the XMM and YMM registers.
const AVXStateMask = 0b110

// CPUIDMasks are bits of the CPUID results that describe extensions beyond Baseline.
type CPUIDMasks struct{ Leaf1ECX, Leaf7EBX, ExtendedLeaf1ECX uint32 }

// GetCPUIDMasks returns the bits that are set on a processor that has all of f.
func (f Features) GetCPUIDMasks() CPUIDMasks {
	var r cpuidRegisters
	for e := range f.Extensions() {
		r[e.cpuid/32] |= 1 << (e.cpuid % 32)
	}
	return CPUIDMasks{r[leaf1ECX/32], r[leaf7EBX/32], r[leafExt1ECX/32]}
}
