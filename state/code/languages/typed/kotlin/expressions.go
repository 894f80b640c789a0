package kotlin

import (
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

func (l *lowerer) expression(n node) id {
	switch n.Kind() {
	case identifier:
		return l.name(l.word(n))
	case navigation:
		if n.Find(referenceToken) != nil {
			return l.reference(l.lower(n.Nth(0)), n.Last())
		}
		return l.Load(l.lower(n.Nth(0)), l.word(n.Last()))
	case reference:
		if t := typeAfter(n, 0); t != nil {
			return l.reference(l.qualifier(t), n.Find(identifier))
		}
		return l.reference(ir.Bare, n.Find(identifier))
	case call:
		return l.call(n)
	case infix:
		receiver := l.lower(n.Nth(0))
		return l.Invoke(receiver, l.word(n.Nth(1)), nil, []id{l.lower(n.Nth(2))})
	case index:
		return l.index(n)
	case binary:
		return l.binary(n)
	case unary: // the grammar binds a prefix tighter than a dot, so it must pass its operand on
		return l.lower(n.Last())
	case cast:
		l.lower(n.Child(leftField))
		return l.lower(n.Child(rightField))
	case typeCheck:
		l.lower(n.Child(leftField))
		l.checked[n.Start()] = l.typ(n.Last())
		return l.builtin("Boolean")
	case wrapper:
		return l.Children(n)
	case lambda, anonymousFunction:
		return l.lambda(n, false)
	case this:
		if label := n.Find(identifier); label != nil {
			return l.labels[l.word(label).Text]
		}
		return l.this
	case super:
		if base := l.typeIn(n); base != 0 {
			return l.Add(ir.Super, base, l.self)
		}
		return l.Add(ir.Super, l.self)
	case text, integer, float, character:
		l.Children(n)
		return l.builtin(literalType(n, l.Text(n)))
	default:
		l.Children(n)
	}
	return 0
}

func literalType(n node, spelling string) string {
	switch {
	case n.Kind() == text:
		return "String"
	case n.Kind() == character:
		return "Char"
	case n.Kind() == float && strings.ContainsAny(spelling, "fF"):
		return "Float"
	case n.Kind() == float:
		return "Double"
	case strings.HasSuffix(spelling, "L"):
		return "Long"
	}
	return "Int"
}

// name lowers an identifier, as which the grammar also has some keywords.
func (l *lowerer) name(word ir.Word) id {
	switch word.Text {
	case "true", "false":
		return l.builtin("Boolean")
	case "null":
		return l.Null()
	case "break", "continue":
		return 0
	}
	return l.Load(ir.Bare, word)
}

// qualifier lowers what stands before "::", which the grammar takes for a type though it may be a value.
func (l *lowerer) qualifier(n node) id {
	if n.Kind() != userType {
		return l.Static(l.typ(n))
	}
	value := ir.Bare
	for part := range n.Children() {
		if l.Text(part) == "this" {
			value = l.this
		} else if part.Kind() == identifier {
			value = l.Load(value, l.word(part))
		}
	}
	return value
}

func (l *lowerer) reference(receiver id, name node) id {
	if word := l.word(name); word.Text != "" && word.Text != "class" {
		return l.Reference(receiver, word, word.Text)
	}
	return 0
}

func (l *lowerer) arguments(list node) (values []id) {
	for argument := range list.Children() {
		value := l.lower(argument.Last())
		if argument.Find(starToken) != nil {
			value = l.Argument(value, 0)
		}
		if argument.Find(assignToken) != nil {
			value = l.Named(ir.Label, l.word(argument.Nth(0)).Text, value)
		}
		values = append(values, value)
	}
	return values
}

func (l *lowerer) call(n node) id {
	trailing := n.Find(trailingLambda)
	if inner := n.Nth(0); n.Find(arguments) == nil && inner.Kind() == call && inner.Find(trailingLambda) == nil {
		n = inner // f(x) { ... } is one call
	}
	callee, receiver := n.Nth(0), ir.Bare
	for callee.Kind() == unary && callee.Last().End() == callee.End() {
		callee = callee.Last()
	}
	named := callee.Kind() == identifier
	if callee.Kind() == navigation {
		receiver, callee, named = l.lower(callee.Nth(0)), callee.Last(), true
	}
	generics, args := l.typeArguments(n.Find(typeArguments)), l.arguments(n.Find(arguments))
	if trailing != nil {
		name := l.Text(callee)
		hasReceiver := name == "with" || receiver != ir.Bare && (name == "apply" || name == "run")
		args = append(args, l.Named(ir.Label, ir.Trailing, l.lambda(trailing.Last(), hasReceiver)))
	}
	if !named {
		return l.Call(l.lower(callee), generics, args)
	}
	word := l.word(callee)
	if value, ok := l.LocalNamed(word.Text); ok && receiver == ir.Bare && !mayBeCalled(l.Node(value).Op) {
		receiver = ir.Outer
	}
	result := l.Invoke(receiver, word, generics, args)
	if word.Text == "copy" {
		l.copied(receiver, n.Find(arguments))
	}
	if compact.Listed(" toInt toLong toFloat toDouble toString ", word.Text) { // whatever it is called on
		return l.Add(ir.First, result, l.builtin(word.Text[len("to"):]))
	}
	return result
}

// copied records the properties that the named arguments of a data class's copy set.
func (l *lowerer) copied(receiver id, list node) {
	for argument := range list.Children() {
		if argument.Find(assignToken) != nil {
			name := l.word(argument.Nth(0))
			l.Site(name, l.Select(receiver, name.Text), ir.Load)
		}
	}
}

// mayBeCalled reports whether a local with a value of some sort hides a function of its name.
func mayBeCalled(op compact.Op) bool {
	return op == ir.Func || op == ir.Receiving || op == ir.Lambda || op == ir.Function || op == ir.Reference
}

// operator is the call that an operator at an offset stands for.
func (l *lowerer) operator(receiver id, name string, at uint32, args []id) id {
	if receiver == 0 || name == "" {
		return 0
	}
	result := l.Call(l.Select(receiver, name), nil, args)
	l.Site(ir.Word{Text: name, At: at}, result, ir.Implies)
	return result
}

func (l *lowerer) index(n node) id {
	var values []id
	for child := range n.Children() {
		values = append(values, l.lower(child))
	}
	if len(values) == 0 {
		return 0
	}
	return l.operator(values[0], "get", n.End()-1, values[1:])
}

func (l *lowerer) binary(n node) id {
	first, second := n.Child(leftField), n.Child(rightField)
	left := l.lower(first)
	if n.Find(andToken) != nil {
		l.branch(first, true, second)
		return l.builtin("Boolean")
	}
	right := l.lower(second)
	if n.Find(elvisToken) != nil {
		return l.Either(left, right)
	}
	name := ""
	switch strings.TrimSpace(l.Source[first.End():max(first.End(), second.Start())]) {
	case "+":
		name = "plus"
	case "-":
		name = "minus"
	case "*":
		name = "times"
	case "/":
		name = "div"
	case "%":
		name = "rem"
	case "==", "!=", "===", "!==", "<", ">", "<=", ">=", "||":
		return l.builtin("Boolean")
	}
	return l.operator(left, name, second.Start(), []id{right})
}
