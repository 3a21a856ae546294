package loops

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// This file generates straight-line code for the SLP vectorizer: a matrix of isomorphic expressions, some
// passes of a separable transform over it, and then stores, a reduction tree or independent accumulators.
// The lanes of a stage are isomorphic because they replay one random sequence.

// firstBlockSeed is the first of the seeds that generate such code.
const firstBlockSeed = 1_000_000

// A block describes the straight-line code being generated.
type block struct {
	rowCount, columnCount int
	rowPitch              int // in elements
	row, column           int // of the current lane
}

// generateBlockBody returns the statements of a function.
func (g *generator) generateBlockBody() string {
	g.block = &block{rowCount: chooseRandom(g, 1, 1, 1, 2, 4, 4), columnCount: chooseRandom(g, 2, 4, 4, 4, 8, 8, 16, 3, 6)}
	if g.sampleOneIn(30) {
		g.rowCount, g.columnCount = 8, 8
	}
	g.rowCount = min(g.rowCount, 64/g.columnCount)
	g.rowPitch = g.columnCount * chooseRandom(g, 1, 1, 2)
	g.counter = counter{form: pointerLoop, counterType: i32, minTripCount: 1, maxTripCount: 1}
	for i := range g.arrays {
		a := &g.arrays[i]
		a.stride, a.isReversed, a.isGuarded = chooseRandom(g, 1, g.columnCount), false, false
	}
	var statements []string
	for range chooseRandom(g, 1, 1, 1, 2) {
		statements = append(statements, g.generateKernel()...)
	}
	body := strings.Join(statements, "\n    ")
	if g.sampleOneIn(3) {
		g.maxTripCount = 9
		return fmt.Sprintf("_Pragma(\"GCC novector\") for (i32 i = 0; i < n; i++, a += %d, b += %d, c += %d) {\n    %s\n  }",
			g.arrays[0].stride, g.arrays[1].stride, g.arrays[2].stride, body)
	}
	return "i32 i = k >> 60;\n    " + body
}

// forEachLane calls generateLane for each element of the matrix, with the same random sequence for those of
// one class, and occasionally a different sequence.
func (g *generator) forEachLane(getClass func() int, generateLane func(index int)) {
	outer, seed, isTransposed, isPerturbed := g.Rand, g.Uint64(), g.sampleOneIn(6), g.sampleOneIn(8)
	for i := range g.rowCount * g.columnCount {
		if g.row, g.column = i/g.columnCount, i%g.columnCount; isTransposed {
			g.row, g.column = i%g.rowCount, i/g.rowCount
		}
		class := getClass()
		if isPerturbed && outer.IntN(8) == 0 {
			class = -1
		}
		g.Rand = rand.New(rand.NewPCG(seed, uint64(class)))
		generateLane(g.row*g.columnCount + g.column)
	}
	g.Rand, g.temporaries = outer, nil
}

// generateLaneAccess returns an element of a whose index depends on the lane.
func (g *generator) generateLaneAccess(a *array) string {
	index := g.row*g.rowPitch + g.column
	if g.sampleOneIn(3) {
		index = chooseRandom(g, index+1, index+g.columnCount, index-3, -index, index^1, index^3, 2*index, 2*index+1, index/2, g.row, g.column,
			g.column*g.rowPitch+g.row, 0)
	}
	return g.generateAccessAt(a, index)
}

func (g *generator) generateKernel() (statements []string) {
	matrix, getUniformClass := make([]value, g.rowCount*g.columnCount), func() int { return 0 }
	declareTemporary := func(v value) value {
		name := g.newName("m")
		statements = append(statements, fmt.Sprintf("%v %s = %v;", v.valueType, name, v))
		return value{name, v.valueType, v.magnitudeBits}
	}
	// A kernel without a first stage has its loads between its stores.
	if hasStages := !g.sampleOneIn(3); hasStages {
		g.forEachLane(getUniformClass, func(i int) { matrix[i] = declareTemporary(g.generateValue(chooseRandom(g, 0, 1, 1, 2))) })
		for pass := range chooseRandom(g, 0, 1, 2, 2) {
			matrix = g.generatePass(matrix, pass%2 == 0, declareTemporary)
		}
	}
	getLane := func(i int) value {
		if matrix[i].text == "" {
			return g.generateValue(chooseRandom(g, 1, 2, 2, 3))
		}
		g.temporaries = matrix[i : i+1]
		return chooseRandom(g, matrix[i], newAdditive(matrix[i], "+", g.generateValue(1)), g.generateAbsolute(matrix[i]),
			g.generateClamp(matrix[i], newConstant(0), newConstant(255)))
	}
	for range chooseRandom(g, 1, 1, 1, 2) {
		switch g.IntN(8) {
		case 0, 1:
			statements = append(statements, g.generateReductionTree(getLane)...)
		case 2:
			if len(matrix) <= 16 {
				g.forEachLane(getUniformClass, func(int) { statements = append(statements, g.generateReduction()) })
			}
		default:
			a := &g.arrays[0]
			g.forEachLane(getUniformClass, func(i int) {
				statements = append(statements, fmt.Sprintf("%s = %v;", g.generateLaneAccess(a), newConversion(getLane(i), a.elementType)))
			})
		}
	}
	if v := chooseRandom(g, matrix...); v.text != "" && g.sampleOneIn(3) { // an external use
		statements = append(statements, fmt.Sprintf("%s = %v;", g.declareResult(v.valueType, "7"), v))
	}
	return statements
}

// generatePass returns the matrix after butterflies within each of its rows, or each of its columns.
func (g *generator) generatePass(matrix []value, isWithinRows bool, declareTemporary func(value) value) []value {
	index, length, step := &g.row, g.rowCount, g.columnCount
	if isWithinRows {
		index, length, step = &g.column, g.columnCount, 1
	}
	isScaled := g.sampleOneIn(3)
	for range chooseRandom(g, 1, 2, 2, 3) {
		next, mask := make([]value, len(matrix)), chooseRandom(g, 1, 1, 2, 3, 4, length-1)
		g.forEachLane(func() int { return *index }, func(i int) {
			pairedIndex := (*index ^ mask) % length
			low, high, op := matrix[i], matrix[i+(pairedIndex-*index)*step], "+"
			if pairedIndex < *index {
				low, high, op = high, low, "-"
			}
			if isScaled {
				high = chooseRandom(g, high, newProduct(high, newConstant(chooseRandom(g, 2, 3, 181))))
			}
			next[i] = declareTemporary(newAdditive(low, op, high))
			if t := g.preferredTypes[0]; isScaled && g.sampleOneIn(4) {
				next[i] = declareTemporary(newConversion(next[i], t))
			}
		})
		matrix = next
	}
	return matrix
}

// generateReductionTree combines a term from each lane into one result.
func (g *generator) generateReductionTree(getLane func(index int) value) (statements []string) {
	t, op := chooseRandom(g, u32, u32, u64, u16), chooseRandom(g, "+", "+", "+", "+", "-", "&", "|", "^", "<", ">")
	if op == "<" || op == ">" {
		t = chooseRandom(g, i32, u32, i64)
	}
	result := newValue(t, unboundedBits, "%s", g.declareResult(t, chooseRandom(g, "0", "-1", "(k & 255)")))
	g.forEachLane(func() int { return 0 }, func(i int) {
		term := newConversion(getLane(i), t)
		if op == "<" || op == ">" {
			statements = append(statements, fmt.Sprintf("%v = %v;", result, g.generateExtremum(result, op, term)))
		} else {
			statements = append(statements, fmt.Sprintf("%v %s= %v;", result, op, term))
		}
	})
	return statements
}
