package analysis

import "zcc/codegen/ir"

// An Affine is an affine expression: an integer in the form Const + the sum of Terms, which grows by
// Step in each iteration of a loop. Arithmetic wraps at the width of the integer's type. Two integers
// with equal Terms differ by a constant.
//
//	p + 4 * (sext(i) + 1)    =>    terms {p, 4 * sext(i)}, Const 4, and Step 4 if i counts by one
type Affine struct {
	Terms       AffineTerms
	Const, Step int64
}

// AffineTerms are sorted by value, and padded with zero terms.
type AffineTerms [5]AffineTerm

// An AffineTerm is Factor times Value, after an optional extension.
type AffineTerm struct {
	Factor    int64
	Value     ir.Value
	Extension ir.Op // Sext32, Zext32 or Nop
}

func newOpaqueAffine(v ir.Value, extension ir.Op, step int64) Affine {
	return Affine{Terms: AffineTerms{{1, v, extension}}, Step: step}
}

// addScaled returns a + factor*b. It reports false if that has too many terms, and then only the Step
// of the result is valid.
func (a Affine) addScaled(b Affine, factor int64) (sum Affine, ok bool) {
	sum.Const, sum.Step = a.Const+factor*b.Const, a.Step+factor*b.Step
	left, right, count := a.Terms[:], b.Terms[:], 0
	for {
		leftKey, rightKey := getSortKey(left), getSortKey(right)
		var term AffineTerm
		if leftKey == endKey && rightKey == endKey {
			return sum, true
		}
		if leftKey <= rightKey {
			term, left = left[0], left[1:]
		}
		if rightKey <= leftKey {
			term, right = AffineTerm{term.Factor + factor*right[0].Factor, right[0].Value, right[0].Extension}, right[1:]
		}
		if term.Factor == 0 {
			continue
		}
		if count == len(sum.Terms) {
			return sum, false
		}
		sum.Terms[count] = term
		count++
	}
}

const endKey = 1 << 62

// getSortKey returns the key of the first of terms, or endKey if there is none.
func getSortKey(terms []AffineTerm) int64 {
	if len(terms) == 0 || terms[0].Value == ir.None {
		return endKey
	}
	return int64(terms[0].Value)<<8 | int64(terms[0].Extension)
}
