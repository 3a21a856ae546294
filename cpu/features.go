// Package cpu names the x86-64 instruction set extensions that zcc can use,
// and reads the options and attributes that select them.
package cpu

import (
	"iter"
	"strings"
)

// Features is a set of instruction set extensions.
type Features uint32

// The extensions, each as a singleton set.
const (
	X87 Features = 1 << iota
	MMX
	FXSR
	SSE
	SSE2
	SSE3
	SSSE3
	SSE41
	SSE42
	CRC32
	POPCNT
	LZCNT
	BMI
	BMI2
	AES
	PCLMUL
	SHA
	XSAVE
	AVX
	AVX2
	FMA
	MOVBE
	CX16

	// Baseline is what every x86-64 processor has.
	Baseline = X87 | MMX | FXSR | SSE | SSE2

	// nonGPRFeatures are the extensions that need registers other than the
	// general-purpose ones.
	nonGPRFeatures = X87 | MMX | SSE | SSE2 | SSE3 | SSSE3 | SSE41 | SSE42 | AES | PCLMUL | SHA | AVX | AVX2 | FMA
)

// An Extension describes one member of a [Features] set.
type Extension struct {
	Feature Features
	Name    string // as in -mNAME and target("NAME")
	Macro   string // predefined while the extension is on; may be empty

	cpuid    cpuidBit // set if the processor supports it
	requires Features // disabling any of these disables it
	implies  Features // enabled with it, but can be disabled separately
}

// extensions lists each extension after those that it requires or implies.
var extensions = [...]Extension{
	{X87, "80387", "", leaf1EDX + 0, 0, 0},
	{MMX, "mmx", "__MMX__", leaf1EDX + 23, 0, 0},
	{FXSR, "fxsr", "__FXSR__", leaf1EDX + 24, 0, 0},
	{SSE, "sse", "__SSE__", leaf1EDX + 25, 0, 0},
	{SSE2, "sse2", "__SSE2__", leaf1EDX + 26, SSE, 0},
	{SSE3, "sse3", "__SSE3__", leaf1ECX + 0, SSE2, 0},
	{SSSE3, "ssse3", "__SSSE3__", leaf1ECX + 9, SSE3, 0},
	{SSE41, "sse4.1", "__SSE4_1__", leaf1ECX + 19, SSSE3, 0},
	{CRC32, "crc32", "__CRC32__", leaf1ECX + 20, 0, 0},
	{POPCNT, "popcnt", "__POPCNT__", leaf1ECX + 23, 0, 0},
	{SSE42, "sse4.2", "__SSE4_2__", leaf1ECX + 20, SSE41, CRC32 | POPCNT},
	{LZCNT, "lzcnt", "__LZCNT__", leafExt1ECX + 5, 0, 0},
	{BMI, "bmi", "__BMI__", leaf7EBX + 3, 0, 0},
	{BMI2, "bmi2", "__BMI2__", leaf7EBX + 8, 0, 0},
	{AES, "aes", "__AES__", leaf1ECX + 25, SSE2, 0},
	{PCLMUL, "pclmul", "__PCLMUL__", leaf1ECX + 1, SSE2, 0},
	{SHA, "sha", "__SHA__", leaf7EBX + 29, SSE2, 0},
	{XSAVE, "xsave", "__XSAVE__", leaf1ECX + 27, 0, 0},
	{AVX, "avx", "__AVX__", leaf1ECX + 28, SSE42 | XSAVE, 0},
	{AVX2, "avx2", "__AVX2__", leaf7EBX + 5, AVX, 0},
	{FMA, "fma", "__FMA__", leaf1ECX + 12, AVX, 0},
	{MOVBE, "movbe", "__MOVBE__", leaf1ECX + 22, 0, 0},
	{CX16, "cx16", "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16", leaf1ECX + 13, 0, 0},
}

// All is the set of every extension that zcc recognizes.
const All = CX16<<1 - 1

// Has reports whether f includes all of g.
func (f Features) Has(g Features) bool { return f&g == g }

// With returns f with g and everything that g implies enabled.
func (f Features) With(g Features) Features {
	for i := len(extensions) - 1; i >= 0; i-- {
		if e := &extensions[i]; g&e.Feature != 0 {
			g |= e.requires | e.implies
		}
	}
	return f | g
}

// Without returns f with g and everything that requires g disabled.
func (f Features) Without(g Features) Features {
	for i := range extensions {
		if e := &extensions[i]; g&e.requires != 0 {
			g |= e.Feature
		}
	}
	return f &^ g
}

// Extensions yields the members of f.
func (f Features) Extensions() iter.Seq[*Extension] {
	return func(yield func(*Extension) bool) {
		for i := range extensions {
			if e := &extensions[i]; f&e.Feature != 0 && !yield(e) {
				return
			}
		}
	}
}

// String returns the names of the members of f, separated by commas.
func (f Features) String() string {
	var names []string
	for e := range f.Extensions() {
		names = append(names, e.Name)
	}
	return strings.Join(names, ",")
}

// Lookup returns the extension with the given name.
func Lookup(name string) (Features, bool) {
	for e := range All.Extensions() {
		if e.Name == name {
			return e.Feature, true
		}
	}
	return 0, false
}
