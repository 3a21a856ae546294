package lex

import (
	"iter"
	"strings"
	"unsafe"
)

// This file implements string interning for identifiers, with an
// open-addressing hash table.

// Name is an interned identifier: two are equal if their spellings are.
type Name uint32

// NoName is the Name of an unnamed entity. Its spelling is "".
const NoName Name = 0

// Ident holds the per-identifier data of all stages, so that none has to hash
// the spelling again. Each field belongs to one package and is zero until that
// package sets it.
type Ident struct {
	Text   string
	hash   uint64
	prefix uint64 // the first eight bytes of a longer spelling

	Macro    uint32 // cpp: the current definition
	Ordinary uint32 // symtab: the innermost binding
	Label    uint32 // sema: the innermost label
	Member   uint32 // sema: a mark for finding duplicate members
	Global   uint32 // lower: the assembler symbol with this name
	Keyword  Kind   // Identifier if it is not a keyword
	Reserved uint8  // cpp: its meaning as a directive or operator
}

const identsPerBlock = 1024

// A slot is zero if empty. Otherwise its low bits, as many as index the table,
// hold a Name, and the rest hold a hash tag, so that a probe rarely loads the
// entry of another name.
type slot uint32

func getHashTag(hash uint64, mask slot) slot { return slot(hash>>8) &^ mask }

// Table is the identifier hash table. It uses open addressing with linear
// probing, and is kept at most half full.
type Table struct {
	blocks    []*[identsPerBlock]Ident // indexed by Name
	nameCount Name
	slots     []slot // the length is a power of two
	hashShift uint8  // hash >> shift is the slot index

	LookupCount    int // number of lookups
	CollisionCount int // number of probes that hit another name
}

// NewTable returns a table that holds the keywords of d.
func NewTable(d Dialect) *Table {
	t := newEmptyTable()
	for _, kw := range &keywords {
		if d.hasKeyword(kw.availability) {
			t.Ident(t.Intern(kw.spelling)).Keyword = kw.kind
		}
	}
	return t
}

func newEmptyTable() *Table {
	// Sized for a source file with the common system headers.
	const slotBits = 14
	t := &Table{slots: make([]slot, 1<<slotBits), hashShift: 64 - slotBits}
	t.appendIdent(Ident{}) // NoName
	return t
}

// Ident returns the entry of n. Entries never move.
func (t *Table) Ident(n Name) *Ident { return &t.blocks[n/identsPerBlock][n%identsPerBlock] }

// Text returns the spelling of n.
func (t *Table) Text(n Name) string { return t.Ident(n).Text }

// Len returns one more than the greatest Name.
func (t *Table) Len() int { return int(t.nameCount) }

// All yields every name in insertion order.
func (t *Table) All() iter.Seq2[Name, *Ident] {
	return func(yield func(Name, *Ident) bool) {
		for n := Name(1); n < t.nameCount && yield(n, t.Ident(n)); n++ {
		}
	}
}

// Intern returns the name that is spelled text, which must not be empty. The
// table keeps text itself, not a copy.
func (t *Table) Intern(text string) Name {
	var hash, word uint64
	rest := text
	for ; len(rest) >= 8; rest = rest[8:] {
		hash = mixHash(hash, loadUint64(rest))
	}
	for i := range len(rest) {
		word |= uint64(rest[i]) << (8 * i)
	}
	return t.internHashed(text, mixHash(hash, word))
}

// InternBytes is like Intern but copies text, which the caller may overwrite.
func (t *Table) InternBytes(text []byte) Name {
	next := t.nameCount
	n := t.Intern(unsafe.String(&text[0], len(text)))
	if n == next {
		t.Ident(n).Text = strings.Clone(t.Text(n))
	}
	return n
}

// mixHash mixes eight bytes into hash. An identifier's hash mixes each complete
// word and then the remaining bytes, if any, padded with zeros.
//
// For a fixed hash, mixHash is injective in word, so spellings of up to 16
// bytes are equal if their lengths, prefixes and hashes are. That avoids
// loading the stored spelling, which is usually a cache miss.
func mixHash(hash, word uint64) uint64 { return (hash ^ hash>>29 ^ word) * 0x9e3779b97f4a7c15 }

func (t *Table) internHashed(text string, hash uint64) Name {
	t.LookupCount++
	var prefix uint64
	if len(text) > 8 {
		prefix = loadUint64(text)
	}
	mask := slot(len(t.slots) - 1)
	i, tag := slot(hash>>(t.hashShift&63)), getHashTag(hash, mask)
	for ; t.slots[i] != 0; i = (i + 1) & mask {
		if n := t.slots[i] ^ tag; n <= mask {
			id := t.Ident(Name(n))
			if id.hash == hash && id.prefix == prefix && len(id.Text) == len(text) && (len(text) <= 16 || id.Text == text) {
				return Name(n)
			}
		}
		t.CollisionCount++
	}
	n := t.appendIdent(Ident{Text: text, hash: hash, prefix: prefix, Keyword: Identifier})
	t.slots[i] = tag | slot(n)
	if 2*int(t.nameCount) > len(t.slots) {
		t.rehash()
	}
	return n
}

func (t *Table) appendIdent(id Ident) Name {
	n := t.nameCount
	if n%identsPerBlock == 0 {
		t.blocks = append(t.blocks, new([identsPerBlock]Ident))
	}
	*t.Ident(n) = id
	t.nameCount++
	return n
}

// rehash quadruples the number of slots.
func (t *Table) rehash() {
	t.slots = make([]slot, 4*len(t.slots))
	t.hashShift -= 2
	mask := slot(len(t.slots) - 1)
	for n, id := range t.All() {
		i := slot(id.hash >> t.hashShift)
		for t.slots[i] != 0 {
			i = (i + 1) & mask
		}
		t.slots[i] = getHashTag(id.hash, mask) | slot(n)
	}
}
