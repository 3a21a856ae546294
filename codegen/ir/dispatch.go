package ir

// A Dispatch makes a function's entry jump to another version of the function on a processor that has
// the extensions cpu.Dispatched.
type Dispatch struct {
	Version *Global
	*CPUDetection
}

// CPUDetection has the local symbols that the dispatching functions of a unit share.
type CPUDetection struct {
	// State is a byte: 0 before the first detection, then positive if the extensions are usable, and
	// negative otherwise.
	State Global
	// Detector is the routine that sets State. It preserves every register except the flags.
	Detector Global
}

// cpuDetectionSymbolCount is the number of symbols in a CPUDetection.
const cpuDetectionSymbolCount = 2

// NewCPUDetection returns the symbols for u, to which no other symbol may be added before AddTo.
func NewCPUDetection(u *Unit) *CPUDetection {
	index := int32(len(u.Globals))
	return &CPUDetection{
		State:    Global{Name: "zcc.cpu_state", Index: index, Kind: Object, Linkage: Internal, Defined: true, Size: 1, Align: 1},
		Detector: Global{Name: "zcc.detect_cpu", Index: index + 1, Kind: Function, Linkage: Internal, Defined: true},
	}
}

// AddTo adds the symbols to u, with the function versions that were emitted. Undefined symbols, to which
// nothing refers, fill the indices between those.
func (d *CPUDetection) AddTo(u *Unit, versions []*Global) {
	u.Globals = append(u.Globals, &d.State, &d.Detector)
	for _, version := range versions {
		for len(u.Globals) <= int(version.Index) {
			u.Globals = append(u.Globals, &Global{Index: int32(len(u.Globals)), Kind: Function})
		}
		u.Globals[version.Index] = version
	}
}

// NewDispatch returns the Dispatch of function. The index of the new symbol depends only on that of
// function, so the output does not depend on the order in which workers call this.
func (d *CPUDetection) NewDispatch(function *Global) *Dispatch {
	return &Dispatch{CPUDetection: d, Version: &Global{
		Name: function.Name + ".avx2", Index: d.State.Index + cpuDetectionSymbolCount + function.Index,
		Kind: Function, Linkage: Internal, Defined: true, Origin: function,
	}}
}
