package lower

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

// expr returns the value of an expression or a statement.
func (l *lowerer) expr(n node) id {
	switch n.Kind() {
	case kSelf, kMetavariable:
		value, _ := l.LocalNamed(l.Text(n))
		return value
	case kName, kScoped, kGeneric:
		return l.load(n)
	case kAccess:
		name := l.word(n.Child(fName))
		field := l.Select(l.expr(n.Child(fValue)), "."+name.Text)
		if n.Child(fName).Kind() == kName {
			l.Site(name, field, ir.Load)
		}
		return field
	case kCall:
		return l.call(n, nil)
	case kLiteralStruct:
		return l.literal(n)
	case kMacro:
		return l.macro(n)
	case kClosure:
		return l.closure(n)
	case kStatement, kWrapped:
		return l.expr(n.Last())
	case kLet:
		l.let(n)
	case kBlock:
		return l.block(n)
	case kAsync:
		return l.future(l.expr(n.Last()))
	case kIf, kWhile, kFor, kMatch:
		return l.branches(n)
	case kReturn:
		l.Return(l.expr(n.Nth(0)))
	case kAssignment:
		l.assign(n)
	case kString:
		if strings.HasPrefix(l.Text(n), "b") {
			return l.Apply(l.Path(sliceType), l.Primitive("u8"))
		}
		return l.Primitive("str")
	case kChar:
		if strings.HasPrefix(l.Text(n), "b") {
			return l.Primitive("u8")
		}
		return l.Primitive("char")
	case kBool:
		return l.Primitive("bool")
	case kAttribute:
	case treesitter.Error:
		l.salvage(n)
	default:
		return l.operation(n)
	}
	return 0
}

func (l *lowerer) exprs(list node) (values []id) {
	for n := range list.Children() {
		if n.Kind() != kAttribute {
			values = append(values, l.expr(n))
		}
	}
	return values
}

// operation returns the value of an expression that only combines its operands.
func (l *lowerer) operation(n node) id {
	if n.Kind() == kCast {
		l.expr(n.Child(fValue))
		return l.typ(n.Child(fType))
	}
	operands := l.exprs(n)
	if len(operands) == 0 {
		return 0
	}
	switch first := operands[0]; n.Kind() {
	case kTry:
		return l.Through(first, "unwrap")
	case kAwait:
		return l.Through(first, "await")
	case kIndex:
		if n.Last().Kind() == kRange {
			return l.Either(l.Through(first, "as_slice"), first)
		}
		return l.operator("index", operands)
	case kTuple:
		return l.Apply(l.Path(tupleType), operands...)
	case kArray:
		return l.Apply(l.Path(sliceType), first)
	case kRange:
		return l.Apply(l.Path(iteratorType), l.Either(operands...))
	case kUnary:
		if strings.HasPrefix(l.Text(n), "**") { // one star is as likely a reference's
			return l.Either(l.Through(first, "deref"), first)
		}
		return first
	case kBinary:
		switch operator := strings.TrimSpace(l.Source[n.Nth(0).End():max(n.Nth(0).End(), n.Last().Start())]); operator {
		case "==", "!=", "<", ">", "<=", ">=", "&&", "||":
			return l.Primitive("bool")
		case "+", "-", "*", "/":
			return l.Either(l.operator([]string{"add", "sub", "mul", "div"}[strings.Index("+-*/", operator)], operands), first)
		}
		return first
	}
	return 0
}

// operator returns the result of the method that an operator stands for.
func (l *lowerer) operator(method string, operands []id) id {
	if operands[0] == 0 {
		return 0
	}
	return l.Call(l.Select(operands[0], method), nil, operands[1:])
}

func (l *lowerer) block(n node) id {
	if slices.ContainsFunc(slices.Collect(n.Children()), isItem) {
		l.BeginScope(ir.Decl{})
	} else {
		l.BeginBlock()
	}
	defer l.End()
	return l.statements(n)
}

func (l *lowerer) let(n node) {
	declared, source := n.Child(fType), n.Child(fValue)
	var value id
	if source.Kind() == kCall {
		value = l.call(source, declared)
	} else {
		value = l.expr(source)
	}
	t := l.typ(declared)
	l.Expect(value, t)
	l.expr(n.Child(fAlternative))
	if t != 0 && !strings.Contains(l.Text(declared), "_") {
		value = 0
	}
	l.pattern(n.Child(fPattern), l.Either(t, value))
}

// assign lowers an assignment, which may be the first to tell a local's type.
func (l *lowerer) assign(n node) {
	left := n.Child(fLeft)
	value := l.expr(n.Child(fRight))
	l.Expect(value, l.expr(left))
	if left.Kind() == kName {
		l.Refine(l.word(left).Text, value)
	}
}

func (l *lowerer) branches(n node) id {
	subject := l.expr(n.Child(fValue))
	if n.Kind() == kMatch {
		var values []id
		for arm := range n.Child(fBody).Children() {
			l.BeginBlock()
			l.pattern(arm.Child(fPattern), subject)
			values = append(values, l.expr(arm.Child(fValue)))
			l.End()
		}
		return l.Either(values...)
	}
	l.BeginBlock()
	if n.Kind() == kFor {
		l.pattern(n.Child(fPattern), l.element(subject))
	}
	l.expr(n.Child(fCondition))
	value := l.expr(n.Child(fBody))
	l.End()
	return l.Either(value, l.expr(n.Child(fAlternative)))
}

// element returns what a loop over a value gets.
func (l *lowerer) element(value id) id { return l.SelectType(value, "Item") }

func (l *lowerer) closure(n node) id {
	l.BeginLambda()
	for p := range n.Child(fParameters).Children() {
		if p.Kind() == kParameter {
			l.pattern(p.Child(fPattern), l.Parameter("", l.typ(p.Child(fType)), 0))
		} else {
			l.pattern(p, l.Parameter("", 0, 0))
		}
	}
	l.Return(l.typ(n.Child(fResult)))
	l.Return(l.expr(n.Child(fBody)))
	return l.End()
}
