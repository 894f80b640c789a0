package kotlin

import (
	"strings"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// after returns the child of n that follows another.
func after(n, earlier node) node {
	for child := range n.Children() {
		if earlier != nil && child.Start() >= earlier.End() {
			return child
		}
	}
	return nil
}

// lower lowers any node, and returns its value if it has one that is known.
func (l *lowerer) lower(n node) id {
	switch n.Kind() {
	case packageHeader:
	case importHeader:
		l.importHeader(n)
	case classDeclaration, objectDeclaration, companion, objectLiteral:
		return l.typeDeclaration(n)
	case enumEntry:
		l.enumEntry(n)
	case secondaryConstructor:
		l.secondaryConstructor(n)
	case function:
		l.function(n)
	case property:
		l.property(n)
	case typeAlias:
		l.typeAlias(n)
	case userType, wrappedType, functionType:
		return l.typ(n)
	case block:
		defer l.beginBody(0)()
		return l.Children(n)
	case ifExpression:
		return l.ifExpression(n)
	case when:
		return l.when(n)
	case forStatement:
		l.forStatement(n)
	case catchBlock:
		defer l.beginBody(0)()
		l.Local(l.word(n.Find(identifier)).Text, l.typeIn(n))
		l.lower(n.Find(block))
	case returnExpression:
		if value := n.Last(); value.Field() != labelField {
			l.lower(value)
		}
	case assignment:
		t := l.lower(n.Child(leftField))
		l.Assigned(t, n.Find(assignToken) == nil)
		l.Expect(l.lower(n.Child(rightField)), t)
	default:
		return l.expression(n)
	}
	return 0
}

// narrow casts the names that a condition tests the type of, given how it came out.
func (l *lowerer) narrow(condition node, holds bool) {
	switch {
	case condition.Kind() == wrapper:
		l.narrow(condition.Last(), holds)
	case condition.Kind() == binary && holds && condition.Find(andToken) != nil:
		l.narrow(condition.Child(leftField), holds)
		l.narrow(condition.Child(rightField), holds)
	case condition.Kind() == typeCheck && holds == (condition.Find(isToken) != nil):
		l.cast(condition.Child(leftField), condition)
	}
}

// cast gives a name the type that a check has proven.
func (l *lowerer) cast(name, check node) {
	if t, ok := l.checked[check.Start()]; ok && name.Kind() == identifier {
		l.Local(l.word(name).Text, t)
	}
}

// branch lowers what runs when a condition came out one way.
func (l *lowerer) branch(condition node, holds bool, body node) id {
	defer l.beginBody(0)()
	l.narrow(condition, holds)
	return l.lower(body)
}

func (l *lowerer) ifExpression(n node) id {
	condition := n.Child(conditionField)
	l.lower(condition)
	then, otherwise := after(n, condition), after(n, n.Find(elseToken))
	value := l.Either(l.branch(condition, true, then), l.branch(condition, false, otherwise))
	if then.Kind() == block {
		then = then.Last()
	}
	if l.local && (then.Kind() == returnExpression || then.Kind() == throwExpression || l.Text(then) == "continue") {
		l.narrow(condition, false)
	}
	return value
}

func (l *lowerer) when(n node) id {
	defer l.beginBody(0)()
	header := n.Find(whenSubject)
	subject := header.Last()
	l.bind(header, l.lower(subject))
	if variable := header.Find(parameter); variable != nil {
		subject = variable.Find(identifier)
	}
	var values []id
	for entry := range n.Children() {
		if entry.Kind() != whenEntry {
			continue
		}
		end := l.beginBody(0)
		var conditions []node
		for child := range entry.Children() {
			if child.Field() == conditionField {
				conditions = append(conditions, child)
				l.lower(child)
			}
		}
		if len(conditions) == 1 && header == nil {
			l.narrow(conditions[0], true)
		} else if len(conditions) == 1 && strings.HasPrefix(l.Text(conditions[0]), "is") {
			l.cast(subject, conditions[0])
		}
		if body := entry.Last(); body.Field() != conditionField {
			values = append(values, l.lower(body))
		}
		end()
	}
	return l.Either(values...)
}

func (l *lowerer) forStatement(n node) {
	defer l.beginBody(0)()
	variable := n.Find(parameter)
	if variable == nil {
		variable = n.Find(destructuring)
	}
	source := after(n, variable)
	l.bind(n, l.Through(l.lower(source), "iterator", "next"))
	l.lower(after(n, source))
}

// lambda lowers one, which may be known to have a receiver even if its type is not.
func (l *lowerer) lambda(n node, hasReceiver bool) id {
	l.BeginLambda()
	list := n.Find(parameters)
	if list == nil {
		l.Local("it", l.Given(0))
	}
	for p := range list.Children() {
		if p.Kind() == destructuring {
			l.Parameter("", 0, 0)
			l.destructure(p)
		} else if p.Kind() == parameter {
			l.Parameter(l.word(p.Find(identifier)).Text, l.typeIn(p), 0)
		}
	}
	receiver := l.Given(ir.GivenReceiver)
	if hasReceiver {
		receiver = l.Add(ir.First, receiver, l.Primitive("Unknown"))
	}
	end := l.beginBody(receiver)
	var value id
	for child := range n.Children() {
		if child.Kind() != parameters {
			value = l.lower(child)
		}
	}
	end()
	l.Return(value)
	return l.End()
}
