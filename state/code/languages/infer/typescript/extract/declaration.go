package extract

import (
	"cmp"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/component"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// declaration walks a declaration that covers s, and returns the names that it declares.
func (w *walker) declaration(n node, s span) []string {
	own := w.nameOf(n.Child(nameField))
	switch n.Kind() {
	case declarations:
		return w.variables(n, s)
	case ambient:
		return w.ambientDeclaration(n, s)
	case namespaceDeclaration:
		return w.namespace(n, s)
	case importAlias:
		own = w.nameOf(first(n))
		w.rename(own.text, w.lastName(last(n)))
		w.declare(w.scope, own.text, anyMeaning, w.exported(last(n)))
		return []string{own.text}
	}
	if !own.isWord() {
		w.statements(n)
		return nil
	}
	switch n.Kind() {
	case functionDeclaration, functionSignature:
		w.functionDeclaration(n, own, s)
	case classDeclaration:
		class := w.class(n, own, s)
		v := w.declare(w.scope, own.text, anyMeaning, class.node)
		v.def, v.defined, v.open, v.added = own.at, true, w.untyped, cmp.Or(v.added, class)
	case interfaceDeclaration:
		if own.text == "GlobalComponents" && w.ambient {
			w.globalComponents(n.Child(bodyField))
			return nil
		}
		w.declare(w.scope, own.text, typeMeaning, w.interfaceType(n, n.Child(bodyField), own, s, lang.Interface))
	case aliasDeclaration:
		w.declare(w.scope, own.text, typeMeaning, w.typeAlias(n, own, s))
	case enumDeclaration:
		w.declare(w.scope, own.text, anyMeaning, w.enum(n, own, s))
	}
	return []string{own.text}
}

func (w *walker) functionDeclaration(n node, own name, s span) {
	v := w.variable(w.scope, own.text, valueMeaning)
	self := w.functionThis(v, own)
	if declaration := w.callable(n, own, s, lang.Function, self, destination{}); declaration != 0 {
		w.extend(v.node, declaration)
		v.def, v.defined, v.open = own.at, true, true
	}
	if w.untyped {
		v.meaning = anyMeaning // a constructor, to a comment
	}
	// Outside strict mode, a function in a block is known after it.
	if outer := w.scope.hoisted(); w.untyped && outer != w.scope && outer.find(own.text, valueMeaning) == nil {
		w.declare(outer, own.text, valueMeaning, v.node)
	}
}

func (w *walker) variables(n node, s span) (declared []string) {
	keyword := n.Nth(0)
	d := declaring{scope: w.scopeFor(keyword), kind: lang.Var, names: &declared}
	if keyword.Kind() == constToken {
		d.kind = lang.Const
	}
	alone := first(n).Start() == last(n).Start()
	for item := range n.Children() {
		if item.Kind() != declarator {
			w.statement(item)
			continue
		}
		if d.span = s; !alone {
			d.span = spanOf(item)
		}
		w.declarator(item, d)
	}
	return declared
}

func (w *walker) declarator(n node, d declaring) {
	target, value := n.Child(nameField), n.Child(valueField)
	own := w.nameOf(target)
	if w.ambient && own.text != "" { // as unplugin-auto-import declares what it imports
		if imported := w.importedType(last(n.Child(typeField)), own); imported != 0 {
			*d.names = append(*d.names, own.text)
			w.declare(d.scope, own.text, anyMeaning, imported)
			return
		}
	}
	restore := w.qualify(own)
	declared := cmp.Or(w.namedType(n.Child(typeField), d.scope.exports != nil && own.isWord()), w.documented(w.docAt(d.span.start), "@type"))
	restore()
	if target.Kind() != identifier {
		d.imports = w.isRequire(value)
		d.defines = d.scope.exports != nil && !d.imports
		w.pattern(target, w.declaredAs(declared, w.expression(value, destination{expected: declared})), d)
		if w.is(component.Svelte) && w.text(value.Child(calleeField)) == "$props" {
			w.svelteProps(declared, *d.names)
		}
		return
	}
	*d.names = append(*d.names, own.text)
	if declared == 0 && w.isRequire(value) {
		w.rename(own.text, w.lastName(value))
		w.declare(d.scope, own.text, anyMeaning, w.imported(value, own.text))
		return
	}
	v := w.variable(d.scope, own.text, valueMeaning)
	// var app = exports = module.exports = {}
	for ; value.Kind() == assignment && w.isExports(value.Child(leftField)); value = value.Child(rightField) {
		if w.isModuleExports(value.Child(leftField)) {
			w.rename(ir.Default, own.text)
			w.whole, w.isModule = append(w.whole, v.node), true
		}
	}
	inner := core(value)
	b := binding{name: own, span: d.span, value: value, declared: declared, kind: d.kind}
	b.data, b.code = d.scope.exports != nil, true
	if inner.Kind() == function {
		b.this = w.functionThis(v, own)
	}
	declaration := w.bind(b)
	w.extend(v.node, declaration)
	switch op := w.Node(declaration).Op; {
	case op == ir.Function || op == ir.Class:
		v.def, v.defined, v.open = own.at, true, declared == 0 && (w.untyped || op == ir.Function)
		if w.untyped {
			v.meaning = anyMeaning
		}
	case declared == 0:
		v.isExports = w.isExports(value)
		if inner.Kind() == array && first(inner) == nil && value.Kind() == array {
			v.items = w.Add(compact.Union)
			growing := w.Named(ir.Builtin, "Array", v.items)
			w.Node(declaration).Kids[0] = growing
		}
		v.open = w.untyped && (inner.Kind() == object || isFunction(inner) || w.text(inner.Child(calleeField)) == "Object.create")
		// TypeScript keeps the type that a variable starts with.
		if d.kind == lang.Var && (w.untyped || value == nil || inner.Kind() == nothing || inner.Kind() == construct) {
			v.holder = declaration
		}
	}
}

func (w *walker) enum(n node, own name, s span) id {
	declaration := w.Numbered(ir.Enum, w.define(own, s, lang.Type), 0)
	defer w.qualify(own)()
	w.enter(false)
	defer w.leave()
	exported := w.exportsOf(declaration)
	for item := range n.Child(bodyField).Children() {
		label := w.nameOf(item)
		if item.Kind() == pair {
			label = w.nameOf(item.Child(nameField))
			w.access(item.Child(valueField), ir.Inspect)
		}
		if label.isWord() {
			constant := w.Numbered(ir.Variable, w.define(label, spanOf(item), lang.Const), w.Named(ir.Literal, w.prefix+label.text))
			exported.add(label.text, w.declare(w.scope, label.text, valueMeaning, constant).node)
		}
	}
	return declaration
}

// exportsOf returns the members that will be the table of a Namespace or an Enum.
func (w *walker) exportsOf(declaration id) members {
	if w.namespaces == nil {
		w.namespaces = map[id]members{}
	}
	w.namespaces[declaration] = members{}
	return w.namespaces[declaration]
}

func (w *walker) ambientDeclaration(n node, s span) []string {
	defer func(outer bool) { w.ambient = outer }(w.ambient)
	if w.ambient = true; n.Find(globalToken) == nil {
		return w.declaration(first(n), s)
	}
	w.namespaceBody(n.Find(block), w.globals)
	return nil
}

func (w *walker) namespace(n node, s span) []string {
	title := n.Child(nameField)
	if title.Kind() == stringLiteral { // it describes some other module
		w.namespaceBody(n.Child(bodyField), members{})
		return nil
	}
	parts := []node{title}
	if title.Kind() == member {
		parts = nil
		for part := range title.Descendants() {
			if part.Kind() != member {
				parts = append(parts, part)
			}
		}
	}
	var declared []string
	var exported members
	for _, part := range parts {
		own := w.nameOf(part)
		if !own.isWord() {
			return declared
		}
		declaration := w.Numbered(ir.Namespace, w.define(own, s, lang.Type), 0)
		if exported == nil {
			declared = []string{own.text}
			w.declare(w.scope, own.text, anyMeaning, declaration)
		} else {
			exported.add(own.text, declaration)
		}
		exported = w.exportsOf(declaration)
		defer w.qualify(own)()
	}
	w.namespaceBody(n.Child(bodyField), exported)
	return declared
}

func (w *walker) namespaceBody(body node, exported members) {
	s := w.enter(true)
	s.exports, s.exportsAll = exported, w.ambient
	w.statements(body)
	w.leave()
}
