package extract

import (
	"strings"

	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// importModules walks "import a.b, c as d".
func (w *walker) importModules(n node) {
	for item := range n.Children() {
		path, alias := importItem(item)
		if path.Kind() != kPath {
			continue
		}
		module := w.Named(ir.Module, w.moduleName(path))
		w.noteImport(path, module)
		if alias != nil {
			w.bind(w.scope, w.text(alias), module)
		} else {
			top := w.text(path.Nth(0))
			w.bind(w.scope, top, w.Named(ir.Module, top))
		}
	}
}

// importNames walks "from a import b, c as d".
func (w *walker) importNames(n node) {
	source := n.Child(fModule)
	module := w.Named(ir.Module, w.moduleName(source))
	for item := range n.Children() {
		if item.Kind() == kWildcard {
			w.stars = append(w.stars, module)
			w.noteImport(source, module)
		}
		if item.Field() != fName {
			continue
		}
		path, alias := importItem(item)
		name := w.moduleName(path)
		imported := w.Named(ir.From, name, module)
		w.Use(name, path.Start(), imported, ir.Name)
		w.noteImport(source, imported)
		if alias != nil {
			if w.scope.defines() {
				w.Alias(w.text(alias), name)
			}
			name = w.text(alias)
		}
		w.bind(w.scope, name, imported)
	}
}

func importItem(item node) (path, alias node) {
	if item.Kind() == kAliasedImport {
		return item.Child(fName), item.Child(fAlias)
	}
	return item, nil
}

// moduleName returns a module's name with its leading dots, and mentions its parts.
func (w *walker) moduleName(n node) string {
	var parts []string
	start := n.End()
	for part := range n.Descendants() {
		if part.Kind() == kIdentifier {
			parts = append(parts, w.text(part))
			w.Mention(w.text(part))
			start = min(start, part.Start())
		}
	}
	return strings.Repeat(".", strings.Count(w.src[n.Start():start], ".")) + strings.Join(parts, ".")
}

func (w *walker) noteImport(at node, id ir.ID) {
	w.Imports = append(w.Imports, ir.Site{At: at.Start(), Node: id, Access: ir.Name})
}

// exports is what a module puts in __all__.
type exports struct {
	names []string
	// listed says that there is an __all__, and computed that names is not all of it.
	listed, computed bool
}

// noteExports records that value is added to target, if that is the module's __all__.
func (w *walker) noteExports(target, value node) {
	if w.scope != w.module || w.text(target) != "__all__" || value == nil {
		return
	}
	w.exports.listed = true
	switch value = bare(value); value.Kind() {
	case kList, kTuple, kBinary, kArguments:
		for item := range value.Children() {
			w.noteExports(target, item)
		}
	default:
		name, at := w.nameInString(value)
		if name == "" {
			w.exports.computed = true
			return
		}
		w.exports.names = append(w.exports.names, name)
		w.Use(name, at, w.placeholder(w.module, name), ir.Name)
	}
}
