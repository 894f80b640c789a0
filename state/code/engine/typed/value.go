package typed

import (
	"slices"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

// A kind is a sort of value.
type kind uint8

const (
	unknown    kind = iota
	instance        // of the type at decl, or of one outside the checkout that has only a name
	variable        // of the type parameter at decl, or of the Self of the type there
	projection      // of the member type with a name of args[0], which is a variable
	function        // that returns args[0] and takes the rest
	closure         // the Lambda or Reference at decl, or the name of a function there
	null
	namespace // the Block at decl, or the one with a name
)

// A value is what is known of an expression: its static type, mostly.
type value struct {
	kind kind
	// static marks a type that is named, and not an instance of it.
	static bool
	// direct marks a receiver whose methods are not dispatched at run time, such as super.
	direct bool
	// approximate marks an upper bound that stands in for a type which may be narrower, as for "? extends T".
	approximate bool
	// constant marks what may not be changed, which may choose among overloads.
	constant bool
	// likely marks what follows from a guess.
	likely bool

	decl ref
	name string
	// label is its name as an element of a tuple.
	label string
	args  []value
	// outer binds the type parameters of the types around a nested one.
	outer bindings
}

func (v value) known() bool { return v.kind != unknown }

// nameOnly reports whether v is of a type that neither the checkout nor the prelude declares.
func (v value) nameOnly() bool { return v.kind == instance && !v.decl.exists() }

// external reports whether v is of a type that the checkout does not declare.
func (v value) external() bool { return v.nameOnly() || v.kind == instance && v.decl.unit.isPrelude() }

// fullName returns the dotted name of an instance's type, or "".
func (v value) fullName() string {
	switch {
	case v.kind == null:
		return "null"
	case v.kind != instance:
		return ""
	case v.nameOnly():
		return v.name
	}
	return v.decl.text()
}

func (v value) arg(index int) value {
	if index < len(v.args) {
		return v.args[index]
	}
	return value{}
}

func (v value) guessedIf(likely bool) value {
	v.likely = v.likely || likely
	return v
}

// sameType reports whether two instances are of one type, whatever its arguments.
func sameType(a, b value) bool {
	switch {
	case a.kind != b.kind:
		return false
	case a.nameOnly() && b.nameOnly(): // one may be spelt without its namespace
		return a.name == b.name || ir.Last(a.name) == b.name || a.name == ir.Last(b.name)
	case a.kind == instance && a.decl.is(ir.Partial) && b.decl.is(ir.Partial):
		return a.decl.text() == b.decl.text() && a.decl.generics().len() == b.decl.generics().len()
	}
	return a.decl == b.decl && a.name == b.name
}

// maxNesting bounds how deep the arguments of two types are compared.
const maxNesting = 4

// alike reports whether two types may be equal: an unknown type, or type argument, equals any.
func alike(a, b value, depth int) bool {
	if !a.known() || !b.known() || depth > maxNesting || depth > 0 && (a.approximate || b.approximate) {
		return true
	}
	return sameType(a, b) && (len(a.args) == 0 || len(b.args) == 0 ||
		slices.EqualFunc(a.args, b.args, func(x, y value) bool { return alike(x, y, depth+1) }))
}

// A binding gives a type parameter a type. That of no parameter is Self.
type binding struct {
	parameter ref
	to        value
}

// bindings are never changed in place. A later one wins.
type bindings []binding

func (b bindings) of(parameter ref) (value, bool) {
	for _, entry := range slices.Backward(b) {
		if entry.parameter == parameter {
			return entry.to, true
		}
	}
	return value{}, false
}

func (b bindings) with(parameter ref, to value) bindings {
	return append(slices.Clip(b), binding{parameter, to})
}

// A referent is one thing that a name may mean: a declaration, with what it was found on.
type referent struct {
	// decl is its declaration. Without one it is known only as value.
	decl  ref
	value value
	// env binds the type parameters around decl.
	env bindings
	// on is what it is a member of, and depth how far up that type's lineage.
	on    value
	depth int
	// extends marks an extending function that was reached as a member.
	extends bool
	// accessor marks a property that is called as a method, or a getter that is read as a property.
	accessor bool
	likely   bool
	// more, if set, returns the overloads that were left out of a long list and may suit some arguments.
	more func([]argument) []referent
}

// sort returns the op of a referent's declaration, as the code that names it sees it.
func (m *referent) sort() compact.Op {
	switch op := m.decl.op(); {
	case !m.accessor:
		return op
	case op == ir.Function:
		return ir.Variable
	}
	return ir.Function
}

// A want is what the context of a name needs it to be. It decides between a type, a field and a method of one name.
type want uint8

const (
	wantValue want = iota
	wantCallee
	wantType
	wantAny // as an import does
)

// likelyIf marks referents as guesses, in place.
func likelyIf(found []referent, likely bool) []referent {
	for i := range found {
		found[i].likely = found[i].likely || likely
	}
	return found
}
