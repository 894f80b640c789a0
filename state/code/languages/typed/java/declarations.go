package java

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/typed/junit"
)

type id = ir.ID

// A lowerer lowers one file.
type lowerer struct {
	ir.Walker
	// class is the declaration of the type around.
	class node
	// fields and buildables are those of that type so far. They are kept only in a file that mentions Lombok.
	fields     []field
	buildables []buildable
	// fromLombok has the names that such a file imports from Lombok, with "*" for all.
	fromLombok map[string]bool
	// selector is what the switch around looks at, and yields are the values that it gives.
	selector id
	yields   []id
}

func lower(w *ir.Writer, root node) {
	l := &lowerer{}
	l.Walker = ir.Walker{Writer: w, Lower: l.lower, FirstToken: staticToken}
	if strings.Contains(w.Source, "lombok.") {
		l.fromLombok = map[string]bool{}
	}
	w.BeginNamespace("")
	l.Children(root)
}

// dotted returns a name as its words spell it, without blanks and comments.
func (l *lowerer) dotted(n node) string {
	if n.Kind() == scopedName {
		return l.dotted(n.Child(objectField)) + "." + l.lastWord(n).Text
	}
	return l.Word(n).Text
}

func nameIn(n node) node {
	if scoped := n.Find(scopedName); scoped != nil {
		return scoped
	}
	return n.Find(identifier)
}

// lastWord returns the end of a name that may be dotted.
func (l *lowerer) lastWord(n node) ir.Word {
	if n.Kind() == scopedName {
		n = n.Child(nameField)
	}
	return l.Word(n)
}

func (l *lowerer) importDeclaration(n node) {
	name := nameIn(n)
	target, word := l.Path(l.dotted(name)), l.lastWord(name)
	if full := l.dotted(name); l.fromLombok != nil && strings.HasPrefix(full+".", "lombok.") {
		l.fromLombok[cmp.Or(l.Text(n.Find(asterisk)), word.Text)] = true
	}
	if n.Find(asterisk) != nil {
		l.ImportAll(word.At, target)
		l.Site(word, target, ir.Names)
	} else {
		l.Import(word.Text, target, word)
	}
	// The types that hold a nested one are used too. Packages are spelt in lower case.
	isStatic := n.Find(staticToken) != nil && n.Find(asterisk) == nil
	for owner := name.Child(objectField); owner != nil; owner, isStatic = owner.Child(objectField), false {
		if word := l.lastWord(owner); isStatic || strings.IndexFunc(word.Text, unicode.IsUpper) == 0 {
			l.Site(word, l.Path(l.dotted(owner)), ir.Names)
		}
	}
}

// decl describes a declaration by its modifiers and annotations.
func (l *lowerer) decl(n, name node, kind lang.Kind) ir.Decl {
	d := ir.Decl{Name: l.Word(name), Node: n, Kind: kind}
	for m := range n.Find(modifiers).Children() {
		switch word := l.lastWord(m.Child(nameField)).Text; {
		case m.Kind() == staticToken:
			d.Flags |= ir.IsStatic
		case m.Kind() == privateToken:
			d.Flags |= ir.Private
		case m.Kind() == finalToken && kind.IsType():
			d.Flags |= ir.Closed
		case word == "Override":
			d.Flags |= ir.Overrides
		case compact.Listed(junit.TestAnnotations, word):
			d.Flags |= ir.Test
		}
	}
	return d
}

func (l *lowerer) typeDeclaration(n node, kind lang.Kind) {
	l.Children(n.Find(modifiers))
	d := l.decl(n, n.Child(nameField), kind)
	if l.fromLombok != nil && l.class != nil && strings.HasSuffix(d.Name.Text, "Builder") {
		d.Flags |= ir.Partial // Lombok may write the rest
	}
	self := l.BeginType(d)
	l.typeParameters(n)
	if n.Kind() == enumDeclaration {
		l.Base(l.Apply(l.Path("java.lang.Enum"), self))
	}
	l.bases(n)
	l.checkType(n, d.Name)
	l.members(n, n.Child(bodyField))
	l.End()
}

func (l *lowerer) bases(n node) {
	isSuperclass := strings.HasPrefix(l.Text(n), "extends") // an interface has its bases in a list
	for child := range n.Children() {
		if child.Kind() == bases {
			l.bases(child)
		} else if isType(child) {
			base := l.typ(child)
			if l.Base(base); isSuperclass {
				l.Inherit(base)
			}
		}
	}
}

func (l *lowerer) typeParameters(n node) {
	list := n.Find(typeParameters)
	for p := range list.Children() {
		if !l.IsToken(p) {
			l.TypeParameter(l.Word(p.Find(typeName)).Text)
		}
	}
	for p := range list.Children() {
		for child := range p.Children() {
			for bound := range child.Children() {
				if isType(bound) {
					l.Bound(l.Word(p.Find(typeName)).Text, l.typ(bound))
				}
			}
		}
	}
}

// members lowers the body of a type, with the members that its sort implies.
func (l *lowerer) members(class, body node) {
	outer, fields, buildables := l.class, l.fields, l.buildables
	l.class, l.fields, l.buildables = class, nil, nil
	l.Body()
	l.Children(body)
	switch class.Kind() {
	case enumDeclaration:
		l.BeginFunction(ir.Decl{Key: "values", Flags: ir.IsStatic})
		l.Result(l.array(l.This(), 1))
		l.End()
		l.BeginFunction(ir.Decl{Key: "valueOf", Flags: ir.IsStatic})
		l.Parameter("", l.Path(stringType), 0)
		l.Result(l.This())
		l.End()
	case recordDeclaration:
		l.components(class, body)
	}
	if l.fromLombok != nil {
		l.generate(body)
	}
	l.class, l.fields, l.buildables = outer, fields, buildables
}

// components declares a record's fields, and the accessors and constructor that it lacks.
func (l *lowerer) components(record, body node) {
	written := map[string]bool{}
	for m := range body.Children() {
		if m.Kind() == methodDeclaration && m.Child(parametersField).Nth(0) == nil {
			written[l.Text(m.Child(nameField))] = true
		}
	}
	var parts []id
	for p := range record.Child(parametersField).Children() {
		name, t, flags := l.parameterParts(p)
		if flags&ir.Variadic != 0 {
			t = l.array(t, 1)
		}
		parts = append(parts, t)
		component := ir.Decl{Name: l.Word(name), Node: p, Kind: lang.Field}
		if written[component.Name.Text] {
			l.addField(field{name: component.Name.Text, decl: l.Variable(component, t), t: t, n: p, final: true})
			continue
		}
		l.Variable(ir.Decl{Key: component.Name.Text}, t)
		component.Flags = ir.Virtual
		l.BeginFunction(component)
		l.Result(t)
		l.addField(field{name: component.Name.Text, decl: l.End(), t: t, n: p, final: true})
	}
	l.Parts(parts)
	l.BeginFunction(ir.Decl{Key: ir.Constructor, Flags: ir.Prototype})
	l.parameters(record.Child(parametersField))
	l.End()
}

func (l *lowerer) method(n node) {
	d, body := l.decl(n, n.Child(nameField), lang.Method), n.Child(bodyField)
	parameters := n.Child(parametersField)
	switch {
	case n.Kind() == constructorDeclaration:
		l.impliedSuper(l.class, body, d.Name.At)
		if d.Key = ir.Constructor; parameters == nil {
			parameters = l.class.Child(parametersField)
		}
	case d.Name.Text == "main" && l.Text(n.Child(typeField)) == ir.Void && (d.Flags&ir.IsStatic != 0 || l.class == nil):
		d.Flags |= ir.Program
	case d.Flags&(ir.IsStatic|ir.Private) == 0:
		d.Flags |= ir.Virtual
		if body == nil && l.class.Kind() == interfaceDeclaration && !compact.Listed(" equals hashCode toString ", d.Name.Text) {
			d.Flags |= ir.Abstract
		}
		if strings.HasPrefix(d.Name.Text, "test") && parameters.Nth(0) == nil && strings.Contains(l.Text(l.class.Find(bases)), "Test") {
			d.Flags |= ir.Test // as JUnit 3 finds them
		}
	}
	decl := l.BeginFunction(d)
	if l.isRequired(n) {
		l.Require(decl)
	}
	l.typeParameters(n)
	result := l.declaredType(n.Child(typeField), n)
	l.Result(result)
	l.parameters(parameters)
	if l.fromLombok != nil && l.lombok(n, "Builder") != nil {
		l.addBuildable(buildable{n: n, decl: decl, result: result}, parameters)
	}
	for child := range n.Children() {
		if f := child.Field(); f != nameField && f != typeField && f != parametersField && child.Kind() != typeParameters {
			l.lower(child)
		}
	}
	l.End()
}

func (l *lowerer) parameterParts(p node) (name node, t id, flags ir.Flags) {
	l.Children(p.Find(modifiers))
	switch p.Kind() {
	case identifier:
		return p, 0, 0
	case spreadParameter:
		for child := range p.Children() {
			if isType(child) {
				t = l.typ(child)
			}
		}
		return p.Find(declarator).Child(nameField), t, ir.Variadic
	}
	return p.Child(nameField), l.declaredType(p.Child(typeField), p), 0
}

func (l *lowerer) parameters(list node) {
	for p := range list.Children() {
		name, t, flags := l.parameterParts(p)
		if l.Parameter(l.Word(name).Text, t, flags); flags&ir.Variadic != 0 {
			l.Local(l.Word(name).Text, l.array(t, 1))
		}
	}
}

func (l *lowerer) field(n node) {
	l.Children(n.Find(modifiers))
	t, kind := l.typ(n.Child(typeField)), lang.Field
	if m := n.Find(modifiers); l.class.Kind() == interfaceDeclaration || m.Find(staticToken) != nil && m.Find(finalToken) != nil {
		kind = lang.Const
	}
	for v := range n.Children() {
		if v.Kind() == declarator {
			d, t := l.decl(n, v.Child(nameField), kind), l.array(t, l.rank(v))
			l.BeginVariable(d)
			l.Result(t)
			l.Return(l.lower(v.Child(valueField)))
			l.addField(field{
				name: d.Name.Text, decl: l.End(), t: t, n: n,
				static: d.Flags&ir.IsStatic != 0, final: n.Find(modifiers).Find(finalToken) != nil, initialised: v.Child(valueField) != nil,
			})
		}
	}
}

func (l *lowerer) enumConstant(n node) {
	l.Children(n.Find(modifiers))
	d, enum := l.decl(n, n.Child(nameField), lang.Const), l.This()
	d.Flags |= ir.IsStatic
	l.BeginVariable(d)
	l.Result(enum)
	l.Site(d.Name, l.New(enum, l.arguments(n)), ir.Implies)
	l.anonymous(n, enum)
	l.End()
}

// anonymous lowers the class whose body n may have, and returns it.
func (l *lowerer) anonymous(n node, base id) id {
	body := n.Find(classBody)
	if body == nil {
		return 0
	}
	l.BeginType(ir.Decl{Node: body})
	l.Base(base)
	l.Concrete(n.Start())
	l.members(body, body)
	return l.End()
}
