package ir

// LaneType returns the lane type by which a vector operation interprets its operands.
func (in *Inst) LaneType() Type {
	if in.Op.Is(TypeInAux) {
		return Type(in.Aux)
	}
	return in.Type
}

// ReductionOp returns the binary operation that a VReduce or VFReduce applies.
func (in *Inst) ReductionOp() Op { return Op(in.Imm) }

// UniformShift returns the shift by a scalar that corresponds to a shift by a vector, and otherwise Nop.
func (op Op) UniformShift() Op {
	switch op {
	case VShlLanes:
		return VShl
	case VShrLanes:
		return VShr
	case VSarLanes:
		return VSar
	}
	return Nop
}

// ShuffleMask returns, for each lane of a VShuffle's result, its index in the concatenated operands.
// The slice aliases f.WideConsts.
func (f *Func) ShuffleMask(in *Inst) []byte {
	return f.WideConsts[f.Insts[in.Args[2]].Imm][:in.Type.LaneCount()]
}

// NewWideConst adds an F80 or vector constant.
func (f *Func) NewWideConst(t Type, bytes [32]byte) Value {
	f.WideConsts = append(f.WideConsts, bytes)
	return f.NewConstantOperand(WideConst, t, int64(len(f.WideConsts)-1))
}

// GetLane returns lane i of a vector constant whose lanes have laneSize bytes, zero-extended.
func GetLane(bytes *[32]byte, laneSize, i int) (bits uint64) {
	for j := range laneSize {
		bits |= uint64(bytes[i*laneSize+j]) << (8 * j)
	}
	return bits
}

// SetLane stores the low laneSize bytes of bits in lane i of a vector constant.
func SetLane(bytes *[32]byte, laneSize, i int, bits uint64) {
	for j := range laneSize {
		bytes[i*laneSize+j] = byte(bits >> (8 * j))
	}
}

// SplatBytes returns the constant of lane type t that has bits in every lane.
func SplatBytes(t Type, bits uint64) (bytes [32]byte) {
	for i := range t.LaneCount() {
		SetLane(&bytes, t.LaneSize(), i, bits)
	}
	return bytes
}
