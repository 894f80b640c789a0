package lang

import (
	"slices"
	"sort"
	"strconv"
	"sync/atomic"

	"github.com/zeebo/xxh3"
)

// Facts are what can be known of a file from its own bytes, without any other file.
type Facts struct {
	// Defs are sorted by Start, an outer definition before those inside it.
	Defs []Def
	// Names are the keys of the names that the file defines or may use, sorted and
	// distinct. A query resolves only the files that have the name it asks about,
	// so a file must list every name by which it can have a link.
	Names []NameKey
	// Aliases are the other names under which other files may reach a definition
	// through this file.
	Aliases []Alias
	// Problem describes the first syntax error, if there is one.
	Problem string
	// Problems are the syntax errors, in order. A parser that rejects some valid code
	// lists as [Proven] only those that it is sure of.
	Problems []Problem
	// Private is whatever else the language's resolver needs, in its own encoding.
	Private string
	// Occurrences is the table of words that may be uses and will have no link, such as those
	// in strings. The graph adds it after extraction, with package occurrence.
	Occurrences string

	// Locals are the keys of the names of the file's local variables and parameters, in any
	// order. Such a word is no occurrence. They are not encoded.
	Locals []NameKey
	// Noted are the offsets, in order, of the names that the parser read as a use or a definition, and
	// Imported those of the modules that it imports. Without Noted, any word that is in Names counts as
	// read. They are not encoded.
	Noted, Imported []uint32
	// Exhaustive says that each identifier outside strings and comments is in Names, or is
	// local or built in. It is not encoded.
	Exhaustive bool

	decoded atomic.Pointer[any]
}

// A Def is one definition. Offsets count bytes, and lines count from 1.
type Def struct {
	Name string
	// Qualified is the name within the file, such as "DB.Close". It is unique
	// there once [Facts.Finish] has numbered the repeats.
	Qualified string
	// Start and End bound the whole definition, with its doc comment or decorators.
	Start, End uint32
	// At is the offset of the name, and Line is the line of At.
	At, Line uint32
	Kind     Kind
}

// A Kind is a sort of definition.
type Kind uint8

// The kinds.
const (
	Function Kind = iota
	Method
	Class
	Struct
	Interface
	Type
	Const
	Var
	Field
	Section // of prose, under a heading
	Module
	Component // a file of Vue's, Svelte's or Astro's, as its tags name it
)

func (k Kind) String() string {
	return [...]string{"function", "method", "class", "struct", "interface", "type", "const", "var", "field", "section", "module", "component"}[k]
}

// Callable reports whether a definition of this kind has code that a call runs.
func (k Kind) Callable() bool { return k == Function || k == Method }

// IsType reports whether a definition of this kind is a type, or holds members as one does.
func (k Kind) IsType() bool {
	return k == Class || k == Struct || k == Interface || k == Type || k == Module || k == Component
}

// An Alias says that Name may stand for something called Of.
type Alias struct{ Name, Of string }

// A NameKey is the hash of a name. A collision only costs a wasted look at a file.
type NameKey uint32

// KeyOf returns the key of a name.
func KeyOf(name string) NameKey { return NameKey(xxh3.HashString(name)) }

// Finish puts freshly extracted facts in order: it sorts the definitions, numbers
// those that share a qualified name, and adds their names to a sorted Names.
func (f *Facts) Finish() {
	f.Number()
	for i := range f.Defs {
		f.Names = append(f.Names, KeyOf(f.Defs[i].Name))
	}
	slices.Sort(f.Names)
	f.Names = slices.Compact(f.Names)
}

// Number sorts the definitions, and appends "~2", "~3" and so on to a repeated qualified name.
func (f *Facts) Number() {
	slices.SortStableFunc(f.Defs, func(a, b Def) int {
		if a.Start != b.Start {
			return int(a.Start) - int(b.Start)
		}
		return int(b.End) - int(a.End)
	})
	seen := make(map[string]int, len(f.Defs))
	for i := range f.Defs {
		d := &f.Defs[i]
		seen[d.Qualified]++
		if n := seen[d.Qualified]; n > 1 {
			d.Qualified += "~" + strconv.Itoa(n)
		}
	}
}

// Enclosing returns the innermost definition around offset at, or nil. Of several
// that share a span, as in "var a, b int", it takes the one named last before at.
func (f *Facts) Enclosing(at uint32) *Def {
	after := sort.Search(len(f.Defs), func(i int) bool { return f.Defs[i].Start > at })
	for i := after - 1; i >= 0; i-- {
		d := &f.Defs[i]
		sharesSpan := i > 0 && f.Defs[i-1].Start == d.Start && f.Defs[i-1].End == d.End
		if at < d.End && (d.At <= at || !sharesSpan) {
			return d
		}
	}
	return nil
}

// Def returns the definition with a qualified name, or nil.
func (f *Facts) Def(qualified string) *Def {
	for i := range f.Defs {
		if f.Defs[i].Qualified == qualified {
			return &f.Defs[i]
		}
	}
	return nil
}

// Decoded returns decode(f.Private), which is kept until [Facts.ForgetDecoded]. Two calls may
// return equal values that are not the same.
func Decoded[T any](f *Facts, decode func(private string) T) T {
	decoded := f.decoded.Load()
	if decoded == nil {
		decoded = new(any(decode(f.Private)))
		f.decoded.Store(decoded)
	}
	return (*decoded).(T)
}

// ForgetDecoded frees what [Decoded] keeps.
func (f *Facts) ForgetDecoded() { f.decoded.Store(nil) }
