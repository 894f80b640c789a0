package java

import (
	"cmp"
	"strings"
)

// A match is a variable that a pattern binds, as s in "x instanceof String s".
// It is in scope only where the pattern is sure to have matched.
type match struct {
	name string
	t    id
}

func (l *lowerer) declare(matches []match) {
	for _, m := range matches {
		l.Local(m.name, m.t)
	}
}

// given lowers n in a block that has some matches.
func (l *lowerer) given(matches []match, n node) id {
	return l.Within(n, func() { l.declare(matches) })
}

// matches lowers a pattern as a test of a subject.
func (l *lowerer) matches(n node, subject id) (all []match) {
	if n.Kind() == pattern {
		return []match{{l.Word(n.Find(identifier)).Text, cmp.Or(l.typ(n.Nth(0)), subject)}}
	}
	if n.Kind() != recordPattern {
		return nil
	}
	l.Apart(n.Nth(1), l.typ(n.Nth(0)), func(component node, part id) { all = append(all, l.matches(component, part)...) })
	return all
}

// logical returns the operator of a binary expression, if that is "&&" or "||".
func (l *lowerer) logical(n node) string {
	if operator := l.Text(n.Find(comparison)); n.Kind() == binary && (operator == "&&" || operator == "||") {
		return operator
	}
	return ""
}

// test lowers a condition, and returns what has matched when it holds, and when it fails.
func (l *lowerer) test(n node) (holds, fails []match) {
	switch operator := l.logical(n); {
	case n.Kind() == parenthesized:
		return l.test(n.Nth(0))
	case n.Kind() == unary && strings.HasPrefix(l.Text(n), "!"):
		fails, holds = l.test(n.Child(valueField))
	case n.Kind() == instanceOf:
		l.lower(n.Child(leftField))
		if t, name := l.typ(n.Child(rightField)), n.Child(nameField); name != nil {
			return []match{{l.Word(name).Text, t}}, nil
		}
		return l.matches(n.Find(recordPattern), 0), nil
	case operator != "":
		holds, fails = l.test(n.Child(leftField))
		l.BeginBlock()
		defer l.End()
		if operator == "&&" {
			l.declare(holds)
			more, _ := l.test(n.Child(rightField))
			return append(holds, more...), nil
		}
		l.declare(fails)
		_, more := l.test(n.Child(rightField))
		return nil, append(fails, more...)
	default:
		l.lower(n)
	}
	return holds, fails
}

// conditional lowers an "if" or a "?:". What follows a branch that leaves has the other's matches.
func (l *lowerer) conditional(n node) id {
	holds, fails := l.test(n.Child(conditionField))
	then, otherwise := n.Child(thenField), n.Child(elseField)
	first, second := l.given(holds, then), l.given(fails, otherwise)
	switch {
	case n.Kind() == ternary:
		return l.Either(first, second)
	case fails != nil && leaves(then):
		l.declare(fails)
	case holds != nil && leaves(otherwise):
		l.declare(holds)
	}
	return 0
}

func (l *lowerer) loop(n node) {
	var fails []match
	l.BeginBlock()
	for child := range n.Children() {
		if child.Field() == conditionField {
			var holds []match
			holds, fails = l.test(child)
			l.declare(holds)
		} else {
			l.lower(child)
		}
	}
	l.End()
	l.declare(fails)
}

// leaves reports whether what follows a statement is evidently not reached through it.
func leaves(n node) bool {
	switch n.Kind() {
	case block:
		return leaves(n.Last())
	case ifStatement:
		return leaves(n.Child(thenField)) && leaves(n.Child(elseField))
	}
	return n.Kind() == returnStatement || n.Kind() == yieldStatement || n.Kind() == throwStatement || n.Kind() == jump
}
