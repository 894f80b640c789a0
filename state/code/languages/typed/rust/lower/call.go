package lower

import (
	"strings"
	"unicode"

	"github.com/roost/roost/state/code/engine/arity"
	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

// constructingTraits are the traits whose functions make whichever type their context expects.
const constructingTraits = " Default From FromIterator "

// receiver returns what the last name of a path or of a method call is looked up on.
func (l *lowerer) receiver(n node) id {
	switch n.Kind() {
	case kAccess:
		return l.expr(n.Child(fValue))
	case kScoped:
		return l.within(n, ir.Outer)
	}
	return ir.Bare
}

func (l *lowerer) load(n node) id {
	if n.Kind() == kGeneric {
		l.types(n.Child(fTypeArguments))
		n = n.Nth(0)
	}
	if l.Text(n) == "Self" {
		return l.Self()
	}
	return l.Load(l.receiver(n), l.word(lastName(n)))
}

// call returns the result of a call, whose type may be declared where it is kept.
func (l *lowerer) call(n, declared node) id {
	callee := n.Child(fFunction)
	var generics node
	if callee.Kind() == kGeneric {
		generics, callee = callee.Child(fTypeArguments), callee.Nth(0)
	}
	name := l.word(lastName(callee))
	switch kind := callee.Kind(); {
	case kind == kName && name.Text == "Self":
		return l.New(l.Self(), l.exprs(n.Child(fArguments)))
	case kind != kName && kind != kScoped && kind != kAccess:
		return l.Call(l.expr(callee), nil, l.exprs(n.Child(fArguments)))
	}
	on := l.receiver(callee)
	args := l.exprs(n.Child(fArguments))
	switch {
	case callee.Kind() == kScoped && compact.Listed(constructingTraits, l.Text(lastName(callee.Child(fPath)))):
		expected := l.Inferred()
		call := l.Invoke(l.Static(l.Either(expected, on)), name, nil, args)
		l.Node(call).Kids[0] = expected
		return call
	case callee.Kind() == kAccess && name.Text == "collect":
		if generics != nil {
			declared = generics.Nth(0)
		}
		return l.Invoke(on, name, []id{l.collection(declared, l.element(on))}, args)
	case callee.Kind() == kAccess && callee.Child(fValue).Kind() == kName:
		defer l.filled(l.word(callee.Child(fValue)).Text, name.Text, args)
	}
	return l.Invoke(on, name, l.types(generics), args)
}

// collection returns a type such as Vec<_> or Result<Vec<_>, E> that elements are collected in.
func (l *lowerer) collection(t node, element id) id {
	if outer := l.Text(lastName(t)); outer == "Option" || strings.HasSuffix(outer, "Result") {
		element = l.Through(element, "unwrap")
	}
	if strings.Count(l.Text(t), "<_>") == 1 && !strings.Contains(l.Text(t), "Map<") {
		l.hole = element
	}
	defer func() { l.hole = 0 }()
	return l.typ(t)
}

// filled lets a collection that was made empty take its type from what is put in it.
func (l *lowerer) filled(local, method string, args []id) {
	if value, ok := l.LocalNamed(local); ok && value != 0 && compact.Listed(" push push_back insert ", method) {
		l.Refine(local, l.Call(l.Select(value, "holding"), nil, args))
	}
}

// literal returns the value of a struct expression, which may be of a variant.
func (l *lowerer) literal(n node) id {
	path := n.Child(fName)
	var t id
	if name := l.word(lastName(path)); path.Kind() == kGeneric || name.Text == "Self" {
		t = l.typ(path)
	} else {
		t = l.Load(l.within(path, ir.Outer), name)
	}
	var args []id
	var set []string
	whole := !l.inMacro // a macro may take it for a pattern
	for part := range n.Child(fBody).Children() {
		name, source := l.word(part.Child(fName)), part.Child(fValue)
		switch part.Kind() {
		case kShorthand:
			name, source = l.word(part.Last()), part.Last()
		case kWrapped:
			l.Expect(l.expr(part), t)
			whole = false
			continue
		}
		if name.Text != "" {
			l.Site(name, l.Select(t, "."+name.Text), ir.Implies)
			args = append(args, l.Named(ir.Label, name.Text, l.expr(source)))
			set, whole = append(set, name.Text), whole && !unicode.IsDigit(rune(name.Text[0]))
		}
	}
	value := l.New(t, args)
	if whole && len(set) > 0 {
		l.Passes(path.Start(), value, arity.Arguments{Keywords: set})
	}
	return value
}
