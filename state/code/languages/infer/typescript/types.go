package typescript

import (
	"slices"

	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// typed returns what a name denotes as a type.
func (e *evaluator) typed(name ref) set {
	found := e.denote(name).filter(value.isType)
	if name.op() == ir.Global && len(found.known()) == 0 && !isJavaScript(name.unit.file.Path) {
		// The code compiles, so some library declares it.
		return set{{kind: foreign, name: name.text()}}
	}
	return found
}

func (v value) isType() bool {
	if v.kind != declaration {
		return v.kind != module
	}
	switch v.at.op() {
	case ir.Class, ir.Interface, ir.TypeAlias, ir.Typedef, ir.Enum, ir.TypeParameter:
		return true
	}
	return v.at.op() == ir.Variable && v.at.kid(0).op() == ir.Literal // a member of an enum
}

// reference returns the values of the type that a Reference names.
func (e *evaluator) reference(n ref) set {
	arguments := n
	if n.len() == 1 {
		arguments = ref{}
	}
	return e.instantiate(n.kid(0), arguments)
}

// instantiate returns the values of a named type, with the type arguments in a node.
func (e *evaluator) instantiate(name, arguments ref) set {
	return e.typesOf(e.denote(name).orAnything(), arguments)
}

func (e *evaluator) typesOf(denoted set, arguments ref) set {
	return denoted.flatMap(func(d value) set {
		switch {
		case d.kind == foreign:
			if declared := e.declarations(d).filter(value.isType); declared.has(declaration) {
				if types := e.nested(func() set { return e.typesOf(declared, arguments) }).known(); len(types) > 0 {
					return types
				}
			}
			return set{{kind: foreign, name: d.name, arguments: arguments}}
		case d.kind != declaration:
			return anything()
		case d.at.op() == ir.Class, d.at.op() == ir.Interface:
			return set{{kind: instance, at: d.at, arguments: arguments, open: true}}
		case d.at.op() == ir.Enum:
			return e.builtin("Number", ref{})
		case d.at.op() == ir.Typedef:
			return e.typedef(d.at, arguments)
		case d.at.op() != ir.TypeAlias:
			return e.eval(d.at)
		case d.at.kid(0).len() == 0:
			return e.eval(d.at.kid(1))
		}
		return e.apply(e.eval(d.at.kid(1)), &env{parameters: d.at.kid(0), source: value{arguments: arguments}})
	})
}

func (e *evaluator) typedef(n, arguments ref) set {
	switch typ, parameters := n.kid(0), n.kid(1); {
	case parameters.len() > 0:
		return e.apply(e.eval(typ), &env{parameters: parameters, source: value{arguments: arguments}})
	case arguments.id != 0 && typ.op() == ir.Reference && typ.len() == 1: // it only imports a generic type
		return e.nested(func() set { return e.instantiate(typ.kid(0), arguments) })
	}
	return e.eval(n.kid(0))
}

// An instantiation is a type in an environment.
type instantiation struct {
	at  ref
	env *env
}

// concrete replaces the values that stand for others: a type variable by its
// constraint, and a deferred type by what it comes to.
func (e *evaluator) concrete(values set) set {
	if !values.has(variable) && !values.has(deferred) {
		return values
	}
	return values.flatMap(func(v value) set {
		if v.kind != variable && v.kind != deferred {
			return set{v}
		}
		return solve(e, e.forced, instantiation{v.at, v.env}, func(*result) set {
			switch v.at.op() {
			case ir.Index:
				return e.concrete(e.index(v))
			case ir.Conditional:
				return e.concrete(e.conditional(v))
			}
			return e.concrete(e.eval(v.at.kid(0)))
		})
	})
}

// index returns the values of owner[key].
func (e *evaluator) index(v value) set {
	owners := e.concrete(e.apply(e.eval(v.at.kid(0)), v.env))
	if computed := v.at.kid(2).text(); computed != "" {
		if found := e.members(owners, computed); found.has(declaration) {
			return e.load(found)
		}
	}
	keys := e.apply(e.eval(v.at.kid(1)), v.env)
	return e.concrete(keys).orAnything().flatMap(func(key value) set {
		if key.kind == literal {
			if found := e.members(owners, key.name); found.has(declaration) {
				return e.load(found)
			}
		}
		return owners.flatMap(e.indexed)
	})
}

// indexed returns what v has under any key.
func (e *evaluator) indexed(v value) set {
	if v.kind != instance {
		return anything()
	}
	return e.load(e.inherited(v, v, ir.IndexMember)).orAnything()
}

func (e *evaluator) item(v value, position int) set {
	if v.isTuple() && position < v.arguments.len() {
		return e.apply(e.eval(v.arguments.kid(position)), v.env)
	}
	return e.element(v)
}

// element returns what iterating over v gives.
func (e *evaluator) element(v value) set { return e.unwrap(v, "Iterable").orAnything() }

// unwrap returns the type argument of v as an instance of a standard type, if it is one.
func (e *evaluator) unwrap(v value, standard string) set {
	for _, wrapper := range e.builtin(standard, ref{}) {
		if same, ok := e.as(v, wrapper.at); ok {
			return e.argument(same, 0).orAnything()
		}
	}
	return nil
}

func (e *evaluator) awaited(values set) set {
	return values.flatMap(func(v value) set {
		if v.kind == deferred {
			return e.nested(func() set { return e.awaited(e.concrete(set{v})) })
		}
		if held := e.unwrap(v, "Promise"); held != nil {
			return e.nested(func() set { return e.awaited(held) })
		}
		return set{v}
	})
}

// conditional returns the branches that a conditional type may take.
func (e *evaluator) conditional(v value) set {
	n := v.at
	against, inferred := e.apply(e.eval(n.kid(1)), v.env), n.kid(2)
	checked := e.concrete(e.apply(e.eval(n.kid(0)), v.env))
	branch := func(kid int, in *env) set { return e.apply(e.eval(n.kid(kid)), in) }
	if len(checked) == 0 {
		return branch(4, v.env)
	}
	return checked.flatMap(func(one value) set {
		in := v.env
		if bare := e.eval(n.kid(0)); len(bare) == 1 && bare[0].kind == variable && len(checked) > 1 {
			// Each member of a union is checked, and stands for it, alone.
			in = (&env{owner: bare[0].at, source: one}).andThen(in)
		}
		find := func(parameter ref, _ int) set { return e.match(parameter, against, func() set { return set{one} }, 0) }
		if inferred.len() > 0 && one.kind != unknown {
			for i := range inferred.len() {
				if len(find(inferred.kid(i), i)) > 0 {
					return branch(3, in.andThen(&env{parameters: inferred, inference: &inference{find: find}}))
				}
			}
		}
		switch e.fits(one, e.concrete(against)) {
		case always:
			return branch(3, in)
		case never:
			return branch(4, in)
		}
		return branch(3, in).with(branch(4, in)...).guessedIf(true)
	})
}

// A verdict says whether a value is of a type.
type verdict uint8

const (
	never verdict = iota
	maybe
	always
)

// fits judges by declared ancestry and by literals, and does not compare structures.
func (e *evaluator) fits(v value, types set) verdict {
	best := never
	for _, t := range types {
		best = max(best, e.fitsOne(v, t))
	}
	return best
}

func (e *evaluator) fitsOne(v, t value) verdict {
	if v.kind == literal && t.kind == instance && e.isPrimitive(t) {
		return always
	}
	_, derives := e.as(v, t.at)
	switch {
	case derives, v.kind == t.kind && v.name != "" && v.name == t.name, v.kind == function && t.kind == function:
		return always
	case v.kind == unknown, t.kind == unknown, v.kind == foreign, t.kind == foreign:
		return maybe
	case t.kind == function && len(e.signatures(v, false)) > 0:
		return always
	case v.kind == literal, t.kind == literal, t.kind == function, t.kind == instance && t.at.unit.isPrelude():
		return never
	case t.kind == instance:
		for i, table := 0, t.at.kid(ir.ShapeMembers); i < table.len(); i++ {
			if name := table.kid(i).text(); isWritten(name) && len(e.member(v, name)) == 0 && t.at.op() == ir.Class {
				return never
			}
		}
	}
	return maybe
}

func (e *evaluator) isPrimitive(v value) bool {
	return v.at.unit.isPrelude() && v.at.op().Defines() && slices.Contains([]string{"String", "Number", "Boolean"}, v.at.def().Name)
}
