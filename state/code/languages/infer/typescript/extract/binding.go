package extract

import (
	"cmp"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// A destination describes where the value of an expression goes: a variable, an argument, a result.
type destination struct {
	// expected is the type that is wanted there.
	expected id
	// code and data say whether functions, and other values, that get a name there
	// are definitions. An object literal hands both on to its members.
	code, data bool
	// exports says that an object literal is the module, and its members the exports.
	exports bool
	// this is the receiver that a function there is called with.
	this receiver
	// keepsThis says that it is also that of the functions in an object literal or a call
	// there, as among Vue's options.
	keepsThis bool
	// returnsData says that the members of an object that a function there returns are definitions.
	returnsData bool
	// defined says that a function there is a definition, and so are the members of the
	// object types in its signature.
	defined bool
	// function is a Function node of that definition.
	function id
	// doc is the comment that describes a function there.
	doc doc
}

// A binding gives a value a name.
type binding struct {
	name     name
	span     span
	value    node
	declared id
	// isDefault says that it is the default export, whatever its name.
	isDefault bool
	// kind is that of a definition that is no code. A Field's code is a method.
	kind lang.Kind
	destination
}

// bind walks the value of a binding, and returns the declaration of its name.
func (w *walker) bind(b binding) id {
	inner := core(b.value)
	if !b.name.isWord() {
		b.code, b.data = false, false
	}
	if inner.Kind() == class && b.code && b.value.Kind() == class {
		return w.class(inner, b.name, b.span).node
	}
	op, kind, defined := ir.Variable, cmp.Or(b.kind, lang.Const), b.data
	switch {
	case isFunction(inner) && b.code, b.keepsThis && inner.Kind() == call && isFunction(first(inner.Child(argumentsField))): // as debounce(…)
		op, kind, defined = ir.Function, lang.Function, true
		if b.kind == lang.Field {
			kind = lang.Method
		}
	case w.isName(b.value) && b.declared == 0:
		op = ir.Alias
	}
	b.defined = op == ir.Function
	var def uint32
	if defined {
		def = w.define(b.name, b.span, kind)
	}
	if b.function = 0; b.defined {
		b.function = w.Numbered(ir.Function, def, 0)
	}
	if defined || inner.Kind() == object && b.code {
		defer w.qualify(b.name)()
	}
	b.expected, b.exports, b.doc = cmp.Or(b.declared, b.expected), false, w.docAt(b.span.start)
	b.data = b.data && b.declared == 0 // or the type has the members
	value := w.none
	if b.value != nil || b.kind == lang.Field {
		value = w.expression(b.value, b.destination)
	}
	value = w.declaredAs(b.declared, value)

	of, as := w.lastName(b.value), b.name.text
	if b.isDefault {
		as = ir.Default
	}
	if wrapped, certain := w.wrappedBy(inner, as); wrapped != 0 {
		op, value = ir.Alias, w.Numbered(ir.Wrap, 0, value, wrapped)
		if certain {
			w.Node(value).Number = 1
		}
	}
	switch {
	case defined && op == ir.Alias:
		w.rename(b.name.text, of)
		fallthrough
	case defined:
		return w.Numbered(op, def, value)
	case op == ir.Alias && (b.kind != lang.Field || of == b.name.text):
		// A member under another name could be called from files that never mention this one.
		return w.Add(ir.Copy, value)
	}
	return w.Add(ir.Local, value)
}

// declaring says what a pattern does with its names.
type declaring struct {
	// scope is where it declares them. With none, it assigns to them.
	scope *scope
	// imports says that they are imported, and defines that they are definitions.
	imports, defines bool
	kind             lang.Kind
	span             span
	names            *[]string
}

// pattern gives the parts of value to the names in n.
func (w *walker) pattern(n node, value id, d declaring) {
	switch n.Kind() {
	case objectPattern:
		for item := range n.Children() {
			w.patternMember(item, value, d)
		}
	case arrayPattern:
		position, from := uint32(0), n.Start()
		for item := range n.Children() {
			for _, c := range w.src[from:item.Start()] { // a hole is a comma alone
				if c == ',' {
					position++
				}
			}
			if from = item.End(); item.Kind() == rest {
				w.pattern(item, value, d)
			} else {
				w.pattern(item, w.Numbered(ir.Item, position, value), d)
			}
		}
	case defaulted:
		if fallback := w.expression(n.Child(rightField), destination{expected: value}); w.isName(n.Child(rightField)) {
			w.move(n, value, fallback)
		}
		w.pattern(n.Child(leftField), value, d)
	case rest:
		w.pattern(first(n), w.Add(ir.Local, value), d)
	case identifier:
		w.patternName(n, value, d)
	default:
		w.move(n, w.access(n, ir.Store), value)
	}
}

func (w *walker) patternMember(item node, owner id, d declaring) {
	key, target := item, item
	switch item.Kind() {
	case rest:
		w.pattern(item, owner, d)
		return
	case pair:
		key, target = item.Child(nameField), item.Child(valueField)
	case defaulted:
		key = item.Child(leftField)
	}
	var value id
	if own := w.nameOf(key); own.text == "" {
		w.statements(key)
	} else {
		value = w.share(ir.Attribute, own.text, owner)
		w.Use(own.text, own.at, value, ir.Name)
		if d.defines || d.imports {
			w.rename(w.lastName(target), own.text)
		}
	}
	w.pattern(target, value, d)
}

func (w *walker) patternName(n node, value id, d declaring) {
	own := w.nameOf(n)
	if d.scope == nil {
		w.overwritten(n)
		w.move(n, w.refer(own, valueMeaning, ir.Store), value)
		w.assignments = append(w.assignments, reassignment{use{w.scope, own.text, valueMeaning}, value})
		return
	}
	if d.names != nil {
		*d.names = append(*d.names, own.text)
	}
	local, global := ir.Local, ir.Variable
	if w.Node(value).Op == ir.Attribute {
		local, global = ir.Copy, ir.Alias
	}
	m := valueMeaning
	switch {
	case d.imports:
		m = anyMeaning
	case d.defines && own.isWord():
		value = w.Numbered(global, w.define(own, d.span, d.kind), value)
	default:
		value = w.Add(local, value)
	}
	w.declare(d.scope, own.text, m, value)
}

// isName reports whether n is an identifier, or a chain of members that starts at one or at "this".
func (w *walker) isName(n node) bool {
	const maxChain = 8
	for i := 0; n.Kind() == member && i < maxChain; i++ {
		if n = n.Child(objectField); n.Kind() == this || w.isRequire(n) {
			return true
		}
	}
	return n.Kind() == identifier
}

// lastName returns the name that an identifier or a member ends with, or "".
func (w *walker) lastName(n node) string {
	switch n.Kind() {
	case member:
		return w.nameOf(n.Child(propertyField)).text
	case identifier:
		return w.nameOf(n).text
	}
	return ""
}

// attribute records a use of a member.
func (w *walker) attribute(owner id, n name, access compact.Access) id {
	if n.text == "" {
		return 0
	}
	value := w.share(ir.Attribute, n.text, owner)
	w.Use(n.text, n.at, value, access)
	return value
}
