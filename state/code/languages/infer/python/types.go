package python

import (
	"slices"

	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// instances returns the values that types describe. A type is a value like any
// other, so an alias of one needs no rule of its own.
func (e *evaluator) instances(types set) set {
	return types.flatMap(func(t value) set {
		switch t.kind {
		case class:
			t.open = true
			return set{t.as(instance)}
		case typeVar:
			return set{t.as(generic)}
		case object: // the tuple of an except clause or of isinstance
			if t.arguments != nil && t.arguments.fixed && !e.Exhausted() {
				return e.instances(slices.Concat(t.arguments.sets...))
			}
		case foreign:
			switch typingName(t.name) {
			case "any", "object":
			case "noreturn", "never":
				return nil
			case "type":
				return t.argument(0).flatMap(classOf)
			default:
				return set{{kind: object, name: t.name, arguments: t.arguments}}
			}
		}
		return anything()
	})
}

func classOf(v value) set {
	switch v.kind {
	case instance:
		return set{v.as(class)}
	case generic:
		return set{v.as(typeVar)}
	case object:
		return set{v.as(foreign)}
	}
	return anything()
}

// specialise returns the type that the Index at n makes of a generic one.
func (e *evaluator) specialise(t value, n ref) set {
	subscripts := e.evalKids(n, 1)
	if n.op() != ir.Index || len(subscripts) == 0 {
		subscripts = []set{anything()}
	}
	form := typingName(t.name)
	switch form {
	case "optional", "union":
		return set{}.with(slices.Concat(subscripts...)...)
	case "annotated", "classvar", "final", "required", "notrequired", "readonly":
		return subscripts[0]
	case "literal":
		return set{{kind: foreign, name: "str"}}
	}
	if t.name == "sqlalchemy.orm.Mapped" {
		return subscripts[0]
	}
	if t.kind == foreign && form == "" && !isCapitalised(t.name) { // a library's mapping, not a type
		return foreignPart(t.name)
	}
	for i, s := range subscripts {
		subscripts[i] = e.instances(s)
	}
	t = t.withArguments(subscripts...)
	if form == "tuple" { // in tuple[T, ...] the dots are no node
		if t.arguments.fixed = len(subscripts) != 2 || n.kid(2).id != 0; !t.arguments.fixed {
			t.arguments.sets = subscripts[:1]
		}
	}
	return set{t}
}

// assigned returns what a variable holds just after an assignment: the value if it
// is known to be of the checkout's classes, and else what was declared.
func assigned(declared, given set) set {
	vague := func(v value) bool {
		return v.kind != instance && v.kind != class ||
			slices.ContainsFunc(declared, func(d value) bool { return d.at == v.at && d.arguments != nil })
	}
	undeclared := len(declared) == 0 || slices.ContainsFunc(declared, value.isUnknown)
	if len(given) == 0 || slices.ContainsFunc(given, value.isUnknown) || !undeclared && slices.ContainsFunc(given, vague) {
		return declared
	}
	return given
}

// isa reports whether v is certainly an instance of t's class.
func (e *evaluator) isa(v, t value) bool {
	switch v.kind {
	case instance:
		return hasClass(e.order(v.at), t)
	case object:
		return t.kind == object && (v.name == t.name || typingName(v.name) != "" && typingName(v.name) == typingName(t.name))
	}
	return false
}

// narrow returns what values may be, given that they are instances of one of types.
func (e *evaluator) narrow(values, types set) set {
	var out set
	for _, t := range types {
		if t.kind == unknown {
			out = out.with(values...).with(t)
			continue
		}
		t.self = false
		matched := false
		for _, v := range values {
			if e.isa(v, t) {
				out, matched = out.with(v), true
			} else if v.isUnknown() {
				out = out.with(t)
			}
		}
		if !matched {
			out = out.with(t)
		}
	}
	return out
}

// exclude returns the values that need not be instances of any of types.
func (e *evaluator) exclude(values, types set) set {
	return slices.DeleteFunc(slices.Clone(values), func(v value) bool {
		return slices.ContainsFunc(types, func(t value) bool { return !t.self && e.isa(v, t) })
	})
}
