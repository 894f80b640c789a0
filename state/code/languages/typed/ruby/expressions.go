package ruby

import (
	"cmp"
	"path"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

// children lowers those of n, and returns the value of the last that is no handler.
func (l *lowerer) children(n node) (last id) {
	for child := range n.Children() {
		if value := l.lower(child); child.Kind() != comment && child.Kind() != rescue && child.Kind() != ensure {
			last = value
		}
	}
	return last
}

// lower lowers any node, and returns its value if it has one that is known.
func (l *lowerer) lower(n node) id {
	switch n.Kind() {
	case classDefinition, moduleDefinition:
		superclass := n.Child(superclassField).Nth(0)
		var fields node
		if l.Text(superclass.Child(receiverField)) == "Struct" {
			fields = superclass.Child(argumentsField)
		}
		l.classBody(n, n.Child(nameField), superclass, fields, n.Child(bodyField))
	case singletonClass:
		l.singletonClass(n)
	case method, singletonMethod:
		l.methodDefinition(n, l.Word(n.Child(nameField)), n.Child(parametersField), n.Child(bodyField))
	case alias:
		name, original := n.Child(nameField), n.Child(aliasField)
		l.alias(n, cmp.Or(l.symbolWord(name), l.Word(name)), cmp.Or(l.symbolWord(original), l.Word(original)))
	case undef:
	case returnStatement:
		if values := n.Nth(0); values.Nth(1) == nil {
			l.Return(l.Guess(l.children(values)))
		} else {
			l.children(values)
		}
	case rescue:
		l.rescue(n)
	case matching:
		for child := range n.Children() {
			if child.Field() == patternField {
				l.bind(child, 0)
			} else {
				l.lower(child)
			}
		}
	case lambda:
		l.block(n.Child(parametersField), n.Child(bodyField).Child(bodyField), "", 0)
	case block:
		l.block(n.Child(parametersField), n.Child(bodyField), "", 0)
	default:
		return l.expression(n)
	}
	return 0
}

func (l *lowerer) expression(n node) id {
	switch n.Kind() {
	case identifier:
		return l.name(n, l.Word(n))
	case constant, scoped:
		value, word := l.constant(n)
		l.Site(word, value, ir.Load)
		return value
	case instanceVariable:
		if l.controller != 0 {
			return l.Select(l.controller, l.Word(n).Text)
		}
		if l.self != ir.Outer {
			return l.Select(l.self, l.Word(n).Text)
		}
	case self:
		if l.self != ir.Outer {
			return l.self
		}
	case super:
		return l.super(n)
	case call:
		return l.call(n)
	case assignment, operatorAssignment:
		return l.assignment(n)
	case element:
		return l.index(n, "[]")
	case pair:
		if word := l.Word(n.Child(keyField)); n.Child(valueField) == nil {
			l.name(n, word)
		}
		l.children(n)
	case sequence:
		return l.children(n)
	case branching, binary:
		var values []id
		for child := range n.Children() {
			if value := l.lower(child); child.Field() != conditionField {
				values = append(values, value)
			}
		}
		if n.Kind() == branching || n.Find(orToken) != nil {
			return l.Guess(l.Either(values...))
		}
	case text, collection:
		l.children(n)
		return l.Primitive("Object") // none of the checkout's
	default:
		l.children(n)
	}
	return 0
}

// name lowers a bare name, which is a local once one has been assigned, and otherwise a call.
func (l *lowerer) name(n node, word ir.Word) id {
	if value, ok := l.variables[word.Text]; ok {
		return value
	}
	if l.inClassBody() && l.macro(n, word.Text) {
		return 0
	}
	result := l.send(l.self, word)
	l.passes(word, nil)
	return result
}

func (l *lowerer) inClassBody() bool { return l.class != nil && l.method == "" && !l.ownerUnknown }

// constant returns the one that n names, without a site for its last word.
func (l *lowerer) constant(n node) (id, ir.Word) {
	if n.Kind() == constant {
		return l.Select(ir.Outer, l.Word(n).Text), l.Word(n)
	}
	scope, word := n.Child(scopeField), l.Word(n.Child(nameField))
	if scope == nil {
		return l.Select(l.Path(""), word.Text), word
	}
	return l.Select(l.lower(scope), word.Text), word
}

// send is the call of a method by a word.
func (l *lowerer) send(receiver id, word ir.Word) id {
	switch {
	case receiver == 0 || receiver == ir.Outer:
	case word.Text == "new":
		made := l.New(receiver, nil)
		l.Site(ir.Word{Text: ir.Constructor, At: word.At}, made, ir.Implies)
		return made
	case word.Text == "class":
		return l.Static(receiver)
	case compact.Listed(" dup clone freeze tap ", word.Text):
		l.Invoke(receiver, word, nil, nil)
		return receiver
	default:
		l.enqueue(receiver, word)
	}
	result := l.Invoke(receiver, word, nil, nil)
	if word.Text == "helpers" || word.Text == "view_context" {
		return l.Add(ir.First, result, l.view())
	}
	return result
}

func (l *lowerer) super(n node) id {
	if l.method == "" || l.self == ir.Outer {
		return 0
	}
	word, access := ir.Word{Text: l.method, At: n.Start()}, ir.Calls
	if word.Text == "initialize" {
		word.Text, access = ir.Constructor, ir.Implies
	}
	result := l.Call(l.Select(l.Add(ir.Super, l.self), word.Text), nil, nil)
	l.Site(word, result, access)
	return result
}

func (l *lowerer) call(n node) (result id) {
	on, name, args := n.Child(receiverField), n.Child(methodField), n.Child(argumentsField)
	word, receiver := l.Word(name), l.self
	if on == nil && l.inClassBody() && l.macro(n, word.Text) {
		return 0
	}
	if on == nil {
		l.require(word, args)
	} else {
		receiver = l.lower(on)
	}
	switch target := l.symbolWord(args.Nth(0)); {
	case name.Kind() == super:
		result = l.super(name)
	case target.Text != "" && compact.Listed(" send __send__ public_send try try! ", word.Text):
		result = l.send(receiver, target)
	case target.Text != "" && word.Text == "method":
		l.Reference(receiver, target, target.Text)
	case target.Text != "" && on != nil && compact.Listed(" respond_to? stub stubs expects ", word.Text):
		result = l.send(receiver, word)
		l.Site(target, l.Select(receiver, target.Text), ir.Names)
	// These name a method of one of RSpec's doubles, or an action in a route or a controller's test.
	case args.Nth(0).Kind() == symbol && on == nil && compact.Listed(" receive have_received get post put patch delete ", word.Text):
		result = l.send(receiver, word)
		l.Site(target, l.Select(0, target.Text), ir.Names)
	case on == nil && word.Text == "raise" && (args.Nth(0).Kind() == constant || args.Nth(0).Kind() == scoped):
		l.send(l.lower(args.Nth(0)), ir.Word{Text: "new", At: args.Nth(0).End() - 1})
		for arg := range args.Children() {
			if arg.Start() > args.Nth(0).Start() {
				l.lower(arg)
			}
		}
		return 0
	default:
		result = l.send(receiver, word)
		l.passes(word, args)
	}
	for arg := range args.Children() {
		if arg.Kind() == blockArgument { // &:name calls it on each element
			l.send(l.element(receiver, word.Text), l.symbolWord(arg.Nth(0)))
		}
		l.lower(arg)
	}
	if body := n.Child(blockField); body != nil {
		if on.Kind() == constant && compact.Listed(" Class Module Struct Data ", l.Text(on)) {
			word.Text = "class_eval"
		}
		l.block(body.Child(parametersField), body.Child(bodyField), word.Text, l.element(receiver, word.Text))
	}
	return result
}

func (l *lowerer) require(word ir.Word, args node) {
	switch feature := l.symbolWord(args.Nth(0)).Text; word.Text {
	case "require", "load":
		l.Requires(word.At, feature)
	case "require_relative":
		l.Requires(word.At, "./"+path.Clean(feature))
	case "autoload":
		l.Requires(word.At, l.symbolWord(args.Nth(1)).Text)
	}
}

// block lowers one that is given to a method. It sees the locals around it, but for those
// that its parameters hide, and its own end with it. Its first parameter is given a value.
func (l *lowerer) block(parameters, body node, method string, given id) {
	outer, mark := l.context, len(l.declared)
	switch l.inBlock = true; {
	case strings.HasSuffix(method, "_eval") || strings.HasSuffix(method, "_exec") || strings.HasPrefix(method, "define_") || method == "refine":
		l.self, l.ownerUnknown = 0, true
	case l.method == "" && l.class != nil: // a macro may run it on anything
		l.self = l.Guess(l.self)
	}
	l.parameters(parameters)
	if first := parameters.Nth(0); first.Kind() == identifier {
		l.variables[l.Text(first)] = given
	}
	l.lower(body)
	for len(l.declared) > mark {
		d := l.declared[len(l.declared)-1]
		if l.declared = l.declared[:len(l.declared)-1]; d.hides {
			d.variables[d.name] = d.hidden
		} else {
			delete(d.variables, d.name)
		}
	}
	l.context = outer
}

// A declaration is a local that the block around must take back at its end.
type declaration struct {
	variables ir.Variables
	name      string
	hidden    id
	hides     bool
}

func (l *lowerer) declare(name string) {
	l.MentionLocal(name)
	hidden, hides := l.variables[name]
	l.declared = append(l.declared, declaration{l.variables, name, hidden, hides})
}

func (l *lowerer) parameters(list node) {
	for p := range list.Children() {
		switch p.Kind() {
		case identifier:
			l.declare(l.Text(p))
			l.variables[l.Text(p)] = 0
		case defaulted:
			value, name := l.lower(p.Child(valueField)), l.Text(p.Child(nameField))
			l.declare(name)
			l.variables[name] = l.Guess(value)
		default:
			l.parameters(p)
		}
	}
}

func (l *lowerer) assignment(n node) id {
	left, right := n.Child(leftField), n.Child(rightField)
	if (left.Kind() == constant || left.Kind() == scoped) && l.method == "" {
		l.constantDefinition(n, left, right)
		return 0
	}
	if _, known := l.variables[l.Text(left)]; left.Kind() == identifier && !known && strings.Contains(l.Text(right), l.Text(left)) {
		l.bind(left, 0) // it is a local on the right already
	}
	value := l.lower(right)
	if n.Kind() == operatorAssignment {
		if left.Kind() == call {
			l.write(left, true)
			return 0
		}
		if !strings.Contains(l.Source[left.End():max(left.End(), right.Start())], "||") {
			value = 0
		}
	}
	l.bind(left, value)
	return value
}

// bind gives a value to a target of an assignment, or to the names in a pattern.
func (l *lowerer) bind(target node, value id) {
	switch name := l.Word(target).Text; target.Kind() {
	case identifier:
		l.local(name, value)
	case instanceVariable:
		if l.class != nil && value != 0 && l.self != 0 {
			k := key(name, l.static)
			l.class.fields[k] = append(l.class.fields[k], value)
		}
	case call:
		l.write(target, false)
	case element:
		l.index(target, "[]=")
	case keywordPattern:
		if inner := target.Child(valueField); inner != nil {
			l.bind(inner, 0)
		} else {
			l.local(l.Text(target.Child(keyField)), 0)
		}
	case binder:
		for child := range target.Children() {
			l.bind(child, 0)
		}
	default:
		l.lower(target)
	}
}

func (l *lowerer) local(name string, value id) {
	if _, known := l.variables[name]; !known {
		l.declare(name)
	}
	l.Assign(l.variables, name, value)
}

// write is the call of an attribute's writer, and with read of its reader too.
func (l *lowerer) write(target node, read bool) {
	receiver, word := l.lower(target.Child(receiverField)), l.Word(target.Child(methodField))
	if read {
		l.send(receiver, word)
	}
	l.send(receiver, ir.Word{Text: word.Text + "=", At: word.At})
}

func (l *lowerer) index(n node, operator string) id {
	var receiver id
	for child := range n.Children() {
		if value := l.lower(child); child.Field() == objectField {
			receiver = value
		}
	}
	if receiver == 0 {
		return 0
	}
	result := l.Call(l.Select(receiver, operator), nil, nil)
	l.Site(ir.Word{Text: operator, At: min(n.Child(objectField).End(), n.End()-1)}, result, ir.Implies)
	return result
}

func (l *lowerer) rescue(n node) {
	var caught id
	classes := n.Child(exceptionsField)
	for class := range classes.Children() {
		if t := l.base(class); classes.Nth(1) == nil {
			caught = t
		}
	}
	l.bind(n.Child(variableField).Nth(0), caught)
	l.lower(n.Child(bodyField))
}
