package typed

import (
	"slices"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// parameterTypes has, for each of a function's first parameters, the last name of the type that
// an argument must have in its lineage. It is "" where other arguments may fit too.
type parameterTypes [3]string

func (e *evaluator) parameterTypesOf(fn ref) (types parameterTypes) {
	e.nextSite()
	// A Rust type's own method is chosen before a trait's, whatever the arguments.
	if fn.is(ir.Unchecked | ir.Inherent) {
		return types
	}
	for i := range types {
		parameter := fn.inputs().child(i)
		if t := e.eval(parameter.value()); e.isNominal(t) && !parameter.is(ir.Variadic) && e.model.excludes(t) {
			types[i] = ir.Last(t.fullName())
		}
	}
	return types
}

// isNominal reports whether the lineage of a type says all that it fits, and that fits it.
func (e *evaluator) isNominal(t value) bool {
	return t.kind == instance && !t.approximate && len(e.model.declaredMember(t, query{name: ir.Conversion, want: wantCallee})) == 0
}

// An overloadIndex has the positions in a list of functions, by each of their [parameterTypes].
type overloadIndex [len(parameterTypes{})]map[string][]int

// overloadsOf returns the index of a long list of functions. Where a parameter's type depends
// on what a file includes, each evaluator builds its own.
func (e *evaluator) overloadsOf(functions []ref) *overloadIndex {
	if e.indexed {
		e.ask(parametersKey + functions[0].definedName()) // the index is one of this file's inputs
		return e.groupOf(functions).overloads()
	}
	key := keyOf(functions)
	if e.ownOverloads[key] == nil {
		e.ownOverloads[key] = indexOverloads(functions, func(ref) parameterTypes { return parameterTypes{} }) // for a type that names a call
		e.ownOverloads[key] = indexOverloads(functions, e.parameterTypesOf)
	}
	return e.ownOverloads[key]
}

func indexOverloads(functions []ref, typesOf func(ref) parameterTypes) *overloadIndex {
	index, first := &overloadIndex{{}, {}, {}}, functions[0]
	for position, fn := range functions {
		var types parameterTypes
		// The arguments are lined up as the first function takes them.
		if fn.is(ir.Extending) == first.is(ir.Extending) && fn.inputs().child(0).is(ir.Receiver) == first.inputs().child(0).is(ir.Receiver) {
			types = typesOf(fn)
		}
		for i, name := range types {
			index[i][name] = append(index[i][name], position)
		}
	}
	return index
}

// applicable returns those of a long list of functions that the types of some arguments do not
// rule out, in order. The template says what they are called on.
func (e *evaluator) applicable(functions []ref, template referent, args []argument) []ref {
	template.decl = functions[0]
	args = template.withReceiver(args)
	var best []int
	for i, arg := range args[:min(len(args), len(parameterTypes{}))] {
		if arg.label != "" || !e.isNominal(arg.value) {
			continue
		}
		byType, positions := e.overloadsOf(functions)[i], []int{}
		take := func(name string) {
			positions = append(positions, byType[name][:min(len(byType[name]), maxOverloads)]...)
		}
		for _, f := range e.lineage(arg.value) {
			take(ir.Last(f.as.fullName()))
		}
		if take(""); best == nil || len(positions) < len(best) {
			best = positions
		}
	}
	if best == nil {
		return functions[:min(len(functions), maxOverloads)]
	}
	return atPositions(functions, best)
}

// listedOverloads is how many of a long list of functions a lookup returns at once. They show
// that the name is overloaded, even to a call that suits none.
const listedOverloads = 4

// gather adds the referents that add gives each of decls. Of a long list of functions it
// adds only a few, and leaves the rest until a call has arguments to choose by.
func (e *evaluator) gather(found []referent, decls []ref, q query, add func([]referent, ref) []referent) []referent {
	start := len(found)
	for _, n := range decls {
		if len(found)-start >= listedOverloads && len(decls) > maxScanned && q.want != wantAny && len(e.ofKind(decls, n)) == len(decls) && n.op() == ir.Function {
			e.postpone(&found[len(found)-1], decls, add)
			break
		}
		found = add(found, n)
	}
	return found
}

// postpone makes one referent stand for all the functions of a list, until [withOverloads].
func (e *evaluator) postpone(m *referent, functions []ref, add func([]referent, ref) []referent) {
	template := *m
	m.more = func(args []argument) (found []referent) {
		for _, n := range e.applicable(functions, template, args) {
			found = add(found, n)
		}
		return found
	}
}

// withOverloads returns referents with those that they have postponed and that may suit args.
func withOverloads(referents []referent, args []argument) []referent {
	if !slices.ContainsFunc(referents, func(m referent) bool { return m.more != nil }) {
		return referents
	}
	listed := map[ref]bool{}
	for _, m := range referents {
		listed[m.decl] = true
	}
	var all []referent
	for _, m := range referents {
		more := m.more
		m.more = nil
		if all = append(all, m); more != nil {
			all = append(all, slices.DeleteFunc(more(args), func(m referent) bool { return listed[m.decl] })...)
		}
	}
	return all
}

// postponeMost returns a few of a long list of functions, which stand for them all.
func (e *evaluator) postponeMost(functions []referent) []referent {
	decls, byDecl := make([]ref, len(functions)), map[ref]referent{}
	for i, m := range functions {
		decls[i], byDecl[m.decl] = m.decl, m
	}
	e.postpone(&functions[listedOverloads-1], decls, func(found []referent, n ref) []referent { return append(found, byDecl[n]) })
	return functions[:listedOverloads]
}
