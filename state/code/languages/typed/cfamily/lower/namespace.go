package lower

import (
	"github.com/roost/roost/state/code/engine/typed/ir"
)

// parts returns the names in "a::b::c".
func parts(n node) []node {
	if n.Kind() == kTypeIdentifier {
		return []node{n}
	}
	var names []node
	for part := range n.Descendants() {
		if part.Kind() == kTypeIdentifier {
			names = append(names, part)
		}
	}
	return names
}

func (l *lowerer) namespace(n node) {
	if l.enclosure != inNamespace { // a brace has been lost
		l.children(n.Child(fBody))
		return
	}
	depth, internal, names := l.Depth(), l.internal, parts(n.Child(fName))
	l.usesBefore(l.file.Start(n.Start()))
	for _, part := range names {
		name := l.word(part).Text
		if n.Find(tInline) != nil {
			l.Forward(ir.Everything, l.Path(ir.Join(l.Namespace(), name)))
		}
		l.BeginNamespace(name)
	}
	l.internal = internal || len(names) == 0
	l.children(n.Child(fBody))
	l.usesBefore(l.file.End(n.End()))
	l.internal = internal
	l.EndTo(depth)
}

func (l *lowerer) namespaceAlias(n node) {
	target := ir.Bare
	for _, part := range parts(n)[min(1, len(parts(n))):] {
		target = l.SelectType(target, l.word(part).Text)
	}
	if name := l.word(n.Child(fName)).Text; target != ir.Bare && name != "" {
		l.BeginAlias(ir.Decl{Key: name})
		l.Result(target)
		l.End()
	}
}

func (l *lowerer) using(n node) {
	path := n.Find(kQualified)
	if path == nil {
		path = n.Find(kIdentifier)
	}
	receiver, last := l.qualifier(path)
	word := l.word(last)
	switch {
	case word.Text == "":
	case n.Find(tNamespace) != nil && l.enclosure == inNamespace:
		l.Forward(ir.Everything, l.SelectType(receiver, word.Text))
	case n.Find(tNamespace) != nil:
		l.ImportAll(0, l.SelectType(receiver, word.Text))
	case receiver == ir.Bare:
	case l.enclosure == inNamespace:
		l.Forward(word.Text, l.Select(receiver, word.Text))
		l.Site(word, l.Select(receiver, word.Text), ir.Names)
	case l.enclosure == inRecord && l.text(lastScope(path)) == word.Text:
		l.Import(ir.Constructor, l.Select(receiver, ir.Constructor), ir.Word{})
	default:
		l.Import(word.Text, l.Select(receiver, word.Text), ir.Word{})
		l.Site(word, l.Select(receiver, word.Text), ir.Names)
	}
}

// lastScope returns the name before the last "::".
func lastScope(path node) node {
	for path.Child(fName).Kind() == kQualified {
		path = path.Child(fName)
	}
	return bare(path.Child(fScope))
}

// bare returns a name without its template arguments.
func bare(name node) node {
	if name.Kind() == kDependentName {
		name = name.Nth(0)
	}
	if name.Kind() == kTemplateName {
		return name.Child(fName)
	}
	return name
}

// qualifier lowers all but the last name of a path, and returns what that is looked up on.
func (l *lowerer) qualifier(path node) (receiver id, last node) {
	for receiver = ir.Bare; path.Kind() == kQualified; path = path.Child(fName) {
		if scope := path.Child(fScope); scope == nil {
			receiver = l.Path("")
		} else {
			receiver = l.Static(l.named(receiver, scope))
		}
	}
	return receiver, path
}
