package python

import (
	"slices"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// A unit is a file as one evaluator sees it.
type unit struct {
	*compact.IR
	file    *lang.File
	results map[task]*result
}

// A ref is a node of a unit's IR.
type ref struct {
	unit *unit
	id   ir.ID
}

func (r ref) op() ir.Op      { return r.unit.Op(r.id) }
func (r ref) len() int       { return r.unit.Len(r.id) }
func (r ref) kid(i int) ref  { return ref{r.unit, r.unit.Kid(r.id, i)} }
func (r ref) text() string   { return r.unit.Text(r.id) }
func (r ref) def() *lang.Def { return &r.unit.file.Facts.Defs[r.unit.Number(r.id)] }

// symbolID returns the id of the definition at r.
func (r ref) symbolID() string { return lang.ID(r.unit.file.Path, r.def().Qualified) }

// lookup returns the binding of name in the Table at r.
func (r ref) lookup(name string) (ref, bool) {
	id, ok := r.unit.Lookup(r.id, name)
	return ref{r.unit, id}, ok
}

type kind uint8

const (
	unknown   kind = iota
	module         // location
	class          // at, arguments
	instance       // at its class, arguments
	function       // at, bound
	super          // at the class to look beyond, bound
	foreign        // name, arguments: a module, class or function from outside the checkout
	object         // name, arguments: an instance of such a class
	typeVar        // at, its bound as arguments[0]: the variable itself, or a class that it stands for
	generic        // like typeVar: an instance of what it stands for
	parameter      // at: whatever is passed for an unannotated parameter

	// Only a name denotes these. Loading them gives the values that they hold.
	variable // at, bound
	property // at, bound
	local    // at
)

// A value is something that an expression may be.
type value struct {
	kind kind
	// open says that a class or an instance may be of a subclass.
	open bool
	// self says that it is the receiver of the method being read, which a call replaces.
	self bool
	// likely says that it rests on a guess.
	likely bool
	// overloads is the Overloads node that a function is one of.
	overloads ir.ID

	at        ref
	name      string
	location  *location
	arguments *arguments
	bound     *binding
}

// arguments are type arguments, or the items of a tuple.
type arguments struct {
	sets  []set
	fixed bool // a tuple of exactly these items
}

// A binding says how a member was reached.
type binding struct {
	receiver value
	// owner is the class that has the member, with the receiver's type arguments for it.
	owner value
	// dynamic says that an override may run instead.
	dynamic bool
}

// A set is the values that an expression may have. None is left out, since it has
// no members of interest. A set is never changed once it is returned.
type set []value

// maxValues bounds a set. What does not fit is represented by an unknown.
const maxValues = 16

func anything() set { return set{{}} }

func (s set) with(values ...value) set {
	if len(s) == 0 && len(values) <= 1 {
		return slices.Clip(values)
	}
	s = slices.Clip(s)
	for _, v := range values {
		if len(s) >= maxValues || v.kind == unknown {
			v = value{}
		}
		if !slices.ContainsFunc(s, v.equals) {
			s = append(s, v)
		}
	}
	return s
}

func (v value) equals(w value) bool {
	if v.bound != nil && w.bound != nil && *v.bound == *w.bound {
		w.bound = v.bound
	}
	return v == w
}

// flatMap returns the union of f over s. What comes of a guess is a guess.
func (s set) flatMap(f func(value) set) set {
	var out set
	for _, v := range s {
		out = out.with(f(v).guessedIf(v.likely)...)
	}
	return out
}

func (s set) guessedIf(likely bool) set {
	if !likely {
		return s
	}
	s = slices.Clone(s)
	for i := range s {
		s[i].likely = true
	}
	return s
}

func (v value) isUnknown() bool { return v.kind == unknown || v.kind == parameter }

func (v value) as(k kind) value {
	v.kind = k
	return v
}

// argument returns a type argument.
func (v value) argument(i int) set {
	if v.arguments == nil || i >= len(v.arguments.sets) {
		return anything()
	}
	return v.arguments.sets[i]
}

func (v value) withArguments(sets ...set) value {
	if v.arguments = nil; len(sets) > 0 {
		v.arguments = &arguments{sets: sets}
	}
	return v
}

func objectOf(name string, sets ...set) set {
	return set{value{kind: object, name: name}.withArguments(sets...)}
}

func tupleOf(items ...set) set {
	return set{{kind: object, name: "tuple", arguments: &arguments{sets: items, fixed: true}}}
}
