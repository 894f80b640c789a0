package python

import (
	"slices"

	"github.com/roost/roost/state/code/engine/arity"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// checkCall reports a call that none of the things it may mean can take.
func (c *checker) checkCall(n ref) {
	callees, passed := c.denote(n.kid(0)), arity.ParseArguments(n.text())
	if len(callees) == 0 || slices.ContainsFunc(callees, func(v value) bool { return v.likely || v.kind != function && v.kind != class }) {
		return
	}
	if len(callees) == 1 && callees[0].kind == class && !callees[0].open {
		c.checkAbstract(callees[0])
	}
	var reason string
	var callee lang.Symbol
	name := callees[0].code().def().Name
	for _, v := range slices.Backward(callees) {
		var takes arity.Parameters
		var known bool
		if callee, takes, known = c.signature(v); known {
			reason = takes.Misfit(passed)
		}
		if !known || reason == "" {
			if (!known || passed.Spread) && callee.Def != nil {
				c.Unjudged(callee.Def.Name, callee)
			}
			return
		}
	}
	c.Misfit(lang.Proven, name, callee, reason)
}

// signature returns the definition that a call of a function or a class runs, and what it takes if that is known.
func (c *checker) signature(v value) (callee lang.Symbol, takes arity.Parameters, known bool) {
	if v.kind == class {
		return c.constructorSignature(v)
	}
	code := v.code()
	last := code.kid(code.len() - 1)
	takes, known = arity.Parameters(last.text()), last.op() == ir.Takes && code.unit.file.Facts.Problem == ""
	switch name := code.def().Name; {
	case name == "__new__", v.at.op() == ir.Static:
	case v.bound == nil:
		known = known && v.at.op() != ir.ClassMethod
	case v.at.op() == ir.ClassMethod, v.bound.receiver.kind == instance, name == "__init_subclass__", name == "__class_getitem__":
		takes = takes.Bound()
	default: // a metaclass or a decorator may bind it to the class
		known = known && c.isPlain(v.bound.receiver)
	}
	return code.Symbol(), takes, known
}

// isPlain reports whether a class is as its statements and those of its ancestors say.
func (c *checker) isPlain(v value) bool {
	return !slices.ContainsFunc(c.order(v.at), func(ancestor value) bool {
		if ancestor.kind != class {
			return false
		}
		meta := ancestor.at.kid(ir.ClassMeta)
		return ancestor.likely || ancestor.at.kid(ir.ClassOpen).id != 0 || ancestor.at.unit.file.Facts.Problem != "" || meta.id != 0 && c.base(meta).name != abstractMeta
	})
}

const abstractMeta = "abc.ABCMeta"

func (c *checker) constructorSignature(v value) (callee lang.Symbol, takes arity.Parameters, known bool) {
	order, how := c.order(v.at), binding{receiver: v.as(instance)}
	made, _ := c.search(order, how, "__new__")
	found, opaque := c.search(order, how, "__init__")
	callee, known = v.at.Symbol(), !v.open && made == nil && c.isPlain(v) && len(opaque) == 0 && !c.extends(v.at, isEnum)
	switch {
	case len(found) == 0:
		if len(opaque) > 0 { // a library's constructor is not the checkout's to change
			return lang.Symbol{}, "", false
		}
		return callee, arity.Takes(), known
	case len(found) > 1:
		return callee, "", false
	case found[0].kind == function:
		callee, takes, declared := c.signature(found[0])
		return callee, takes, known && declared
	}
	// A dataclass also takes the fields of those that it extends.
	generated := found[0].at.kid(1)
	alone := !slices.ContainsFunc(order[1:], func(ancestor value) bool { return !addsNoMembers(ancestor.name) })
	return callee, arity.Parameters(generated.text()).Bound(), known && alone && generated.op() == ir.Takes
}

// checkAbstract reports the abstract methods of a class that is being instantiated. Until
// then a class may leave them to its subclasses.
func (c *checker) checkAbstract(v value) {
	order := c.order(v.at)
	enforced := slices.ContainsFunc(order, func(ancestor value) bool {
		return ancestor.name == "abc.ABC" || isProtocol(ancestor.name) ||
			ancestor.kind == class && ancestor.at.kid(ir.ClassMeta).id != 0 && c.base(ancestor.at.kid(ir.ClassMeta)).name == abstractMeta
	})
	if !enforced || !c.isPlain(v) {
		return
	}
	for i, ancestor := range order {
		if ancestor.kind != class {
			if addsNoMembers(ancestor.name) {
				continue
			}
			return // it may implement the rest
		}
		for j, table := 0, ancestor.at.kid(ir.ClassAbstract); j < table.len(); j++ {
			name := table.kid(j).text()
			nearer, _ := c.search(order[:i], binding{receiver: v}, name)
			if member, _ := ancestor.at.Member(name); nearer == nil && len(member.Defs) > 0 {
				c.Lacks(v.at.def().Name, name, member.Defs[0])
			}
		}
	}
}
