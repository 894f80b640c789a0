package python

import (
	"slices"

	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// call returns what the Call at n gives if it calls callee.
func (e *evaluator) call(callee value, n ref) set {
	if callee.kind == foreign || callee.isUnknown() {
		if rows, ok := e.ormCall(callee, n); ok {
			return rows
		}
	}
	switch callee.kind {
	case function:
		return e.result(callee, n)
	case class:
		return set{e.construct(callee, n)}
	case instance:
		result, _ := e.special(callee, "__call__")
		return result
	case typeVar:
		return set{callee.as(generic)}
	case foreign:
		return e.callForeign(callee, n)
	case object:
		if typingName(callee.name) == "callable" {
			return callee.argument(1)
		}
	}
	return anything()
}

// code returns the Function node of a function, without its wrapper.
func (v value) code() ref {
	if op := v.at.op(); op == ir.Static || op == ir.ClassMethod {
		return v.at.kid(0)
	}
	return v.at
}

// result returns what a function returns for a Call, which may be absent.
func (e *evaluator) result(f value, call ref) set {
	if f.kind != function {
		return anything()
	}
	return e.substitute(e.eval(f.code().kid(0)), &frame{bound: f.bound, function: f, call: call})
}

// construct returns the instance that a Call of a class makes, with the type
// arguments that its constructor's arguments imply.
func (e *evaluator) construct(c value, call ref) value {
	made := c.as(instance)
	if c.arguments != nil || c.self {
		return made
	}
	parameters := e.typeParameters(c.at)
	if len(parameters) == 0 {
		return made
	}
	constructors := e.constructors(c)
	if len(constructors) == 0 {
		return made
	}
	sets := make([]set, len(parameters))
	for i, p := range parameters {
		if sets[i] = e.solve(p, &frame{function: constructors[0], call: call}); sets[i] == nil {
			sets[i] = anything()
		}
	}
	return made.withArguments(sets...)
}

// A frame is what gives meaning to self, type variables and parameters.
type frame struct {
	bound    *binding
	function value // if kind is function
	call     ref
}

// maxNesting bounds how deep into type arguments anything looks.
const maxNesting = 4

func (e *evaluator) substitute(s set, c *frame) set { return e.substituteAt(s, c, 0) }

func (e *evaluator) substituteAt(s set, c *frame, depth int) set {
	if !slices.ContainsFunc(s, value.isRelative) {
		return s
	}
	if depth > maxNesting || e.Exhausted() {
		return anything()
	}
	return s.flatMap(func(v value) set {
		switch {
		case v.self && c.bound != nil && hasClass(e.order(c.bound.receiver.at), v):
			return set{c.bound.receiver.as(v.kind)}
		case v.kind == parameter && c.function.kind == function:
			if passed, ok := e.passed(v.at, c); ok {
				return passed
			}
		case v.kind == generic:
			if actual := e.actual(v.at, c); actual != nil {
				return actual
			}
		case v.kind == typeVar:
			if actual := e.actual(v.at, c); actual != nil {
				return actual.flatMap(classOf)
			}
		case v.arguments != nil:
			replaced := arguments{sets: make([]set, len(v.arguments.sets)), fixed: v.arguments.fixed}
			for i, argument := range v.arguments.sets {
				replaced.sets[i] = e.substituteAt(argument, c, depth+1)
			}
			v.arguments = &replaced
		}
		return set{v}
	})
}

func (v value) isRelative() bool {
	return v.self || v.arguments != nil || v.kind == parameter
}

// passed returns what a call passes for a Parameter, if that is one of the callee's.
func (e *evaluator) passed(p ref, c *frame) (set, bool) {
	position, positional, ok := c.position(p)
	switch {
	case !ok:
		return nil, false
	case position < 0 && c.function.at.op() == ir.ClassMethod:
		return set{c.function.bound.receiver.as(class)}, true
	case position < 0:
		return set{c.function.bound.receiver}, true
	case c.call.unit == nil:
		return anything(), true
	}
	if argument, ok := c.argument(p, position, positional); ok {
		return e.eval(argument), true
	}
	return e.eval(p.kid(ir.ParameterDefault)), true
}

// position returns where a call has the argument for one of the function's kids, which is -1 for
// its receiver, and whether it can be given by position at all.
func (c *frame) position(p ref) (position int, positional, ok bool) {
	code := c.function.code()
	if f := c.function; f.bound != nil && f.at.op() != ir.Static {
		if f.bound.receiver.kind == instance || f.at.op() == ir.ClassMethod {
			position = -1
		}
	}
	positional = true
	for i := 1; code.kid(i) != p; i++ {
		if i >= code.len() {
			return 0, false, false
		}
		position, positional = position+1, positional && code.kid(i).id != 0
	}
	return position, positional, true
}

// argument returns what the call gives for a Parameter. That is no node if a splat may give it.
func (c *frame) argument(p ref, position int, positional bool) (ref, bool) {
	for i := 1; i < c.call.len(); i++ {
		switch argument := c.call.kid(i); {
		case argument.op() != ir.Keyword:
			if positional && i-1 == position {
				return argument, true
			}
		case argument.text() == p.text():
			return argument, true
		case argument.text() == "*":
			return ref{unit: c.call.unit}, true
		}
	}
	return ref{}, false
}

// actual returns the instances that a type variable stands for, or nothing.
func (e *evaluator) actual(variable ref, c *frame) set {
	if c.bound != nil && c.bound.owner.kind == class {
		if i := slices.Index(e.typeParameters(c.bound.owner.at), variable); i >= 0 {
			if given := c.bound.owner.argument(i); len(given) != 1 || given[0].kind != unknown {
				return given
			}
		}
	}
	if c.function.kind != function {
		return nil
	}
	return e.solve(variable, c)
}

// solve returns what a call's arguments make of a type variable, or nothing.
func (e *evaluator) solve(variable ref, c *frame) set {
	var solution set
	for i, code := 1, c.function.code(); i < code.len(); i++ {
		if p := code.kid(i); p.kid(0).id != 0 {
			declared := e.eval(p.kid(0))
			if slices.ContainsFunc(declared, value.isRelative) {
				passed, _ := e.passed(p, c)
				solution = solution.with(e.unify(variable, declared, passed, 0)...)
			}
		}
	}
	if !slices.ContainsFunc(solution, func(v value) bool { return v.kind != unknown }) {
		return nil
	}
	return solution
}

// unify returns the part of given that lies where declared has a type variable.
func (e *evaluator) unify(variable ref, declared, given set, depth int) set {
	if depth > maxNesting || e.Exhausted() {
		return nil
	}
	return declared.flatMap(func(d value) set {
		switch {
		case d.kind == generic && d.at == variable:
			return given
		case d.kind == typeVar && d.at == variable:
			return e.instances(given)
		case d.arguments == nil || d.kind != object && d.kind != instance:
			return nil
		case d.kind == object && typingName(d.name) == "callable":
			results := given.flatMap(func(g value) set { return e.call(g, ref{variable.unit, 0}) })
			return e.unify(variable, d.argument(1), results, depth+1)
		case d.kind == object && len(d.arguments.sets) == 1:
			return e.unify(variable, d.argument(0), e.elements(given), depth+1)
		}
		var found set
		for i, part := range d.arguments.sets {
			parts := given.flatMap(func(g value) set { return e.upcast(g, d).argument(i) })
			found = found.with(e.unify(variable, part, parts, depth+1)...)
		}
		return found
	})
}

// upcast returns v with the type arguments that it has as an instance of ancestor.
func (e *evaluator) upcast(v, ancestor value) value {
	if v.kind != instance {
		return v
	}
	for _, c := range e.order(v.at) {
		if sameClass(c, ancestor) {
			return e.seenFrom(v, c)
		}
	}
	return value{}
}

// seenFrom returns an entry of v's order with v's type arguments filled in.
func (e *evaluator) seenFrom(v, ancestor value) value {
	switch {
	case v.arguments == nil:
	case ancestor.at == v.at:
		ancestor.arguments = v.arguments
	case ancestor.arguments != nil:
		return e.substitute(set{ancestor}, &frame{bound: &binding{receiver: v, owner: v.as(class)}})[0]
	}
	return ancestor
}

// typeParameters returns the type variables of the Class at n, in order.
func (e *evaluator) typeParameters(n ref) []ref {
	var parameters []ref
	for i, declared := 0, n.kid(ir.ClassParameters); i < declared.len(); i++ {
		parameters = append(parameters, declared.kid(i))
	}
	for i, bases := 0, n.kid(ir.ClassBases); i < bases.len(); i++ {
		if bases.kid(i).op() != ir.Index {
			continue
		}
		base := e.base(bases.kid(i))
		if base.arguments == nil {
			continue
		}
		if addsNoMembers(base.name) { // Generic[...] fixes the order
			parameters = nil
		}
		for _, v := range slices.Concat(base.arguments.sets...) {
			if v.kind == generic && !slices.Contains(parameters, v.at) {
				parameters = append(parameters, v.at)
			}
		}
	}
	return parameters
}
