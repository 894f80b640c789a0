package extract

import (
	"cmp"
	"slices"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// assignment walks "left = right". In JavaScript, that is also how exports, classes
// and their members are declared.
func (w *walker) assignment(n node) id {
	left, right := n.Child(leftField), n.Child(rightField)
	if left.Kind() == member {
		if value, ok := w.declaringAssignment(left, right, spanOf(n)); ok {
			return value
		}
	}
	switch left.Kind() {
	case identifier:
		value := w.expression(right, destination{expected: w.lookup(w.nameOf(left).text, valueMeaning), code: true})
		w.pattern(left, value, declaring{})
		return value
	case objectPattern, arrayPattern:
		value := w.expression(right, destination{})
		w.pattern(left, value, declaring{})
		return value
	}
	p := destination{expected: w.access(left, ir.Store)}
	target := p.expected
	if d := w.Node(p.expected); w.untyped && (d.Op == ir.Attribute || d.Op == ir.Index) {
		p.this.value = d.Kids[0]
	}
	declared := w.documented(w.docAt(n.Start()), "@type")
	p.expected = cmp.Or(declared, p.expected)
	value := w.expression(right, p)
	w.move(left, target, value)
	w.overwritten(left)
	own := w.nameOf(left.Child(propertyField))
	if s := w.frame.this.shape; w.untyped && s != nil && left.Kind() == member && left.Child(objectField).Kind() == this && own.isWord() {
		w.fields = append(w.fields, fieldStore{s, own, spanOf(left), cmp.Or(declared, value), declared != 0})
	}
	return value
}

// declaringAssignment walks an assignment to a member, if it declares that member.
func (w *walker) declaringAssignment(left, right node, s span) (id, bool) {
	owner, own := left.Child(objectField), w.nameOf(left.Child(propertyField))
	b := binding{name: own, span: s, value: right, kind: lang.Field, destination: destination{code: true, data: w.scope == w.top}}
	if right.Kind() == object && w.untyped && w.scope == w.top {
		defer w.keepOpen(left, len(w.shapes))
	}
	switch nested := w.opened[w.text(owner)]; {
	case w.isModuleExports(left):
		return w.exportWhole(own, right, s), true
	case w.isExports(owner):
		return w.exportMember(b), true
	case nested != nil && w.scope == w.top && nested.members[own.text] == nil:
		b.this.value = w.access(owner, ir.Inspect)
		defer func(outer string) { w.prefix = outer }(w.prefix)
		w.prefix = nested.prefix
		declaration := w.bind(b)
		nested.members.add(own.text, declaration)
		return declaration, true
	}
	onPrototype := w.untyped && w.lastName(owner) == "prototype" && owner.Kind() == member
	if onPrototype {
		owner = owner.Child(objectField)
	}
	added := w.addedTo(owner)
	if added == nil || !onPrototype && own.text == "prototype" && !w.untyped {
		return 0, false
	}
	held := w.access(owner, ir.Inspect)
	defer func(outer string) { w.prefix = outer }(w.prefix)
	w.prefix = added.prefix
	table := added.statics
	switch b.this = (receiver{value: held}); {
	case onPrototype:
		table, b.this = added.members, w.instanceOf(added)
	case own.text == "prototype":
		added.constructs = true
		if right.Kind() == object {
			w.objectMembers(right, added, destination{code: true, data: b.data, this: w.instanceOf(added)})
		} else {
			added.bases = append(added.bases, w.expression(right, destination{}))
		}
		return 0, true
	}
	if table[own.text] != nil && !isFunction(right) || own.text == ir.Constructor {
		target, value := w.attribute(b.this.value, own, ir.Store), w.expression(right, destination{})
		w.move(left, target, value)
		return value, true
	}
	declaration := w.bind(b)
	table.add(own.text, declaration)
	return declaration, true
}

// keepOpen lets later assignments add members to the object literal that has just been given to
// a member, as in "exports.util = {}". Its shape is the first that was made since a mark.
func (w *walker) keepOpen(member node, mark int) {
	isLiteral := func(s *shape) bool { return s.addedTo == nil }
	if i := slices.IndexFunc(w.shapes[mark:], isLiteral); i >= 0 && w.lastName(member) != "prototype" {
		w.opened[w.text(member)] = w.shapes[mark+i]
	}
}

// addedTo returns the members that assignments give to the variable that n names, or
// nil if they give it none here.
func (w *walker) addedTo(n node) *shape {
	if n.Kind() != identifier {
		return nil
	}
	own := w.nameOf(n)
	v := w.scope.variables[own.text]
	if v == nil && w.untyped && w.scope.find(own.text, valueMeaning) == nil && w.scope.hoists {
		// It may be a function that is declared further on. If not, it stays without a meaning.
		v = w.variable(w.scope, own.text, 0)
	}
	if v == nil || !v.open && v.meaning != 0 {
		return nil
	}
	return w.additions(v, own)
}

func (w *walker) additions(v *variable, own name) *shape {
	if v.added == nil {
		defer w.qualify(own)()
		v.added = w.newShape(ir.Object, 0)
		v.added.addedTo = v
		w.extend(v.node, v.added.node)
	}
	return v.added
}

// functionThis returns the receiver within a function, which in JavaScript is a
// constructor if its name is capitalised.
func (w *walker) functionThis(v *variable, own name) receiver {
	if !w.untyped || !isCapitalised(own.text) {
		return receiver{}
	}
	return w.instanceOf(w.additions(v, own))
}

// inherit reads the calls by which JavaScript without classes makes one extend another.
func (w *walker) inherit(callee, arguments node, values []id) {
	if len(values) != 2 || !w.untyped {
		return
	}
	child := first(arguments)
	switch w.lastName(callee) {
	case "inherits":
		if added := w.addedTo(child); added != nil {
			added.constructs, added.bases = true, append(added.bases, w.Add(ir.Instance, values[1]))
		}
	case "setPrototypeOf", "assign":
		if w.lastName(child) != "prototype" {
			return
		}
		if added := w.addedTo(child.Child(objectField)); added != nil {
			added.constructs, added.bases = true, append(added.bases, values[1])
		}
	}
}
