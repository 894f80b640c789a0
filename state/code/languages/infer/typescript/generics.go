package typescript

import "github.com/roost/roost/state/code/languages/infer/typescript/ir"

// An env says what type variables, or "this", stand for. It is applied lazily: a value
// carries it until something within the value is looked at. So instantiating a generic
// type costs the same whatever its size.
type env struct {
	// Either it is two others, which apply in turn;
	first, then *env
	// or it binds the List of parameters to the arguments of source,
	parameters ref
	source     value
	// or to what is inferred for them;
	inference *inference
	// or it makes source the one variable at owner, or the "this" of the shape there.
	owner ref
}

func (a *env) andThen(b *env) *env {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return &env{first: a, then: b}
}

// scope returns the environment in which an instance's members are read.
func (v value) scope() *env {
	parameters := v.at.kid(ir.ShapeParameters)
	if v.self || parameters.len() == 0 {
		return v.env
	}
	return (&env{parameters: parameters, source: v}).andThen(v.env)
}

// apply returns values with their variables replaced as in says.
func (e *evaluator) apply(values set, in *env) set {
	if in == nil {
		return values
	}
	return values.flatMap(func(v value) set {
		switch {
		case v.kind == variable, v.self:
			return e.nested(func() set { return e.substitute(v, in) })
		case v.kind == function, v.kind == deferred, v.kind == class, v.arguments.id != 0,
			v.kind == instance && v.at.op() == ir.Object:
			v.env = v.env.andThen(in)
		}
		return set{v}
	})
}

func (e *evaluator) substitute(v value, in *env) set {
	switch {
	case in.first != nil:
		return e.apply(e.apply(set{v}, in.first), in.then)
	case v.at == in.owner:
		return set{in.source}
	case v.self || in.parameters.id == 0:
		return set{v}
	}
	i := in.parameters.indexOf(v.at)
	switch {
	case i < 0:
		return set{v}
	case in.inference != nil:
		return e.inferred(in, i)
	case in.source.isTuple():
		return e.items(in.source.arguments)
	}
	if argument, ok := in.source.argumentNode(i); ok {
		return e.eval(argument)
	}
	return e.apply(e.unbound(v.at), in)
}

// unbound returns what a type parameter is when nothing is given for it.
func (e *evaluator) unbound(parameter ref) set {
	if fallback := parameter.kid(1); fallback.id != 0 {
		return e.eval(fallback)
	}
	return e.eval(parameter.kid(0))
}

func (e *evaluator) items(tuple ref) set {
	var all set
	for i := range tuple.len() {
		all = all.with(e.eval(tuple.kid(i))...)
	}
	return all
}

// argument returns one of an instance's type arguments.
func (e *evaluator) argument(v value, i int) set {
	if v.kind == instance && i < v.at.kid(ir.ShapeParameters).len() {
		return e.apply(e.eval(v.at.kid(ir.ShapeParameters).kid(i)), v.scope())
	}
	if n, ok := v.argumentNode(i); ok {
		return e.apply(e.eval(n), v.env)
	}
	return anything()
}

// An inference finds type arguments from the types that something is given.
type inference struct {
	// find returns what the evidence makes of a type parameter, if anything.
	find func(parameter ref, position int) set
	// outer is the environment of the parameters' constraints.
	outer   *env
	results map[int]*result
}

func (e *evaluator) inferred(in *env, i int) set {
	if in.inference.results == nil {
		in.inference.results = map[int]*result{}
	}
	return solve(e, in.inference.results, i, func(*result) set {
		parameter := in.parameters.kid(i)
		if found := in.inference.find(parameter, i).known(); len(found) > 0 {
			return found
		}
		return e.apply(e.unbound(parameter), in.inference.outer.andThen(in))
	})
}

// maxMatch is how deep within a type a variable is looked for.
const maxMatch = 3

// match returns what a type parameter must be for the given values to be of the
// declared type. A bare use of it counts last, as in "T | (() => T)".
func (e *evaluator) match(parameter ref, declared set, given func() set, depth int) set {
	if depth > maxMatch || e.Exhausted() {
		return nil
	}
	bare := false
	for _, d := range declared {
		var found set
		switch {
		case d.kind == variable:
			bare = bare || d.at == parameter
		case d.kind == function:
			found = e.matchSignature(parameter, d, given, false, depth)
		case d.kind == instance && d.at.op() == ir.Object:
			found = e.matchMembers(parameter, d, given, depth)
		case d.isTuple():
			found = e.matchItems(parameter, d, given, depth)
		case d.arguments.id != 0:
			found = e.matchArguments(parameter, d, given, depth)
		}
		if len(found) > 0 {
			return found
		}
	}
	if bare {
		return given().known()
	}
	return nil
}

func (e *evaluator) matchSignature(parameter ref, d value, given func() set, construct bool, depth int) set {
	return e.match(parameter, e.resultOf(d), func() set {
		return e.concrete(given()).flatMap(func(g value) set {
			if construct {
				return e.instanceOf(g, ref{})
			}
			return e.signatures(g, false).flatMap(e.resultOf)
		})
	}, depth+1)
}

func (e *evaluator) matchMembers(parameter ref, d value, given func() set, depth int) set {
	const maxMembers = 8
	table := d.at.kid(ir.ShapeMembers)
	for i := range min(table.len(), maxMembers) {
		name := table.kid(i).text()
		declared := e.load(e.inherited(d, d, name))
		var found set
		if name == ir.ConstructMember && len(declared) == 1 && declared[0].kind == function {
			found = e.matchSignature(parameter, declared[0], given, true, depth)
		} else {
			found = e.match(parameter, declared, func() set { return e.load(e.members(given(), name)) }, depth+1)
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func (e *evaluator) matchItems(parameter ref, d value, given func() set, depth int) set {
	for i := range d.arguments.len() {
		items := func() set { return e.concrete(given()).flatMap(func(g value) set { return e.item(g, i) }) }
		if found := e.match(parameter, e.item(d, i), items, depth+1); len(found) > 0 {
			return found
		}
	}
	return nil
}

func (e *evaluator) matchArguments(parameter ref, d value, given func() set, depth int) set {
	for i := 0; ; i++ {
		if _, ok := d.argumentNode(i); !ok {
			return nil
		}
		found := e.match(parameter, e.argument(d, i), func() set {
			return e.concrete(given()).flatMap(func(g value) set {
				if same, ok := e.as(g, d.at); ok {
					return e.argument(same, i)
				}
				if g.kind == foreign && g.name == d.name {
					return e.argument(g, i)
				}
				return nil
			})
		}, depth+1)
		if len(found) > 0 {
			return found
		}
	}
}
