package random

import (
	"fmt"
	"slices"
)

// Memory functions test stack slot lifetimes and alias analysis. They declare objects in nested and
// sibling scopes, and access them through selected pointers and through addresses computed as integers.
//
// They have no undefined behavior: arithmetic is unsigned, an lvalue is read only after a store to it
// that dominates the read, and a pointer refers only to objects that outlive it. No result depends on
// the value of an address. Integer-to-pointer casts are assumed to preserve the address, as in gcc -O0.

// An object is an array, or a scalar if length is 1.
type object struct {
	address     string // an expression for the address of the first element
	elementType string
	length      int
	// isInitialized means that every element may be read. Other objects are only partly written,
	// which leaves a single store for dead store elimination and scalar promotion to work on.
	isInitialized bool
}

// An addressVariable is a pointer, or an integer offset from a base address, that can be reassigned.
type addressVariable struct {
	assignmentFormat string   // the assignment statement, with %s for the new address
	targets          []object // initialized objects of one type that outlive the variable
}

// A memoryScope holds the declarations visible to the next statement.
type memoryScope struct {
	objects          []object
	lvalues          []string // initialized lvalues
	addressVariables []addressVariable
	counters         []string // counters of the enclosing for loops
	exitLabels       []string // labels that follow enclosing statements
}

type memoryGenerator struct {
	*generator
	memoryScope
	nameCount int
	// Swarm testing: each function uses a random subset of the features, because
	// one feature often inhibits the optimization that another would expose.
	elementTypes                            []string
	usesOffsets, usesGotos, usesEarlyReturn bool
}

// writeMemoryFunction writes a function whose parameters are opaque to the optimizer: count is
// from 1 to 4, mask is arbitrary, j and k are equal and either 0 or 1, and divisor is not zero.
func (g *generator) writeMemoryFunction(name string) {
	m := &memoryGenerator{generator: g, usesOffsets: g.IntN(3) == 0, usesGotos: g.IntN(3) == 0, usesEarlyReturn: g.IntN(2) == 0}
	m.elementTypes = []string{"u32", "u64", "u16", "u8"}[:1+g.IntN(2)*g.IntN(4)]
	m.lvalues = []string{"x"}
	m.writeLine("static u64 %s(int count, u32 mask, long j, long k, u32 divisor) {", name)
	m.writeLine("u64 result = 0; %s x = mask;", m.chooseRandom(m.elementTypes...))
	if m.usesOffsets {
		elementType := m.chooseRandom(m.elementTypes...)
		m.declareObject(elementType, true)
		m.declareAddressVariable(m.declareObject(elementType, true))
	}
	if !m.usesOffsets && m.IntN(2) == 0 {
		m.writeSiblingScopeLoop()
	} else {
		m.writeLoop(2)
	}
	m.writeLine("return result * 31 + x + %s;\n}", m.chooseRandom(m.lvalues...))
}

func (m *memoryGenerator) createName(prefix string) string {
	m.nameCount++
	return fmt.Sprint(prefix, m.nameCount)
}

// enterScope opens a block, and returns the function that closes it.
func (m *memoryGenerator) enterScope() (leaveScope func()) {
	outer := m.memoryScope
	m.writeLine("{")
	return func() {
		m.writeLine("}")
		m.memoryScope = outer
	}
}

func (m *memoryGenerator) generateCondition() string {
	if len(m.counters) > 0 && m.IntN(2) == 0 {
		return m.chooseRandom(m.counters...) + m.chooseRandom(" & 1", " == count", " > j", " == 1")
	}
	return fmt.Sprintf("mask & %d", 1<<m.IntN(8))
}

func (m *memoryGenerator) generateValue() string {
	switch n := m.IntN(6); {
	case n < 2:
		return "x"
	case n == 2 && len(m.counters) > 0:
		return fmt.Sprintf("%s + %d", m.chooseRandom(m.counters...), m.IntN(200))
	case n == 3:
		return fmt.Sprintf("%s + %du", m.chooseRandom(m.lvalues...), m.IntN(9))
	}
	return fmt.Sprint(m.IntN(250))
}

// declareObject declares an object, which is uninitialized unless isInitialized is set.
func (m *memoryGenerator) declareObject(elementType string, isInitialized bool) object {
	name := m.createName("a")
	o := object{name, elementType, 2 << m.IntN(3), isInitialized}
	switch n := m.IntN(8); {
	case !isInitialized && n == 0 && !m.usesGotos: // A goto must not enter the scope of a VLA.
		m.writeLine("%s %s[count + %d];", elementType, name, o.length)
	case !isInitialized:
		m.writeLine("%s %s[%d];", elementType, name, o.length)
	case n < 4:
		o.address, o.length = "&"+name, 1
		m.writeLine("%s %s = %s;", elementType, name, m.generateValue())
	case n == 4:
		m.writeLine("%s *%s = (%[1]s[%[3]d]){%s};", elementType, name, o.length, m.generateValue())
	default:
		m.writeLine("%s %s[%d] = {%s, %s};", elementType, name, o.length, m.generateValue(), m.generateValue())
	}
	m.objects = append(m.objects, o)
	if isInitialized {
		m.lvalues = append(m.lvalues, "*"+m.generateElementAddress(o))
	}
	return o
}

// findObjects returns the objects in scope that have the element type and initialization state of reference.
func (m *memoryGenerator) findObjects(reference object) []object {
	return slices.DeleteFunc(slices.Clone(m.objects), func(o object) bool {
		return o.elementType != reference.elementType || o.isInitialized != reference.isInitialized
	})
}

func (m *memoryGenerator) generateElementAddress(o object) string {
	if o.length == 1 || m.IntN(2) == 0 {
		return o.address
	}
	return fmt.Sprintf("(%s + %s)", o.address, m.chooseRandom("j", "k", "1", fmt.Sprint(o.length-1)))
}

// generateAddress returns a pointer to an element of one of targets, which have the same element type.
func (m *memoryGenerator) generateAddress(targets []object) string {
	o := chooseElement(m.Rand, targets)
	address, other := m.generateElementAddress(o), m.generateElementAddress(chooseElement(m.Rand, targets))
	switch n := m.IntN(12); {
	case n < 3:
		return fmt.Sprintf("(%s ? %s : %s)", m.generateCondition(), address, other)
	case n == 3:
		return fmt.Sprintf("select_%s(%s, %s, %s)", o.elementType, m.generateCondition(), address, other)
	case n < 7 && !o.isInitialized && o.length > 2:
		// Rounding up to twice the element size skips at most one element. Which element is chosen
		// depends on the stack layout, so declarePointer's store must be the only use of the object.
		return fmt.Sprintf("(%s *)(((u64)%s + sizeof(%[1]s)) & -(2 * sizeof(%[1]s)))", o.elementType, o.address)
	case n == 7:
		return fmt.Sprintf("(%s *)(%s)", o.elementType, fmt.Sprintf(m.chooseRandom(
			"(u64)%s", "(u64)%s ^ j ^ k", "(u64)%s + j - k", "copy_through_array_u64((u64)%s, j, k)"), address))
	case n == 8 && m.usesOffsets:
		return fmt.Sprintf("(%s *)((u64)%s + ((u64)%s - (u64)%[2]s) * (j == k))", o.elementType, other, address)
	}
	return address
}

// declareAddressVariable declares a variable that refers to the initialized object o, or to another of its type.
func (m *memoryGenerator) declareAddressVariable(o object) {
	name, targets := m.createName("d"), m.findObjects(o)
	if !m.usesOffsets {
		m.writeLine("%s *%s = %s;", o.elementType, name, m.generateAddress(targets))
		m.addressVariables = append(m.addressVariables, addressVariable{name + " = %s;", targets})
		m.lvalues = append(m.lvalues, "*"+name)
		return
	}
	offset, base, escape := name, "(u64)"+o.address, ""
	if m.IntN(2) == 0 {
		m.writeLine("%s %s = 0;", m.chooseRandom("u64", "u64", "u64", "volatile u64"), name)
	} else { // The offset is in memory, and is absolute, self-relative or relative to o.
		m.writeLine("%sstruct offset_record %s;", m.chooseRandom("", "", "static "), name)
		offset, base = name+".offset", m.chooseRandom("0", "(u64)&"+name, "(u64)&"+name, base)
		escape = m.chooseRandom("", " escape_pointer(&"+name+");")
		m.writeLine("%s = (u64)%s - %s;%s", offset, o.address, base, escape)
	}
	m.addressVariables = append(m.addressVariables, addressVariable{offset + " = (u64)%s - " + base + ";" + escape, targets})
	m.lvalues = append(m.lvalues, fmt.Sprintf("*(%s *)(%s + %s)", o.elementType, base, offset))
}

// writeObjectScope writes a block that declares objects, and stores to and loads from them.
func (m *memoryGenerator) writeObjectScope(depth int) {
	entryLabel := ""
	if m.usesGotos && m.IntN(3) == 0 {
		entryLabel = m.createName("entry")
		m.writeLine("if (%s) goto %s;", m.generateCondition(), entryLabel)
	}
	defer m.enterScope()()
	elementType, isInitialized := m.chooseRandom(m.elementTypes...), entryLabel == "" && m.IntN(4) == 0
	targets := []object{m.declareObject(elementType, isInitialized)}
	if m.IntN(2) == 0 {
		targets = append(targets, m.declareObject(elementType, isInitialized))
	}
	if entryLabel != "" { // The jump bypasses the declarations.
		m.writeLine("result++;\n%s:;", entryLabel)
	}
	var lvalue string
	switch {
	case isInitialized:
		m.declareAddressVariable(chooseElement(m.Rand, m.findObjects(targets[0])))
		lvalue = m.lvalues[len(m.lvalues)-1]
	case m.IntN(5) < 2:
		lvalue = m.writeIndexedStore(targets[0], m.generateValue())
	default:
		lvalue = m.declarePointer(targets, m.generateValue())
	}
	m.lvalues = append(m.lvalues, lvalue)
	if m.IntN(3) == 0 {
		m.writeLine("increment_%s(&%s);", elementType, lvalue)
	}
	for range m.IntN(2) * m.IntN(3) {
		m.writeStatement(depth)
	}
	switch n := m.IntN(8); {
	case n < 3 && m.usesEarlyReturn:
		m.writeLine("if (%s) return result + %s;", m.generateCondition(), lvalue)
	case n < 2:
		m.writeLine("result += load_%s(&%s);", elementType, lvalue)
	case n < 5:
		m.writeLine("%s %s;", m.chooseRandom("x =", "x =", "result +="), lvalue)
	case n < 7:
		m.writeLine("result = result * 31 + %s;", lvalue)
	}
}

// declarePointer declares a pointer into one of targets, stores value through it, and returns that lvalue.
func (m *memoryGenerator) declarePointer(targets []object, value string) string {
	name := m.createName("p")
	m.writeLine("%s *%s = %s; *%[2]s = %[4]s;", targets[0].elementType, name, m.generateAddress(targets), value)
	return "*" + name
}

// writeIndexedStore stores value in an element of o, and returns an lvalue for that
// element with a different index expression, so that the store cannot be forwarded.
func (m *memoryGenerator) writeIndexedStore(o object, value string) string {
	indexMask := ""
	if len(m.counters) > 0 && m.IntN(2) == 0 {
		indexMask = " & " + m.chooseRandom(m.counters...)
	}
	m.writeLine("%s[j%s] = %s;", o.address, indexMask, value)
	return fmt.Sprintf("%s[k%s]", o.address, indexMask)
}

func (m *memoryGenerator) writeStatement(depth int) {
	switch n := m.IntN(16); {
	case n < 8 && depth > 0 && (!m.usesOffsets || n < 2):
		m.writeObjectScope(depth - 1)
	case n == 8 && depth > 0:
		m.writeLoop(depth - 1)
	case n == 9 && depth > 0:
		m.writeLine("if (%s)", m.generateCondition())
		m.writeBlock(depth-1, 1)
		m.writeLine("else")
		m.writeBlock(depth-1, 1)
	case n == 10 && len(m.exitLabels) > 0:
		m.writeLine("if (%s) goto %s;", m.generateCondition(), m.chooseRandom(m.exitLabels...))
	case n == 10 && len(m.counters) > 0:
		m.writeLine("if (%s) %s;", m.generateCondition(), m.chooseRandom("break", "continue"))
	case n == 11:
		m.writeLine("if (%s) result /= divisor;", m.generateCondition())
	case n == 12:
		m.writeLine("x = "+m.chooseRandom("copy_through_array_%s(%s, j, k);", "increment_in_array_%s(%s, mask & 1);"),
			m.chooseRandom(m.elementTypes...), m.generateValue())
	default:
		m.writeAccesses()
	}
}

// writeAccesses writes a store and a load of one lvalue around a store that may alias it,
// or reassigns an address variable.
func (m *memoryGenerator) writeAccesses() {
	if len(m.addressVariables) > 0 && m.IntN(5) < 2 {
		v := chooseElement(m.Rand, m.addressVariables)
		m.writeLine(v.assignmentFormat, m.generateAddress(v.targets))
		return
	}
	first, second := m.chooseRandom(m.lvalues...), m.lvalues[len(m.lvalues)-1]
	if m.IntN(4) == 0 {
		first, second = second, first
	}
	m.writeLine("%s = %s; %s %s %s; result = result * 31 + %[1]s;",
		first, m.generateValue(), second, m.chooseRandom("=", "=", "^="), m.generateValue())
}

func (m *memoryGenerator) writeBlock(depth, statementCount int) {
	defer m.enterScope()()
	for range statementCount {
		m.writeStatement(depth)
	}
}

// writeLoop writes a for loop or a goto loop of at most five iterations.
func (m *memoryGenerator) writeLoop(depth int) {
	defer m.enterScope()()
	if m.usesGotos {
		exitLabel := m.createName("exit")
		m.exitLabels = append(m.exitLabels, exitLabel)
		defer m.writeLine("%s:;", exitLabel)
	}
	i, limit, statementCount := m.createName("i"), m.chooseRandom("count", "count", "2", "3"), 1+depth/2+m.IntN(depth+1)
	if m.usesGotos && m.IntN(2) == 0 {
		m.writeLine("int %s = 0;\nloop_%[1]s:", i)
		m.writeBlock(depth, statementCount)
		m.writeLine("if (%s++ < %s) goto loop_%[1]s;", i, limit)
		return
	}
	m.counters = append(m.counters, i)
	m.writeLine("for (int %s = 0; %[1]s %s %s; %[1]s++)", i, m.chooseRandom("<", "<="), limit)
	m.writeBlock(depth, statementCount)
}

// writeSiblingScopeLoop writes a loop whose body is only a sequence of short blocks, each with its own
// arrays. Such a loop is simple enough for unrolling and scalar promotion, which move accesses between
// scopes. It either has a small constant trip count, or exits only from inside its last block.
func (m *memoryGenerator) writeSiblingScopeLoop() {
	i, exitsFromBlock := m.createName("i"), m.IntN(2) == 0
	condition := i + m.chooseRandom(" < 2", " < 2", " < 3")
	if exitsFromBlock {
		condition = ""
	}
	m.writeLine("for (int %s = 0; %s; %[1]s++)", i, condition)
	defer m.enterScope()()
	m.counters = append(m.counters, i)
	for remaining := 2 + m.IntN(4)/3; remaining > 0; remaining-- {
		leaveScope := m.enterScope()
		targets := []object{m.declareObject(m.chooseRandom(m.elementTypes...), false)}
		var lvalue string
		if remaining == 1 {
			lvalue = m.writeIndexedStore(targets[0], m.generateValue())
		} else {
			targets = append(targets, m.declareObject(targets[0].elementType, false))
			lvalue = m.declarePointer(targets, m.chooseRandom("x", m.generateValue()))
		}
		switch n := m.IntN(4); {
		case remaining == 1 && exitsFromBlock:
			m.writeLine("if (%s == count) { result += %s; %s; }", i, lvalue, m.chooseRandom("break", "return result"))
		case remaining > 1 && (n == 0 || n < 3 && !exitsFromBlock):
			m.writeLine("increment_%s(&%s); x = %[2]s;", targets[0].elementType, lvalue)
		default:
			m.writeLine("result += %s;", lvalue)
		}
		leaveScope()
	}
}
