package extract

import (
	"cmp"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/component"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

func (w *walker) builtin(text string) id { return w.share(ir.Builtin, text, 0) }

// expression walks an expression whose value goes to a destination, and returns that value.
func (w *walker) expression(n node, p destination) id {
	switch n.Kind() {
	case treesitter.Dropped, closingTag, propertyName:
	case identifier, member, subscript, this, super:
		return w.access(n, ir.Load)
	case stringLiteral, template:
		w.statements(n)
		return w.builtin("String")
	case number:
		return w.builtin("Number")
	case regex:
		return w.builtin("RegExp")
	case nothing:
		return w.none
	case function, arrow:
		p.doc = cmp.Or(p.doc, w.docAt(n.Start()))
		return w.function(n, p)
	case class:
		return w.anonymousClass(n)
	case object:
		return w.object(n, p)
	case array:
		return w.array(n, p)
	case call:
		return w.call(n, p)
	case construct:
		return w.invoke(ir.New, w.access(n.Child(calleeField), ir.Invoke), n, p)
	case element:
		w.element(n)
	case parenthesized, cast, assertion, satisfies:
		return w.wrapped(n, p, w.expression)
	case await:
		return w.Add(ir.Await, w.expression(first(n), destination{}))
	case assignment, augmented:
		if n.Kind() == assignment || n.Child(operatorField) != nil {
			return w.assignment(n)
		}
		w.expression(n.Child(rightField), destination{})
		return w.access(n.Child(leftField), ir.Store)
	case binary:
		value, _ := w.binary(n, p)
		return value
	case unary:
		w.access(n.Child(valueField), ir.Inspect)
		return w.none
	case ternary:
		return w.ternary(n, p)
	case method: // in broken code
		w.method(n, spanOf(n), members{}, destination{code: true})
	default:
		if n.Kind() >= wrappedType {
			w.typeOf(n)
		} else {
			w.statements(n)
		}
	}
	return 0
}

func (w *walker) anonymousClass(n node) id {
	own := cmp.Or(w.nameOf(n.Child(nameField)), w.nameOf(n.Find(classToken)))
	if !own.isWord() {
		return 0
	}
	return w.class(n, own, spanOf(n)).node
}

// wrapped walks parentheses, a sequence or a cast, and with walk the expression in them.
func (w *walker) wrapped(n node, p destination, walk func(node, destination) id) id {
	head, tail := operands(n)
	switch {
	case n.Kind() == parenthesized && n.Start() == tail.Start() && w.src[n.End()-1] == '!':
		// The grammar reads "a - b!.c" as "(a - b)!.c".
		for tail.Kind() == binary || tail.Kind() == unary {
			w.access(tail.Child(leftField), ir.Inspect)
			tail = last(tail)
		}
		return walk(tail, p)
	case n.Kind() == parenthesized:
		for child := range n.Children() {
			if child.Start() < tail.Start() {
				w.access(child, ir.Inspect)
			}
		}
		cast := w.docCast(n.Start())
		p.expected = cmp.Or(cast, p.expected)
		return cmp.Or(cast, walk(tail, p))
	case head.Start() == tail.Start(): // as const
		return walk(head, p)
	case n.Kind() == assertion:
		head, tail = tail, first(head)
	}
	p.expected = w.typeOf(tail)
	if n.Kind() == satisfies {
		return walk(head, p)
	}
	checks := len(w.Checks)
	value := walk(head, p)
	w.forgiveLiterals(checks)
	if p.expected == 0 { // as any
		return w.holding(0, value)
	}
	return w.declaredAs(p.expected, value)
}

// access walks an expression, and says what is done with the name that it may be.
func (w *walker) access(n node, access compact.Access) id {
	switch n.Kind() {
	case identifier:
		if w.isFree(n, "exports") {
			return w.ownModule()
		}
		return w.narrowed(n, w.refer(w.nameOf(n), valueMeaning, access))
	case member:
		if w.isModuleExports(n) {
			return w.ownModule()
		}
		owner := w.access(n.Child(objectField), ir.Inspect)
		return w.narrowed(n, w.attribute(owner, w.nameOf(n.Child(propertyField)), access))
	case subscript:
		owner, key := w.access(n.Child(objectField), ir.Inspect), n.Child(propertyField)
		if position, err := strconv.ParseUint(w.text(key), 10, 8); err == nil {
			return w.Numbered(ir.Item, uint32(position), owner)
		}
		if own := w.nameOf(key); key.Kind() == stringLiteral && own.text != "" {
			return w.attribute(owner, own, access)
		}
		var computed id
		if own := w.computedName(key); own.text != "" {
			computed = w.share(ir.Literal, own.text, 0)
		}
		return w.Add(ir.Index, owner, w.access(key, ir.Inspect), computed)
	case this:
		return w.narrowed(n, w.frame.this.value)
	case super:
		return w.frame.this.super
	case parenthesized, cast, assertion, satisfies:
		return w.wrapped(n, destination{}, func(inner node, p destination) id {
			if isFunction(inner) || inner.Kind() == object {
				return w.expression(inner, p)
			}
			return w.access(inner, access)
		})
	}
	return w.expression(n, destination{})
}

// key walks an expression whose exact value matters if it is a literal.
func (w *walker) key(n node) id {
	if own := w.nameOf(n); own.text != "" && (n.Kind() == stringLiteral || n.Kind() == number) {
		return w.share(ir.Literal, own.text, 0)
	}
	return w.access(n, ir.Inspect)
}

// maxItems is how many items of an array literal are kept for its type.
const maxItems = 16

func (w *walker) array(n node, p destination) id {
	var items, later []id
	spreads := false
	for item := range n.Children() {
		var value, expected id
		if item.Kind() == spread {
			value, spreads = w.Add(ir.Element, w.access(first(item), ir.Inspect)), true
		} else {
			if p.expected != 0 {
				expected = w.Numbered(ir.Item, uint32(len(items)), p.expected)
			}
			value = w.expression(item, destination{expected: expected})
		}
		if len(items) < maxItems {
			items = append(items, value)
		} else if w.isName(item) || item.Kind() == object {
			later = append(later, w.keyed(lang.AnyKey, value))
		}
	}
	switch {
	case len(items) == 0:
		return w.builtin("Array")
	case spreads || len(items) == maxItems:
		array := w.Named(ir.Builtin, "Array", w.Union(items...))
		if len(later) == 0 {
			return array
		}
		return w.holding(array, append(later, array)...)
	}
	return w.Add(ir.Tuple, items...)
}

func (w *walker) call(n node, p destination) id {
	if w.component != nil {
		if value, ok := w.componentCall(n); ok {
			return value
		}
	}
	if module, ok := w.mockedModule(n); ok {
		return module
	}
	callee := n.Child(calleeField)
	switch method := w.lastName(callee); {
	case w.isRequire(n):
		return w.imported(n, "")
	case callee.Kind() == importKeyword:
		specifier := first(n.Child(argumentsField))
		w.expression(specifier, destination{})
		if own := w.nameOf(specifier); specifier.Kind() != identifier && component.Of(own.text) != "" { // as a route loads its page
			w.from(w.share(ir.Module, own.text, 0), name{text: ir.Default}, own)
		}
		return w.Named(ir.Builtin, "Promise", w.require(specifier, ""))
	case callee.Kind() == super:
		this := w.frame.this
		if this.parentName != "" {
			w.Use(this.parentName, callee.Start(), w.Add(ir.Copy, this.parent), ir.Invoke)
		}
		w.invoke(ir.New, this.parent, n, destination{})
		return w.none
	case callee.Kind() == member && (method == "call" || method == "apply" || method == "bind"):
		return w.indirectCall(n, callee, method)
	case callee.Kind() == await: // the grammar reads "await f<T>()" as "(await f)<T>()"
		return w.Add(ir.Await, w.invoke(ir.Call, w.access(first(callee), ir.Invoke), n, destination{}))
	}
	called := w.access(callee, ir.Invoke)
	if kind := core(callee).Kind(); kind != identifier && kind != member && !isFunction(core(callee)) { // it has no site
		w.Flows = append(w.Flows, compact.Site{At: n.Child(argumentsField).Start(), Node: called, Access: ir.Invoke})
	}
	return w.invoke(ir.Call, called, n, p)
}

// indirectCall walks f.call(…), f.apply(…) or f.bind(…). Whether f is a function, or an
// object with such a method, is for the resolver to tell.
func (w *walker) indirectCall(n, callee node, method string) id {
	access := ir.Indirect
	if method == "bind" {
		access = ir.Load
	}
	owner := w.access(callee.Child(objectField), access)
	return w.invoke(ir.Call, w.attribute(owner, w.nameOf(callee.Child(propertyField)), ir.Invoke), n, destination{})
}

// invoke walks the arguments of a call or a construction.
func (w *walker) invoke(op compact.Op, callee id, n node, p destination) id {
	invocation := w.Add(op)
	kids := []id{callee, w.list(w.definedTypes(n.Child(typeArgumentsField), w.scope == w.top && w.prefix != "", nil)), p.expected}
	arguments := n.Child(argumentsField)
	for argument := range arguments.Children() {
		inner := destination{expected: w.Numbered(ir.Argument, uint32(len(kids)-ir.CallArguments), invocation)}
		if p.keepsThis && isFunction(argument) {
			inner.this = p.this
		}
		// In "const api = freeze({…})", the literal is what the name stands for.
		if argument.Kind() == object && p.data {
			inner.code = true
		}
		switch {
		case argument.Kind() == stringLiteral && argument.End()-argument.Start() < maxLiteral:
			kids = append(kids, w.key(argument))
		case argument.Kind() == object && len(kids) <= ir.CallArguments+1 && w.takesOptions(n.Child(calleeField)):
			kids = append(kids, w.options(argument))
		default:
			kids = append(kids, w.expression(argument, inner))
		}
	}
	w.Node(invocation).Kids = kids
	w.checkCall(n, callee)
	w.pass(arguments, invocation)
	w.inherit(n.Child(calleeField), arguments, kids[ir.CallArguments:])
	w.spy(n.Child(calleeField), arguments, kids[ir.CallArguments:])
	w.registerGlobally(n.Child(calleeField), arguments)
	w.push(n.Child(calleeField), kids[ir.CallArguments:])
	w.registerStore(n.Child(calleeField), arguments, kids[ir.CallArguments:])
	return cmp.Or(w.storeCall(n.Child(calleeField), arguments), invocation)
}

// push gives an array that began empty the type of what is put in it.
func (w *walker) push(callee node, values []id) {
	if method := w.lastName(callee); callee.Kind() != member || method != "push" && method != "unshift" {
		return
	}
	if v := w.scope.find(w.text(callee.Child(objectField)), valueMeaning); v != nil && v.items != 0 && len(values) > 0 {
		if len(w.Node(v.items).Kids) < maxItems {
			w.extend(v.items, values[0])
		}
	}
}

// maxLiteral is the length beyond which a string argument is taken for prose, and not a key.
const maxLiteral = 32

// element walks the opening tag of a JSX element, which calls its component.
func (w *walker) element(n node) {
	tag := n.Child(nameField)
	initial, _ := utf8.DecodeRuneInString(w.text(tag))
	var rendered, props id
	var given []id
	if tag.Kind() == member || tag.Kind() == identifier && !unicode.IsLower(initial) {
		types := w.list(w.types(n.Child(typeArgumentsField)))
		rendered = w.access(tag, ir.Invoke)
		props = w.Numbered(ir.Argument, 0, w.Add(ir.Render, rendered, types, 0))
		w.checkFilled(n, w.text(tag), props)
	}
	for item := range n.Children() {
		switch {
		case item.Kind() == attribute:
			var p destination
			if props != 0 {
				p.expected = w.attribute(props, w.nameOf(first(item)), ir.Key)
			}
			if value := w.expression(last(item), p); props != 0 {
				given = append(given, w.keyed("."+w.nameOf(first(item)).text, value))
			}
		case item.Kind() == parenthesized:
			if inner := first(item); inner.Kind() == spread {
				given = append(given, w.access(first(inner), ir.Inspect))
			} else {
				w.expression(item, destination{})
			}
		}
	}
	if props != 0 {
		w.pass(n, w.Add(ir.Call, rendered, 0, 0, w.holding(0, given...)))
	}
}
