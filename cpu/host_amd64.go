package cpu

func executeCPUID(leaf uint32) (eax, ebx, ecx, edx uint32)
func readXCR0() uint32

// DetectHost returns this processor's extensions, which -march=native selects.
func DetectHost() Features {
	var r cpuidRegisters
	_, _, r[leaf1ECX/32], r[leaf1EDX/32] = executeCPUID(1)
	if maxLeaf, _, _, _ := executeCPUID(0); maxLeaf >= 7 {
		_, r[leaf7EBX/32], _, _ = executeCPUID(7)
	}
	_, _, r[leafExt1ECX/32], _ = executeCPUID(0x80000001)
	return r.decodeFeatures(r.hasBit(osxsaveBit) && readXCR0()&AVXStateMask == AVXStateMask)
}
