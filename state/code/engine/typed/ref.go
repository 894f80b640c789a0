package typed

import (
	"iter"
	"slices"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// A unit is a file with its IR. A resolver has one for each file, so refs compare.
type unit struct {
	*compact.IR
	file     *lang.File
	language *language
}

func (l *language) open(f *lang.File) *unit { return &unit{compact.Open(f.Facts.Private), f, l} }

func (u *unit) root() ref       { return ref{u, compact.Root} }
func (u *unit) isPrelude() bool { return u.file.Path == "" }

// published returns the list of what other files can find in u under a key.
func (u *unit) published(key string) ref { return u.root().child(ir.DeclPublished).lookup(key) }

// A ref is a node of some file. The zero ref is no node, and has no children.
type ref struct {
	unit *unit
	id   compact.ID
}

func (r ref) exists() bool { return r.id != 0 }

func (r ref) op() compact.Op {
	if !r.exists() {
		return compact.Unknown
	}
	return r.unit.Op(r.id)
}

func (r ref) len() int {
	if !r.exists() {
		return 0
	}
	return r.unit.Len(r.id)
}

func (r ref) child(index int) ref {
	if r.exists() {
		if id := r.unit.Kid(r.id, index); id != 0 {
			return ref{r.unit, id}
		}
	}
	return ref{}
}

// children yields r's children from an index on, each with its position among them.
func (r ref) children(from int) iter.Seq2[int, ref] {
	return func(yield func(int, ref) bool) {
		for i := from; i < r.len() && yield(i-from, r.child(i)); {
			i++
		}
	}
}

func (r ref) appendChildren(list []ref) []ref {
	list = slices.Grow(list, r.len())
	for _, child := range r.children(0) {
		list = append(list, child)
	}
	return list
}

func (r ref) text() string {
	if !r.exists() {
		return ""
	}
	return r.unit.Text(r.id)
}

func (r ref) number() int { return r.unit.Number(r.id) }

func (r ref) lookup(name string) ref {
	if r.exists() {
		if id, ok := r.unit.Lookup(r.id, name); ok {
			return ref{r.unit, id}
		}
	}
	return ref{}
}

// The parts of a declaration.

func (r ref) value() ref    { return r.child(ir.DeclValue) }
func (r ref) inputs() ref   { return r.child(ir.DeclInputs) }
func (r ref) owner() ref    { return r.child(ir.DeclOwner) }
func (r ref) generics() ref { return r.child(ir.DeclGenerics) }

// members returns the list of what a scope's own table has under a name.
func (r ref) members(name string) ref { return r.child(ir.DeclMembers).lookup(name) }

// is reports whether a declaration has any of flags.
func (r ref) is(flags ir.Flags) bool {
	bits := r.child(ir.DeclFlags)
	return bits.op() == ir.Bits && ir.Flags(bits.number())&flags != 0
}

// symbol returns the definition of a declaration, with no Def if it has none.
func (r ref) symbol() lang.Symbol {
	s := lang.Symbol{File: r.unit.file}
	if d := r.child(ir.DeclDefinition); d.exists() {
		s.Def = &s.File.Facts.Defs[d.number()]
	}
	return s
}

// definedName returns the name of a declaration's definition, or "" if it has none.
func (r ref) definedName() string {
	if d := r.symbol().Def; d != nil {
		return d.Name
	}
	return ""
}

// hasMembers reports whether a scope is a type, or part of one.
func (r ref) hasMembers() bool { return r.op() == ir.Type || r.op() == ir.Extension }
