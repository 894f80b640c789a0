package python

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// maxAncestors bounds a method resolution order.
const maxAncestors = 128

// order returns the method resolution order of the Class at n. Its entries are
// classes, foreign classes and unknowns, with type arguments in n's own terms.
func (e *evaluator) order(n ref) []value {
	if order, ok := e.orders[n]; ok {
		return order
	}
	order := []value{{kind: class, at: n}}
	if e.Exhausted() || e.ordering == maxAncestors { // what lies beyond would be cut off
		return append(order, value{})
	}
	e.orders[n] = order // what a class that inherits from itself finds
	e.Descend()
	e.ordering++
	var lines [][]value
	var direct []value
	for i, bases := 0, n.kid(ir.ClassBases); i < bases.len(); i++ {
		if base := e.base(bases.kid(i)); base.kind != class || base.at != n {
			lines, direct = append(lines, e.ancestry(base)), append(direct, base)
		}
	}
	e.ordering--
	e.Ascend()
	if len(lines) == 1 && !hasClass(lines[0], order[0]) { // there is nothing to merge
		order = append(order, lines[0][:min(len(lines[0]), maxAncestors-1)]...)
	} else {
		order = linearise(order, append(lines, direct))
	}
	e.orders[n] = order
	return order
}

// base returns the one class that a base expression is taken for.
func (e *evaluator) base(n ref) value {
	values := e.eval(n)
	for _, k := range [...]kind{class, foreign} {
		if i := slices.IndexFunc(values, func(v value) bool { return v.kind == k }); i >= 0 {
			v := values[i]
			return value{kind: k, at: v.at, name: v.name, arguments: v.arguments, likely: v.likely || len(values) > 1}
		}
	}
	return value{at: n}
}

// ancestry returns the order of a base, in terms of its type arguments.
func (e *evaluator) ancestry(base value) []value {
	if base.kind != class {
		return []value{base}
	}
	line := e.order(base.at)
	if base.arguments == nil && !base.likely {
		return line
	}
	line = slices.Clone(line)
	for i := range line {
		line[i] = e.seenFrom(base, line[i])
		line[i].likely = line[i].likely || base.likely
	}
	return line
}

func sameClass(a, b value) bool { return a.at == b.at && a.name == b.name }

// linearise is C3's merge. Where Python would refuse the bases, it takes the first.
func linearise(order []value, lines [][]value) []value {
	for len(order) < maxAncestors {
		lines = slices.DeleteFunc(lines, func(line []value) bool { return len(line) == 0 })
		if len(lines) == 0 {
			break
		}
		next := lines[max(0, slices.IndexFunc(lines, func(candidate []value) bool {
			return !slices.ContainsFunc(lines, func(line []value) bool { return hasClass(line[1:], candidate[0]) })
		}))][0]
		if !hasClass(order, next) {
			order = append(order, next)
		}
		for i, line := range lines {
			if sameClass(line[0], next) {
				lines[i] = line[1:]
			}
		}
	}
	return order
}

func hasClass(classes []value, c value) bool {
	return slices.ContainsFunc(classes, func(v value) bool { return sameClass(v, c) })
}

// extends reports whether the Class at n has a foreign ancestor that passes a test.
func (e *evaluator) extends(n ref, test func(name string) bool) bool {
	return slices.ContainsFunc(e.order(n), func(v value) bool { return v.kind == foreign && test(v.name) })
}

func (e *evaluator) members(of set, name string) set {
	return of.flatMap(func(v value) set { return e.member(v, name) })
}

// member returns what v.name denotes.
func (e *evaluator) member(v value, name string) set {
	switch v.kind {
	case module:
		return e.moduleMember(*v.location, name)
	case class, instance:
		return e.classMember(v, name)
	case super:
		order := e.order(v.bound.receiver.at)
		after := slices.IndexFunc(order, func(c value) bool { return c.at == v.at }) + 1
		found, opaque := e.search(order[after:], binding{receiver: v.bound.receiver}, name)
		if found == nil {
			return inherited(opaque, name, false)
		}
		return found
	case generic:
		return e.members(v.argument(0), name)
	case typeVar:
		return e.members(v.argument(0).flatMap(classOf), name)
	case foreign:
		return set{{kind: foreign, name: dotted(v.name, name), bound: v.bound}}
	case object:
		if supplied, ok := e.ormMember(v, name); ok {
			return supplied
		}
		return set{{kind: foreign, name: dotted(v.name, name), bound: &binding{receiver: v}}}
	}
	return anything()
}

func (e *evaluator) classMember(v value, name string) set {
	if name == "__class__" && v.kind == instance {
		return set{v.as(class)}
	}
	private := strings.HasPrefix(name, "__") && !strings.HasSuffix(name, "__")
	order := e.order(v.at)
	found, opaque := e.search(order, binding{receiver: v, dynamic: v.open && !private}, name)
	if found != nil {
		return found
	}
	if supplied, ok := e.ormMember(v, name); ok {
		return supplied
	}
	if v.kind == instance && handsOutItems(name) {
		if base, ok := e.containerBase(v); ok {
			return e.member(base, name)
		}
	}
	for _, c := range order {
		if v.kind == class && c.kind == class && c.at.kid(ir.ClassMeta).id != 0 {
			if meta := e.base(c.at.kid(ir.ClassMeta)); meta.kind == class {
				if found, _ := e.search(e.order(meta.at), binding{receiver: meta.as(instance)}, name); found != nil {
					return found
				}
			}
		}
	}
	return inherited(opaque, name, v.open)
}

// inherited returns what a name denotes that no class of the checkout supplies. Any
// subclass of an open receiver might.
func inherited(opaque []value, name string, open bool) set {
	switch {
	case open || slices.ContainsFunc(opaque, value.isUnknown):
		return anything()
	case len(opaque) > 0:
		return set{{kind: foreign, name: dotted(opaque[0].name, name), bound: &binding{receiver: opaque[0].as(object)}}}
	case strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__"):
		return set{{kind: foreign, name: dotted("object", name)}}
	}
	return anything()
}

// search looks name up along an order. It also returns the classes that it passed
// without being able to look inside.
func (e *evaluator) search(order []value, how binding, name string) (found set, opaque []value) {
	for _, c := range order {
		if c.kind != class {
			if !addsNoMembers(c.name) {
				opaque = append(opaque, c)
			}
			continue
		}
		node, ok := c.at.kid(ir.ClassTable).lookup(name)
		if !ok {
			continue
		}
		bound := how
		bound.owner = e.seenFrom(how.receiver, c)
		members := slices.Clone(e.denote(node))
		for i, m := range members {
			if m.kind == function || m.kind == variable || m.kind == property {
				members[i].bound = &bound
			}
		}
		// An assignment through self uses the slot or the property that a base has.
		if found != nil && slices.ContainsFunc(members, func(m value) bool { return m.kind == property }) {
			found = nil
		}
		found = found.with(members.guessedIf(c.likely || found == nil && len(opaque) > 0)...)
		if slices.ContainsFunc(members, func(m value) bool { return m.kind != variable || m.at.op() != ir.Field }) {
			break
		}
	}
	return found, opaque
}

// loadMember returns what a variable holds, as its receiver sees it if it has one.
func (e *evaluator) loadMember(v value) set {
	held := e.eval(v.at)
	if v.bound == nil {
		return held
	}
	if v.at.op() == ir.Field {
		return e.substitute(held, &frame{bound: v.bound})
	}
	owner := v.bound.owner
	if e.extends(owner.at, isEnum) && !strings.HasPrefix(v.at.def().Name, "_") && v.at.kid(0).op() != ir.Instance {
		return set{{kind: instance, at: owner.at}}
	}
	return e.substitute(held, &frame{bound: v.bound}).flatMap(func(h value) set {
		if manager, ok := e.managing(h, v.bound.receiver); ok {
			return manager
		}
		switch h.kind {
		case function:
			if h.bound == nil {
				h.bound = v.bound
			}
		case instance:
			if got, ok := e.special(h, "__get__"); ok {
				return got.guessedIf(v.bound.receiver.kind == class)
			}
		}
		return set{h}
	})
}

// special returns the result of a special method of an instance, if it has one.
func (e *evaluator) special(v value, name string) (set, bool) {
	if v.kind != instance || e.Exhausted() {
		return anything(), false
	}
	found, _ := e.search(e.order(v.at), binding{receiver: v}, name)
	if found == nil {
		return anything(), false
	}
	e.Descend()
	defer e.Ascend()
	return e.load(found).flatMap(func(m value) set { return e.result(m, ref{}) }), true
}

func (e *evaluator) super(n ref) set {
	return e.eval(n.kid(0)).flatMap(func(c value) set {
		if c.kind != class {
			return anything()
		}
		receiver := value{kind: instance, at: c.at}
		if given := e.eval(n.kid(1)); len(given) == 1 && (given[0].kind == class || given[0].kind == instance) {
			if hasClass(e.order(given[0].at), c) {
				receiver = given[0]
			}
		}
		return set{{kind: super, at: c.at, bound: &binding{receiver: receiver}}}
	})
}

// constructors returns the __new__ and __init__ that a call of a class runs.
func (e *evaluator) constructors(c value) set {
	var all set
	for _, name := range constructorNames() {
		found, _ := e.search(e.order(c.at), binding{receiver: c.as(instance), dynamic: c.open}, name)
		all = all.with(slices.DeleteFunc(slices.Clone(found), func(m value) bool { return m.kind != function })...)
	}
	return all
}

func constructorNames() [2]string { return [...]string{"__init__", "__new__"} }

// keywordField returns the field that a keyword argument of a class sets when the
// constructor is generated, as a dataclass's is.
func (e *evaluator) keywordField(c value, name string) set {
	if c.kind != class || len(e.constructors(c)) > 0 {
		return nil
	}
	found, _ := e.search(e.order(c.at), binding{receiver: c}, name)
	return slices.DeleteFunc(slices.Clone(found), func(m value) bool { return m.kind != variable })
}
