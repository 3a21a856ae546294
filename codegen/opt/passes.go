package opt

import (
	"zcc/codegen"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/loopopt"
	"zcc/codegen/opt/scalar"
	"zcc/codegen/opt/slp"
	"zcc/codegen/opt/transform"
)

// A passID indexes passTable.
type passID uint8

// The passes, in the order in which they first run.
const (
	passMem2Reg passID = iota
	passReg2Mem
	passSimplify
	passLoadElim
	passJumpThreading
	passSROA
	passAlwaysInline
	passInline
	passSubobjectSize
	passTailRecursion
	passMemCombine
	passFunctionAttrs
	passObjectSize
	passFoldBuiltins
	passLoopRotate
	passStoreSink
	passLoopVectorize
	passLoopUnroll
	passIfConvert
	passIVWiden
	passLICM
	passScalarPromotion
	passLoopUnswitch
	passLoopIdiom
	passPartialUnroll
	passDSE
	passSLPVectorize
	passStrengthReduce
	passTailCall
	passSink
	passBlockPlacement
	passSplitCriticalEdges
	passCount
)

// A passInfo describes a pass to the pass manager.
type passInfo struct {
	name string
	// level is the lowest at which the pass runs, and flag the option that must also be on, if any.
	level codegen.Level
	flag  codegen.Flags
	// newPass is nil for a sub-pass, and for a pass that NewPassManager constructs.
	newPass func(*transform.Context) transform.Pass
	// subPasses run inside this pass's walk of the function. They are disabled and timed separately, and
	// dump the IR after that walk.
	subPasses         []passID
	preservedAnalyses analysis.Set
	isRequired        bool // instruction selection depends on it, so it cannot be disabled
}

var passTable = [passCount]passInfo{
	passMem2Reg:            {name: "mem2reg", newPass: scalar.NewMem2Reg},
	passReg2Mem:            {name: "reg2mem", newPass: scalar.NewReg2Mem, isRequired: true},
	passSimplify:           {name: "simplify", level: codegen.Og, subPasses: []passID{passLoadElim, passJumpThreading}},
	passLoadElim:           {name: "load-elim", level: codegen.Og},
	passJumpThreading:      {name: "jump-threading", level: codegen.O1},
	passSROA:               {name: "sroa", level: codegen.O1, newPass: scalar.NewSROA},
	passAlwaysInline:       {name: "always-inline", subPasses: []passID{passInline}},
	passInline:             {name: "inline", level: codegen.Og, flag: codegen.Inline},
	passSubobjectSize:      {name: "subobject-size", newPass: scalar.NewSubobjectSize, isRequired: true},
	passTailRecursion:      {name: "tail-recursion", level: codegen.Og, flag: codegen.SiblingCalls, newPass: scalar.NewTailRecursion},
	passMemCombine:         {name: "memcombine", level: codegen.Os, newPass: scalar.NewMemCombine},
	passFunctionAttrs:      {name: "function-attrs", level: codegen.Og},
	passObjectSize:         {name: "object-size", newPass: scalar.NewObjectSize},
	passFoldBuiltins:       {name: "fold-builtins", newPass: scalar.NewFoldBuiltins},
	passLoopRotate:         {name: "loop-rotate", level: codegen.O1, newPass: loopopt.NewRotate},
	passStoreSink:          {name: "store-sink", level: codegen.O2, newPass: scalar.NewStoreSink},
	passLoopVectorize:      {name: "loop-vectorize", level: codegen.Og, flag: codegen.LoopVectorize},
	passLoopUnroll:         {name: "loop-unroll", level: codegen.O2, newPass: loopopt.NewUnroll},
	passIfConvert:          {name: "if-convert", level: codegen.O1, newPass: scalar.NewIfConvert},
	passIVWiden:            {name: "iv-widen", level: codegen.O1, newPass: loopopt.NewWiden},
	passLICM:               {name: "licm", level: codegen.O1, newPass: loopopt.NewLICM, preservedAnalyses: analysis.AliasAnalysis | analysis.FrequencyAnalysis},
	passScalarPromotion:    {name: "scalar-promotion", level: codegen.O1, newPass: loopopt.NewScalarPromotion},
	passLoopUnswitch:       {name: "loop-unswitch", level: codegen.O2, newPass: loopopt.NewUnswitch},
	passLoopIdiom:          {name: "loop-idiom", level: codegen.Og, flag: codegen.LoopDistributePatterns, newPass: loopopt.NewIdiom},
	passPartialUnroll:      {name: "partial-unroll", level: codegen.O2, newPass: loopopt.NewPartialUnroll},
	passDSE:                {name: "dse", level: codegen.O1, newPass: scalar.NewDSE},
	passSLPVectorize:       {name: "slp-vectorize", level: codegen.Og, flag: codegen.SLPVectorize, newPass: slp.New},
	passStrengthReduce:     {name: "strength-reduce", level: codegen.O2, newPass: loopopt.NewStrengthReduce},
	passTailCall:           {name: "tail-call", level: codegen.Og, flag: codegen.SiblingCalls, newPass: scalar.NewTailCall},
	passSink:               {name: "sink", level: codegen.O1, newPass: scalar.NewSink, preservedAnalyses: analysis.FrequencyAnalysis},
	passBlockPlacement:     {name: "block-placement", level: codegen.Og, newPass: scalar.NewBlockPlacement, preservedAnalyses: analysis.FrequencyAnalysis},
	passSplitCriticalEdges: {name: "split-critical-edges", newPass: scalar.NewSplitCriticalEdges, isRequired: true},
}

// A PassSet has a bit for each pass.
type PassSet uint64

func (s PassSet) has(id passID) bool { return s&(1<<id) != 0 }

// LookupPass returns the pass with a name, or every pass for "all".
func LookupPass(name string) (PassSet, bool) {
	if name == "all" {
		return 1<<passCount - 1, true
	}
	for id := range passCount {
		if passTable[id].name == name {
			return 1 << id, true
		}
	}
	return 0, false
}

// PassNames returns the names of the passes, in the order in which they first run. Required passes are omitted unless
// withRequired is set.
func PassNames(withRequired bool) []string {
	var names []string
	for _, info := range passTable {
		if withRequired || !info.isRequired {
			names = append(names, info.name)
		}
	}
	return names
}
