package csharp

import (
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/typed/csharp/razor"
)

type id = ir.ID

// A lowerer lowers one file.
type lowerer struct {
	ir.Walker
	// class is the declaration of the type around, and namespaces are the words of the namespace.
	class      node
	namespaces []string
	// conditionals are as conditionalBounds gives them.
	conditionals []uint32
}

func lower(w *ir.Writer, root node) {
	l := &lowerer{conditionals: conditionalBounds(w.Source)}
	l.Walker = ir.Walker{Writer: w, Lower: l.lower, FirstToken: staticToken}
	if strings.HasPrefix(w.Dialect, razorDialect) {
		l.beginRazor()
	} else {
		w.BeginNamespace("")
	}
	l.Children(root)
}

// maxNamespaces bounds how many namespaces may lie within each other.
const maxNamespaces = 64

func (l *lowerer) namespace(n node) {
	depth, outer := l.Depth(), l.namespaces
	for _, name := range l.dotted(n.Child(nameField)) {
		if l.class == nil && len(l.namespaces) < maxNamespaces {
			l.BeginNamespace(name)
			l.namespaces = append(l.namespaces, name)
		}
	}
	// One without a body lasts to the end of the file.
	if body := n.Child(bodyField); body != nil {
		l.Children(body)
		l.EndTo(depth)
		l.namespaces = outer
	}
}

func (l *lowerer) using(n node) {
	if n.Find(globalToken) != nil {
		l.BeginGlobal()
		defer l.End()
	}
	target := n.Last()
	if n.Find(assignToken) != nil {
		l.usingAlias(l.word(n.Child(nameField)).Text, target)
		return
	}
	name := l.dotted(target)
	for i := range len(l.namespaces) + 1 { // the name may start from any namespace around
		if i == 0 || name[0] != "System" {
			imported := l.Path(ir.Join(strings.Join(l.namespaces[:i], "."), strings.Join(name, ".")))
			l.ImportAll(target.Start(), imported)
		}
	}
	if n.Find(staticToken) != nil {
		l.typ(target)
	}
}

func (l *lowerer) usingAlias(alias string, target node) {
	qualifier, word, arguments := l.typeParts(target)
	if word.Text != "" && len(arguments) == 0 {
		l.Import(alias, l.SelectType(qualifier, word.Text), word)
		return
	}
	l.BeginAlias(ir.Decl{Key: alias, Flags: ir.FileLocal})
	l.Result(l.typ(target))
	l.End()
}

const testAttributes = " Fact Theory Test TestCase TestCaseSource TestMethod DataTestMethod "

// decl describes a declaration by its modifiers and attributes.
func (l *lowerer) decl(n, name node, kind lang.Kind) ir.Decl {
	d := ir.Decl{Name: l.word(name), Node: n, Kind: kind}
	inInterface := l.class.Kind() == interfaceDeclaration
	if l.class != nil && !inInterface && l.class.Kind() != enumDeclaration && n.Kind() != localFunction && l.Dialect != typed.PreludeDialect {
		d.Flags |= ir.Private
	}
	for m := range n.Children() {
		switch m.Kind() {
		case modifier:
			d.Flags = modified(d.Flags, l.Text(m), kind)
		case explicitInterface:
			d.Flags |= ir.Hidden | ir.Overrides
		case attributes:
			for a := range m.Children() {
				if words := l.dotted(a.Child(nameField)); compact.Listed(testAttributes, strings.TrimSuffix(words[len(words)-1], "Attribute")) {
					d.Flags |= ir.Test
				}
			}
		}
	}
	if inInterface && !kind.IsType() && d.Flags&ir.IsStatic == 0 {
		d.Flags |= ir.Virtual
	}
	return d
}

func modified(flags ir.Flags, modifier string, kind lang.Kind) ir.Flags {
	switch {
	case modifier == "public", modifier == "internal", modifier == "protected":
		return flags &^ ir.Private
	case modifier == "static", modifier == "const":
		return flags | ir.IsStatic
	case kind.IsType() && modifier == "partial":
		return flags | ir.Partial
	case kind.IsType() && modifier == "sealed":
		return flags | ir.Closed
	case kind.IsType() && modifier == "file":
		return flags | ir.FileLocal
	case kind.IsType():
	case modifier == "virtual", modifier == "abstract":
		return flags | ir.Virtual
	case modifier == "override":
		return flags | ir.Virtual | ir.Overrides
	}
	return flags
}

func (l *lowerer) hasModifier(n node, word string) bool {
	for m := range n.Children() {
		if m.Kind() == modifier && l.Text(m) == word {
			return true
		}
	}
	return false
}

// attributes lowers those among n's children.
func (l *lowerer) attributes(n node) {
	for child := range n.Children() {
		if child.Kind() == attributes {
			l.Children(child)
		}
	}
}

// attribute links to its class, whose name it may spell without "Attribute".
func (l *lowerer) attribute(n node) {
	qualifier, word, generics := l.typeParts(n.Child(nameField))
	full := ir.Word{Text: strings.TrimSuffix(word.Text, "Attribute") + "Attribute", At: word.At}
	t := l.Apply(l.SelectType(qualifier, full.Text), generics...)
	var arguments []id
	for a := range n.Find(argumentList).Children() {
		switch {
		case a.Find(assignToken) != nil:
			l.initialise(t, a.Nth(0), a.Last())
		case a.Nth(0).Kind() == assignment:
			l.initialise(t, a.Nth(0).Child(leftField), a.Nth(0).Child(rightField))
		default:
			arguments = append(arguments, l.argument(a))
		}
	}
	l.Site(full, l.New(t, arguments), ir.Implies)
}

func (l *lowerer) typeDeclaration(n node, kind lang.Kind) {
	l.attributes(n)
	d := l.decl(n, n.Child(nameField), kind)
	if n.Kind() == structDeclaration || n.Kind() == enumDeclaration {
		d.Flags |= ir.ByValue | ir.Closed
	}
	l.BeginType(d)
	l.checkType(n, d)
	l.typeParameters(n)
	switch n.Kind() {
	case enumDeclaration:
		l.Base(l.Path("System.Enum"))
	case delegateDeclaration:
		l.Base(l.Path("System.Delegate"))
	default:
		for b := range n.Find(baseList).Children() {
			if l.Text(b) == razor.Base {
				l.Base(l.File(codeBehind))
			} else if isType(b) {
				base := l.typ(b)
				l.Base(base)
				l.inherit(b, base)
			}
		}
	}
	outer := l.class
	l.class = n
	l.Body()
	if n.Kind() == delegateDeclaration {
		l.delegate(n)
	} else if n.Find(parameterList) != nil {
		l.primaryConstructor(n)
	}
	l.Children(n.Child(bodyField))
	l.class = outer
	l.End()
}

func (l *lowerer) delegate(n node) {
	for _, name := range []string{ir.Invoke, "Invoke"} {
		l.BeginFunction(ir.Decl{Key: name})
		l.Result(l.typ(n.Child(typeField)))
		l.parameters(n.Find(parameterList))
		l.End()
	}
}

// primaryConstructor lowers the parameters of a type, which its body can use. A record's are properties.
func (l *lowerer) primaryConstructor(n node) {
	l.BeginFunction(ir.Decl{Key: ir.Constructor})
	l.parameters(n.Find(parameterList))
	bases := n.Find(baseList)
	for _, holder := range []node{bases, bases.Nth(0)} {
		if list := holder.Find(argumentList); list != nil {
			l.Site(ir.Word{Text: ir.Constructor, At: list.Start()}, l.New(l.Super(), l.arguments(list)), ir.Implies)
		}
	}
	l.End()
	for p := range n.Find(parameterList).Children() {
		d := ir.Decl{Name: l.word(p.Child(nameField)), Node: p, Kind: lang.Field}
		if n.Kind() != recordDeclaration {
			d = ir.Decl{Key: d.Name.Text, Flags: ir.Private}
		}
		l.Variable(d, l.typ(p.Child(typeField)))
	}
	if n.Kind() == recordDeclaration {
		l.deconstruction(n.Find(parameterList))
	}
}
