package csharp

import (
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/embedded"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/inflect"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/typed/csharp/razor"
)

// razorDialect is that of a view. A component's goes on with its name.
const razorDialect = "razor/"

func dialect(file string) string {
	switch name := path.Base(file); {
	case path.Ext(name) == ".cshtml", name == "_Imports.razor":
		return razorDialect
	case path.Ext(name) == ".razor":
		return razorDialect + componentName(file)
	}
	return ""
}

func componentName(file string) string {
	name := inflect.Pascal(strings.TrimSuffix(path.Base(file), ".razor"))
	if name == "" || name[0] <= '9' {
		return "_" + name
	}
	return name
}

func translate(dialect string, src []byte) *embedded.Source {
	if component, ok := strings.CutPrefix(dialect, razorDialect); ok {
		return razor.Translate(component, src)
	}
	return nil
}

// What a Razor file asks its locator for, since its own text tells none of them.
const (
	importsAbove = "imports"    // the nearest _Imports.razor or _ViewImports.cshtml, which asks for the next
	codeBehind   = "RazorPage"  // the class of the same name in its .razor.cs
	ownNamespace = "namespace " // and a number: its namespace, without that many names at the end
	componentTag = "tag "       // and a name: the nearest component that has it
)

// maxFolders is how many of the namespaces around a Razor file are in its scope.
const maxFolders = 6

// beginRazor gives a Razor file what it has in scope. Its class is in no namespace, but a member of the file.
func (l *lowerer) beginRazor() {
	for i := range maxFolders {
		l.ImportAll(0, l.File(ownNamespace+strconv.Itoa(i)))
	}
	l.ImportAll(0, l.Path(""))
	l.ImportAll(0, l.File(importsAbove))
}

// tag lowers a [razor.Tag]. A component may be a Razor file, a class, or both.
func (l *lowerer) tag(list node) {
	name := l.word(list.Nth(0).Last())
	file, class := l.File(componentTag+name.Text), l.SelectType(ir.Outer, name.Text)
	l.Site(name, l.New(file, nil), ir.Implies)
	l.Site(name, l.New(class, nil), ir.Implies)
	for attribute := range list.Children() {
		if word := l.word(attribute.Last()); word.At > name.At {
			l.Site(word, l.Select(l.Add(ir.First, file, class), word.Text), ir.Implies)
		}
	}
}

type locator struct {
	tree  lang.Tree
	index func() razorIndex
}

// A razorIndex has the components by their names, and the project files by their folders.
type razorIndex struct {
	components map[string][]*lang.File
	projects   map[string]*lang.File
}

func newLocator(tree lang.Tree) typed.Locator {
	return locator{tree, sync.OnceValue(func() razorIndex {
		index := razorIndex{map[string][]*lang.File{}, map[string]*lang.File{}}
		for _, f := range tree.Files() {
			if ext := path.Ext(f.Path); ext == ".csproj" {
				index.projects[infer.Parent(f.Path)] = f
			} else if ext == ".razor" && f.Facts != nil {
				index.components[componentName(f.Path)] = append(index.components[componentName(f.Path)], f)
			}
		}
		return index
	})}
}

func (locator) Qualifier(*lang.File) string { return "" }

func (l locator) Locate(from, text string) ([]*lang.File, string) {
	if name, ok := strings.CutPrefix(text, componentTag); ok {
		var nearest []*lang.File
		for _, f := range l.index().components[name] {
			if nearest == nil || infer.Shared(from, f.Path) > infer.Shared(from, nearest[0].Path) {
				nearest = []*lang.File{f}
			}
		}
		if nearest == nil {
			return nil, ""
		}
		return nearest, name
	}
	switch {
	case text == importsAbove:
		return l.imports(from), ""
	case text == codeBehind && path.Ext(from) == ".razor" && l.tree.File(from+".cs") != nil:
		return nil, ir.Join(l.namespace(from), componentName(from))
	case text == codeBehind:
		return nil, ""
	}
	namespace := l.namespace(from)
	for dropped, _ := strconv.Atoi(strings.TrimPrefix(text, ownNamespace)); dropped > 0; dropped-- {
		namespace, _ = ir.Split(namespace)
	}
	return nil, namespace
}

func (l locator) imports(from string) []*lang.File {
	name := "_ViewImports.cshtml"
	if path.Ext(from) == ".razor" {
		name = "_Imports.razor"
	}
	for folder := from; folder != ""; {
		folder = infer.Parent(folder)
		if f := l.tree.File(folder + name); f != nil && f.Facts != nil && f.Path != from {
			return []*lang.File{f}
		}
	}
	return nil
}

// namespace returns that of a file's code-behind, or else its project's with the folders from there.
func (l locator) namespace(file string) string {
	if f := l.tree.File(file + ".cs"); f != nil && f.Facts != nil {
		return compact.Open(f.Facts.Private).Text(compact.Root)
	}
	for folder := file; folder != ""; {
		folder = infer.Parent(folder)
		project := l.index().projects[folder]
		if project == nil {
			continue
		}
		root := strings.TrimSuffix(path.Base(project.Path), ".csproj")
		text, _ := l.tree.Read(project) // which never fails for configuration
		if _, rest, ok := strings.Cut(string(text), "<RootNamespace>"); ok {
			root, _, _ = strings.Cut(rest, "<")
		}
		return strings.Trim(strings.TrimSpace(root)+"."+strings.ReplaceAll(infer.Parent(file)[len(folder):], "/", "."), ".")
	}
	return ""
}
