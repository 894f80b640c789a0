package lower

import (
	"strings"
	"unicode"

	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/typed/cfamily/plain"
)

// Ellipsis is the type of the parameter that takes any further arguments.
const Ellipsis = "..."

// destructor is the name of each, since "~" numbers the repeats in an id.
const destructor = "destructor"

// function lowers a definition or a prototype.
func (l *lowerer) function(n, whole, declarator, name, function node) {
	depth, constant, owner := l.Depth(), l.says(function, "const"), ""
	defer l.EndTo(depth)
	if l.text(name) == plain.Placeholder {
		l.generated(n, name)
		return
	}
	if name.Kind() == kQualified {
		name, owner = l.beginWithin(name, constant)
	}
	d := l.describe(n, name, function, owner)
	d.Node = l.span(whole)
	fn := l.BeginFunction(d)
	if l.isPure(n) && name.Kind() != kDestructorName {
		l.Require(fn)
	}
	l.generics()
	if name.Kind() == kOperatorCast {
		declarator = name.Child(fDeclarator)
	}
	result := l.declarator(declarator, l.resultType(n, name)).typ
	parameters := function.Child(fParameters)
	l.takes(parameters)
	var first id
	for p := range parameters.Children() {
		if t := l.parameter(p, !l.isC); first == 0 {
			first = t
		}
	}
	if trailing := function.Find(kTrailingReturn); trailing != nil {
		result = l.typ(trailing.Find(kTypeDescriptor))
	}
	l.Result(result)
	l.link(fn, d, owner, function)
	l.body(n, constant && owner == "" && l.enclosure == inRecord)
	l.End()
	if l.enclosure == inRecord && !l.isC {
		l.conversions(n, d, name, parameters, first, result)
	}
}

func (l *lowerer) resultType(n, name node) id {
	if name.Kind() == kOperatorCast {
		return l.specified(name)
	}
	return l.specified(n)
}

// describe returns the declaration of a function, but for its span.
func (l *lowerer) describe(n, name, function node, owner string) ir.Decl {
	d := ir.Decl{Name: l.word(bare(name)), Kind: lang.Function}
	class := ir.Last(owner)
	if l.enclosure == inRecord {
		class = l.class.name
	}
	if owner != "" || l.enclosure == inRecord {
		d.Kind = lang.Method
	}
	switch kind := name.Kind(); {
	case kind == kDestructorName:
		d.Name.Text, d.Flags = destructor, ir.Overrides
	case kind == kOperatorName, kind == kOperatorCast:
		d.Name.Text, d.Flags = l.operator(name), ir.Overrides
		if d.Name.Text == "operator()" {
			d.Key = ir.Invoke
		}
	case kind == kTemplateName:
		d.Key = ir.Nameless // a specialisation, which calls reach through its template
	case d.Name.Text == class && n.Child(fType) == nil:
		d.Key = ir.Constructor
	case d.Name.Text == "main" && d.Kind == lang.Function:
		d.Flags = ir.Program
	}
	d.Flags |= l.flags(n, function, d.Key == ir.Constructor)
	return d
}

func (l *lowerer) flags(n, function node, constructor bool) (flags ir.Flags) {
	static, overrides := l.says(n, "static"), l.says(function, "override") || l.says(function, "final")
	switch {
	case l.enclosure != inRecord && (static || l.internal):
		flags = ir.Internal
	case static:
		flags = ir.IsStatic
	case overrides:
		flags = ir.Virtual | ir.Overrides
	case l.enclosure == inRecord && !constructor && (l.class.derived || n.Find(tVirtual) != nil): // an override need not say so
		flags = ir.Virtual
	}
	if n.Kind() != kFunction || n.Find(kNoBody) != nil {
		flags |= ir.Prototype
	}
	if l.isC {
		flags |= ir.Unchecked
	}
	return flags
}

func (l *lowerer) operator(name node) string {
	if name.Kind() == kOperatorCast {
		return "operator " + l.lastName(name.Child(fType))
	}
	symbol := strings.Join(strings.Fields(strings.TrimPrefix(l.word(name).Text, "operator")), "")
	if symbol = strings.ReplaceAll(symbol, "~", "compl"); symbol != "" && unicode.IsLetter(rune(symbol[0])) {
		return "operator " + symbol
	}
	return "operator" + symbol
}

// lastName returns the word that a type is known by, whatever qualifies it.
func (l *lowerer) lastName(t node) string {
	if t.Kind() == kDependentName {
		t = t.Nth(0)
	}
	for t.Kind() == kQualified || t.Kind() == kRecord || t.Kind() == kEnum {
		t = t.Child(fName)
	}
	if t.Kind() == kDecltype {
		return ""
	}
	return spelling(l.word(bare(t)).Text)
}

// link lets a function's declarations find its definition.
func (l *lowerer) link(fn id, d ir.Decl, owner string, function node) {
	var signature string
	if !l.isC {
		signature = l.signature(function)
	}
	if l.enclosure == inNamespace && d.Flags&ir.Prototype == 0 && (owner != "" || d.Flags&ir.Internal == 0) && d.Key != ir.Nameless {
		l.Link(fn, d.Name.Text, owner, signature)
	} else {
		l.Sign(fn, signature)
	}
}

// signature spells a function's parameters so that each of its declarations is likely to agree.
func (l *lowerer) signature(function node) string {
	var s strings.Builder
	s.WriteByte('(')
	for p := range function.Child(fParameters).Children() {
		if l.text(p) == ir.Void {
			continue
		}
		s.WriteString(l.lastName(p.Child(fType)))
		before := s.Len()
		for d := p.Child(fDeclarator); d != nil; d = d.Child(fDeclarator) {
			if d.Kind() == kPointerDeclarator || d.Kind() == kArrayDeclarator {
				s.WriteByte('*')
			} else if d.Kind() == kReferenceDeclarator {
				s.WriteString(l.text(d)[:len(l.text(d))-len(strings.TrimLeft(l.text(d), "&"))])
			}
		}
		if s.Len() > before && l.says(p, "const") {
			s.WriteByte('!')
		}
		s.WriteByte(',')
	}
	if l.says(function, "const") {
		s.WriteString(ir.OnConstant)
	}
	return s.String()
}

// parameter declares one as a local, and if listed gives it to the function. It returns its type.
func (l *lowerer) parameter(p node, listed bool) id {
	if p.Kind() == kEllipsis && listed {
		return l.Parameter("", l.Primitive(Ellipsis), ir.Variadic)
	}
	if p.Kind() != kParameter || l.text(p) == ir.Void {
		return 0
	}
	d := l.declarator(p.Child(fDeclarator), l.specified(p))
	name, t := l.word(d.name).Text, d.variable(l)
	var flags ir.Flags
	if value := p.Child(fDefault); value != nil {
		l.walk(value)
		flags = ir.Optional
	} else if strings.Contains(l.text(p.Child(fDeclarator)), "...") && d.plain {
		flags = ir.Variadic
	}
	if listed {
		return l.Parameter(name, t, flags)
	}
	l.Local(name, t)
	return t
}

func (l *lowerer) body(n node, constant bool) {
	if n.Kind() != kFunction {
		return
	}
	if constant {
		l.BeginWithin(l.Constant(l.This()), "")
		defer l.End()
	}
	l.inBlock(func() {
		for child := range n.Children() {
			if child.Kind() == kInitializers {
				l.initializers(child)
			} else if child.Field() != fType && child.Field() != fDeclarator {
				l.walk(child)
			}
		}
	})
}

// initializers lowers what a constructor gives its bases and fields.
func (l *lowerer) initializers(n node) {
	for initializer := range n.Children() {
		receiver, name := l.qualifier(initializer.Nth(0))
		if receiver == ir.Bare {
			receiver = ir.Outer
		}
		word, arguments := l.word(bare(name)), l.arguments(initializer.Nth(1))
		target := l.Select(receiver, word.Text)
		if name.Kind() == kTemplateName {
			target = l.named(receiver, name)
		} else {
			l.Site(word, target, ir.Load)
		}
		l.construct(bare(name), target, arguments)
	}
}

// conversions declares what a constructor or an operator lets the language do unasked.
func (l *lowerer) conversions(n node, d ir.Decl, name, parameters node, first, result id) {
	explicit := l.says(n, "explicit")
	if name.Kind() == kOperatorCast && !explicit {
		l.implicitMember(ir.Conversion, l.This(), result)
	}
	if d.Key != ir.Constructor {
		return
	}
	l.class.constructs = true
	switch second := parameters.Nth(1); {
	case first == 0, second != nil && second.Child(fDefault) == nil:
	case l.lastName(parameters.Nth(0).Child(fType)) == l.class.name && parameters.Nth(0).Child(fDeclarator).Kind() == kReferenceDeclarator:
		l.class.copies = true
	case !explicit:
		l.implicitMember(ir.Conversion, first, l.This())
	}
}
