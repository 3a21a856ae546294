package regalloc

import "fmt"

// String formats c like an asm constraint, with ! for a fixed register.
func (c Constraint) String() string {
	s := [...]string{Def: "=", UseDef: "+", EarlyClobber: "=&", EarlyClobber | Use: "+&"}[c&(UseDef|earlyClobberBit)]
	if c&Mem != 0 {
		s += "m"
	}
	if c&fixedBit != 0 {
		s += "!"
	}
	return s
}

func (m Move) String() string {
	switch m.Kind {
	case Swap:
		return fmt.Sprintf("%v <-> %v", m.To, m.From)
	case Remat:
		return fmt.Sprintf("%v <- remat v%d", m.To, m.VReg)
	}
	return fmt.Sprintf("%v <- %v (v%d)", m.To, m.From, m.VReg)
}
