package typescript

import (
	"slices"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
	"github.com/roost/roost/state/code/languages/infer/typescript/locate"
)

// A unit is a file as one evaluator sees it.
type unit struct {
	*compact.IR
	file    *lang.File
	results map[task]*result
}

func (u *unit) part(kid int) ref { return ref{u, compact.Root}.kid(kid) }

// isPrelude reports whether the unit is the one that stands for the standard library.
func (u *unit) isPrelude() bool { return u.file.Path == "" }

// isLibrary reports whether the unit is the prelude or is installed, and so outside the checkout.
func (u *unit) isLibrary() bool { return u.isPrelude() || locate.IsInstalled(u.file.Path) }

// A ref is a node of a unit's IR.
type ref struct {
	unit *unit
	id   compact.ID
}

func (r ref) op() compact.Op { return r.unit.Op(r.id) }
func (r ref) len() int       { return r.unit.Len(r.id) }
func (r ref) kid(i int) ref  { return ref{r.unit, r.unit.Kid(r.id, i)} }
func (r ref) text() string   { return r.unit.Text(r.id) }
func (r ref) number() int    { return r.unit.Number(r.id) }
func (r ref) def() *lang.Def { return &r.unit.file.Facts.Defs[r.number()] }

// lookup returns the binding of name in the Table at r.
func (r ref) lookup(name string) (ref, bool) {
	id, ok := r.unit.Lookup(r.id, name)
	return ref{r.unit, id}, ok
}

// indexOf returns the position of n among r's kids, or -1.
func (r ref) indexOf(n ref) int {
	for i := 0; r.unit == n.unit && i < r.len(); i++ {
		if r.kid(i) == n {
			return i
		}
	}
	return -1
}

type kind uint8

const (
	unknown   kind = iota
	module         // resolution
	namespace      // at a Namespace or an Enum
	class          // at a Class: its constructor and statics
	instance       // at a shape, arguments
	function       // at a Signature or Overloads
	literal        // name
	foreign        // name, arguments: anything from outside the checkout; at its Module, for a library or an export
	variable       // at a TypeParameter
	deferred       // at an Index or a Conditional, which depends on what its variables become

	// Only a name denotes this. Loading it gives the values that it holds.
	declaration // at, receiver
)

// A value is something that an expression may be, or that a type describes.
type value struct {
	kind kind
	// open says that an instance may be of a subclass.
	open bool
	// self says that it is the "this" of the code being read, which a use replaces.
	self bool
	// likely says that it rests on a guess.
	likely bool

	at ref
	// arguments is the node that has its type arguments, which are evaluated on demand.
	arguments ref
	// receiver is the shape whose open instance a member was looked up on.
	receiver   ref
	name       string
	resolution *locate.Resolution
	// env says what the variables within at and arguments stand for.
	env *env
}

// argumentNode returns the node of a type argument.
func (v value) argumentNode(i int) (ref, bool) {
	if v.arguments.id == 0 {
		return ref{}, false
	}
	if op := v.arguments.op(); op == ir.Reference || op == ir.Instance {
		i++
	}
	return v.arguments.kid(i), i < v.arguments.len()
}

func (v value) isTuple() bool { return v.arguments.id != 0 && v.arguments.op() == ir.Tuple }

// A set is the values that an expression may have. Null and undefined are left out,
// since they have no members. A set is never changed once it is returned.
type set []value

// maxValues bounds a set. What does not fit is represented by an unknown.
const maxValues = 48

func anything() set { return set{{}} }

func (s set) with(values ...value) set {
	if len(s) == 0 && len(values) <= 1 {
		return slices.Clip(values)
	}
	return slices.Clip(s).grown(values)
}

// grown is with for a set that is still its maker's own, and so may grow in place.
func (s set) grown(values set) set {
	if len(s) == 0 {
		s = make(set, 0, len(values))
	}
	for _, v := range values {
		if len(s) >= maxValues || v.kind == unknown {
			v = value{}
		}
		if !s.holds(&v) {
			s = append(s, v)
		}
	}
	return s
}

func (s set) holds(v *value) bool {
	for i := range s {
		if s[i].at == v.at && s[i].name == v.name && v.equals(s[i]) {
			return true
		}
	}
	return false
}

// equals ignores the environments of values that have no arguments, which seldom
// differ but in their addresses.
func (v value) equals(w value) bool {
	if v.arguments.id == 0 && v.kind != deferred {
		w.env = v.env
	}
	return v == w
}

// flatMap returns the union of f over s. What comes of a guess is a guess.
func (s set) flatMap(f func(value) set) set {
	if len(s) == 1 {
		return f(s[0]).guessedIf(s[0].likely)
	}
	var out set
	for _, v := range s {
		if found := f(v); len(found) > 0 {
			out = out.grown(found.guessedIf(v.likely))
		}
	}
	return out
}

// filter returns the values that pass a test.
func (s set) filter(keep func(value) bool) set {
	for i, v := range s {
		if keep(v) {
			continue
		}
		kept := s[:i:i]
		for _, v := range s[i+1:] {
			if keep(v) {
				kept = append(kept, v)
			}
		}
		return kept
	}
	return s
}

// changed returns s with a change made to each value.
func (s set) changed(change func(*value)) set {
	s = slices.Clone(s)
	for i := range s {
		change(&s[i])
	}
	return s
}

func (s set) guessedIf(likely bool) set {
	if !likely {
		return s
	}
	return s.changed(func(v *value) { v.likely = v.kind != unknown })
}

func (s set) has(k kind) bool {
	return slices.ContainsFunc(s, func(v value) bool { return v.kind == k })
}

// known returns s without its unknown.
func (s set) known() set { return s.filter(func(v value) bool { return v.kind != unknown }) }

func (s set) orAnything() set {
	if len(s) == 0 {
		return anything()
	}
	return s
}
