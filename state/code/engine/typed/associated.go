package typed

import (
	"slices"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// applied returns the value of an Apply. A Label among its arguments fixes an associated
// type, as in Iterator<Item = T>, and is kept as a binding of that node.
func (e *evaluator) applied(n ref) value {
	var args []value
	var fixed bindings
	for _, child := range n.children(1) {
		if child.op() == ir.Label {
			fixed = append(fixed, binding{child, e.eval(child)})
		} else {
			args = append(args, e.eval(child))
		}
	}
	v := e.namedType(n.child(0), args)
	v.outer = append(slices.Clip(v.outer), fixed...)
	return v
}

// fixed returns the associated type of a name that v's own spelling gives.
func (v value) fixed(name string) (value, bool) {
	for _, b := range v.outer {
		if b.parameter.op() == ir.Label && b.parameter.text() == name {
			return b.to, true
		}
	}
	return value{}, false
}

// project returns the member type of a name that a type has.
func (e *evaluator) project(on value, name string) value {
	if on.static = false; e.Exhausted() {
		return value{}
	}
	e.Descend()
	defer e.Ascend()
	for _, t := range e.upperBounds(on) {
		if v, ok := t.fixed(name); ok {
			return v.guessedIf(on.likely)
		}
		for _, f := range e.lineage(t) {
			if v, ok := f.as.fixed(name); ok {
				return e.substitute(v, e.envOf(t)).guessedIf(on.likely)
			}
		}
	}
	found := e.model.declaredMember(on, query{name: name, want: wantType})
	abstract := len(found) > 0 && found[0].decl.op() == ir.Alias && !found[0].decl.value().exists()
	switch {
	case on.kind == variable || on.kind == projection, abstract && found[0].decl.inputs().exists():
		return value{kind: projection, name: name, args: []value{on}}
	case len(found) > 0:
		return e.typeOf(found[0], nil)
	}
	if inner, ok := e.unwrap(on, e.rules.Deref); ok && inner.known() {
		return e.project(inner, name)
	}
	return value{}
}
