package extract

import (
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/inflect"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/component"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// A componentFile is the state of the walk through a Vue, Svelte or Astro file. Its component
// is a class: the file's default export, whose constructor takes its props.
type componentFile struct {
	*component.File
	instance, props *shape
	// registered are the components and directives that its options name for its markup.
	registered map[string]id
	// inMarkup is set once the scripts have been read, and tag is the props of the last tag.
	inMarkup bool
	tag      id
}

// ComponentDialect returns the dialect of the component at a path. It holds the component's
// name, which the file's bytes do not give.
func ComponentDialect(file string) string { return component.Name(file) + string(component.Of(file)) }

func (e *Extractor) extractComponent(framework component.Framework, name string, src []byte) (*lang.Facts, error) {
	file := component.Translate(framework, name, src)
	return e.extract(scriptDialect(file), file.Code, &componentFile{File: file, registered: map[string]id{}})
}

// is reports whether the file is a component of a framework.
func (w *walker) is(framework component.Framework) bool {
	return w.component != nil && w.component.Framework == framework
}

func (w *walker) beginComponent() {
	c := w.component
	w.Relocate(&c.Source)
	w.isModule, w.Facts.Problem = true, c.Problem
	c.instance, c.props = w.newShape(ir.Class, w.Define("", c.Def)), w.newShape(ir.Object, 0)
	c.instance.bases = []id{c.props.node}
	w.overload(c.instance.members, ir.Constructor, w.functionOf(c.props.node))
	w.rename(ir.Default, c.Def.Name)
}

func (w *walker) endComponent() {
	c := w.component
	for _, exported := range w.exports[ir.Default] { // a class, or a variable that has the options
		c.instance.bases = append(c.instance.bases, w.mixin(exported)...)
	}
	if c.Framework == component.Svelte { // "export let" declares a prop, and "export function" a method
		for text, declarations := range w.exports {
			c.props.members[text] = declarations
		}
	}
	if v := w.top.find("Props", typeMeaning); v != nil && c.Framework == component.Astro {
		c.props.bases = append(c.props.bases, w.Add(ir.Reference, w.Add(ir.Typed, v.node)))
	}
	w.exports[ir.Default] = []id{c.instance.node}
}

// functionOf returns the type of a function of which only one parameter is known.
func (w *walker) functionOf(parameter id) id { return w.Numbered(ir.Signature, 0, 0, 0, 0, parameter) }

// withinComponent makes the definitions that follow members of the component, until its
// result is called.
func (w *walker) withinComponent() (restore func()) {
	outer := w.prefix
	w.prefix = w.component.Def.Name + "."
	return func() { w.prefix = outer }
}

// componentCall walks a call that the translation wrote, or that a framework's compiler replaces.
func (w *walker) componentCall(n node) (value id, ok bool) {
	c, callee, argument := w.component, w.text(n.Child(calleeField)), first(n.Child(argumentsField))
	own := w.nameOf(argument)
	switch callee {
	case component.Markup:
		w.markup(argument)
	case component.Tag:
		c.tag = w.Numbered(ir.Argument, 0, w.Add(ir.Render, w.tag(argument), 0, 0))
	case component.Prop:
		w.attribute(c.tag, own, ir.Key)
	case component.Directive:
		w.registeredUse(own, ir.Load)
	case component.Ref:
		if w.scope.find(own.text, valueMeaning) != nil {
			w.refer(own, valueMeaning, ir.Store)
		}
	case "defineProps":
		defer w.withinComponent()()
		c.props.bases = w.definedTypes(n.Child(typeArgumentsField), true, c.props.bases)
		w.props(argument, c.props)
		return c.props.node, true
	case "withDefaults":
		value = w.expression(argument, destination{})
		if defaults := n.Child(argumentsField).Nth(1); defaults != nil {
			defer w.forgiveLiterals(len(w.Checks))
			w.expression(defaults, destination{expected: value})
		}
	case "defineExpose":
		defer w.withinComponent()()
		c.instance.bases = append(c.instance.bases, w.expression(argument, destination{code: true}))
	case "defineOptions", "Component", "Options": // the last two decorate a class
		if argument.Kind() != object || !w.is(component.Vue) || w.scope != w.top && callee == "defineOptions" {
			return 0, false
		}
		w.componentOptions(argument)
	default:
		return 0, false
	}
	return value, true
}

// markup walks the function that holds the statements of some markup.
func (w *walker) markup(function node) {
	c, outer := w.component, w.scope
	defer func(tag id) { c.tag, w.scope = tag, outer }(c.tag)
	if c.inMarkup = true; !c.SeesScript {
		w.scope = nil
	}
	w.enter(true)
	if w.is(component.Vue) {
		w.frame.this.value = w.Add(ir.Self, c.instance.node)
	}
	w.statements(function.Child(bodyField))
}

// tag walks the name of a tag, which calls its component.
func (w *walker) tag(n node) id {
	if n.Kind() == stringLiteral {
		return w.registeredUse(w.nameOf(n), ir.Invoke)
	}
	return w.access(n, ir.Invoke)
}

// registeredUse records a use of a Vue component or directive. It is looked for in
// <script setup>, in the file's options, as the file itself, and then in the application.
func (w *walker) registeredUse(n name, access compact.Access) id {
	c := w.component
	for _, text := range []string{n.text, inflect.Camel(n.text)} {
		// A value that is no component may have the second spelling, as in <user-list :users="userList">.
		if v := w.top.find(text, valueMeaning); v != nil && c.SeesScript && (text == n.text || w.isImport(v)) {
			return w.refer(name{text, n.at}, valueMeaning, access)
		}
	}
	target, ok := c.registered[n.text]
	if !ok && n.text == c.Def.Name {
		target = c.instance.node
	} else if !ok {
		target = w.share(ir.Registered, n.text, 0)
	}
	w.Use(n.text, n.at, target, access)
	return target
}

func (w *walker) isImport(v *variable) bool {
	declarations := w.Node(v.node).Kids
	return len(declarations) > 0 && w.Node(declarations[0]).Op == ir.From
}

// templateGlobals are the only globals that Vue lets a template see.
const templateGlobals = ` Infinity NaN isFinite isNaN parseFloat parseInt decodeURI decodeURIComponent encodeURI
encodeURIComponent Math Number Date Array Object Boolean String RegExp Map Set JSON Intl BigInt console Error Symbol `

// componentName returns what a bare value's name means, where a component differs from a module.
// In Vue's markup it may be a member of the instance, and Svelte reads the store x as $x.
func (w *walker) componentName(n name) (meant name, named id) {
	switch {
	case w.scope.find(n.text, valueMeaning) != nil, strings.HasPrefix(n.text, component.Prefix):
	case w.is(component.Vue) && w.component.inMarkup && !compact.Listed(templateGlobals, n.text):
		return n, w.share(ir.Context, n.text, w.component.instance.node)
	case w.is(component.Svelte) && len(n.text) > 1 && n.text[0] == '$' && !compact.Listed(runes, n.text):
		n = name{n.text[1:], n.at + 1}
	}
	return n, w.lookup(n.text, valueMeaning)
}

const runes = " $state $derived $effect $props $bindable $inspect $host "

// svelteProps gives the component the props that "let { a, b }: Props = $props()" declares.
func (w *walker) svelteProps(declared id, names []string) {
	props := w.component.props
	if declared != 0 {
		props.bases = append(props.bases, declared)
		return
	}
	for _, text := range names {
		props.members.add(text, w.lookup(text, valueMeaning))
	}
}

// reactiveDeclaration walks Svelte's "$: x = value" if that declares x.
func (w *walker) reactiveDeclaration(n node) bool {
	assigned := core(first(last(n)))
	target := assigned.Child(leftField)
	if w.scope != w.top || !strings.HasPrefix(w.text(n), "$:") || assigned.Kind() != assignment ||
		target.Kind() == member || target.Kind() == subscript || strings.HasPrefix(w.text(target), "$") || w.top.find(w.text(target), valueMeaning) != nil {
		return false
	}
	d := declaring{scope: w.top, defines: true, kind: lang.Var, span: spanOf(n)}
	w.pattern(target, w.expression(assigned.Child(rightField), destination{}), d)
	return true
}
