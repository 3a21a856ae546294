// Package analysis computes the function analyses on which passes depend: dominators, loops, alias
// analysis, block frequencies and induction variables.
package analysis

import (
	"errors"
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/edit"
)

// A Set is a set of the analyses that a Manager caches.
type Set uint8

// The analyses. The first two depend only on the CFG, and stay valid until it changes.
const (
	dominatorAnalysis Set = 1 << iota
	loopAnalysis
	AliasAnalysis
	FrequencyAnalysis
)

// A Manager computes each analysis of the editor's function on request, and caches it until it is
// invalidated. A result is overwritten by the next computation, so a pass that changes the function
// keeps the old result for as long as it makes no new request.
type Manager struct {
	f *edit.Editor
	// Unit describes the globals. It is nil until the translation unit has ended.
	Unit *UnitInfo

	validAnalyses Set
	cfgVersion    uint64 // of the valid analyses
	dom           ir.DomTree
	loops         LoopInfo
	alias         Alias
	frequency     BlockFrequency
}

// NewManager returns a manager for the functions of f.
func NewManager(f *edit.Editor) *Manager { return &Manager{f: f} }

// Invalidate discards the analyses that depend on instructions, other than those preserved. The pass
// manager calls it after each pass.
func (m *Manager) Invalidate(preserved Set) {
	m.validAnalyses &= preserved | dominatorAnalysis | loopAnalysis
}

// needsUpdate reports whether an analysis must be computed, and marks it valid.
func (m *Manager) needsUpdate(analysis Set) bool {
	if version := m.f.CFGVersion(); version != m.cfgVersion {
		m.validAnalyses, m.cfgVersion = 0, version
	}
	isStale := m.validAnalyses&analysis == 0
	m.validAnalyses |= analysis
	return isStale
}

// Dominators returns the dominator tree.
func (m *Manager) Dominators() *ir.DomTree {
	if m.needsUpdate(dominatorAnalysis) {
		m.dom.Build(&m.f.Func)
	}
	return &m.dom
}

// Loops returns the natural loops.
func (m *Manager) Loops() *LoopInfo {
	if m.needsUpdate(loopAnalysis) {
		m.loops.f = m.f
		m.loops.FindLoops(&m.f.Func, m.Dominators())
	}
	return &m.loops
}

// Alias returns the alias analysis.
func (m *Manager) Alias() *Alias {
	if m.needsUpdate(AliasAnalysis) {
		m.alias.analyzePointers(m.f, m.Unit, m.Dominators())
	}
	return &m.alias
}

// Frequency returns the branch probabilities, and sets the Freq of each block.
func (m *Manager) Frequency() *BlockFrequency {
	if m.needsUpdate(FrequencyAnalysis) {
		m.frequency.computeFrequencies(m.f, m.Dominators(), m.Loops())
	}
	return &m.frequency
}

// Verify reports a cached dominator tree that is stale: the CFG changed without MarkCFGChanged.
func (m *Manager) Verify() error {
	if m.validAnalyses&dominatorAnalysis == 0 || m.cfgVersion != m.f.CFGVersion() {
		return nil
	}
	var current ir.DomTree
	if current.Build(&m.f.Func); !slices.Equal(current.Idom, m.dom.Idom) {
		return errors.New("the cached dominator tree is stale")
	}
	return nil
}

// IsDereferenceable reports whether size bytes at address plus offset lie inside a slot or a global, so
// that a load from there cannot fault.
func (m *Manager) IsDereferenceable(address ir.Value, offset, size int64) bool {
	objectSize := int64(0)
	switch in := &m.f.Insts[address]; {
	case in.Op == ir.SlotAddr:
		objectSize = m.f.Slots[in.Index()].Size
	case in.Op == ir.GlobalAddr && m.Unit != nil && !m.f.Refs[in.Index()].Weak:
		objectSize = m.f.Refs[in.Index()].Global.Size
	}
	return offset >= 0 && offset+size <= objectSize
}
