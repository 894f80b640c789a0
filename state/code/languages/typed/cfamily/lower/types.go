package lower

import (
	"strings"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// typ lowers a type.
func (l *lowerer) typ(n node) id {
	switch n.Kind() {
	case kPrimitive:
		return l.primitive(l.text(n))
	case kRecord, kEnum:
		return l.tagged(n, n, nil)
	case kTypeDescriptor:
		return l.declarator(n.Child(fDeclarator), l.specified(n)).variable(l)
	case kDependentName:
		return l.typ(n.Nth(0))
	case kDecltype:
		return l.walk(n.Nth(0))
	case kTypeIdentifier, kQualified, kTemplateName:
		return l.named(l.qualifier(n))
	case kAuto:
		return 0
	}
	l.children(n)
	return 0
}

// specified lowers the type that a declaration starts with.
func (l *lowerer) specified(n node) id { return l.qualified(n, l.typ(n.Child(fType))) }

func (l *lowerer) qualified(n node, t id) id {
	if l.isC || t == 0 || n.Child(fType).Kind() == kPrimitive || !l.says(n, "const") {
		return t
	}
	return l.Constant(t)
}

// primitive returns a built-in type under one of its spellings. C needs none of them.
func (l *lowerer) primitive(text string) id {
	if l.isC || !storable(text) {
		return 0
	}
	return l.Primitive(spelling(text))
}

func spelling(primitive string) string {
	if text := strings.TrimSuffix(strings.Join(strings.Fields(primitive), " "), " int"); text != "signed" {
		return text
	}
	return "int"
}

// named lowers the name of a type on a qualifier.
func (l *lowerer) named(qualifier id, name node) id {
	if name.Kind() == kDecltype {
		return l.typ(name)
	}
	word := l.word(bare(name))
	if _, local := l.LocalNamed(word.Text); local && qualifier == ir.Bare && name.Kind() == kTypeIdentifier && l.castsNothing(name) || word.Text == "" {
		return 0
	}
	return l.Type(qualifier, word, l.templateArguments(name)...)
}

// castsNothing reports whether a name stands alone in brackets, where the grammar may
// take a variable for a type.
func (l *lowerer) castsNothing(name node) bool {
	return name.Start() > 0 && strings.IndexByte("(<", l.code[name.Start()-1]) >= 0 &&
		int(name.End()) < len(l.code) && strings.IndexByte(")>", l.code[name.End()]) >= 0
}

func (l *lowerer) templateArguments(name node) []id {
	if name.Kind() == kDependentName {
		name = name.Nth(0)
	}
	if name.Kind() != kTemplateName {
		return nil
	}
	var arguments []id
	for argument := range name.Child(fArguments).Children() {
		if t := l.walk(argument); argument.Kind() == kTypeDescriptor {
			arguments = append(arguments, t)
		} else {
			arguments = append(arguments, 0)
		}
	}
	return arguments
}

// pointer returns the type of a pointer to t, or of an array of them.
func (l *lowerer) pointer(t id) id {
	switch d := l.Node(t); {
	case t == 0:
		return 0
	case d.Op == ir.Func:
		return t
	case d.Op == ir.Primitive && (d.Text == "char" || d.Text == ir.Void): // overloads treat these apart
		return l.Primitive(d.Text + ir.Pointer)
	}
	return l.Apply(l.Primitive(ir.Pointer), t)
}

// A declared is what one declarator says.
type declared struct {
	name node
	// typ is a variable's, or with function the result's.
	typ       id
	function  node
	value     node
	reference bool
	// plain says that the type is the one that the declaration starts with.
	plain bool
}

func (l *lowerer) declarator(n node, t id) declared {
	d := declared{typ: t, plain: true}
	for n != nil {
		next := n.Child(fDeclarator)
		switch n.Kind() {
		case kInitDeclarator:
			d.value = n.Child(fValue)
		case kPointerDeclarator, kArrayDeclarator:
			l.walk(n.Child(fSize))
			d.typ, d.function, d.plain = l.pointer(d.variable(l)), nil, false
		case kFunctionDeclarator:
			d.typ, d.function = d.variable(l), n
		case kReferenceDeclarator, kWrappedDeclarator:
			d.reference, next = d.reference || n.Kind() == kReferenceDeclarator, inner(n)
		default:
			d.name = n
			return d
		}
		n = next
	}
	return d
}

// inner returns the declarator within one that has no field for it.
func inner(n node) node {
	for child := range n.Children() {
		if child.Kind() != kEllipsis && child.Kind() != tOperator {
			return child
		}
	}
	return nil
}

// variable returns the type of what is declared, taking a function for a value.
func (d declared) variable(l *lowerer) id {
	if d.function == nil {
		return d.typ
	}
	signature := []id{d.typ}
	for parameter := range d.function.Child(fParameters).Children() {
		if t := l.declarator(parameter.Child(fDeclarator), l.specified(parameter)).variable(l); !l.isC && l.text(parameter) != ir.Void {
			signature = append(signature, t)
		}
	}
	return l.Add(ir.Func, signature...)
}
