package java

import (
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// lower lowers any node, and returns its value if it has one.
func (l *lowerer) lower(n node) id {
	switch n.Kind() {
	case packageDeclaration:
		if l.class == nil && l.Depth() <= 3 {
			l.EndTo(2)
			l.BeginNamespace(l.dotted(nameIn(n)))
		}
	case importDeclaration:
		l.importDeclaration(n)
	case classDeclaration, enumDeclaration, recordDeclaration:
		l.typeDeclaration(n, lang.Class)
	case interfaceDeclaration:
		l.typeDeclaration(n, lang.Interface)
	case methodDeclaration, constructorDeclaration:
		l.method(n)
	case fieldDeclaration:
		l.field(n)
	case enumConstant:
		l.enumConstant(n)
	case annotation:
		l.annotation(n)
	case block:
		l.Block(n)
	case localDeclaration:
		l.Children(n.Find(modifiers))
		t := l.typ(n.Child(typeField))
		for v := range n.Children() {
			if v.Kind() == declarator {
				l.local(v, l.array(t, l.rank(v)))
			}
		}
	case binding:
		if n.Child(nameField) == nil {
			return l.Children(n)
		}
		l.local(n, l.typ(n.Child(typeField)))
	case catchParameter:
		l.catchParameter(n)
	case forEach:
		t, elements := l.declaredType(n.Child(typeField), n), l.lower(n.Child(valueField))
		if t == 0 {
			t = l.Through(elements, "iterator", "next")
		}
		l.Within(n.Child(bodyField), func() { l.Local(l.Word(n.Child(nameField)).Text, t) })
	case switchExpression:
		return l.switchExpression(n)
	case switchLabel:
		l.switchLabel(n)
	case switchRule:
		l.yields = append(l.yields, l.Block(n))
	case switchGroup:
		l.switchGroup(n)
	case yieldStatement:
		l.yields = append(l.yields, l.Children(n))
	case returnStatement:
		l.ReturnStatement(n)
	case labelled:
		l.lower(n.Nth(1))
	case jump:
	case ifStatement, ternary:
		return l.conditional(n)
	case loop:
		l.loop(n)
	case guard:
		holds, _ := l.test(n.Nth(0))
		l.declare(holds)
	case pattern, recordPattern:
		l.declare(l.matches(n, 0))
	default:
		return l.expression(n)
	}
	return 0
}

func (l *lowerer) local(n node, t id) {
	l.Local(l.Word(n.Child(nameField)).Text, l.Initial(t, n.Child(valueField)))
}

func (l *lowerer) catchParameter(n node) {
	var types []id
	for child := range n.Children() {
		for t := range child.Children() {
			if isType(t) {
				types = append(types, l.typ(t))
			}
		}
	}
	l.Local(l.Word(n.Child(nameField)).Text, l.Either(types...))
}

func (l *lowerer) annotation(n node) {
	t := l.typ(n.Child(nameField))
	for argument := range n.Child(argumentsField).Children() {
		if argument.Kind() == annotationPair {
			key := l.Word(argument.Child(nameField))
			l.Site(key, l.Select(t, key.Text), ir.Names)
			argument = argument.Child(valueField)
		}
		l.lower(argument)
	}
}

func (l *lowerer) switchExpression(n node) id {
	selector, yields := l.selector, l.yields
	l.selector, l.yields = l.lower(n.Child(conditionField)), nil
	l.Block(n.Child(bodyField))
	value := l.Either(l.yields...)
	l.selector, l.yields = selector, yields
	return value
}

// switchGroup lowers the statements after a label. Their locals are known to the next group, but
// not those of a pattern.
func (l *lowerer) switchGroup(n node) {
	if first := n.Find(switchLabel).Nth(0).Nth(0).Kind(); first == pattern || first == recordPattern {
		l.BeginBlock()
		defer l.End()
	}
	l.Children(n)
}

// switchLabel links a bare name to a constant in scope, or to one of the selector's enum.
func (l *lowerer) switchLabel(n node) {
	for child := range n.Children() {
		if word := l.Word(child); child.Kind() == identifier {
			l.Site(word, l.Select(l.selector, word.Text), ir.Implies)
			l.Site(word, l.Select(ir.Outer, word.Text), ir.Implies)
		} else {
			l.lower(child)
		}
	}
}
