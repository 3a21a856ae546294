package ast

import "strings"

// ConstantArguments provides access to the constants among the arguments of a call.
type ConstantArguments []Expr

// Len returns the number of arguments.
func (args ConstantArguments) Len() int { return len(args) }

// ConstantInt returns the value of an argument that is an integer constant.
func (args ConstantArguments) ConstantInt(index int) (int64, bool) {
	if n, ok := args[index].(*IntConst); ok {
		return n.Value.Int64(), true
	}
	return 0, false
}

// ConstantString returns the bytes before the first zero of an argument that is a string literal.
func (args ConstantArguments) ConstantString(index int) (string, bool) {
	for x := args[index]; ; {
		switch y := x.(type) {
		case *Convert:
			if !y.Typ.IsPointer() {
				return "", false
			}
			x = y.X
		case *StringLit:
			text, _, terminated := strings.Cut(y.Data, "\x00")
			return text, terminated
		default:
			return "", false
		}
	}
}
