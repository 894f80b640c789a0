package extract

import (
	"cmp"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/languages/infer/typescript/component"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// module is what a file takes from other files and gives to them.
type module struct {
	exports, globals members
	// defaults are the names that the default export has in this file.
	defaults              members
	stars, defaultImports []id
	whole                 []id
	// isModule is false for a script, whose declarations are global.
	isModule bool
	// hasExport and assignsExports say that it exports by a statement, and as CommonJS does.
	hasExport, assignsExports bool
	// ambient is set in a declaration file, and within "declare".
	ambient bool
}

// source records an import of the module that a string names.
func (w *walker) source(specifier node) id {
	w.isModule = true
	n := w.nameOf(specifier)
	if n.text == "" || specifier.Kind() != stringLiteral && specifier.Kind() != template {
		return 0
	}
	m := w.share(ir.Module, n.text, 0)
	w.Imports = append(w.Imports, compact.Site{At: n.at, Node: m})
	return m
}

// importDefault records that this file may use the default export of a module by a name.
// A [lang.Alias] cannot say so, since the export's own name is in another file.
func (w *walker) importDefault(text string, m id) {
	if m != 0 && text != "" {
		w.defaultImports = append(w.defaultImports, w.Named(compact.Entry, text, m))
		w.Mention(text)
		w.Mention(ir.ImportsDefault)
	}
}

// require returns a whole module as a value. With no name for it, its specifier serves.
func (w *walker) require(specifier node, text string) id {
	m := w.source(specifier)
	w.importDefault(cmp.Or(text, w.Node(m).Text), m)
	return w.Add(ir.Require, m)
}

// ownModule returns "module.exports".
func (w *walker) ownModule() id {
	w.assignsExports = true
	return w.Add(ir.Require, w.share(ir.Module, "", 0))
}

// from returns an export of a module, which this file calls local.
func (w *walker) from(m id, exported, local name) id {
	n := w.Named(ir.From, exported.text, m)
	if exported.text == ir.Default {
		w.importDefault(local.text, m)
		w.Use(local.text, local.at, n, ir.Name)
	} else if exported.text != "" {
		w.rename(local.text, exported.text)
		w.Use(exported.text, exported.at, n, ir.Name)
	}
	return n
}

// rename records that other files may know something called of by another name.
func (w *walker) rename(text, of string) {
	switch {
	case text == "" || of == "":
	case text == ir.Default:
		w.defaults.add(of, 0)
	default:
		w.Alias(text, of)
	}
}

func (w *walker) specifier(n node) (original, renamed name) {
	original = w.nameOf(n.Child(nameField))
	return original, cmp.Or(w.nameOf(n.Child(aliasField)), original)
}

func (w *walker) importStatement(n node) {
	if clause := n.Find(importRequire); clause != nil {
		local := w.nameOf(clause.Find(identifier))
		w.declare(w.scope, local.text, anyMeaning, w.require(clause.Child(sourceField), local.text))
		return
	}
	m := w.source(n.Child(sourceField))
	for part := range n.Find(importClause).Children() {
		switch part.Kind() {
		case identifier:
			local := w.nameOf(part)
			w.declare(w.scope, local.text, anyMeaning, w.from(m, name{text: ir.Default}, local))
		case wholeModule:
			local := w.nameOf(last(part))
			w.importDefault(local.text, m)
			w.declare(w.scope, local.text, anyMeaning, w.Add(ir.Require, m))
		case specifiers:
			for s := range part.Children() {
				exported, local := w.specifier(s)
				w.declare(w.scope, local.text, anyMeaning, w.from(m, exported, local))
			}
		}
	}
}

// export makes a declaration of the current scope known outside it.
func (w *walker) export(text string, declaration id) {
	if w.scope.exports != nil {
		w.scope.exports.add(text, declaration)
	}
}

func (w *walker) exportStatement(n node) {
	w.isModule, w.hasExport = w.isModule || w.scope == w.top, w.hasExport || w.scope == w.top
	keyword, declaration := n.Find(defaultToken), n.Child(declarationField)
	w.decorators(n)
	switch {
	case declaration != nil:
		for _, declared := range w.declaration(declaration, spanOf(n)) {
			exported := declared
			if keyword != nil {
				exported = ir.Default
				w.rename(exported, declared)
			}
			w.export(exported, w.lookup(declared, anyMeaning))
		}
	case keyword != nil && w.is(component.Vue) && w.defaultOptions(n.Child(valueField)):
	case keyword != nil:
		w.export(ir.Default, w.exportDefault(w.nameOf(keyword), n.Child(valueField), spanOf(n)))
	case n.Find(assignToken) != nil:
		if whole := w.exportDefault(name{}, last(n), spanOf(n)); w.scope == w.top {
			w.whole = append(w.whole, whole)
		}
	default:
		w.exportList(n)
	}
}

// exportDefault walks the value of a module as a whole. One that has no name of its
// own is defined under the name that stands for it.
func (w *walker) exportDefault(standIn name, value node, s span) id {
	inner := core(value)
	if w.isName(inner) {
		w.rename(ir.Default, w.lastName(inner))
		return w.exported(inner)
	}
	if own := inner.Child(nameField); inner.Kind() == function || inner.Kind() == class {
		standIn = cmp.Or(w.nameOf(own), standIn)
	}
	w.rename(ir.Default, standIn.text)
	if inner.Kind() == object {
		return w.Add(ir.Local, w.expression(value, destination{data: true, code: true, exports: true}))
	}
	for argument := range inner.Child(argumentsField).Children() { // which the call may hand back
		w.rename(ir.Default, w.lastName(argument))
	}
	return w.bind(binding{name: standIn, isDefault: true, span: s, value: value, destination: destination{data: true, code: true}})
}

// exported walks a name that is exported as it is, so that its users reach what it names.
func (w *walker) exported(n node) id {
	if n.Kind() == identifier {
		return w.refer(w.nameOf(n), anyMeaning, ir.Name)
	}
	return w.access(n, ir.Name)
}

func (w *walker) exportList(n node) {
	var m id
	source := n.Child(sourceField)
	if source != nil {
		m = w.source(source)
	}
	if whole := n.Find(wholeModule); whole != nil {
		w.export(w.nameOf(last(whole)).text, w.Add(ir.Require, m))
	} else if n.Find(starToken) != nil && w.scope == w.top {
		w.stars = append(w.stars, m)
	}
	for s := range n.Find(specifiers).Children() {
		original, renamed := w.specifier(s)
		if source != nil {
			w.export(renamed.text, w.from(m, original, renamed))
		} else {
			w.rename(renamed.text, original.text)
			w.export(renamed.text, w.refer(original, anyMeaning, ir.Name))
		}
	}
}

func (w *walker) finishModule(shapes id) id {
	if !w.isModule {
		for text, v := range w.top.variables {
			w.globals.add(text, v.node)
		}
	}
	for text := range w.globals {
		w.Mention(ir.DeclaresGlobal(text))
	}
	var whole id
	if len(w.whole) > 0 {
		whole = w.Union(w.whole...)
	}
	return w.Add(ir.File, w.table(w.exports), w.list(w.stars), whole, shapes,
		w.table(w.globals), w.table(w.defaults), w.list(w.defaultImports), w.dialect())
}
