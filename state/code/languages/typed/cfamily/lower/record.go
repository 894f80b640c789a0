package lower

import (
	"strings"

	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// A class is a record whose body is being lowered.
type class struct {
	name    string
	derived bool
	// constructs says that it declares a constructor, and copies that one takes its own type.
	constructs, copies bool
	// fields has their types, in order.
	fields []id
	// friends are the functions that it defines for the namespace around it.
	friends []node
}

// tagged lowers a record or an enum, which whole declares. One without a name takes alias.
func (l *lowerer) tagged(n, whole, alias node) id {
	if n.Child(fBody) == nil {
		return l.named(l.qualifier(n.Child(fName)))
	}
	t, ok := l.defined[n.Start()]
	if !ok {
		t = l.define(n, whole, alias)
		l.defined[n.Start()] = t
	}
	return t
}

func (l *lowerer) define(n, whole, alias node) id {
	if l.isC {
		l.hoist(n.Child(fBody))
	}
	name := n.Child(fName)
	depth := l.Depth()
	defer l.EndTo(depth)
	d := ir.Decl{Node: l.span(whole), Kind: l.kindOf(n)}
	switch {
	case name == nil:
		name = alias
	case name.Kind() == kQualified && l.enclosure == inNamespace:
		var owner string
		name, owner = l.beginWithin(name, false)
		l.BeginNamespace(owner)
	case l.isC:
		d.Flags = ir.Tagged
	}
	if d.Name = l.word(bare(name)); name.Kind() == kTemplateName {
		d.Flags |= ir.Hidden // a specialisation
	}
	if n.Kind() == kEnum {
		return l.enum(n, d)
	}
	return l.record(n, d)
}

func (l *lowerer) kindOf(n node) lang.Kind {
	switch {
	case n.Kind() == kEnum:
		return lang.Type
	case strings.HasPrefix(l.text(n), "class"):
		return lang.Class
	}
	return lang.Struct
}

// hoist lowers the types in a record's body that C gives to the scope around it.
func (l *lowerer) hoist(body node) {
	for field := range body.Children() {
		switch t := field.Child(fType); {
		case t.Child(fBody) == nil:
		case t.Kind() == kEnum, t.Child(fName) != nil:
			l.tagged(t, t, nil)
		default:
			l.hoist(t.Child(fBody))
		}
	}
}

func (l *lowerer) record(n node, d ir.Decl) id {
	t := l.BeginType(d)
	l.generics()
	l.templateArguments(n.Child(fName))
	own := &class{name: d.Name.Text}
	for base := range n.Find(kBases).Children() {
		if kind := base.Kind(); kind == kTypeIdentifier || kind == kQualified || kind == kTemplateName {
			own.derived = true
			t := l.typ(base)
			l.TemplateBase(t)
			l.Inherit(t)
		}
	}
	l.checkRecord(n)
	l.usesBefore(l.file.Start(n.Start()))
	l.Body()
	outer, enclosure := l.class, l.enclosure
	l.class, l.enclosure = own, inRecord
	l.children(n.Child(fBody))
	l.usesBefore(l.file.End(n.End()))
	if !l.isC && d.Kind == lang.Struct {
		l.Parts(own.fields)
	}
	if own.constructs && !own.copies {
		l.implicitMember(ir.Constructor, t, 0)
	}
	l.End()
	l.class, l.enclosure = outer, enclosure
	for _, friend := range own.friends {
		if l.enclosure == inRecord {
			l.class.friends = append(l.class.friends, friend)
		} else {
			l.walk(friend)
		}
	}
	return t
}

// implicitMember declares a member that the language supplies.
func (l *lowerer) implicitMember(key string, parameter, result id) {
	l.BeginFunction(ir.Decl{Key: key})
	l.Parameter("", parameter, 0)
	l.Result(result)
	l.End()
}

func (l *lowerer) friend(n node) {
	if definition := n.Find(kFunction); definition != nil && l.enclosure == inRecord {
		l.class.friends = append(l.class.friends, definition)
	}
}

func (l *lowerer) enum(n node, d ir.Decl) id {
	scoped := n.Find(tScoped) != nil
	t := l.BeginType(d)
	if !scoped && !l.isC {
		l.Base(l.Primitive("int"))
	}
	l.Body()
	if !scoped && !l.isC {
		for entry := range n.Child(fBody).Children() { // for "Enum::entry"
			l.Variable(ir.Decl{Key: l.word(entry.Child(fName)).Text}, t)
		}
	}
	if scoped {
		defer l.End()
	} else {
		l.End()
	}
	for entry := range n.Child(fBody).Children() {
		if entry.Kind() == kEnumerator {
			l.Variable(ir.Decl{Name: l.word(entry.Child(fName)), Node: l.span(entry), Kind: lang.Const, Flags: ir.IsStatic}, t)
		}
		l.walk(entry.Child(fValue))
	}
	return t
}

// withoutDeclarator lowers a type that a declaration has without a declarator.
func (l *lowerer) withoutDeclarator(t, whole node) {
	name := l.word(t.Child(fName)).Text
	switch {
	case t.Child(fBody) == nil && l.enclosure == inRecord && !l.isC && name != "":
		// Its definition may follow outside the class.
		l.Import(name, l.Path(ir.Join(l.Node(l.This()).Text, name)), ir.Word{})
	case t.Kind() == kRecord && t.Child(fName) == nil && l.enclosure == inRecord:
		l.children(t.Child(fBody))
	default:
		l.tagged(t, whole, nil)
	}
}

// beginWithin enters the type or namespace that qualifies a name which is being defined.
// It returns the name itself, and the qualifier with dots.
func (l *lowerer) beginWithin(path node, constant bool) (name node, owner string) {
	target := ir.Bare
	var prefix string
	for ; path.Kind() == kQualified; path = path.Child(fName) {
		word := l.word(bare(path.Child(fScope)))
		if word.Text == "" {
			continue
		}
		// By custom a namespace is in lower case, and ids leave namespaces out.
		if prefix != "" && prefix[0] >= 'a' {
			prefix = ""
		}
		target, owner, prefix = l.Type(target, word), ir.Join(owner, word.Text), ir.Join(prefix, word.Text)
	}
	if target != ir.Bare {
		if constant {
			target = l.Constant(target)
		}
		l.BeginWithin(target, prefix)
	}
	return path, owner
}
