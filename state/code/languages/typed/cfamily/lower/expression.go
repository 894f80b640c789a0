package lower

import (
	"strings"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

func (l *lowerer) expression(n node) id {
	switch n.Kind() {
	case kIdentifier, kQualified, kTemplateName:
		return l.name(n)
	case kField:
		receiver, name := l.member(n)
		return l.load(receiver, name)
	case kCall:
		return l.call(n)
	case kSubscript:
		value := l.walk(n.Nth(0))
		l.walk(n.Nth(1))
		return l.Pointee(value, ir.Indexed)
	case kPointer:
		value := l.walk(n.Child(fArgument))
		if l.text(n)[0] == '*' {
			return l.Pointee(value, ir.Dereferenced)
		}
		return l.pointer(value)
	case kParenthesized:
		var value id
		for child := range n.Children() {
			value = l.walk(child)
		}
		return value
	case kCast:
		t := l.typ(n.Child(fType))
		l.walk(n.Child(fValue))
		return t
	case kLiteralOf, kNew:
		return l.made(n)
	case kLambda:
		return l.lambda(n)
	case kCapture:
		l.Local(l.word(n.Child(fLeft)).Text, l.walk(n.Child(fRight)))
	case kConditional:
		l.walk(n.Nth(0))
		return l.Either(l.walk(n.Child(fConsequence)), l.walk(n.Child(fAlternative)))
	case kAssignment, kBinary, kUnary:
		return l.operation(n)
	case kList:
		l.list(n, 0)
	case kThis:
		return l.pointer(l.This())
	default:
		l.children(n)
		return l.literal(n)
	}
	return 0
}

func (l *lowerer) literal(n node) id {
	if l.isC {
		return 0
	}
	switch n.Kind() {
	case kNumber:
		return l.Primitive(numberType(strings.ToLower(l.text(n))))
	case kString:
		if l.text(n)[0] == 'L' {
			return l.pointer(l.Primitive("wchar_t"))
		}
		return l.pointer(l.Primitive("char"))
	case kCharacter:
		return l.Primitive("char")
	case kBoolean:
		return l.Primitive("bool")
	case kSizeof:
		return l.Primitive("size_t")
	case kNull:
		return l.Primitive("nullptr_t")
	}
	return 0
}

func numberType(text string) string {
	if !strings.Contains(text, "0x") && strings.ContainsAny(text, ".e") {
		if strings.HasSuffix(text, "f") {
			return "float"
		}
		return "double"
	}
	t := strings.Repeat("unsigned ", strings.Count(text, "u")) + strings.Repeat("long ", strings.Count(text, "l"))
	return spelling(t + "int")
}

// operation gives an operator the type of its left side, as nearly all have that do not compare.
func (l *lowerer) operation(n node) id {
	left := l.walk(n.Child(fLeft))
	right := l.walk(n.Child(fRight))
	operand := l.walk(n.Child(fArgument))
	switch operator := l.text(n.Child(fOperator)); {
	case operator != "" && operator != "-", n.Kind() == kBinary && l.compares(n):
		return l.primitive("bool")
	case n.Kind() == kUnary:
		return operand
	case n.Kind() == kAssignment, n.Child(fRight).Kind() == kNumber && !strings.Contains(l.text(n.Child(fRight)), "."):
		return left
	case operator != "-" && n.Child(fLeft).Kind() == kString:
		return right // a string object
	case operator == "-", l.Node(left).Op == ir.Primitive && left != right:
		return 0 // the difference of two pointers, or the wider of two numbers
	}
	return left
}

func (l *lowerer) compares(n node) bool {
	left, right := n.Child(fLeft), n.Child(fRight)
	if left == nil || right == nil {
		return false
	}
	operator := strings.TrimSpace(l.code[left.End():right.Start()])
	return operator == "<" || operator == ">"
}

func (l *lowerer) name(n node) id { return l.load(l.qualifier(n)) }

func (l *lowerer) load(receiver id, name node) id {
	l.templateArguments(name)
	if word := l.word(bare(name)); word.Text != "" {
		return l.Load(receiver, word)
	}
	return 0
}

// member lowers the receiver of "a.b" or "a->b".
func (l *lowerer) member(n node) (receiver id, name node) {
	receiver, name = l.walk(n.Child(fArgument)), n.Child(fField)
	if n.Find(tOperator) != nil {
		receiver = l.Pointee(receiver, ir.Followed)
	}
	if name.Kind() == kQualified {
		return l.qualifier(name)
	}
	return receiver, name
}

func (l *lowerer) arguments(list node) []id {
	var arguments []id
	for argument := range list.Children() {
		arguments = append(arguments, l.walk(argument))
	}
	return arguments
}

func (l *lowerer) call(n node) id {
	callee := n.Child(fFunction)
	for callee.Kind() == kParenthesized && callee.Nth(1) == nil {
		callee = callee.Nth(0)
	}
	arguments := l.arguments(n.Child(fArguments))
	switch callee.Kind() {
	case kPrimitive:
		return l.typ(callee)
	case kIdentifier, kQualified, kTemplateName, kField:
		defer l.passes(len(l.Sites), n.Child(fArguments))
		return l.invoke(callee, arguments)
	}
	return l.opaqueCall(l.walk(callee), len(arguments))
}

// invoke lowers the call of a name.
func (l *lowerer) invoke(callee node, arguments []id) id {
	var receiver id
	var name node
	if callee.Kind() == kField {
		receiver, name = l.member(callee)
	} else {
		receiver, name = l.qualifier(callee)
	}
	word, generics := l.word(bare(name)), l.templateArguments(name)
	_, local := l.LocalNamed(word.Text)
	switch {
	case word.Text == "", name.Kind() == kDestructorName:
		return 0
	case len(generics) == 1 && receiver == ir.Bare && isCast(word.Text):
		return generics[0]
	case !l.isC || local:
		return l.Invoke(receiver, word, generics, arguments)
	}
	call := l.opaqueCall(l.Select(receiver, word.Text), len(arguments))
	l.Site(word, call, ir.Calls)
	return call
}

func isCast(name string) bool {
	return name == "static_cast" || name == "dynamic_cast" || name == "const_cast" || name == "reinterpret_cast"
}

// opaqueCall returns the one node for all calls of a callee with so many unknown arguments.
func (l *lowerer) opaqueCall(callee id, arguments int) id {
	key := [2]id{callee, id(arguments)}
	if l.opaque[key] == 0 {
		l.opaque[key] = l.Call(callee, nil, make([]id, arguments))
	}
	return l.opaque[key]
}

// construct records at a node that a type's constructor runs.
func (l *lowerer) construct(at node, t id, arguments []id) {
	if at != nil && t != 0 {
		l.Site(ir.Word{Text: ir.Constructor, At: l.file.Start(at.Start())}, l.New(t, arguments), ir.Implies)
	}
}

// made lowers "new T(a)", "T{a}" and "(T){a}".
func (l *lowerer) made(n node) id {
	specifier, values := n.Child(fType), n.Child(fValue)
	t := l.typ(specifier)
	if n.Kind() == kNew {
		size := n.Child(fDeclarator)
		values = n.Child(fArguments)
		if l.walk(size); size != nil && strings.HasSuffix(strings.TrimSpace(l.Source[:l.file.Start(size.Start())]), "*") {
			return l.pointer(l.pointer(t)) // the parser was not shown the star
		}
	}
	if l.isC || values.Find(kPair) != nil {
		l.list(values, t)
	} else if arguments := l.arguments(values); specifier.Kind() != kPrimitive {
		l.instantiate(specifier, t, values, arguments)
	}
	if n.Kind() == kNew {
		return l.pointer(t)
	}
	return t
}

// list lowers the braces that give a value of type t its parts.
func (l *lowerer) list(n node, t id) {
	for entry := range n.Children() {
		part := l.Pointee(t, ir.Listed)
		if entry.Kind() == kPair {
			part, entry = l.designated(entry, t), entry.Child(fValue)
		}
		if entry.Kind() == kList {
			l.list(entry, part)
		} else {
			l.walk(entry)
		}
	}
}

func (l *lowerer) designated(pair node, t id) id {
	for designator := range pair.Children() {
		switch {
		case designator.Field() != fDesignator:
		case designator.Kind() == kFieldDesignator:
			t = l.load(t, designator.Nth(0))
		default:
			l.children(designator)
			t = l.Pointee(t, ir.Listed)
		}
	}
	return t
}

func (l *lowerer) lambda(n node) id {
	l.BeginLambda()
	l.children(n.Nth(0)) // the captures
	for p := range n.Child(fDeclarator).Child(fParameters).Children() {
		l.parameter(p, true)
	}
	if result := n.Child(fDeclarator).Find(kTrailingReturn); result != nil {
		l.Return(l.typ(result.Find(kTypeDescriptor)))
	}
	l.walk(n.Child(fBody))
	return l.End()
}
