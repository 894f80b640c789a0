package lower

import (
	"cmp"
	"strings"

	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// A Mod is an item that loads a module from another file. It is the text of an [ir.File].
type Mod struct {
	// Inline are the modules around it in its file, and Folders the folder of each.
	Inline, Folders []string
	Name            string
	// Path is that of its path attribute, if it has one.
	Path string
}

func (m Mod) String() string {
	return strings.Join([]string{"mod", strings.Join(m.Inline, " "), strings.Join(m.Folders, "/"), m.Name, m.Path}, "\t")
}

// ParseMod undoes [Mod.String].
func ParseMod(text string) (Mod, bool) {
	if !strings.HasPrefix(text, "mod\t") {
		return Mod{}, false
	}
	parts := strings.Split(text, "\t")
	return Mod{strings.Fields(parts[1]), strings.Split(parts[2], "/"), parts[3], parts[4]}, true
}

type inlineModule struct {
	node         id
	name, folder string
}

func (l *lowerer) module(n node, a attributes) {
	d, body := l.decl(n, a, lang.Module), n.Child(fBody)
	switch {
	case body == nil:
		m := Mod{Name: d.Name.Text, Path: a.path}
		for _, around := range l.inline {
			m.Inline, m.Folders = append(m.Inline, around.name), append(m.Folders, around.folder)
		}
		l.Import(m.Name, l.File(m.String()), d.Name)
	case l.prelude:
		l.BeginNamespace(d.Name.Text)
		l.statements(body)
		l.End()
	default:
		d.Flags |= ir.Closed
		l.inline = append(l.inline, inlineModule{l.BeginScope(d), d.Name.Text, cmp.Or(a.path, d.Name.Text)})
		l.statements(body)
		l.inline = l.inline[:len(l.inline)-1]
		l.End()
	}
}

// above returns the module that is some steps up from the current one.
func (l *lowerer) above(steps int) id {
	switch beyond := steps - len(l.inline); {
	case beyond < 0:
		return l.inline[-beyond-1].node
	case beyond == 0:
		return l.File("self")
	default:
		return l.File(strings.Repeat("super::", beyond))
	}
}

// supers returns how many steps up a path of only self and super goes, or -1 for any other.
func supers(n node) int {
	switch {
	case n.Kind() == kSelf:
		return 0
	case n.Kind() == kSuper:
		return 1
	case n.Kind() == kScoped && n.Child(fName).Kind() == kSuper:
		return max(0, supers(n.Child(fPath))) + 1
	}
	return -1
}

func (l *lowerer) externCrate(n node) {
	name := l.word(n.Child(fName))
	crate := name.Text
	if crate == "self" {
		crate = "crate"
	}
	l.Import(cmp.Or(l.word(n.Child(fAlias)).Text, name.Text), l.File(crate), name)
}

// A prefix is the path before the braces of a use tree.
type prefix struct {
	module id
	name   ir.Word
}

// use lowers a use tree, whose last name may be given another.
func (l *lowerer) use(n node, in prefix, alias string) {
	switch n.Kind() {
	case kUseAs:
		l.use(n.Child(fPath), in, l.word(n.Child(fAlias)).Text)
	case kUseScoped:
		if path := n.Child(fPath); path != nil {
			in = prefix{l.qualifier(path, in.module), l.word(lastName(path))}
		}
		l.use(n.Child(fBody), in, "")
	case kUseList:
		for tree := range n.Children() {
			l.use(tree, in, "")
		}
	case kUseAll:
		if path := n.Nth(0); path != nil {
			in.module = l.qualifier(path, in.module)
		}
		if in.module != ir.Outer {
			l.ImportAll(n.Start(), in.module)
		}
	case kSelf, kSuper, kCrate:
		if n.Kind() != kSelf || in.module == ir.Outer {
			in = prefix{module: l.qualifier(n, in.module)}
		}
		l.Import(cmp.Or(alias, in.name.Text), in.module, in.name)
	case kName, kScoped:
		name := l.word(lastName(n))
		target := l.File(name.Text)
		if n.Kind() == kName || n.Child(fPath) != nil {
			target = l.Select(l.within(n, in.module), name.Text)
		}
		if alias == "_" { // it only brings a trait's methods into scope
			alias = "_" + name.Text
		}
		l.Import(cmp.Or(alias, name.Text), target, name)
	}
}
