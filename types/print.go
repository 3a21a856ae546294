package types

import "strconv"

// String returns the type in C syntax, with the program's typedef names.
func (t *Type) String() string { return t.Declare("") }

// Resolved returns the type in C syntax with typedef names expanded, except
// those of anonymous tags and those past the maxResolved limit.
func (t *Type) Resolved() string {
	return (&typePrinter{resolvesTypedefs: true}).formatDeclaration(t, "")
}

// Typedefs and typeof can make the number of derivations in a type
// exponential. After maxResolved derivations typedef names are not expanded,
// and after maxSpelled parameter lists are elided.
const (
	maxResolved = 200
	maxSpelled  = 10_000
)

// Declare returns a declaration of name with type t, such as "int (*name)[3]".
func (t *Type) Declare(name string) string { return new(typePrinter).formatDeclaration(t, name) }

// Quoted returns the type as diagnostics show it: 'size_t' (aka 'unsigned
// long').
func (t *Type) Quoted() string {
	spelling, resolved := t.String(), t.Resolved()
	if spelling == resolved {
		return "'" + spelling + "'"
	}
	return "'" + spelling + "' (aka '" + resolved + "')"
}

type typePrinter struct {
	resolvesTypedefs bool // whether to replace typedef names
	derivationCount  int  // derivations so far
}

func (p *typePrinter) usesTypedef(t *Type) bool {
	return t.Typedef != nil && (!p.resolvesTypedefs || p.derivationCount >= maxResolved || t.Tag != nil && t.Tag.Ident == nil)
}

// formatDeclaration wraps declarator in the derivations of t, from the outermost in.
func (p *typePrinter) formatDeclaration(t *Type, declarator string) string {
	for ; !p.usesTypedef(t); t = t.Elem {
		p.derivationCount++
		switch t.Kind {
		case Pointer:
			declarator = "*" + joinWithSpace(t.Quals.String(), declarator)
			if (t.Elem.IsArray() || t.Elem.IsFunction()) && !p.usesTypedef(t.Elem) {
				declarator = "(" + declarator + ")"
			}
		case Array:
			declarator += "[" + formatArrayLength(t) + "]"
		case Function:
			declarator += "(" + p.formatParameters(t.Signature) + ")"
			if t.Signature.Microsoft {
				declarator += " [[gnu::ms_abi]]"
			}
		default:
			return joinDeclaration(joinWithSpace(t.Quals.String(), p.formatSpecifier(t)), declarator)
		}
	}
	added := t.Quals &^ t.Typedef.Type.Quals
	return joinDeclaration(joinWithSpace(added.String(), t.Typedef.Name()), declarator)
}

func (p *typePrinter) formatSpecifier(t *Type) string {
	switch t.Kind {
	case Struct, Union, Enum:
		if t.Tag.Ident == nil {
			return t.Kind.String() + " <anonymous>"
		}
		return t.Kind.String() + " " + t.Tag.Name()
	case BitInt, UBitInt:
		if t.isBitFieldType {
			return t.PromotedArgument().String() + ":" + strconv.Itoa(t.Width())
		}
		return t.Kind.String() + "(" + strconv.Itoa(t.Width()) + ")"
	case Complex:
		return "_Complex " + p.formatDeclaration(t.Elem, "")
	case Vector:
		return "__vector(" + strconv.FormatInt(t.Len, 10) + ") " + p.formatDeclaration(t.Elem, "")
	}
	return t.Kind.String()
}

func formatArrayLength(t *Type) string {
	switch {
	case t.Bound != nil:
		return "*"
	case t.Len == Unknown:
		return ""
	}
	return strconv.FormatInt(t.Len, 10)
}

func (p *typePrinter) formatParameters(sig *Signature) string {
	if !sig.Prototype {
		return ""
	}
	if p.derivationCount > maxSpelled {
		return "…"
	}
	var list []byte
	for _, param := range sig.Params {
		list = append(append(list, p.formatDeclaration(param.Type, "")...), ", "...)
	}
	switch {
	case sig.Variadic:
		return string(list) + "..."
	case len(list) == 0:
		return "void"
	}
	return string(list[:len(list)-2])
}

func joinDeclaration(specifiers, declarator string) string {
	if declarator != "" && declarator[0] == '[' {
		return specifiers + declarator
	}
	return joinWithSpace(specifiers, declarator)
}

func joinWithSpace(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + " " + b
}
