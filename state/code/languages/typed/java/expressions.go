package java

import (
	"strings"

	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

func (l *lowerer) expression(n node) id {
	switch n.Kind() {
	case identifier:
		return l.Load(ir.Bare, l.Word(n))
	case fieldAccess:
		if n.Child(nameField).Kind() == this {
			return l.outerType(n.Child(objectField))
		}
		return l.Load(l.receiver(n), l.Word(n.Child(nameField)))
	case invocation:
		receiver := l.receiver(n)
		return l.Invoke(receiver, l.Word(n.Child(nameField)), l.typeArguments(n), l.arguments(n))
	case creation:
		return l.creation(n)
	case constructorCall:
		l.constructorCall(n)
	case methodReference:
		return l.methodReference(n)
	case lambda:
		return l.lambda(n)
	case this:
		return l.This()
	case super:
		return l.Super()
	case arrayCreation:
		t := l.declaredType(n.Child(typeField), n)
		for child := range n.Children() {
			if child.Field() != typeField {
				l.lower(child)
			}
		}
		return t
	case arrayAccess:
		array := l.lower(n.Child(objectField))
		l.lower(n.Child(rightField))
		return l.Argument(array, 0)
	case assignment:
		left := l.lower(n.Child(leftField))
		l.Expect(l.lower(n.Child(rightField)), left)
		return left
	case binary:
		return l.binary(n)
	case unary:
		operand := l.lower(n.Child(valueField))
		return l.Add(ir.Arithmetic, operand, operand)
	case cast:
		t := l.typ(n.Child(typeField))
		l.Expect(l.lower(n.Child(valueField)), t)
		return t
	case instanceOf:
		l.test(n)
		return l.Primitive("boolean")
	case classLiteral:
		return l.Apply(l.Path("java.lang.Class"), l.typ(n.Nth(0)))
	case parenthesized, statement:
		return l.Children(n)
	case treesitter.Dropped:
	default:
		if isType(n) {
			return l.Static(l.typ(n))
		}
		l.Children(n)
		return l.literal(n)
	}
	return 0
}

func (l *lowerer) literal(n node) id {
	hasSuffix := func(letters string) bool { return strings.IndexByte(letters, l.Source[n.End()-1]) >= 0 }
	switch kind := n.Kind(); {
	case kind == text:
		return l.Path(stringType)
	case kind == null:
		return l.Null()
	case kind == boolean:
		return l.Primitive("boolean")
	case kind == character:
		return l.Primitive("char")
	case kind == integer && hasSuffix("lL"):
		return l.Primitive("long")
	case kind == integer:
		return l.Primitive("int")
	case kind == float && hasSuffix("fF"):
		return l.Primitive("float")
	case kind == float:
		return l.Primitive("double")
	}
	return 0
}

func (l *lowerer) binary(n node) id {
	if l.logical(n) != "" {
		l.test(n)
		return l.Primitive("boolean")
	}
	left, right := l.lower(n.Child(leftField)), l.lower(n.Child(rightField))
	switch text := l.Path(stringType); {
	case n.Find(comparison) != nil:
		return l.Primitive("boolean")
	case left == text || right == text:
		return text
	case n.Find(shift) != nil:
		right = left
	}
	return l.Add(ir.Arithmetic, left, right)
}

// receiver lowers what stands before the name of a field or a method.
func (l *lowerer) receiver(n node) id {
	object := n.Child(objectField)
	switch {
	case object == nil:
		return ir.Outer
	case object.Kind() != super && n.Find(super) != nil: // Interface.super.method()
		return l.Add(ir.Super, l.outerType(object), l.This())
	}
	return l.lower(object)
}

// outerType lowers a name that the grammar takes for an expression, where it is a type.
func (l *lowerer) outerType(n node) id {
	if n.Kind() == fieldAccess {
		return l.Type(l.outerType(n.Child(objectField)), l.Word(n.Child(nameField)))
	}
	return l.typ(n)
}

func (l *lowerer) arguments(n node) (arguments []id) {
	for argument := range n.Child(argumentsField).Children() {
		arguments = append(arguments, l.lower(argument))
	}
	return arguments
}

func (l *lowerer) creation(n node) id {
	qualifier, word, generics := l.typeParts(n.Child(typeField))
	if outer := n.Nth(0); outer.Kind() != newToken {
		qualifier = l.lower(outer)
	}
	t := l.Apply(l.SelectType(qualifier, word.Text), generics...)
	made := l.New(t, l.arguments(n))
	l.Site(word, made, ir.Calls)
	if class := l.anonymous(n, t); class != 0 {
		return class
	}
	return made
}

func (l *lowerer) constructorCall(n node) {
	l.lower(n.Child(objectField))
	for child := range n.Children() {
		if child.Field() != objectField && (child.Kind() == this || child.Kind() == super) {
			l.Site(l.Word(child), l.New(l.lower(child), l.arguments(n)), ir.Calls)
		}
	}
}

func (l *lowerer) methodReference(n node) id {
	receiver := l.lower(n.Nth(0))
	name := n.Last()
	if name.Kind() == newToken {
		return l.Reference(receiver, l.Word(name), ir.Constructor)
	}
	return l.Reference(receiver, l.Word(name), l.Word(name).Text)
}

func (l *lowerer) lambda(n node) id {
	l.BeginLambda()
	if parameters := n.Child(parametersField); parameters.Kind() == identifier {
		l.Parameter(l.Word(parameters).Text, 0, 0)
	} else {
		l.parameters(parameters)
	}
	body := n.Child(bodyField)
	if value := l.lower(body); body.Kind() != block {
		l.Return(value)
	}
	return l.End()
}
