package abi

import (
	"fmt"
	"strings"
)

// A ctype is a generated C type.
type ctype struct {
	name       string
	leaves     []leaf // the scalars in a value of the type; for a union, those of one member
	isPromoted bool   // whether the default argument promotions change the type
}

// A leaf is a scalar within a value.
type leaf struct {
	lvalueFormat string // formats the name of the enclosing value as an lvalue for the leaf
	kind         leafKind
	typeName     string
	bitWidth     int // for integers only
}

type leafKind int

const (
	unsignedLeaf leafKind = iota
	signedLeaf
	floatLeaf
)

func newIntegerType(name string, kind leafKind, bits int) ctype {
	return ctype{name: name, leaves: []leaf{{"%s", kind, name, bits}}, isPromoted: bits < 32}
}

func newFloatType(name string) ctype {
	return ctype{name: name, leaves: []leaf{{"%s", floatLeaf, name, 0}}, isPromoted: name == "float"}
}

func newComplexType(part ctype) ctype {
	re, im := part.leaves[0], part.leaves[0]
	re.lvalueFormat, im.lvalueFormat = "__real__ %s", "__imag__ %s"
	return ctype{name: "_Complex " + part.name, leaves: []leaf{re, im}}
}

// prefixLeaves returns the leaves of t for a subobject at path, such as ".m0" or "[1]".
func (t ctype) prefixLeaves(path string) []leaf {
	leaves := make([]leaf, len(t.leaves))
	for i, l := range t.leaves {
		l.lvalueFormat = strings.Replace(l.lvalueFormat, "%s", "%s"+path, 1)
		leaves[i] = l
	}
	return leaves
}

func (g *generator) generateIntegerType() ctype {
	return chooseRandom(g,
		newIntegerType("_Bool", unsignedLeaf, 1),
		newIntegerType("signed char", signedLeaf, 8), newIntegerType("unsigned char", unsignedLeaf, 8),
		newIntegerType("short", signedLeaf, 16), newIntegerType("unsigned short", unsignedLeaf, 16),
		newIntegerType("int", signedLeaf, 32), newIntegerType("unsigned", unsignedLeaf, 32),
		newIntegerType("long", signedLeaf, 64), newIntegerType("unsigned long", unsignedLeaf, 64),
		newIntegerType("__int128", signedLeaf, 128))
}

func (g *generator) generateScalarType() ctype {
	float, double := newFloatType("float"), newFloatType("double")
	switch n := g.IntN(20); {
	case n < 8:
		return g.generateIntegerType()
	case n < 14:
		return chooseRandom(g, float, float, double)
	case n < 15:
		return newIntegerType("void *", unsignedLeaf, 64)
	case n < 16:
		return chooseRandom(g, newFloatType("long double"), newFloatType("_Float128"), newFloatType("_Float16"))
	case n < 18:
		return newComplexType(chooseRandom(g, float, double, newFloatType("long double"), newFloatType("_Float128"),
			newIntegerType("short", signedLeaf, 16), newIntegerType("int", signedLeaf, 32), newIntegerType("long", signedLeaf, 64)))
	}
	return g.generateVectorType()
}

func (g *generator) generateVectorType() ctype {
	element := chooseRandom(g, newFloatType("float"), newFloatType("double"),
		newIntegerType("short", signedLeaf, 16), newIntegerType("int", signedLeaf, 32), newIntegerType("long", signedLeaf, 64))
	laneCount := chooseRandom(g, 1, 2, 2, 4, 4)
	t := ctype{name: g.createName("v")}
	fmt.Fprintf(&g.header, "typedef %s %s __attribute__((vector_size(%d * sizeof(%[1]s))));\n", element.name, t.name, laneCount)
	for i := range laneCount {
		t.leaves = append(t.leaves, element.prefixLeaves(fmt.Sprintf("[%d]", i))...)
	}
	return t
}

// generateType returns a type with records nested at most depth deep.
func (g *generator) generateType(depth int) ctype {
	if depth > 0 && g.sampleOneIn(4-depth) {
		return g.generateRecordType(depth - 1)
	}
	return g.generateScalarType()
}

func (g *generator) generateRecordType(depth int) ctype {
	keyword := chooseRandom(g, "struct", "struct", "struct", "union")
	t := ctype{name: keyword + " " + g.createName("r")}
	var body strings.Builder
	for i := range chooseRandom(g, 0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 6) {
		declaration, leaves := g.generateMember(fmt.Sprint("m", i), depth)
		fmt.Fprintf(&body, " %s;", declaration)
		switch {
		case keyword == "struct":
			t.leaves = append(t.leaves, leaves...)
		case len(t.leaves) == 0 || g.sampleOneIn(2):
			t.leaves = leaves
		}
	}
	format := "%s {%s };\n"
	switch g.IntN(16) {
	case 0, 1:
		format = "%s {%s } __attribute__((packed));\n"
	case 2:
		format = fmt.Sprintf("%%s {%%s } __attribute__((aligned(%d)));\n", chooseRandom(g, 8, 16, 32))
	case 3:
		format = fmt.Sprintf("#pragma pack(push, %d)\n%s#pragma pack(pop)\n", chooseRandom(g, 1, 2, 4), format)
	}
	fmt.Fprintf(&g.header, format, t.name, body.String())
	return t
}

func (g *generator) generateMember(name string, depth int) (declaration string, leaves []leaf) {
	if g.sampleOneIn(4) {
		t := g.generateIntegerType()
		width := 1 + g.IntN(t.leaves[0].bitWidth)
		if g.sampleOneIn(5) {
			return fmt.Sprintf("%s : %d", t.name, chooseRandom(g, 0, width)), nil
		}
		t.leaves[0].bitWidth = width
		return fmt.Sprintf("%s %s : %d", t.name, name, width), t.prefixLeaves("." + name)
	}
	t := g.generateType(depth)
	if g.sampleOneIn(6) {
		length := g.IntN(4)
		for i := range length {
			leaves = append(leaves, t.prefixLeaves(fmt.Sprintf(".%s[%d]", name, i))...)
		}
		return fmt.Sprintf("%s %s[%d]", t.name, name, length), leaves
	}
	declaration = t.name + " " + name
	if g.sampleOneIn(12) {
		declaration += chooseRandom(g, " __attribute__((packed))", " __attribute__((aligned(8)))")
	}
	return declaration, t.prefixLeaves("." + name)
}

// generateLiteral returns a random constant that the leaf can represent exactly.
func (g *generator) generateLiteral(l leaf) string {
	if l.kind == floatLeaf {
		return fmt.Sprintf("(%s)%d.5", l.typeName, g.IntN(1000)-500)
	}
	wideType, width := "long", 64
	bits := fmt.Sprintf("%#xul", g.Uint64())
	if l.bitWidth > 64 {
		wideType, width = "__int128", 128
		bits = fmt.Sprintf("((unsigned __int128)%#xul << 64 | %s)", g.Uint64(), bits)
	}
	if l.kind == unsignedLeaf {
		wideType = "unsigned " + wideType
	}
	return fmt.Sprintf("(%s)((%s)%s >> %d)", l.typeName, wideType, bits, width-l.bitWidth)
}
