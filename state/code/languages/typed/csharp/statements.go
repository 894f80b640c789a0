package csharp

import (
	"cmp"

	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// lower lowers any node, and returns its value if it has one.
func (l *lowerer) lower(n node) id {
	switch n.Kind() {
	case usingDirective:
		l.using(n)
	case namespaceDeclaration:
		l.namespace(n)
	case classDeclaration, recordDeclaration, enumDeclaration:
		l.typeDeclaration(n, lang.Class)
	case structDeclaration:
		l.typeDeclaration(n, lang.Struct)
	case interfaceDeclaration:
		l.typeDeclaration(n, lang.Interface)
	case delegateDeclaration:
		l.typeDeclaration(n, lang.Type)
	case methodDeclaration, localFunction, constructorDeclaration, destructorDeclaration, operatorDeclaration, indexerDeclaration:
		l.function(n)
	case propertyDeclaration:
		l.property(n)
	case fieldDeclaration:
		l.field(n)
	case enumMember:
		l.enumMember(n)
	case attribute:
		l.attribute(n)
	case block:
		l.block(n)
	case variables:
		l.variables(n)
	case forEach:
		t, element := l.typ(n.Child(typeField)), l.elementOf(l.lower(n.Child(rightField)))
		l.Within(n.Child(bodyField), func() { l.bind(n.Child(leftField), cmp.Or(t, element)) })
	case catchDeclaration:
		l.bind(n.Child(nameField), l.typ(n.Child(typeField)))
	case switchStatement:
		subject := l.lower(n.Child(valueField))
		l.BeginBlock()
		for section := range n.Child(bodyField).Children() {
			l.section(section, subject)
		}
		l.End()
	case switchExpression:
		return l.switchExpression(n)
	case returnStatement:
		l.ReturnStatement(n)
	case labelled:
		l.lower(n.Nth(1))
	case query:
		return l.query(n)
	case typePattern, patterns, subpattern:
		return l.pattern(n, 0)
	default:
		return l.expression(n)
	}
	return 0
}

func (l *lowerer) block(n node) {
	if n.Find(localFunction) == nil {
		l.Block(n)
		return
	}
	defer l.EndTo(l.Depth())
	l.BeginScope(ir.Decl{})
	l.Children(n)
}

func (l *lowerer) variables(n node) {
	t := l.typ(n.Child(typeField))
	for v := range n.Children() {
		if v.Kind() == declarator {
			l.bind(v.Nth(0), l.Initial(t, assigned(v)))
		}
	}
}

// bind declares the locals of a name, or of a tuple of names.
func (l *lowerer) bind(n node, value id) {
	switch n.Kind() {
	case identifier:
		l.Local(l.word(n).Text, value)
	case argument:
		if inner := n.Last(); inner.Kind() == declaration || inner.Kind() == tuple {
			l.bind(inner, value)
		} else {
			l.lower(inner)
		}
	case declaration:
		l.bind(n.Child(nameField), cmp.Or(l.typ(n.Child(typeField)), value))
	case designation, tuple:
		l.Apart(n, value, l.bind)
	}
}

// pattern lowers a pattern, or what holds some, as a test of a subject. It returns the
// value of the last expression there.
func (l *lowerer) pattern(n node, subject id) (last id) {
	switch n.Kind() {
	case typePattern:
		subject = cmp.Or(l.typ(n.Child(typeField)), l.valueOf(subject))
		for child := range n.Children() {
			if child.Field() == nameField || child.Kind() == designation {
				l.bind(child, subject)
			} else if child.Field() != typeField {
				l.pattern(child, subject)
			}
		}
	case positionalPatterns:
		l.Apart(n, subject, func(child node, part id) { l.pattern(child, part) })
	case subpattern:
		if name := n.Nth(0); n.Nth(1) == nil {
			l.pattern(name, subject)
		} else if name.Kind() == identifier {
			l.pattern(n.Nth(1), l.Load(subject, l.word(name)))
		} else {
			l.pattern(n.Nth(1), 0)
		}
	case patterns, propertyPatterns:
		for child := range n.Children() {
			last = l.pattern(child, subject)
		}
	default:
		return l.lower(n)
	}
	return last
}

// section lowers one of a switch statement's. The variables of its patterns are its own, and
// any that it declares otherwise are known to the next.
func (l *lowerer) section(n node, subject id) {
	if n.Find(typePattern) != nil {
		l.BeginBlock()
		defer l.End()
	}
	l.pattern(n, subject)
}

func (l *lowerer) switchExpression(n node) id {
	subject := l.lower(n.Nth(0))
	var values []id
	for arm := range n.Children() {
		if arm.Kind() == patterns {
			l.BeginBlock()
			values = append(values, l.pattern(arm, subject))
			l.End()
		}
	}
	return l.Either(values...)
}

// query lowers a query's clauses, each with the variables of those before it.
func (l *lowerer) query(n node) (sequence id) {
	l.BeginBlock()
	for clause := range n.Children() {
		switch clause.Kind() {
		case fromClause:
			l.from(clause)
		case letClause:
			l.bind(clause.Nth(0), l.lower(clause.Last()))
		case selectClause:
			sequence = l.Apply(l.Path(sequenceOf), l.Children(clause))
		case identifier: // what follows "into"
			l.bind(clause, l.Argument(sequence, 0))
		default:
			l.Children(clause)
			sequence = 0
		}
	}
	l.End()
	return sequence
}

// from lowers a clause that has an optional type, a name, a sequence, and perhaps a join's keys.
func (l *lowerer) from(clause node) {
	t, place := l.typ(clause.Child(typeField)), 0
	var name node
	for child := range clause.Children() {
		if child.Field() == typeField {
			continue
		}
		switch place++; place {
		case 1:
			name = child
		case 2:
			l.bind(name, cmp.Or(t, l.elementOf(l.lower(child))))
		default:
			l.lower(child)
		}
	}
}
