package typed

import (
	"slices"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// own returns the type of "this" within a declaration: List<T> within List, with T a type variable.
func (e *evaluator) own(decl ref) value {
	v := value{kind: instance, decl: decl}
	for _, parameter := range decl.generics().children(0) {
		v.args = append(v.args, value{kind: variable, decl: parameter})
	}
	for around := decl.owner(); around.hasMembers(); around = around.owner() {
		for _, parameter := range around.generics().children(0) {
			v.outer = append(v.outer, binding{parameter, value{kind: variable, decl: parameter}})
		}
	}
	return v
}

// envOf returns what an instance binds the type parameters of its type to.
func (e *evaluator) envOf(v value) bindings {
	if v.kind != instance {
		return nil
	}
	return e.bind(v.outer, v.decl.generics(), v.args)
}

// bind adds a binding for each of a list of type parameters.
func (e *evaluator) bind(env bindings, parameters ref, args []value) bindings {
	for i, parameter := range parameters.children(0) {
		env = env.with(parameter, e.model.typeArgument(parameter, args[min(i, len(args)):], env))
	}
	return env
}

func (e *evaluator) isWildcard(v value) bool {
	return v.approximate && v.known() && v.fullName() == e.rules.Root
}

// typeArgument takes, for want of a known argument, the parameter's default or else its bound.
func (e classes) typeArgument(parameter ref, args []value, env bindings) value {
	if len(args) > 0 && args[0].known() && (!e.isWildcard(args[0]) || !parameter.inputs().exists()) {
		return args[0]
	}
	if given := parameter.value(); given.exists() {
		return e.evalIn(given, env)
	}
	bound := e.evalIn(parameter.inputs().child(0), env.with(parameter, value{}))
	bound.approximate = true
	return bound
}

// bindRest is bind for those of the type parameters that env lacks.
func (e *evaluator) bindRest(env bindings, parameters ref) bindings {
	for _, parameter := range parameters.children(0) {
		if _, ok := env.of(parameter); !ok {
			env = env.with(parameter, e.model.typeArgument(parameter, nil, env))
		}
	}
	return env
}

// substitute replaces the variables in v that env binds.
func (e *evaluator) substitute(v value, env bindings) value {
	switch {
	case len(env) == 0:
		return v
	case v.kind == variable:
		parameter := v.decl
		if parameter.op() == ir.Type {
			parameter = ref{}
		}
		if to, ok := env.of(parameter); ok {
			to.static = v.static
			return to.guessedIf(v.likely)
		}
		return v
	case len(v.args) == 0 && len(v.outer) == 0:
		return v
	case e.Exhausted():
		return value{}
	}
	e.Descend()
	defer e.Ascend()
	v.args, v.outer = slices.Clone(v.args), e.compose(v.outer, env)
	for i, arg := range v.args {
		v.args[i] = e.substitute(arg, env)
	}
	if v.kind == projection {
		projected := e.project(v.arg(0), v.name)
		projected.static = v.static
		return projected
	}
	return v
}

// compose returns inner with env substituted in what it binds.
func (e *evaluator) compose(inner, env bindings) bindings {
	composed := slices.Clone(inner)
	for i := range composed {
		composed[i].to = e.substitute(composed[i].to, env)
	}
	return composed
}

// as converts v to a supertype: ArrayList<String> as Iterable is Iterable<String>. It reports whether v has it.
func (e *evaluator) as(v, ancestor value) (value, bool) {
	for _, t := range e.upperBounds(v) {
		if sameType(t, ancestor) {
			return t, true
		}
		for _, f := range e.lineage(t) {
			if sameType(f.as, ancestor) {
				return e.substitute(f.as, e.envOf(t)).guessedIf(v.likely), true
			}
		}
	}
	return value{}, false
}

// isAmong reports whether v is the type variable of one of a List of type parameters.
func isAmong(v value, parameters ref) bool {
	if v.kind == variable {
		for _, parameter := range parameters.children(0) {
			if parameter == v.decl {
				return true
			}
		}
	}
	return false
}

// boxed returns v as a type argument can be.
func (e *evaluator) boxed(v value) value {
	if v.nameOnly() && e.rules.Boxed != nil && e.rules.Boxed(v.name) != "" {
		return e.path(e.rules.Boxed(v.name)).guessedIf(v.likely)
	}
	return v
}

// unify infers type arguments: it adds to env the bindings of the free type parameters
// under which the formal type of a parameter equals the actual type of its argument.
func (e *evaluator) unify(env bindings, free ref, formal, actual value, depth int) bindings {
	switch {
	case !free.exists() || !actual.known() || actual.kind == null || actual.kind == closure || actual.static || depth > maxNesting:
		return env
	case isAmong(formal, free):
		actual = e.boxed(actual)
		actual.direct = false
		if earlier, ok := env.of(formal.decl); ok {
			joined, _ := e.model.join(earlier, actual)
			return env.with(formal.decl, joined)
		}
		env = env.with(formal.decl, actual)
		for _, bound := range formal.decl.inputs().children(0) {
			env = e.unify(env, free, e.eval(bound), actual, depth+1)
		}
		return env
	case e.rules.AssociatedTypes && len(formal.outer) > 0:
		for _, fixed := range formal.outer {
			env = e.unify(env, free, fixed.to, e.project(actual, fixed.parameter.text()), depth+1)
		}
		return env
	case len(formal.args) == 0:
		return env
	case formal.kind == function:
		actual = e.signature(actual)
	case formal.kind == instance:
		view, ok := e.as(actual, formal)
		if !ok { // the type that a context expects is the wider one
			formal, ok = e.as(formal, actual)
			view = actual
		}
		if actual = view; !ok {
			return env
		}
	default:
		return env
	}
	for i, arg := range formal.args {
		env = e.unify(env, free, arg, actual.arg(i).guessedIf(actual.likely), depth+1)
	}
	return env
}
