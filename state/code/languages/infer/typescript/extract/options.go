package extract

import (
	"cmp"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/inflect"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// takesOptions reports whether a function of Vue's or Pinia's makes an instance out of an
// object of options, such as { data() {…}, methods: {…} }.
func (w *walker) takesOptions(callee node) bool {
	return callee.End()-callee.Start() < maxLiteral &&
		compact.Listed(" defineComponent defineNuxtComponent defineStore Vue Vue.extend Vue.component Vue.mixin ", w.text(callee))
}

// defaultOptions walks a Vue file's default export if it is the component's options, bare or
// as the last argument of a call.
func (w *walker) defaultOptions(value node) bool {
	if value = core(value); value.Kind() == call {
		options := core(last(value.Child(argumentsField)))
		if options.Kind() == object {
			w.access(value.Child(calleeField), ir.Invoke)
		}
		value = options
	}
	if value.Kind() == object {
		w.componentOptions(value)
	}
	return value.Kind() == object
}

func (w *walker) componentOptions(n node) {
	defer w.withinComponent()()
	w.readOptions(n, w.component.instance, w.component.props, w.Add(ir.Self, w.component.instance.node))
}

// options walks an object of options, and returns the instance that is made of it.
func (w *walker) options(n node) id {
	s := w.newShape(ir.Object, 0)
	w.readOptions(n, s, s, s.node)
	return s.node
}

// readOptions gives an instance its members. It is the "this" of every function among the options.
func (w *walker) readOptions(n node, s, props *shape, instance id) {
	in := destination{code: true, this: receiver{value: instance}, keepsThis: true}
	for item := range n.Children() {
		key, value := w.nameOf(item.Child(nameField)), core(item.Child(valueField))
		restore := func() {}
		if value.Kind() == object && (w.component == nil || s != w.component.instance || key.text == "watch") {
			restore = w.qualify(key)
		}
		switch text := key.text; {
		case text == "props":
			w.props(value, props)
		case text == "extends":
			s.bases = append(s.bases, w.mixin(w.access(value, ir.Inspect))...)
		case text == "mixins" && value.Kind() == array:
			for mixin := range value.Children() {
				s.bases = append(s.bases, w.mixin(w.access(mixin, ir.Inspect))...)
			}
		case value.Kind() == object && (text == "methods" || text == "actions" || text == "filters"):
			w.objectMembers(value, s, in)
		case value.Kind() == object && (text == "computed" || text == "getters"):
			w.computed(value, s, in)
		case value.Kind() == object && (text == "components" || text == "directives"):
			w.registerLocally(value, text == "directives")
		case value.Kind() == object && text == "watch":
			w.watchers(value, in)
		default:
			restore()
			hook := in
			hook.returnsData = text == "data" || text == "state"
			if declaration := w.objectMember(item, w.newShape(ir.Object, 0), hook, w.functionOf(instance)); hook.returnsData || text == "setup" {
				s.bases = append(s.bases, w.Add(ir.Result, declaration))
			}
		}
		restore()
	}
}

// mixin returns the bases that an instance gets from a component, or from an object of options.
func (w *walker) mixin(value id) []id {
	return []id{
		w.Add(ir.Instance, value), value, w.share(ir.Attribute, "methods", value), w.share(ir.Attribute, "computed", value),
		w.share(ir.Attribute, "props", value), w.Add(ir.Result, w.share(ir.Attribute, "data", value)),
	}
}

// props defines the props in ["a"] or in { a: String, b: { type: Object as PropType<B> } }.
func (w *walker) props(n node, s *shape) {
	if n.Kind() != object && n.Kind() != array {
		if n != nil {
			s.bases = append(s.bases, w.access(n, ir.Inspect))
		}
		return
	}
	for item := range n.Children() {
		own, value := w.nameOf(item), item
		if item.Kind() == pair {
			own, value = w.nameOf(item.Child(nameField)), item.Child(valueField)
		}
		if !own.isWord() {
			if item.Kind() == spread {
				s.bases = append(s.bases, w.access(first(item), ir.Inspect))
			} else {
				w.expression(value, destination{})
			}
			continue
		}
		def := w.define(own, spanOf(item), lang.Field)
		described := w.expression(value, destination{})
		if core(value).Kind() == object {
			described = w.share(ir.Attribute, "type", described)
		}
		// A prop's type is a class, or a function that returns one of its values.
		s.members.add(own.text, w.Numbered(ir.Variable, def, w.Add(ir.Call, described, 0, 0)))
	}
}

// computed gives an instance members whose functions run when they are read.
func (w *walker) computed(n node, s *shape, in destination) {
	for item := range n.Children() {
		declaration := w.objectMember(item, s, in, w.functionOf(in.this.value))
		switch d := *w.Node(declaration); {
		case d.Op == ir.Function:
			result := w.Add(ir.Result, d.Kids[0])
			*w.Node(declaration) = compact.Draft{Op: ir.Getter, Number: d.Number, Kids: []id{result}}
		case d.Op == ir.Local && core(item.Child(valueField)).Kind() == object: // { get() {…}, set(v) {…} }
			own := w.nameOf(item.Child(nameField))
			if result := w.Add(ir.Result, w.share(ir.Attribute, "get", d.Kids[0])); own.isWord() {
				def := w.define(own, spanOf(item), lang.Field)
				*w.Node(declaration) = compact.Draft{Op: ir.Variable, Number: def, Kids: []id{result}}
			}
		}
	}
}

// watchers walks functions that are named after the members that they watch, or names of methods.
func (w *walker) watchers(n node, in destination) {
	s := w.newShape(ir.Object, 0)
	for item := range n.Children() {
		if own := w.nameOf(item.Child(nameField)); own.isWord() {
			w.attribute(in.this.value, own, ir.Key)
		}
		if value := item.Child(valueField); value.Kind() == stringLiteral {
			w.attribute(in.this.value, w.nameOf(value), ir.Load)
		}
		w.objectMember(item, s, in, 0)
	}
}

// registeredName returns the name by which markup finds a component or a directive.
func registeredName(text string, isDirective bool) string {
	if isDirective {
		return "v" + inflect.Pascal(text)
	}
	return inflect.Pascal(text)
}

// registerLocally walks the "components" or the "directives" of some options.
func (w *walker) registerLocally(n node, isDirective bool) {
	s := w.newShape(ir.Object, 0)
	for item := range n.Children() {
		own, value := w.nameOf(item), item
		if item.Kind() != identifier {
			own, value = w.nameOf(item.Child(nameField)), item.Child(valueField)
		}
		declaration := w.objectMember(item, s, destination{code: true}, 0)
		if text := registeredName(own.text, isDirective); w.component != nil {
			w.component.registered[text] = cmp.Or(w.registeredValue(value, text), declaration)
		}
	}
}

// registerGlobally reads app.component("name", value) and app.directive("name", value).
func (w *walker) registerGlobally(callee, arguments node) {
	method := w.lastName(callee)
	if callee.Kind() != member || method != "component" && method != "directive" || first(arguments).Kind() != stringLiteral {
		return
	}
	text := registeredName(w.nameOf(first(arguments)).text, method == "directive")
	if value := w.registeredValue(arguments.Nth(1), text); value != 0 {
		w.globals.add(ir.RegisteredName(text), value)
	}
}

// registeredValue returns a node for the component that an expression names, wraps or loads.
func (w *walker) registeredValue(n node, as string) id {
	if n = core(n); n.Kind() == identifier {
		w.rename(as, w.nameOf(n).text)
		return w.lookup(w.nameOf(n).text, valueMeaning)
	}
	wrapped, _ := w.wrappedBy(n, as)
	return cmp.Or(wrapped, w.lazilyImported(n, as))
}

// globalComponents reads Vue's interface of that name, in which each member registers one.
func (w *walker) globalComponents(body node) {
	for item := range body.Children() {
		own, typ := w.nameOf(item.Child(nameField)), last(item.Child(typeField))
		text := inflect.Pascal(own.text)
		value := w.importedType(typ, name{text, own.at})
		if value == 0 {
			w.typeOf(typ)
			value = w.registeredValue(first(typ), text)
		}
		w.globals.add(ir.RegisteredName(text), value)
	}
}
