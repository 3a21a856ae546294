package cpu

// A cpuidBit is an index into cpuidRegisters, in bits.
type cpuidBit uint8

// Bit 0 of each CPUID result register that describes an extension.
const (
	leaf1ECX cpuidBit = 32 * iota
	leaf1EDX
	leaf7EBX
	leafExt1ECX // leaf 0x80000001

	osxsaveBit = leaf1ECX + 27 // the kernel has enabled XSAVE and XGETBV
)

type cpuidRegisters [4]uint32

func (r *cpuidRegisters) hasBit(bit cpuidBit) bool { return r[bit/32]>>(bit%32)&1 != 0 }

// decodeFeatures returns the usable extensions. AVX needs the kernel to save the YMM registers.
func (r *cpuidRegisters) decodeFeatures(savesYMM bool) Features {
	f := Baseline
	for e := range All.Extensions() {
		if r.hasBit(e.cpuid) {
			f |= e.Feature
		}
	}
	if !savesYMM {
		f = f.Without(AVX)
	}
	return f
}
