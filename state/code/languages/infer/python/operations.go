package python

import (
	"slices"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// index returns what the Index, Item or Slice at n takes from v.
func (e *evaluator) index(v value, n ref) set {
	if rows, ok := e.rows(v); ok {
		if n.op() == ir.Slice {
			return set{v}
		}
		return rows
	}
	switch v.kind {
	case class, foreign:
		if v.kind == class && e.extends(v.at, isEnum) {
			return set{v.as(instance)}
		}
		if v.bound != nil {
			return foreignPart(v.name)
		}
		return e.specialise(v, n)
	case instance:
		if item, ok := e.special(v, "__getitem__"); ok {
			return item
		}
		if n.op() == ir.Item {
			if field, ok := e.tupleField(v, n.unit.Number(n.id)); ok {
				return e.load(e.member(v, field))
			}
		}
		if base, ok := e.containerBase(v); ok {
			return e.index(base, n)
		}
	case object:
		switch {
		case n.op() == ir.Slice:
			if v.arguments != nil && v.arguments.fixed {
				return objectOf("tuple", e.element(v))
			}
			return set{v}
		case isMapping(v.name):
			return v.argument(1)
		case n.op() == ir.Item && v.arguments != nil && v.arguments.fixed:
			return v.argument(n.unit.Number(n.id))
		}
		return e.element(v)
	}
	return anything()
}

// tupleField returns the name of a named tuple's field at an index.
func (e *evaluator) tupleField(v value, index int) (string, bool) {
	order := e.order(v.at)
	i := slices.IndexFunc(order, func(c value) bool { return typingName(c.name) == "namedtuple" })
	if i < 1 || order[i-1].kind != class {
		return "", false
	}
	var fields []*lang.Def
	for j, table := 0, order[i-1].at.kid(ir.ClassTable); j < table.len(); j++ {
		if field := table.kid(j).kid(0); field.op() == ir.Variable && field.kid(0).op() == ir.Instance {
			fields = append(fields, field.def())
		}
	}
	if index >= len(fields) {
		return "", false
	}
	slices.SortFunc(fields, func(a, b *lang.Def) int { return int(a.At) - int(b.At) })
	return fields[index].Name, true
}

// containerBase returns an instance as the standard container that it extends.
func (e *evaluator) containerBase(v value) (value, bool) {
	for _, c := range e.order(v.at) {
		if c.kind == foreign && c.arguments != nil && typingName(c.name) != "" && !addsNoMembers(c.name) {
			return e.seenFrom(v, c).as(object), true
		}
	}
	return value{}, false
}

func (e *evaluator) elements(iterables set) set { return iterables.flatMap(e.element) }

// element returns what iterating over v yields.
func (e *evaluator) element(v value) set {
	if rows, ok := e.rows(v); ok {
		return rows
	}
	switch v.kind {
	case class:
		if e.extends(v.at, isEnum) {
			return set{v.as(instance)}
		}
	case instance:
		for _, names := range [...][2]string{{"__iter__", "__next__"}, {"__aiter__", "__anext__"}} {
			if iterators, ok := e.special(v, names[0]); ok {
				return iterators.flatMap(func(iterator value) set {
					if iterator.kind == object {
						return e.element(iterator)
					}
					next, _ := e.special(iterator, names[1])
					return next.flatMap(awaitedIfAsync)
				})
			}
		}
		if base, ok := e.containerBase(v); ok {
			return e.element(base)
		}
	case object:
		switch {
		case v.arguments != nil && v.arguments.fixed:
			return set{}.with(slices.Concat(v.arguments.sets...)...)
		case v.arguments != nil && typingName(v.name) != "":
			return v.argument(0)
		}
		return foreignPart(v.name)
	}
	return anything()
}

func awaited(v value) set {
	switch typingName(v.name) {
	case "awaitable", "future", "task":
		return v.argument(0)
	case "coroutine":
		return v.argument(2)
	}
	return anything()
}

// awaitedIfAsync awaits v if it is a coroutine's result.
func awaitedIfAsync(v value) set {
	if v.kind == object && v.name == "Awaitable" {
		return awaited(v)
	}
	return set{v}
}

// entered returns what "with v as x" binds.
func (e *evaluator) entered(v value) set {
	if v.kind == object {
		switch typingName(v.name) {
		case "contextmanager", "asynccontextmanager", "abstractcontextmanager", "abstractasynccontextmanager":
			return v.argument(0)
		}
		return set{v}
	}
	for _, name := range [...]string{"__enter__", "__aenter__"} {
		if result, ok := e.special(v, name); ok {
			return result.flatMap(awaitedIfAsync)
		}
	}
	if v.kind == instance { // a library's base class supplies it, and most return self
		return set{v}.guessedIf(true)
	}
	return anything()
}

// operate returns the result of the Operator at n.
func (e *evaluator) operate(n ref) set {
	left, method := e.eval(n.kid(0)), n.text()
	isType := func(v value) bool { return v.kind == class || v.kind == typeVar || v.kind == foreign }
	if method == "__or__" && (len(left) == 0 || slices.ContainsFunc(left, isType)) {
		return left.with(e.eval(n.kid(1))...)
	}
	return left.flatMap(func(v value) set {
		switch {
		case v.kind != object:
			result, _ := e.special(v, method)
			return result
		case method == "__add__" && v.arguments != nil:
			return objectOf(v.name, e.element(v).with(e.elements(e.eval(n.kid(1)))...))
		case v.arguments != nil || isSealed(v.name):
			return set{v}
		}
		return anything()
	})
}
