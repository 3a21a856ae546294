package slp

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/vectorize"
	"zcc/internal/grow"
)

// A plan is the vector form of some seeds, with its cost. The function does not change until it is committed.
//
//	v3 = add.i32 v1 v2, in lane 1 of v9, with a use that stays    =>    v3 is replaced by vextract v9 #1
type plan struct {
	insertions   []insertion
	replacements []replacement
	deletedInsts []ir.Value
	phis         []newPhi
	preheader    []ir.Value // the initial values of phis
	// conflicts are the accesses that the plan reorders, although they may overlap.
	conflicts []memoryConflict
	// The scalars that the plan eliminates have positions from first to last.
	firstPosition, lastPosition int

	scalarCost, vectorCost int
	vectorSize             int
	loc                    ir.DebugLocID
	hasReassociated        bool
}

// An insertion puts new instructions before a position.
type insertion struct {
	position int
	insts    []ir.Value
}

type replacement struct{ old, new ir.Value }

type newPhi struct{ phi, initial, next ir.Value }

const (
	// minGain keeps the scalar code where the gain is small, since a vector load stalls if its bytes come from
	// recent narrower stores, which may be in another function.
	minGain = 3
	// minSpeedup accounts for processors having more scalar than vector units.
	minSpeedup = 1.25
)

func (p *plan) getGain() int { return p.scalarCost - p.vectorCost }

// isBetterThan requires a margin, since the plans that are tried later tend to have longer latencies.
func (p *plan) isBetterThan(earlier *plan) bool {
	return p.getGain() > earlier.getGain()+earlier.vectorCost/8
}

func (p *plan) isProfitable() bool {
	return p.getGain() >= minGain && float32(p.scalarCost) >= minSpeedup*float32(p.vectorCost)
}

// A root is a seed with its bundles.
type root struct {
	seed
	position int // before which its vector code is inserted
	// operand is the stored value, or the back-edge operand of the phis.
	operand *bundle
	node    vectorize.Node
	phis    *bundle

	tree        reductionTree // with only the terms that stay scalar
	terms       []term
	accumulator ir.Value // a term that is a phi of the loop, or None
}

type term struct {
	bundle       *bundle
	isSubtracted bool
}

// A planner builds one plan.
type planner struct {
	*plan
	*bundler
	graph            *vectorize.Graph
	versioning       *versioning
	roots            []root
	extractedScalars []ir.Value
	// position is that of the root which is being visited or emitted.
	position        int
	firstMember     int // the least position of a scalar with a planState
	isIllegal       bool
	aliasQueryCount int // of queries so far
	lastQuery       aliasQuery
	lastMayAlias    bool
}

// makePlan returns a plan for seeds that is legal except for its conflicts, or nil if there is none or it is
// unprofitable by a quick estimate.
func (v *vectorizer) makePlan(seeds []seed) *plan {
	if v.visitBudget <= 0 {
		return nil
	}
	v.bundler.reset(&v.region)
	p := planner{plan: new(plan), firstMember: len(v.scalars), bundler: &v.bundler, graph: &v.graph, versioning: &v.versioning}
	defer func() {
		v.visitBudget -= len(p.members) + p.aliasQueryCount/aliasQueriesPerScalar
		v.bundler.reset(&v.region)
	}()
	if p.addRoots(seeds); len(p.roots) == 0 {
		return nil
	}
	p.resolvePendingShuffles()
	if !p.mayBeProfitable() {
		return nil
	}
	p.graph.Reset(p.Context, p.block)
	p.buildNodes()
	if p.findDeadScalars(); p.isIllegal || p.scalarCost < minGain+len(p.roots) {
		return nil
	}
	if p.checkStoreMotion(); p.isIllegal {
		return nil
	}
	if p.emitRoots(); p.isIllegal || !p.graph.IsFeasible() {
		return nil
	}
	return p.plan
}

func (p *planner) addRoots(seeds []seed) {
	for _, s := range seeds {
		if slices.ContainsFunc(s.values, func(v ir.Value) bool { return p.Insts[v].Op == ir.Nop }) {
			continue
		}
		for lanes := range slices.Chunk(s.values, p.registerSize/p.getAccessSize(s.values[0])) {
			p.addRoot(seed{s.kind, lanes})
		}
	}
	slices.SortFunc(p.roots, func(a, b root) int { return a.position - b.position })
	for i := range p.roots {
		if r := &p.roots[i]; r.kind == reductionSeed {
			p.bundleTerms(r)
		} else {
			r.operand = p.getBundle(p.getSeedOperands(r.seed))
		}
	}
	p.roots = slices.DeleteFunc(p.roots, func(r root) bool { return r.operand == nil && len(r.terms) == 0 })
}

func (p *planner) addRoot(s seed) {
	r := root{seed: s}
	for _, v := range s.values {
		r.position = max(r.position, p.getPosition(v))
	}
	if s.kind == phiSeed {
		r.position = len(p.scalars) - 1
		r.phis, _ = p.internBundle(s.values)
		p.setKind(r.phis, phiBundle)
	}
	p.roots = append(p.roots, r)
}

func (p *planner) bundleTerms(r *root) {
	r.tree = p.flattenTree(r.values[0])
	for _, terms := range [...]*[]ir.Value{&r.tree.addends, &r.tree.subtrahends} {
		vectors, rest := p.groupTerms(*terms)
		for _, lanes := range vectors {
			r.terms = append(r.terms, term{p.getBundle(lanes), terms == &r.tree.subtrahends})
		}
		*terms = rest
	}
	if len(r.tree.addends) == 1 && len(r.tree.subtrahends) == 0 {
		r.accumulator = p.findAccumulatorPhi(r.values[0], r.tree.op, r.tree.addends)
	}
}

// mayBeProfitable compares the scalars that bundles compute with those that must be gathered. It rejects
// most seeds of ordinary code before a whole plan is built.
func (p *planner) mayBeProfitable() bool {
	balance := len(p.members)
	for _, r := range p.roots {
		balance += len(r.values) - 1 + len(r.terms)
	}
	for _, x := range p.bundles {
		if balance--; (x.kind == gatherBundle || x.kind == shuffleBundle && x.sources == nil) && !isUniform(x.lanes) {
			for _, v := range x.lanes {
				if op := p.Insts[v].Op; op != ir.Const && op != ir.VExtract && p.findBundle(v) == nil {
					balance--
				}
			}
		}
	}
	return balance >= minGain-1
}

// findDeadScalars is a backward liveness analysis. It decides which scalars the plan deletes, and which it
// replaces by a lane of a vector, and sums their cost.
func (p *planner) findDeadScalars() {
	for _, r := range p.roots {
		for _, v := range r.values {
			s := p.getState(v)
			s.isRoot, p.lastPosition = true, r.position
			switch r.kind {
			case storeSeed:
				s.storePosition = r.position
			case phiSeed:
				p.getState(p.getLatchValue(v)).deadUseCount++
			}
		}
		if r.accumulator != ir.None {
			p.getState(r.accumulator).isRoot = true
		}
	}
	for _, s := range p.members {
		p.firstMember = min(p.firstMember, p.getPosition(s.value))
	}
	for position := p.lastPosition; position >= p.firstMember; position-- {
		s := &p.scalars[position]
		if p.Insts[s.value].Op == ir.Phi {
			p.extractLivePhi(s)
			continue
		}
		if s.isMember && p.eliminateScalar(s) {
			s.isDead, p.firstPosition = true, position
			p.scalarCost += vectorize.EstimateScalarCost(&p.Editor, &p.Insts[s.value])
		}
		p.recordUses(s.value, position, s.isDead)
		for _, v := range s.insertedInsts {
			p.recordUses(v, position, false)
		}
	}
}

// eliminateScalar reports whether the plan deletes or replaces s, all of whose users have been visited.
func (p *planner) eliminateScalar(s *scalar) bool {
	v, x := s.value, s.bundle
	switch {
	case s.isRoot && s.storePosition == 0: // a reduction, which emitRoots replaces
	case s.isRoot, !s.isGathered && s.deadUseCount == p.useCounts[v] && (p.isOperation(v) || p.isLoad(v) || p.Insts[v].Op == ir.VExtract):
		p.deletedInsts = append(p.deletedInsts, v)
	case s.isGathered || x == nil || x.kind == loadBundle || x.node.Value == ir.None || s.firstUse != 0 && s.firstUse <= x.position:
		return false
	case p.TypeOf(v) == ir.I64 && getAdditionOp(p.Insts[v].Op) == ir.Add:
		return false // It may be a pointer, whose underlying object alias analysis must still identify.
	default:
		p.extractedScalars = append(p.extractedScalars, v)
	}
	return true
}

// extractLivePhi extracts a phi of a seed that still has uses.
func (p *planner) extractLivePhi(s *scalar) {
	switch {
	case !s.isRoot:
	case s.isGathered || s.deadUseCount < p.useCounts[s.value]:
		p.extractedScalars, p.isIllegal = append(p.extractedScalars, s.value), p.isIllegal || s.bundle == nil
	default:
		p.deletedInsts = append(p.deletedInsts, s.value)
	}
}

func (p *planner) recordUses(user ir.Value, position int, isDead bool) {
	for _, a := range p.Operands(user) {
		switch s := p.getScalar(p.Resolve(a)); {
		case s == nil:
		case isDead:
			p.getState(s.value).deadUseCount++
			p.firstMember = min(p.firstMember, p.getPosition(s.value))
		case s.isMember:
			s.firstUse = position
		}
	}
}

// commitPlan applies a plan to the region.
func (r *region) commitPlan(p *plan) {
	r.useCounts = grow.EnsureIndex(r.useCounts, len(r.Insts))
	countUses := func(v ir.Value, increment int32) {
		for _, a := range r.Operands(v) {
			r.useCounts[r.Resolve(a)] += increment
		}
	}
	for _, v := range p.preheader {
		r.InsertBeforeTerminator(r.Blocks[r.block].Preds[1-r.getLatchIndex()], v)
		countUses(v, 1)
	}
	for _, n := range p.phis {
		r.ReserveArgs(&r.Insts[n.phi], 2)
		args := r.Operands(n.phi)
		args[r.getLatchIndex()], args[1-r.getLatchIndex()] = n.next, n.initial
		r.newPhis = append(r.newPhis, n.phi)
		countUses(n.phi, 1)
	}
	for _, i := range p.insertions {
		s := &r.scalars[i.position]
		if i.position < r.phiCount {
			r.newExtracts = append(r.newExtracts, i.insts...)
		} else {
			s.insertedInsts = append(s.insertedInsts, i.insts...)
		}
		for _, v := range i.insts {
			r.setPosition(v, i.position)
			countUses(v, 1)
		}
	}
	for _, v := range p.deletedInsts {
		countUses(v, -1)
	}
	for _, pair := range p.replacements {
		countUses(pair.old, -1)
	}
	for _, pair := range p.replacements {
		r.useCounts[pair.new] += r.useCounts[pair.old]
		r.Replace(pair.old, pair.new)
	}
	for _, v := range p.deletedInsts {
		r.Remove(v)
	}
	if len(p.replacements) > 0 {
		r.resolveOperands()
	}
	r.HasReassociated = r.HasReassociated || p.hasReassociated
}
