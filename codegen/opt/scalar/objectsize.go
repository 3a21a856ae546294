package scalar

import (
	"zcc/codegen/ir"
	"zcc/codegen/opt/objectsize"
	"zcc/codegen/opt/transform"
)

// subobjectSizer implements early object size evaluation (GCC's early_objsz). Once a function's callees are
// inlined, it applies the Bounded annotations to the queries that they reach, and removes them. The query
// of the whole object remains, because inlining may yield a tighter bound.
//
//	v2 = bounded.i64 v1 8L                v4 = objectsize.i64 v1
//	v3 = objectsize.i64 aux=1 v2    =>    v3 = the minimum of v4 and 8L
type subobjectSizer struct {
	*transform.Context
	expander             objectsize.Expander
	queries, annotations []ir.Value
}

// NewSubobjectSize returns the pass.
func NewSubobjectSize(c *transform.Context) transform.Pass { return &subobjectSizer{Context: c} }

func (p *subobjectSizer) Run() bool {
	p.queries, p.annotations = p.queries[:0], p.annotations[:0]
	for _, b := range p.Order {
		for _, v := range p.Blocks[b].Insts {
			switch p.Insts[v].Op {
			case ir.ObjectSize:
				p.queries = append(p.queries, v)
			case ir.Bounded:
				p.annotations = append(p.annotations, v)
			}
		}
	}
	changed := len(p.annotations) > 0
	for _, v := range p.queries {
		changed = p.applyAnnotations(v) || changed
	}
	if !changed {
		return false
	}
	p.expander.Commit()
	for _, v := range p.annotations {
		p.Replace(v, p.Insts[v].Args[0])
	}
	p.EliminateDeadCode()
	return true
}

// applyAnnotations replaces the query v if its result depends on annotations, and reports whether it did.
func (p *subobjectSizer) applyAnnotations(v ir.Value) bool {
	const subobjectMinimum = ir.SizeOfSubobject | ir.SizeMinimum
	q := p.NewSizeQuery(&p.Insts[v])
	remainingKind := q.Kind &^ ir.SizeOfSubobject
	if q.Kind&subobjectMinimum == subobjectMinimum {
		// Without the annotations a member has its whole object's size, so this lower bound is final.
		// Only an object that is smaller than its type can still reduce it.
		remainingKind &^= ir.SizeMinimum
	} else if len(p.annotations) == 0 {
		return false
	} else if reach := q.SummarizePointees(); !reach.HasAnnotation {
		return false
	} else if reach.HasRedzones {
		remainingKind &^= ir.SizeMinimum // likewise, the object would seem to include its redzone
	}
	p.Replace(v, p.expander.CombineBounds(v, p.expander.Expand(&q, v), remainingKind))
	return true
}

// objectSizer lowers the queries of __builtin_object_size and __builtin_dynamic_object_size that remain
// after inlining (GCC's objsz).
//
//	v1 = phi.i64 b1:$0 b2:$1+4; v2 = objectsize.i64 v1    =>    the larger of the two remaining sizes
type objectSizer struct {
	*transform.Context
	expander objectsize.Expander
}

// NewObjectSize returns the pass.
func NewObjectSize(c *transform.Context) transform.Pass { return &objectSizer{Context: c} }

func (p *objectSizer) Run() bool {
	changed := false
	for _, b := range p.Order {
		for _, v := range p.Blocks[b].Insts {
			if p.Insts[v].Op == ir.ObjectSize {
				q := p.NewSizeQuery(&p.Insts[v])
				p.Replace(v, p.expander.Expand(&q, v))
				changed = true
			}
		}
	}
	if changed {
		p.expander.Commit()
		p.EliminateDeadCode()
	}
	return changed
}
