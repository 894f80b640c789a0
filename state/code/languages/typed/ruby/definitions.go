package ruby

import (
	"maps"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

type id = ir.ID

// A lowerer lowers one file.
type lowerer struct {
	*ir.Writer
	context
	declared []declaration
	// controller has the instance variables of a template.
	controller id
}

// A context is what a class, a method or a block changes for the code within it.
type context struct {
	class *class // nil at the top level
	// self is [ir.Outer] at the top level, and 0 where it is not known.
	self      id
	variables ir.Variables
	// method is the key of the one around, or "".
	method string
	// definesStatic says that a def is of the class itself, and static that self is.
	definesStatic, static bool
	// ownerUnknown says that nothing tells which class a def adds to.
	ownerUnknown bool
	inBlock      bool
}

// A class is one body of a class or a module.
type class struct {
	full     string
	included []id
	// fields are the values that each instance variable is given, by its key.
	fields                 map[string][]id
	moduleFunction, isTest bool
	isModule, isMailer     bool
}

func lower(w *ir.Writer, root node) {
	w.BeginNamespace("")
	l := &lowerer{Writer: w, context: context{self: ir.Outer, variables: ir.Variables{}}}
	if _, controller, isTemplate := strings.Cut(w.Dialect, "/"); isTemplate {
		l.self, l.controller = l.view(), l.Guess(l.Path(controller))
	}
	l.children(root)
}

func (l *lowerer) decl(n node, name ir.Word, kind lang.Kind) ir.Decl {
	return ir.Decl{Name: name, Node: n, From: treesitter.Span(commentStart(l.Source, n.Start()), n.Start()), Kind: kind}
}

// beginOwner begins the namespace in which a constant is defined, and returns its full
// name and the constant's own. A qualifier is taken to start at the class around that has
// its first name, or else within the innermost.
func (l *lowerer) beginOwner(name node) (string, ir.Word) {
	owner, qualifier := "", ""
	if l.class != nil {
		owner = l.class.full
	}
	if name.Kind() == scoped {
		l.lower(name.Child(scopeField))
		qualifier = strings.ReplaceAll(l.Word(name.Child(scopeField)).Text, "::", ".")
		first, _, _ := strings.Cut(qualifier, ".")
		if first == "" {
			owner, qualifier = "", strings.TrimPrefix(qualifier, ".")
		} else if i := strings.LastIndex("."+owner+".", "."+first+"."); i >= 0 {
			owner = owner[:max(0, i-1)]
		}
		owner, name = ir.Join(owner, qualifier), name.Child(nameField)
	}
	l.BeginIn(owner, qualifier)
	return owner, l.Word(name)
}

// classBody lowers a class or a module. With fields, those are its accessors, as in a Struct.
func (l *lowerer) classBody(n, name, superclass, fields, body node) {
	outer, depth, base := l.context, l.Depth(), l.base(superclass)
	owner, word := l.beginOwner(name)
	d := l.decl(n, word, lang.Class)
	if d.Flags = ir.Partial; n.Kind() == moduleDefinition {
		d.Kind, d.Flags = lang.Module, ir.Partial|ir.Abstract
	}
	l.BeginType(d)
	l.Body()
	c := &class{full: ir.Join(owner, word.Text), fields: map[string][]id{}, isTest: strings.Contains(l.Text(superclass), "Test")}
	c.isModule, c.isMailer = d.Kind == lang.Module, strings.Contains(l.Text(superclass), "Mailer") && !c.isTest && !strings.HasSuffix(l.Text(superclass), "Preview")
	l.context = context{class: c, self: l.Static(l.Self()), static: true, variables: ir.Variables{}}
	l.accessors(fields, true, true)
	l.lower(body)
	for _, key := range slices.Sorted(maps.Keys(c.fields)) {
		l.Variable(ir.Decl{Key: key}, l.Guess(l.Either(c.fields[key]...)))
	}
	for _, module := range slices.Backward(c.included) {
		l.Base(module)
	}
	if superclass != nil {
		l.Base(base)
	}
	if l.Text(superclass) == "ActionView::TestCase" {
		l.Base(l.view())
	}
	if module := l.This(); l.Dialect == helper && c.isModule && strings.HasSuffix(word.Text, "Helper") {
		l.inViewClass(n, func() { l.Base(module) })
	}
	l.EndTo(depth)
	l.context = outer
}

// base returns an instance of the class or module that n names.
func (l *lowerer) base(n node) id {
	switch {
	case n.Kind() == constant:
		return l.Type(ir.Outer, l.Word(n))
	case n.Kind() == scoped && n.Child(scopeField) != nil:
		return l.Type(l.Static(l.base(n.Child(scopeField))), l.Word(n.Child(nameField)))
	case n.Kind() == scoped:
		return l.lower(n)
	case n.Kind() == self:
		return l.This()
	}
	l.lower(n)
	return 0
}

func (l *lowerer) singletonClass(n node) {
	outer := l.context
	l.definesStatic, l.ownerUnknown = true, l.ownerUnknown || !l.isOwnClass(n.Child(valueField))
	l.self, l.variables = 0, ir.Variables{}
	l.lower(n.Child(bodyField))
	l.context = outer
}

func (l *lowerer) isOwnClass(n node) bool {
	return l.class != nil && l.method == "" && (n.Kind() == self || l.Text(n) == ir.Last(l.class.full))
}

func key(name string, static bool) string {
	if static {
		return ir.Singleton + name
	}
	return name
}

// beginMethod begins a method of the class around, or a function of the top level.
// Any may be defined again, and a call is then of either.
func (l *lowerer) beginMethod(n node, name ir.Word) id {
	d := l.decl(n, name, lang.Method)
	d.Key, d.Flags = key(name.Text, l.definesStatic), ir.Conditional|ir.Virtual
	switch {
	case l.ownerUnknown:
		d.Flags = ir.Hidden | ir.FileLocal
		d.Key = "?" + d.Key // so that it overrides nothing
	case l.class == nil && l.inBlock:
		d.Flags = ir.Conditional | ir.FileLocal
	case l.class == nil:
		d.Kind, d.Flags = lang.Function, ir.Conditional
	case d.Key == "initialize":
		d.Key, d.Flags = ir.Constructor, ir.Conditional
	case l.class.isTest && strings.HasPrefix(d.Key, "test_"):
		d.Flags |= ir.Test
	}
	return l.BeginFunction(d)
}

// receiver returns what self is within a method that is defined here.
func (l *lowerer) receiver() id {
	switch {
	case l.ownerUnknown:
		return 0
	case l.class == nil:
		return ir.Outer
	case l.definesStatic:
		return l.Static(l.Self())
	}
	return l.Self()
}

func (l *lowerer) methodDefinition(n node, word ir.Word, parameters, body node) {
	outer := l.context
	if n.Kind() == singletonMethod {
		l.definesStatic, l.ownerUnknown = true, l.ownerUnknown || !l.isOwnClass(n.Child(objectField))
	}
	function := l.beginMethod(n, word)
	l.self, l.static, l.method, l.variables = l.receiver(), l.definesStatic, word.Text, ir.Variables{}
	if n.Kind() == call { // its body is a closure
		for name := range outer.variables {
			l.variables[name] = 0
		}
	}
	if n.Kind() != call && !l.inBlock { // a block may define it on anything
		l.Takes(l.takes(parameters))
	}
	l.parameters(parameters)
	l.Return(l.Guess(l.lower(body)))
	l.End()
	if l.context = outer; l.class != nil && (l.class.moduleFunction || l.class.isMailer && !l.definesStatic) && n.Kind() == method {
		l.Import(key(word.Text, true), function, ir.Word{})
	}
}

// symbolWord returns the name that a symbol, a plain string or a bare name spells.
func (l *lowerer) symbolWord(n node) ir.Word {
	switch word := l.Word(n); {
	case n.Kind() == symbol && word.Text != "":
		return ir.Word{Text: word.Text[1:], At: word.At + 1}
	case (n.Kind() == text || n.Kind() == bareSymbol) && n.Nth(0).Kind() == textContent && n.Nth(1) == nil:
		return l.Word(n.Nth(0))
	}
	return ir.Word{}
}

func (l *lowerer) accessors(names node, reader, writer bool) {
	for n := range names.Children() {
		word := l.symbolWord(n)
		if word.Text != "" && reader {
			l.beginMethod(n, word)
			l.Result(l.Select(l.receiver(), "@"+word.Text))
			l.End()
		}
		if word.Text != "" && writer { // two definitions cannot share a place
			l.beginMethod(n, ir.Word{Text: word.Text + "=", At: word.At - 1})
			l.End()
		}
	}
}

// alias defines a method that calls another.
func (l *lowerer) alias(n node, name, original ir.Word) {
	if name.Text != "" && original.Text != "" && name.Text[0] != '$' {
		l.beginMethod(n, name)
		l.Result(l.Invoke(l.receiver(), original, nil, nil))
		l.End()
	}
}

// macro lowers a call in the body of a class that defines or mixes in methods. It reports
// whether n is one.
func (l *lowerer) macro(n node, name string) bool {
	args := n.Child(argumentsField)
	switch name {
	case "attr", "attr_reader", "attr_writer", "attr_accessor":
		l.accessors(args, name != "attr_writer", name == "attr_writer" || name == "attr_accessor")
	case "alias_method":
		l.alias(n, l.symbolWord(args.Nth(0)), l.symbolWord(args.Nth(1)))
	case "define_method":
		body, word := n.Child(blockField), l.symbolWord(args.Nth(0))
		if word.Text == "" || body == nil {
			return false
		}
		l.methodDefinition(n, word, body.Child(parametersField), body.Child(bodyField))
	case "include", "extend", "prepend":
		for _, arg := range slices.Backward(slices.Collect(args.Children())) {
			switch module := l.base(arg); {
			case name == "extend" || l.definesStatic:
				l.Import(ir.Extended, module, ir.Word{})
			case name == "prepend":
				l.Import(ir.Prepended, module, ir.Word{})
			default:
				l.class.included = append(l.class.included, module)
			}
		}
	case "module_function":
		before := l.class.moduleFunction
		l.class.moduleFunction = true
		for arg := range args.Children() {
			if word := l.symbolWord(arg); word.Text != "" {
				l.Import(key(word.Text, true), l.Select(l.This(), word.Text), ir.Word{})
			}
			l.lower(arg)
		}
		l.class.moduleFunction = before || args == nil
	case "public", "private", "protected":
		l.class.moduleFunction = l.class.moduleFunction && args != nil
		l.namedMethods(name, args)
		l.children(args)
	default:
		return l.railsMacro(n, name)
	}
	return true
}

func (l *lowerer) constantDefinition(n, name, value node) {
	args, body := value.Child(argumentsField), value.Child(blockField).Child(bodyField)
	switch l.Text(value.Child(receiverField)) + "." + l.Text(value.Child(methodField)) {
	case "Struct.new", "Data.define":
		l.classBody(n, name, value.Child(receiverField), args, body)
	case "Class.new", "Module.new":
		l.classBody(n, name, args.Nth(0), nil, body)
	default:
		_, word := l.beginOwner(name)
		l.BeginVariable(l.decl(n, word, lang.Const))
		l.Return(l.lower(value))
		l.EndTo(l.Depth() - 2)
	}
}
