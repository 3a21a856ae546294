package symtab

import (
	"zcc/internal/grow"
	"zcc/lex"
	"zcc/source"
	"zcc/types"
)

// A Table is a scoped symbol table with an undo log.
//
// Lookup needs no hashing: an identifier stores the index of its entry, which
// holds its innermost binding in each name space. Declaring a name in a block
// logs the binding that it shadows, and closing the block restores the logged
// bindings.
type Table struct {
	// Globals lists the functions and the objects of static or thread storage,
	// those declared in blocks too, in order of first declaration.
	Globals []*Symbol
	// File is the scope tree, if NewTable was called with record set.
	File *Scope

	currentScope *Scope
	pages        []*[pageSize]entry
	entryCount   uint32
	undoLog      []undoRecord
	openScopes   []openScope
}

const pageSize = 128

// An entry holds the bindings of one identifier.
type entry struct {
	ordinary *Symbol
	tag      *types.Tag
	// linkedSymbol is the symbol with linkage, which outlives a declaration in a block.
	linkedSymbol            *Symbol
	ordinaryDepth, tagDepth int32
}

// An undoRecord is the state of an entry before a declaration in a block.
type undoRecord struct {
	ident      *lex.Ident
	savedEntry entry
	isTag      bool
}

type openScope struct {
	kind     ScopeKind
	logStart int
}

// A ScopeKind is one of the kinds of scope in C17 6.2.1.
type ScopeKind uint8

const (
	FileScope ScopeKind = iota
	PrototypeScope
	FunctionScope // the parameters and outermost block of a definition
	BlockScope
)

func (k ScopeKind) String() string { return [...]string{"file", "prototype", "function", "block"}[k] }

// A Scope records the declarations of one scope. Prototype scopes, and blocks
// that declare nothing, are omitted from the tree.
type Scope struct {
	Kind     ScopeKind
	Pos      source.Pos
	Function *Symbol // the function of a FunctionScope
	Parent   *Scope
	Children []*Scope
	Symbols  []*Symbol
	Tags     []*types.Tag
}

// NewTable returns a table at file scope. If record is set, it builds File.
func NewTable(record bool) *Table {
	t := &Table{entryCount: 1, pages: []*[pageSize]entry{new([pageSize]entry)}}
	if record {
		t.File = &Scope{}
		t.currentScope = t.File
	}
	return t
}

// findEntry returns the entry of id, or the empty entry 0.
func (t *Table) findEntry(id *lex.Ident) *entry {
	return &t.pages[id.Ordinary/pageSize][id.Ordinary%pageSize]
}

func (t *Table) getOrCreateEntry(id *lex.Ident) *entry {
	if id.Ordinary == 0 {
		if t.entryCount%pageSize == 0 {
			t.pages = append(t.pages, new([pageSize]entry))
		}
		id.Ordinary = t.entryCount
		t.entryCount++
	}
	return t.findEntry(id)
}

// Depth is 0 at file scope, and grows by 1 with each open scope.
func (t *Table) Depth() int { return len(t.openScopes) }

// Kind returns the kind of the innermost scope.
func (t *Table) Kind() ScopeKind {
	if len(t.openScopes) == 0 {
		return FileScope
	}
	return t.openScopes[len(t.openScopes)-1].kind
}

// Open enters a scope. function is nil except for a FunctionScope.
func (t *Table) Open(kind ScopeKind, pos source.Pos, function *Symbol) {
	t.openScopes = append(t.openScopes, openScope{kind, len(t.undoLog)})
	if t.currentScope != nil {
		t.currentScope = &Scope{Kind: kind, Pos: pos, Function: function, Parent: t.currentScope}
	}
}

// Close leaves the innermost scope.
func (t *Table) Close() {
	start := t.openScopes[len(t.openScopes)-1].logStart
	t.openScopes = t.openScopes[:len(t.openScopes)-1]
	for i := len(t.undoLog) - 1; i >= start; i-- {
		h := &t.undoLog[i]
		if e := t.findEntry(h.ident); h.isTag {
			e.tag, e.tagDepth = h.savedEntry.tag, h.savedEntry.tagDepth
		} else {
			e.ordinary, e.ordinaryDepth = h.savedEntry.ordinary, h.savedEntry.ordinaryDepth
		}
	}
	t.undoLog = t.undoLog[:start]
	if s := t.currentScope; s != nil {
		t.currentScope = s.Parent
		switch {
		case s.Kind == FunctionScope, s.Kind == BlockScope && len(s.Symbols)+len(s.Tags) > 0:
			s.Parent.Children = append(s.Parent.Children, s)
		case s.Kind == BlockScope:
			for _, child := range s.Children {
				child.Parent = s.Parent
			}
			s.Parent.Children = append(s.Parent.Children, s.Children...)
		}
	}
}

// Lookup returns the binding of id in the ordinary name space, or nil.
func (t *Table) Lookup(id *lex.Ident) *Symbol { return t.findEntry(id).ordinary }

// LookupInCurrentScope is like Lookup, for the innermost scope only.
func (t *Table) LookupInCurrentScope(id *lex.Ident) *Symbol {
	if e := t.findEntry(id); int(e.ordinaryDepth) == len(t.openScopes) {
		return e.ordinary
	}
	return nil
}

// LookupTag returns the tag that id names, or nil, and whether it belongs to
// the innermost scope.
func (t *Table) LookupTag(id *lex.Ident) (tag *types.Tag, inCurrentScope bool) {
	e := t.findEntry(id)
	return e.tag, e.tag != nil && int(e.tagDepth) == len(t.openScopes)
}

// LookupLinked returns the symbol with linkage that id names, in scope or not.
func (t *Table) LookupLinked(id *lex.Ident) *Symbol { return t.findEntry(id).linkedSymbol }

// Declare binds the name of sym to sym in the innermost scope.
func (t *Table) Declare(sym *Symbol) {
	e := t.getOrCreateEntry(sym.Ident)
	if len(t.openScopes) > 0 {
		t.undoLog = append(t.undoLog, undoRecord{ident: sym.Ident, savedEntry: *e})
	}
	if t.currentScope != nil && t.LookupInCurrentScope(sym.Ident) != sym && !sym.Type.IsInvalid() {
		t.currentScope.Symbols = append(t.currentScope.Symbols, sym)
	}
	e.ordinary, e.ordinaryDepth = sym, int32(len(t.openScopes))
}

// DeclareTag adds tag, which may be anonymous, to the innermost scope.
func (t *Table) DeclareTag(tag *types.Tag) {
	if t.currentScope != nil {
		t.currentScope.Tags = append(t.currentScope.Tags, tag)
	}
	if tag.Ident == nil {
		return
	}
	e := t.getOrCreateEntry(tag.Ident)
	if len(t.openScopes) > 0 {
		t.undoLog = append(t.undoLog, undoRecord{ident: tag.Ident, savedEntry: *e, isTag: true})
	}
	e.tag, e.tagDepth = tag, int32(len(t.openScopes))
}

// AddGlobal gives sym its Index in Globals and, if it has linkage, registers it
// for LookupLinked.
func (t *Table) AddGlobal(sym *Symbol) {
	sym.Index = int32(len(t.Globals))
	t.Globals = grow.Append(t.Globals, sym)
	if sym.Linkage != NoLinkage {
		t.getOrCreateEntry(sym.Ident).linkedSymbol = sym
	}
}

// IterateDeclared yields the named symbols and tags declared so far in the innermost
// scope, which must not be the file scope. One of each pair is nil.
func (t *Table) IterateDeclared(yield func(*Symbol, *types.Tag) bool) {
	for _, h := range t.undoLog[t.openScopes[len(t.openScopes)-1].logStart:] {
		e := t.findEntry(h.ident)
		if h.isTag && !yield(nil, e.tag) || !h.isTag && !yield(e.ordinary, nil) {
			return
		}
	}
}

// IterateVisible yields every ordinary symbol in scope.
func (t *Table) IterateVisible(yield func(*Symbol) bool) {
	for _, page := range t.pages {
		for i := range page {
			if sym := page[i].ordinary; sym != nil && !yield(sym) {
				return
			}
		}
	}
}
