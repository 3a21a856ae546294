// Package symtab is the scoped symbol table: the symbols that a C program
// declares, and the scopes and name spaces used for name lookup.
package symtab

import (
	"zcc/constant"
	"zcc/lex"
	"zcc/source"
	"zcc/types"
)

// A Symbol is an object, function, typedef name or enumeration constant.
//
// All declarations of an entity with linkage share one Symbol, so its type,
// flags and attributes may change until the end of the unit. Two Symbols can
// have the same LinkName, through asm labels or as __builtin_memcpy and memcpy
// do.
type Symbol struct {
	Ident *lex.Ident // nil for compiler-generated symbols and unnamed parameters
	Type  *types.Type
	// Value is that of an enumeration constant, whose Type is the enumeration
	// even where C gives the constant type int.
	// For a parameter declared as an array, it is the types.DeclaredBound.
	Value constant.Int

	attrs *Attributes

	// Pos is the name in the definition, or else in the first declaration.
	Pos source.Pos
	// Index is the index of an automatic object or parameter in its function's
	// list of locals, and of any other object or function in Table.Globals.
	Index int32
	Flags Flags

	Kind       Kind
	Storage    Storage
	Linkage    Linkage
	Visibility Visibility
	// ValueKind is the type of an enumeration constant until the closing brace.
	ValueKind types.Kind
	// NonNull has bit i set if parameter i must not be a null pointer.
	NonNull uint16
	// ReferenceCount counts the references to the symbol, modulo 2^16.
	ReferenceCount uint16
}

// A Kind is the kind of entity that a symbol names.
type Kind uint8

const (
	Object Kind = iota
	Parameter
	Function
	Typedef
	Enumerator
)

func (k Kind) String() string {
	return [...]string{"variable", "parameter", "function", "typedef", "enumerator"}[k]
}

// Storage is a storage duration (C17 6.2.4). Functions count as Static.
type Storage uint8

const (
	NoStorage Storage = iota
	Automatic
	Static
	Thread
)

func (s Storage) String() string { return [...]string{"none", "automatic", "static", "thread"}[s] }

// Linkage determines which declarations refer to the same entity (C17 6.2.2).
type Linkage uint8

const (
	NoLinkage Linkage = iota
	Internal
	External
)

func (l Linkage) String() string { return [...]string{"none", "internal", "external"}[l] }

// Visibility is an ELF visibility, set by an attribute or a pragma.
type Visibility uint8

const (
	VisibilityUnset Visibility = iota // -fvisibility decides for a definition
	VisibilityDefault
	VisibilityHidden
	VisibilityProtected
	VisibilityInternal
)

// Flags are the boolean properties of a symbol.
type Flags uint64

const (
	// Defined marks a function with a body, an object with storage in this
	// unit (if only by a tentative definition), and an alias.
	Defined Flags = 1 << iota
	// Initialized marks an object defined with an initializer. An object with
	// linkage that is Defined but not Initialized is tentative.
	Initialized
	// Referenced marks a symbol named in any expression, evaluated or not.
	Referenced
	// Evaluated marks a symbol referenced outside unevaluated operands.
	Evaluated
	// AddressTaken marks an object that must be in memory, because a pointer
	// to it or to a subobject is formed, or it is a memory operand of an asm
	// statement.
	AddressTaken
	// Modified marks an object that an assignment, ++, -- or an asm output names.
	Modified
	// Implicit marks symbols without a declaration in the source:
	// compiler-generated variables, compound literals, and implicitly declared
	// functions.
	Implicit
	Register  // declared register; with an AsmName, that names the register
	Constexpr // declared constexpr
	Inline    // some declaration has the inline specifier
	// InlineOnly marks a function with external linkage whose body is used
	// only for inlining; other references go to a definition elsewhere. A later
	// declaration can clear it (C17 6.7.4p7).
	InlineOnly
	// DeclaredExternal and DeclaredInline record a declaration at file scope
	// that is not, or is, inline without extern.
	DeclaredExternal
	DeclaredInline
	// BlockDeclared marks a symbol with linkage that was declared in a block.
	// Its Type may be more complete than the type visible in a given scope.
	BlockDeclared
	// KnownValue marks a const automatic integer whose Value is set.
	KnownValue
	// Adjusted marks a parameter that was declared as an array.
	Adjusted
	// Library marks a function recognized as the C library function of that
	// LinkName. It is set at the first call.
	Library
	// LibraryChecked records that Library has been decided.
	LibraryChecked
	// Builtin marks the __builtin_ form of a library function.
	Builtin

	// The remaining flags represent the attributes of the same names.

	AlwaysInline
	Artificial
	Cold
	Common
	Const
	Constructor
	Deprecated
	Destructor
	Flatten
	GNUInline
	Hot
	Malloc
	Naked
	NoCFCheck
	NoCommon
	NoDiscard
	NoInline     // also noipa
	NoInstrument // no_instrument_function
	NoIPA
	NoProfile // no_profile_instrument_function
	NoPLT
	NoReturn
	NoStackProtector
	NonString
	NoThrow
	Pure
	Retain
	ReturnsNonNull
	ReturnsTwice // also set for setjmp, vfork and similar functions
	StackProtect
	RealignStack // force_align_arg_pointer
	Unavailable
	Unused
	Used
	WarnUnusedResult
	Weak
	// WeakRef marks a static name for a weak reference to Attributes.Alias.
	WeakRef
	// IFunc marks a function whose resolver is Attributes.Alias.
	IFunc
)

// Attributes are the rarely used properties of a symbol, allocated on demand.
type Attributes struct {
	// AsmName replaces the name in assembly, or names a register.
	AsmName string
	Section string
	// Alias is the link name of the target of an alias, weakref or ifunc.
	Alias string
	// Target is the comma-separated arguments of the target attributes and
	// active pragmas.
	Target string
	// Optimize is the same for optimize attributes and pragmas.
	Optimize string
	// NoSanitize is the comma-separated names of the sanitizers that no_sanitize attributes exclude.
	NoSanitize string
	// SymbolVersions are the arguments of symver attributes.
	SymbolVersions []string
	// Message is that of a deprecated, unavailable or nodiscard attribute.
	Message string
	// CallError and CallWarning are reported for calls that remain in the
	// generated code.
	CallError, CallWarning string
	// Cleanup is called with the object's address when its scope is left.
	Cleanup *Symbol
	// Deallocators are the functions that the malloc attributes of this function name.
	Deallocators []*Symbol
	// DeallocatedArg is the one-based index of the argument that a deallocator frees, or 0.
	DeallocatedArg uint16
	// Align is the alignment specified by _Alignas or an attribute, or 0.
	Align int64
	// The priorities order the constructors, and the destructors, of a program.
	ConstructorPriority, DestructorPriority Priority
	// AllocSize holds the one-based indices of the arguments whose product is
	// the size of the result.
	AllocSize [2]uint16
	// Accesses are the access attributes that give a parameter's element count.
	Accesses []Access
	// QueriesBounds marks a function that queries a subobject size or a
	// dynamic object size, directly or through a previously defined function.
	QueriesBounds bool
	// FormatArg is the one-based index of the format string argument that the
	// function translates and returns.
	FormatArg uint16
	// Sentinel is the one-based index of the null sentinel argument, counted
	// from the last.
	Sentinel uint16
	Format   types.Format
	TLSModel TLSModel
}

// A Priority is the optional argument of a constructor or destructor attribute.
type Priority struct {
	Value uint16
	IsSet bool
}

// A TLSModel is the argument of a tls_model attribute.
type TLSModel uint8

const (
	TLSUnset TLSModel = iota
	GlobalDynamic
	LocalDynamic
	InitialExec
	LocalExec
)

var noAttributes Attributes

// An Access holds the one-based indices of a pointer parameter and of the parameter that counts its elements.
type Access struct{ Pointer, Count uint16 }

// Attrs returns the symbol's attributes, for reading only.
func (s *Symbol) Attrs() *Attributes {
	if s.attrs == nil {
		return &noAttributes
	}
	return s.attrs
}

// EditAttrs returns the symbol's attributes for writing.
func (s *Symbol) EditAttrs() *Attributes {
	if s.attrs == nil {
		s.attrs = new(Attributes)
	}
	return s.attrs
}

// Is reports whether the symbol has any of the flags.
func (s *Symbol) Is(flags Flags) bool { return s.Flags&flags != 0 }

// IsObject reports whether s is a variable or parameter.
func (s *Symbol) IsObject() bool { return s.Kind <= Parameter }

// Name returns the symbol's name in C, or "".
func (s *Symbol) Name() string {
	if s.Ident == nil {
		return ""
	}
	return s.Ident.Text
}

// LinkName returns the name for the assembler. Without linkage it need not be
// unique, and may be empty.
func (s *Symbol) LinkName() string {
	if name := s.Attrs().AsmName; name != "" && !s.Is(Register) {
		return name
	}
	return s.Name()
}

// Align returns the alignment of an object.
func (s *Symbol) Align() int64 {
	if align := s.Attrs().Align; align != 0 {
		return align
	}
	return s.Type.Align()
}
