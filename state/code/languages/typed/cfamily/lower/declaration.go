package lower

import (
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// templated lowers what follows the parameters of a template.
func (l *lowerer) templated(n, whole node) {
	for child := range n.Children() {
		l.template = n.Child(fParameters)
		switch child.Kind() {
		case kFunction, kDeclaration:
			l.declaration(child, whole)
		case kRecord:
			if child.Child(fBody) != nil {
				l.tagged(child, whole, nil)
			}
		case kAlias:
			l.alias(child, whole)
		case kTemplate: // a member template, outside a class that is one too
			l.templated(child, whole)
		case kFriend:
			l.friend(child)
		}
	}
	l.template = nil
}

// generics gives the declaration that has begun the parameters that wait for it.
func (l *lowerer) generics() {
	parameters := l.template
	l.template = nil
	for p := range parameters.Children() {
		name := p.Child(fName)
		if p.Kind() != kTypeParameter {
			name = l.declarator(p.Child(fDeclarator), 0).name
		} else if name == nil {
			name = p.Find(kTypeIdentifier)
		}
		parameter := l.TypeParameter(l.word(name).Text)
		if p.Kind() == kTypeParameter {
			l.Default(parameter, l.typ(p.Child(fDefault)))
		} else {
			l.Local(l.word(name).Text, l.specified(p))
		}
	}
}

func (l *lowerer) alias(n, whole node) {
	l.BeginAlias(ir.Decl{Name: l.word(n.Child(fName)), Node: l.span(whole), Kind: lang.Type})
	l.generics()
	l.Result(l.typ(n.Child(fType)))
	l.End()
}

func (l *lowerer) typedef(n node) {
	specifier := n.Child(fType)
	tag := specifier.Child(fName)
	var t id
	if specifier.Kind() == kRecord || specifier.Kind() == kEnum {
		if first := n.Child(fDeclarator); tag == nil && first.Kind() == kTypeIdentifier {
			tag = first
		}
		t = l.tagged(specifier, n, tag)
	} else {
		tag, t = nil, l.specified(n)
	}
	for child := range n.Children() {
		if child.Field() != fDeclarator {
			continue
		}
		// The name of a record serves for its typedef too.
		if d := l.declarator(child, t); l.text(d.name) != l.text(tag) {
			value := d.variable(l)
			l.BeginAlias(ir.Decl{Name: l.word(d.name), Node: l.span(n), Kind: lang.Type})
			l.Result(value)
			l.End()
		}
	}
}

// declaration lowers functions and variables. Whole is n with any template before it.
func (l *lowerer) declaration(n, whole node) {
	specifier := n.Child(fType)
	if n.Child(fDeclarator) == nil {
		if specifier.Kind() == kRecord || specifier.Kind() == kEnum {
			l.withoutDeclarator(specifier, whole)
		} else {
			l.children(n)
		}
		return
	}
	var t id
	typed := false
	for child := range n.Children() {
		if child.Field() != fDeclarator {
			if child.Kind() == treesitter.Error {
				l.walk(child)
			}
			continue
		}
		if name, function := functionOf(child); function != nil && (l.enclosure != inBlock || n.Kind() == kFunction) {
			l.function(n, whole, child, name, function)
			continue
		}
		if !typed {
			t, typed = l.specified(n), true
		}
		d := l.declarator(child, t)
		if d.value == nil {
			d.value = initial(n)
		}
		l.variable(n, whole, d)
	}
	if body := n.Child(fBody); typed && body != nil {
		l.walk(body)
	}
}

// initial returns the value of a field, or of a variable in a condition.
func initial(declaration node) node {
	if value := declaration.Child(fDefault); value != nil {
		return value
	}
	return declaration.Child(fValue)
}

// functionOf returns the name and the parameters' declarator, if n declares a function.
func functionOf(n node) (name, function node) {
	for {
		switch n.Kind() {
		case kFunctionDeclarator:
			function, n = n, n.Child(fDeclarator)
		case kPointerDeclarator, kArrayDeclarator:
			function, n = nil, n.Child(fDeclarator)
		case kInitDeclarator:
			n = n.Child(fDeclarator)
		case kReferenceDeclarator, kWrappedDeclarator:
			n = inner(n)
		default:
			last := n
			for last.Kind() == kQualified {
				last = last.Child(fName)
			}
			if last.Kind() == kOperatorCast {
				_, function = functionOf(last.Child(fDeclarator))
			}
			return n, function
		}
	}
}

func (l *lowerer) variable(n, whole node, d declared) {
	if l.enclosure == inBlock {
		l.local(n, d)
		return
	}
	depth, name, owner := l.Depth(), d.name, ""
	defer l.EndTo(depth)
	if name.Kind() == kQualified {
		name, owner = l.beginWithin(name, false)
	}
	t := d.variable(l)
	if value := l.initialize(n, d, t); n.Child(fType).Kind() == kAuto {
		t = value
	}
	decl := ir.Decl{Name: l.word(bare(name)), Node: l.span(whole), Kind: lang.Var}
	static, constant := l.says(n, "static"), d.plain && l.says(n, "const") || l.says(n, "constexpr")
	switch {
	case l.enclosure == inRecord && !static:
		decl.Kind, l.class.fields = lang.Field, append(l.class.fields, t)
	case constant:
		decl.Kind = lang.Const
	}
	if d.value == nil && (l.says(n, "extern") || l.enclosure == inRecord && static) {
		decl.Flags |= ir.Prototype
	}
	if decl.Name.Text == "" {
		return
	}
	v := l.Variable(decl, t)
	if l.enclosure == inNamespace && !static && !l.internal && decl.Flags&ir.Prototype == 0 {
		l.Link(v, decl.Name.Text, owner, "")
	}
}

func (l *lowerer) local(n node, d declared) {
	if d.function != nil {
		l.vexing(n, d)
		return
	}
	name := l.word(d.name).Text
	if n.Child(fType).Kind() == kAuto {
		l.bind(d.name, l.walk(only(d.value)))
		return
	}
	if l.says(n, "extern") {
		return
	}
	l.Local(name, d.typ)
	l.initialize(n, d, d.typ)
}

// only returns the one value in brackets, or else n.
func only(n node) node {
	if (n.Kind() == kArguments || n.Kind() == kList) && n.Nth(1) == nil {
		return n.Nth(0)
	}
	return n
}

// bind declares a local, or those that take a value apart.
func (l *lowerer) bind(name node, value id) {
	if name.Kind() != kBindings {
		l.Local(l.word(name).Text, value)
		return
	}
	l.Apart(name, value, l.bind)
}

// initialize lowers a variable's first value, or the constructor that gives it.
func (l *lowerer) initialize(n node, d declared, t id) id {
	constructs := !l.isC && d.plain && !d.reference && d.function == nil && n.Child(fType).Kind() != kPrimitive && t != 0
	switch kind := d.value.Kind(); {
	case kind == kList && (!constructs || d.value.Find(kPair) != nil):
		l.list(d.value, t)
	case constructs && (kind == kArguments || kind == kList || d.value == nil && l.enclosure != inRecord && !l.says(n, "extern")):
		l.instantiate(d.name, t, d.value, l.arguments(d.value))
	default:
		return l.walk(d.value)
	}
	return t
}

// vexing lowers a local that the grammar took for a function, as it does "T x(a)".
func (l *lowerer) vexing(n node, d declared) {
	parameters := d.function.Child(fParameters)
	if first := parameters.Nth(0); l.isC || first == nil || first.Child(fType).Kind() == kPrimitive || first.Child(fDeclarator).Kind() == kIdentifier {
		d.variable(l)
		return
	}
	arguments := l.misread(parameters)
	l.Local(l.word(d.name).Text, d.typ)
	if d.plain && !d.reference && n.Child(fType).Kind() != kPrimitive {
		l.construct(d.name, d.typ, arguments)
	}
}

// misread lowers parameters that are in truth arguments.
func (l *lowerer) misread(parameters node) []id {
	var arguments []id
	for p := range parameters.Children() {
		var value id
		switch name, rest := p.Child(fType), p.Child(fDeclarator); rest.Kind() {
		case kFunctionDeclarator:
			value = l.invoke(name, l.misread(rest.Child(fParameters)))
		case kWrappedDeclarator:
			value = l.invoke(name, []id{l.walk(rest.Nth(0))})
		case kArrayDeclarator:
			value = l.Pointee(l.name(name), ir.Indexed)
			l.walk(rest.Child(fSize))
		case treesitter.Dropped:
			value = l.name(name)
		default:
			l.name(name)
			l.children(rest)
		}
		arguments = append(arguments, value)
	}
	return arguments
}

func (l *lowerer) rangeFor(n node) {
	d := l.declarator(n.Child(fDeclarator), l.specified(n))
	if element := l.Pointee(l.walk(n.Child(fRight)), ir.Ranged); n.Child(fType).Kind() == kAuto {
		d.typ = element
	}
	l.bind(d.name, d.typ)
	l.walk(n.Child(fBody))
}
