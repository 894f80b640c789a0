package extract

import (
	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// maxNarrowings is how many of the latest tests are remembered.
const maxNarrowings = 24

// A narrowing is the outcome of a test of the expression that is spelt subject.
type narrowing struct {
	subject string
	// variable is the subject's, so that another of its name is left alone.
	variable *variable
	test     id
	op       compact.Op // Narrow or Exclude
}

// outcomes are what is known when a condition holds, and when it fails.
type outcomes struct{ held, failed []narrowing }

func (o outcomes) negated() outcomes { return outcomes{o.failed, o.held} }

func (w *walker) tested(subject node, test id) outcomes {
	subject = core(subject)
	if !w.isName(subject) && subject.Kind() != this {
		return outcomes{}
	}
	text := w.text(subject)
	v := w.scope.find(text, valueMeaning)
	return outcomes{[]narrowing{{text, v, test, ir.Narrow}}, []narrowing{{text, v, test, ir.Exclude}}}
}

// narrowed returns value, which is that of n, after the tests that n has been through.
func (w *walker) narrowed(n node, value id) id {
	text := w.text(n)
	for _, known := range w.narrowings[max(0, len(w.narrowings)-maxNarrowings):] {
		if known.subject == text && known.variable == w.scope.find(text, valueMeaning) {
			value = w.Add(known.op, value, known.test)
		}
	}
	return value
}

// assume adds to what is known, and returns the mark that forget takes.
func (w *walker) assume(known []narrowing) int {
	mark := len(w.narrowings)
	w.narrowings = append(w.narrowings, known...)
	return mark
}

func (w *walker) forget(mark int) { w.narrowings = w.narrowings[:mark] }

// overwritten drops what was known of an expression that is assigned to.
func (w *walker) overwritten(n node) {
	for i := max(0, len(w.narrowings)-maxNarrowings); i < len(w.narrowings); i++ {
		if w.narrowings[i].subject == w.text(n) {
			w.narrowings[i].subject = ""
		}
	}
}

// condition walks an expression whose truth is tested, and returns its value too.
func (w *walker) condition(n node, access compact.Access, p destination) (id, outcomes) {
	switch {
	case n.Kind() == parenthesized && w.docCast(n.Start()) == 0 && first(n).Start() == last(n).Start():
		return w.condition(first(n), access, p)
	case n.Kind() == unary && n.Find(notToken) != nil:
		_, o := w.condition(n.Child(valueField), ir.Inspect, destination{})
		return w.builtin("Boolean"), o.negated()
	case n.Kind() == binary:
		return w.binary(n, p)
	case n.Kind() == call:
		value := w.expression(n, p)
		subject := first(n.Child(argumentsField))
		if subject == nil { // a method that says what "this" is
			subject = n.Child(calleeField).Child(objectField)
		}
		return value, w.tested(subject, value)
	case access == ir.Load:
		return w.expression(n, p), outcomes{}
	}
	return w.access(n, access), outcomes{}
}

func (w *walker) binary(n node, p destination) (id, outcomes) {
	left, right := n.Child(leftField), n.Child(rightField)
	switch operator := n.Child(operatorField).Kind(); operator {
	case andToken:
		_, l := w.condition(left, ir.Inspect, destination{})
		defer w.forget(w.assume(l.held))
		value, r := w.condition(right, ir.Load, p)
		return value, outcomes{held: append(l.held, r.held...)}
	case orToken, coalesceToken:
		a, l := w.condition(left, ir.Load, p)
		defer w.forget(w.assume(l.failed))
		b, r := w.condition(right, ir.Load, p)
		return w.Union(a, b), outcomes{held: w.eitherClass(l.held, r.held), failed: append(l.failed, r.failed...)}
	case instanceofToken:
		w.access(left, ir.Inspect)
		return w.builtin("Boolean"), w.tested(left, w.Add(ir.InstanceOf, w.access(right, ir.Inspect)))
	case equalToken, unequalToken:
		w.access(left, ir.Inspect)
		o := w.discriminated(left, right)
		if operator == unequalToken {
			o = o.negated()
		}
		return w.builtin("Boolean"), o
	}
	w.access(left, ir.Inspect)
	w.access(right, ir.Inspect)
	return w.builtin("String"), outcomes{} // or a number: no member of either is the checkout's
}

// eitherClass returns what follows from "x instanceof A || x instanceof B".
func (w *walker) eitherClass(a, b []narrowing) []narrowing {
	isTest := func(known []narrowing) bool {
		return len(known) == 1 && known[0].op == ir.Narrow && w.Node(known[0].test).Op == ir.InstanceOf
	}
	if !isTest(a) || !isTest(b) || a[0].subject != b[0].subject {
		return nil
	}
	either := a[0]
	either.test = w.Add(ir.InstanceOf, w.Union(w.Node(a[0].test).Kids[0], w.Node(b[0].test).Kids[0]))
	return []narrowing{either}
}

// discriminated walks value, and returns what follows if tag, a member, equals it.
func (w *walker) discriminated(tag, value node) outcomes {
	compared := w.key(value)
	if tag.Kind() != member {
		return outcomes{}
	}
	return w.tested(tag.Child(objectField), w.Named(ir.Equals, w.nameOf(tag.Child(propertyField)).text, compared))
}

func (w *walker) ternary(n node, p destination) id {
	_, o := w.condition(n.Child(conditionField), ir.Inspect, destination{})
	mark := w.assume(o.held)
	a := w.expression(n.Child(thenField), p)
	w.forget(mark)
	defer w.forget(w.assume(o.failed))
	return w.Union(a, w.expression(n.Child(elseField), p))
}

// ifStatement also walks a while loop. After a branch that leaves, the other's outcome holds.
func (w *walker) ifStatement(n node) {
	_, o := w.condition(n.Child(conditionField), ir.Inspect, destination{})
	then, otherwise := n.Child(thenField), n.Child(elseField)
	mark := w.assume(o.held)
	w.statement(then)
	w.statement(n.Child(bodyField))
	w.forget(mark)
	w.assume(o.failed)
	if w.statement(otherwise); !leaves(then) {
		w.forget(mark)
	}
}

func leaves(n node) bool {
	for n.Kind() == block {
		n = last(n)
	}
	return n.Kind() == returnStatement || n.Kind() == jump
}

func (w *walker) switchStatement(n node) {
	tag := core(n.Child(valueField))
	w.access(tag, ir.Inspect)
	w.enter(false)
	defer w.leave()
	var pending []narrowing // the labels that lead to the next statements
	for clause := range n.Child(bodyField).Children() {
		label := clause.Child(valueField)
		pending = append(pending, w.discriminated(tag, label).held...)
		mark := len(w.narrowings)
		if len(pending) > 0 && label != nil {
			either := pending[0]
			var values []id
			for _, known := range pending[:min(len(pending), maxNarrowings)] {
				values = append(values, w.Node(known.test).Kids[0])
			}
			either.test = w.Named(ir.Equals, w.Node(either.test).Text, w.Union(values...))
			w.assume([]narrowing{either})
		}
		for child := range clause.Children() {
			if child.Field() == bodyField {
				w.statement(child)
			}
		}
		if w.forget(mark); leaves(last(clause)) {
			pending = nil
		}
	}
}
