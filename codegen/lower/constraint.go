package lower

import (
	"math"
	"strconv"
	"strings"

	"zcc/codegen/ir"
)

// Parsing of GNU inline assembly operand constraints for x86-64.
//
//	"=&rm"   =>   constraint{allowsGeneralReg: true, allowsMemory: true, isEarlyClobber: true}

// A constraint is one parsed alternative of an asm operand's constraint string.
type constraint struct {
	allowsGeneralReg, allowsHighByteReg, allowsVectorReg, allowsX87Reg, allowsMemory bool

	hasFixedReg           bool
	reg                   ir.Reg // if hasFixedReg
	isRegisterPair        bool   // "A": rdx and rax together
	flagCondition         string // the condition of "=@cc"
	isEarlyClobber        bool
	tiedOutput            string // a matching constraint: the number or name of the output
	allowsAddressConstant bool   // an address constant is allowed
	// If hasImmediateRange is set, integer constants from minImmediate to maxImmediate are allowed.
	hasImmediateRange          bool
	minImmediate, maxImmediate int64
}

var fixedLetters = [...]struct {
	letter byte
	reg    ir.Reg
}{
	{'a', ir.RAX}, {'b', ir.RBX}, {'c', ir.RCX}, {'d', ir.RDX}, {'S', ir.RSI}, {'D', ir.RDI},
	{'A', ir.RAX}, {'t', ir.ST0}, {'u', ir.ST1},
}

var immediateLetters = [...]struct {
	letter             byte
	minValue, maxValue int64
}{
	{'i', math.MinInt64, math.MaxInt64}, {'n', math.MinInt64, math.MaxInt64}, {'X', math.MinInt64, math.MaxInt64},
	{'g', math.MinInt32, math.MaxInt32}, {'e', math.MinInt32, math.MaxInt32}, {'Z', 0, math.MaxUint32},
	{'I', 0, 31}, {'J', 0, 63}, {'K', -128, 127}, {'L', 0xff, math.MaxUint32}, {'M', 0, 3}, {'N', 0, 255}, {'O', 0, 127},
}

// parseConstraint parses one alternative. unknown is the first unsupported letter, or 0.
func parseConstraint(text string) (c constraint, unknown byte) {
	text = strings.TrimLeft(text, "=+")
	if text == "" {
		text = "X"
	}
	if flag, ok := strings.CutPrefix(text, "@cc"); ok {
		return constraint{flagCondition: flag}, 0
	}
	for i := 0; i < len(text); i++ {
		switch letter := text[i]; {
		case letter == '[':
			c.tiedOutput, _, _ = strings.Cut(text[i:], "]")
			i += len(c.tiedOutput)
		case isDigit(letter):
			c.tiedOutput += text[i : i+1]
		case letter == '#':
			return c, 0
		case strings.HasPrefix(text[i:], "Yz"):
			c.hasFixedReg, c.reg = true, ir.XMM0
			i++
		case !c.addLetter(letter):
			return c, letter
		}
	}
	return c, 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (c *constraint) addLetter(letter byte) (isConst bool) {
	matchLetters := func(letters string, property *bool) {
		if strings.IndexByte(letters, letter) >= 0 {
			*property, isConst = true, true
		}
	}
	var ignored bool
	matchLetters("%*?!^$=+ \tEFGC", &ignored)
	matchLetters("&", &c.isEarlyClobber)
	matchLetters("rqlgXp", &c.allowsGeneralReg)
	matchLetters("QRU", &c.allowsHighByteReg)
	matchLetters("xvX", &c.allowsVectorReg)
	matchLetters("f", &c.allowsX87Reg)
	matchLetters("moV<>gX", &c.allowsMemory)
	matchLetters("isX", &c.allowsAddressConstant)
	matchLetters("A", &c.isRegisterPair)
	for _, entry := range fixedLetters {
		if entry.letter == letter {
			c.hasFixedReg, c.reg, isConst = true, entry.reg, true
		}
	}
	for _, entry := range immediateLetters {
		if entry.letter != letter {
			continue
		}
		if !c.hasImmediateRange {
			c.minImmediate, c.maxImmediate = entry.minValue, entry.maxValue
		}
		c.hasImmediateRange, c.minImmediate, c.maxImmediate, isConst = true, min(c.minImmediate, entry.minValue), max(c.maxImmediate, entry.maxValue), true
	}
	return isConst
}

func (c *constraint) allowsImmediate(n int64) bool {
	return c.hasImmediateRange && c.minImmediate <= n && n <= c.maxImmediate
}

// getAlternative returns alternative n of a constraint, or the last if it has fewer.
func getAlternative(text string, n int) string {
	alternatives := strings.Split(text, ",")
	return alternatives[min(n, len(alternatives)-1)]
}

// resolveOperandNumber returns the index in names of reference, which is a number or "[name".
func resolveOperandNumber(reference string, names []string) (int, bool) {
	if name, ok := strings.CutPrefix(reference, "["); ok {
		for i := range names {
			if names[i] == name {
				return i, true
			}
		}
		return 0, false
	}
	n, err := strconv.Atoi(reference)
	return n, err == nil && n < len(names)
}
