package csharp

import (
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/languages/typed/csharp/razor"
)

func (l *lowerer) expression(n node) id {
	switch n.Kind() {
	case treesitter.Dropped, modifier:
	case identifier, genericName, memberAccess, conditionalAccess:
		return l.access(n)
	case invocation:
		return l.invocation(n)
	case creation:
		return l.creation(n)
	case anonymousObject:
		return l.anonymousObject(n)
	case arrayCreation:
		return l.arrayCreation(n)
	case with:
		value := l.lower(n.Nth(0))
		for change := range n.Children() {
			if change.Start() > n.Start() {
				l.initialise(value, change.Nth(0), change.Last())
			}
		}
		return value
	case elementAccess:
		return l.index(l.lower(n.Child(objectField)), n.Last())
	case lambda:
		return l.lambda(n)
	case this:
		return l.This()
	case base:
		return l.Super()
	case assignment:
		if left := n.Child(leftField); left.Kind() == tuple {
			l.bind(left, l.lower(n.Child(rightField)))
			return 0
		}
		left := l.lower(n.Child(leftField))
		l.Expect(l.lower(n.Child(rightField)), left)
		return left
	case binary:
		return l.binary(n)
	case ternary:
		l.lower(n.Child(conditionField))
		return l.Either(l.lower(n.Child(thenField)), l.lower(n.Child(elseField)))
	case cast:
		t := l.typ(n.Child(typeField))
		l.Expect(l.lower(n.Child(valueField)), t)
		return t
	case as:
		l.lower(n.Child(leftField))
		return l.typ(n.Child(rightField))
	case is:
		l.pattern(n.Last(), l.lower(n.Nth(0)))
		return l.Path(boolType)
	case typeOf:
		l.typ(n.Child(typeField))
		return l.Path("System.Type")
	case defaultValue:
		return l.typ(n.Child(typeField))
	case await:
		return l.Through(l.Children(n), "GetAwaiter", "GetResult")
	case tuple:
		var elements []id
		for element := range n.Children() {
			elements = append(elements, l.element(element.Nth(0), l.lower(element.Last())))
		}
		return l.Apply(l.Primitive(tupleOf), elements...)
	case declaration:
		return l.outVariable(n)
	case parenthesized, unary:
		return l.Children(n)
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
	switch n.Kind() {
	case text:
		return l.Path(stringType)
	case null:
		return l.Null()
	case boolean:
		return l.Path(boolType)
	case character:
		return l.Path("System.Char")
	case integer, float:
		return l.Path(predefined(numberType(strings.ToLower(l.Text(n)), n.Kind() == float)))
	}
	return 0
}

func numberType(number string, isReal bool) string {
	switch {
	case isReal && strings.HasSuffix(number, "f"):
		return "float"
	case isReal && strings.HasSuffix(number, "m"):
		return "decimal"
	case isReal:
		return "double"
	case strings.HasSuffix(number, "ul") || strings.HasSuffix(number, "lu"):
		return "ulong"
	case strings.HasSuffix(number, "u"):
		return "uint"
	case strings.HasSuffix(number, "l"):
		return "long"
	}
	return "int"
}

// split lowers what a name is a member of, and returns the name.
func (l *lowerer) split(n node) (receiver id, name node) {
	switch n.Kind() {
	case memberAccess:
		return l.lower(n.Child(objectField)), n.Child(nameField)
	case conditionalAccess:
		receiver = l.valueOf(l.lower(n.Child(conditionField)))
		if name = n.Last(); name.Kind() == memberBinding {
			name = name.Child(nameField)
		}
		return receiver, name
	}
	return ir.Bare, n
}

func (l *lowerer) access(n node) id {
	receiver, name := l.split(n)
	if name.Kind() == elementBinding {
		return l.index(receiver, name)
	}
	word, generics := l.simpleName(name)
	switch {
	case word.Text == "_" || word.Text == "":
		return 0
	case len(generics) > 0:
		return l.Static(l.Type(receiver, word, generics...))
	}
	return l.Load(receiver, word)
}

func (l *lowerer) invocation(n node) id {
	callee, list := n.Child(objectField), n.Find(argumentList)
	switch callee.Kind() {
	case identifier, genericName, memberAccess, conditionalAccess:
	default:
		return l.Call(l.lower(callee), nil, l.arguments(list))
	}
	if l.Text(callee) == razor.Tag {
		l.tag(list)
		return 0
	}
	if l.Text(callee) == "nameof" {
		receiver, name := l.split(list.Nth(0).Last())
		l.Site(l.word(name), l.Select(receiver, l.word(name).Text), ir.Names)
		return l.Path(stringType)
	}
	receiver, name := l.split(callee)
	word, generics := l.simpleName(name)
	return l.Invoke(receiver, word, generics, l.arguments(list))
}

func (l *lowerer) arguments(list node) (arguments []id) {
	for a := range list.Children() {
		arguments = append(arguments, l.argument(a))
	}
	return arguments
}

// operand lowers an expression in a place where an int that is written out fits any number.
func (l *lowerer) operand(n node) id {
	value := l.lower(n)
	if n.Kind() == integer && value == l.Path(intType) {
		return l.Primitive(constant)
	}
	return value
}

func (l *lowerer) argument(n node) id {
	value := l.operand(n.Last())
	if n.Find(referenceToken) != nil {
		value = l.Add(ir.Passed, value)
	}
	if n.Nth(1) != nil && n.Nth(0).Kind() == identifier {
		return l.Named(ir.Label, l.word(n.Nth(0)).Text, value)
	}
	return value
}

// outVariable declares a variable in an argument. With "var" it has its parameter's type.
func (l *lowerer) outVariable(n node) id {
	t := l.typ(n.Child(typeField))
	local := t
	if t == 0 {
		t = l.Inferred()
		local = l.valueOf(t) // which no longer waits for a place, when it is passed on
	}
	l.bind(n.Child(nameField), local)
	return t
}

func (l *lowerer) index(receiver id, list node) id {
	call := l.Call(l.Select(receiver, indexer), nil, l.arguments(list))
	l.Site(ir.Word{Text: indexer, At: list.Start()}, call, ir.Implies)
	if list.Nth(0).Last().Kind() == indexRange { // a slice
		return receiver
	}
	return call
}

func (l *lowerer) creation(n node) id {
	var t id
	var word ir.Word
	switch name := n.Child(typeField); name.Kind() {
	case treesitter.Dropped:
		t, word = l.Inferred(), ir.Word{Text: ir.Constructor, At: n.Start()}
	case identifier, genericName, qualifiedName, aliasedName:
		qualifier, last, generics := l.typeParts(name)
		t, word = l.Apply(l.SelectType(qualifier, last.Text), generics...), last
	default:
		t = l.typ(name)
	}
	made := l.New(t, l.arguments(n.Find(argumentList)))
	l.Site(word, made, ir.Calls)
	l.initializer(t, n.Find(initializer))
	return made
}

// initializer lowers what sets the members of an object, or adds to a collection.
func (l *lowerer) initializer(object id, n node) {
	for item := range n.Children() {
		if item.Kind() == assignment {
			l.initialise(object, item.Child(leftField), item.Child(rightField))
		} else if value := l.lower(item); item.Kind() == lambda || item.Kind() == creation {
			l.Expect(value, l.elementOf(object))
		}
	}
}

func (l *lowerer) initialise(object id, name, value node) {
	var member id
	if name.Kind() == identifier {
		member = l.Load(object, l.word(name))
	} else {
		member = l.index(object, name)
	}
	if value.Kind() == initializer {
		l.initializer(member, value)
	} else {
		l.Expect(l.lower(value), member)
	}
}

func (l *lowerer) arrayCreation(n node) id {
	if t := l.typ(n.Child(typeField)); t != 0 {
		l.initializer(t, n.Find(initializer))
		return t
	}
	var elements []id
	for element := range n.Find(initializer).Children() {
		elements = append(elements, l.lower(element))
	}
	return l.array(l.Either(elements...))
}

// anonymousObject lowers "new { Name = value, other.Name }" as a type with those members.
func (l *lowerer) anonymousObject(n node) id {
	var parts []node
	for child := range n.Children() {
		parts = append(parts, child)
	}
	var names []string
	var values []id
	for i := 1; i < len(parts); i++ {
		name := parts[i]
		if i+2 < len(parts) && parts[i+1].Kind() == assignToken {
			i += 2
		} else if name.Kind() == memberAccess {
			name = name.Child(nameField)
		}
		if value := l.lower(parts[i]); name.Kind() == identifier {
			names, values = append(names, l.word(name).Text), append(values, value)
		}
	}
	l.BeginType(ir.Decl{Node: n})
	l.Body()
	for i, name := range names {
		l.Variable(ir.Decl{Key: name}, values[i])
	}
	return l.End()
}

func (l *lowerer) binary(n node) id {
	left, right := l.operand(n.Child(leftField)), l.operand(n.Child(rightField))
	name := l.operator(n.Child(leftField), n.Child(rightField))
	symbol := strings.TrimPrefix(name, "operator")
	switch text := l.Path(stringType); {
	case symbol == "??":
		l.Expect(right, left)
		return l.Either(l.valueOf(left), right)
	case symbol == "&&" || symbol == "||":
		return l.Path(boolType)
	case symbol == "+" && (left == text || right == text):
		return text
	}
	var declared id
	if left != 0 && l.Node(left).Op != ir.Path && l.Node(left).Op != ir.Primitive && right != l.Null() {
		declared = l.Call(l.Select(l.Static(left), name), nil, []id{left, right})
		after := l.Source[n.Child(leftField).End():n.End()]
		at := n.End() - uint32(len(strings.TrimLeft(after, " \t\r\n")))
		l.Site(ir.Word{Text: name, At: min(at, n.End()-1)}, declared, ir.Implies)
	}
	if compact.Listed(" == != < > <= >= ", symbol) {
		return l.Path(boolType)
	} else if compact.Listed(" << >> >>> ", symbol) {
		right = left
	}
	return l.Either(declared, l.Add(ir.Arithmetic, left, right))
}

func (l *lowerer) lambda(n node) id {
	parameters, body := n.Child(parametersField), n.Last()
	if parameters == nil { // "delegate { }" fits a function with any parameters
		l.BeginLambda()
		l.lower(body)
		l.End()
		return 0
	}
	l.BeginLambda()
	if parameters.Kind() == identifier {
		l.Parameter(l.word(parameters).Text, 0, 0)
	} else {
		l.parameters(parameters)
	}
	if l.hasModifier(n, "async") {
		// What its body returns is the result of its task.
		l.BeginLambda()
		if value := l.lower(body); body.Kind() != block {
			l.Return(value)
		}
		result := l.Call(l.End(), nil, nil)
		l.Return(l.Apply(l.Path("System.Threading.Tasks.Task"), result))
	} else if value := l.lower(body); body.Kind() != block {
		l.Return(value)
	}
	return l.End()
}
