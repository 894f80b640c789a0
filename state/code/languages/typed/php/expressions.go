package php

import (
	"cmp"

	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// lower lowers any node, and returns its value if it has one that is known.
func (l *lowerer) lower(n node) id {
	switch n.Kind() {
	case namespaceDefinition:
		l.namespaceDefinition(n)
	case useDeclaration:
		l.useDeclaration(n)
	case classDeclaration:
		l.classDeclaration(n, lang.Class)
	case interfaceDeclaration:
		l.classDeclaration(n, lang.Interface)
	case traitUse:
		l.traitRules(n)
	case function, method:
		l.function(n)
	case closure, arrowFunction:
		l.closure(n)
	case properties:
		l.properties(n)
	case constants:
		l.constants(n)
	case enumCase:
		l.Variable(ir.Decl{Name: l.Word(n.Child(nameField)), Node: n, Kind: lang.Const}, l.This())
	case returnStatement:
		l.Return(l.Guess(l.lower(n.Nth(0))))
	case ifStatement:
		l.narrowed(n.Child(conditionField), n.Child(bodyField))
		for child := range n.Children() {
			if child.Field() == alternativeField {
				l.lower(child)
			}
		}
	case forEach:
		l.forEach(n)
	case catchClause:
		l.Assign(l.variables, l.Text(n.Child(nameField)), l.typ(n.Child(typeField)))
		l.lower(n.Child(bodyField))
	case inclusion:
		if file, ok := l.includedPath(n.Nth(0)); ok {
			l.Requires(n.Start(), file)
		}
		l.Children(n)
	case label:
	default:
		return l.expression(n)
	}
	return 0
}

func (l *lowerer) expression(n node) id {
	switch n.Kind() {
	case variable:
		if l.Text(n) == "$this" {
			return l.Self()
		}
		return l.variables[l.Text(n)]
	case plainName, qualifiedName:
		value, word := l.free(n, constToken)
		l.Site(word, value, ir.Implies)
		return value
	case assignment:
		value := l.lower(n.Child(rightField))
		l.assign(n.Child(leftField), cmp.Or(l.documented(n, "@var ", l.Text(n.Child(leftField))), value))
		return value
	case functionCall:
		return l.functionCall(n)
	case memberCall:
		return l.memberCall(n, l.lower(n.Child(objectField)))
	case scopedCall:
		return l.memberCall(n, l.typ(n.Child(scopeField)))
	case memberAccess:
		return l.member(l.lower(n.Child(objectField)), n.Child(nameField))
	case scopedProperty:
		return l.member(l.typ(n.Child(scopeField)), n.Child(nameField).Find(plainName))
	case classConstant:
		if class := l.typ(n.Nth(0)); l.Text(n.Nth(1)) != "class" {
			return l.member(class, n.Nth(1))
		}
	case creation, attribute:
		return l.creation(n)
	case array:
		l.array(n)
	case text:
		l.methodInString(n)
	case argument:
		for child := range n.Children() {
			if child.Field() != nameField {
				l.lower(child)
			}
		}
	case binary:
		return l.binary(n)
	case conditional:
		return l.Guess(l.Either(l.narrowed(n.Child(conditionField), n.Child(bodyField)), l.lower(n.Child(alternativeField))))
	case wrapper:
		return l.lower(n.Nth(0))
	case subscript:
		l.lower(n.Nth(1))
		return l.element(l.lower(n.Nth(0)))
	default:
		l.Children(n)
	}
	return 0
}

func (l *lowerer) element(array id) id {
	if array == 0 {
		return 0
	}
	return l.Argument(array, 0)
}

func (l *lowerer) assign(target node, value id) {
	switch target.Kind() {
	case variable:
		l.Assign(l.variables, l.Text(target), value)
		if model := l.models[value]; model != 0 {
			l.models[l.variables[l.Text(target)]] = model
		}
	case list, pair:
		for child := range target.Children() {
			l.assign(child, 0)
		}
	default:
		guess := l.class.untyped[l.Text(target.Child(nameField))]
		if guess != 0 && l.Text(target.Child(objectField)) == "$this" {
			either := l.Either(l.Node(guess).Kids[0], value)
			l.Node(guess).Kids[0] = either
		}
		l.lower(target)
	}
}

func (l *lowerer) forEach(n node) {
	element, target := l.element(l.lower(n.Nth(0))), n.Nth(1)
	if target.Kind() == pair {
		l.assign(target.Nth(0), 0)
		target = target.Nth(1)
	}
	l.assign(target, element)
	l.lower(n.Child(bodyField))
}

func (l *lowerer) binary(n node) id {
	left, right := n.Child(leftField), n.Child(rightField)
	switch {
	case n.Find(andToken) != nil:
		l.narrowed(left, right)
	case n.Find(instanceOfToken) != nil:
		l.lower(left)
		l.typ(right)
	case n.Find(coalesceToken) != nil:
		return l.Guess(l.Either(l.lower(left), l.lower(right)))
	default:
		l.Children(n)
	}
	return 0
}

// narrowed lowers a condition, and then what runs only if it holds. There a variable is
// of the class that the condition ends or starts by testing it for.
func (l *lowerer) narrowed(condition, body node) id {
	l.lower(condition)
	for condition.Kind() == wrapper {
		condition = condition.Nth(0)
	}
	tests := []node{condition}
	if condition.Find(andToken) != nil {
		tests = []node{condition.Child(leftField), condition.Child(rightField)}
	}
	for _, test := range tests {
		if test.Find(instanceOfToken) == nil || test.Child(leftField).Kind() != variable || !isName(test.Child(rightField)) {
			continue
		}
		name := l.Text(test.Child(leftField))
		class, _ := l.classNamed(l.Word(test.Child(rightField)).Text)
		before, narrow := l.variables[name], l.Add(ir.First, class)
		l.variables[name] = narrow
		defer func() {
			if l.variables[name] == narrow {
				l.variables[name] = before
			}
		}()
	}
	return l.lower(body)
}

func (l *lowerer) member(receiver id, name node) id {
	if name.Kind() != plainName {
		l.lower(name)
		return 0
	}
	return l.Load(receiver, l.Word(name))
}

// call lowers the arguments of n, and the call of callee by a word. With "..." it is not called.
func (l *lowerer) call(n node, callee id, word ir.Word) id {
	args := n.Find(arguments)
	if args.Find(placeholder) != nil {
		l.Site(word, l.Add(ir.Reference, 0, callee), ir.Calls)
		return 0
	}
	l.Children(args)
	call := l.Call(callee, nil, nil)
	l.Site(word, call, ir.Calls)
	l.passes(word, call, args)
	return call
}

func (l *lowerer) functionCall(n node) id {
	name := n.Child(functionField)
	if !isName(name) {
		l.Children(n)
		return 0
	}
	callee, word := l.free(name, functionToken)
	l.namedCallbacks(word.Text, n.Find(arguments))
	return l.resolved(word.Text, n.Find(arguments), l.call(n, callee, word))
}

func (l *lowerer) memberCall(n node, receiver id) id {
	name := n.Child(nameField)
	if name.Kind() != plainName {
		l.lower(name)
		l.lower(n.Find(arguments))
		return 0
	}
	word := l.Word(name)
	word.Text = memberKey(word.Text)
	return l.query(n, receiver, word, l.call(n, l.Select(receiver, word.Text), word))
}

func (l *lowerer) creation(n node) id {
	name := n.Nth(0)
	if name.Kind() == anonymousClass {
		l.lower(name.Find(arguments))
		return l.classDeclaration(name, lang.Class)
	}
	if !isName(name) {
		l.Children(n)
		return 0
	}
	l.lower(n.Find(arguments))
	class, full := l.classNamed(l.Word(name).Text)
	if class == l.This() {
		class = l.Self() // a type's own node stands for a constructor that calls another
	}
	made := l.New(class, nil)
	l.Site(wordAt(name, cmp.Or(full, ir.Constructor)), made, ir.Calls)
	if n.Kind() == creation {
		l.passes(wordAt(name, full), made, n.Find(arguments))
	}
	return made
}
