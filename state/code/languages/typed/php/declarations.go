package php

import (
	"cmp"
	"maps"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

type id = ir.ID

// A lowerer lowers one file.
type lowerer struct {
	ir.Walker
	global    int // the writer's depth in the global namespace
	namespace string
	aliases   map[alias]string
	class     class
	variables ir.Variables
	// models has the Eloquent model that each value may be a query of.
	models map[id]id
}

// A class is the one whose body is being lowered.
type class struct {
	parent          id
	isTrait, isTest bool
	// untyped has the guess at each property without a type, which an assignment fills in.
	untyped map[string]id
}

func lower(w *ir.Writer, root node) {
	w.BeginNamespace("")
	l := &lowerer{global: w.Depth(), aliases: map[alias]string{}, variables: ir.Variables{}, models: map[id]id{}}
	l.Walker = ir.Walker{Writer: w, Lower: l.lower}
	l.Children(root)
}

func (l *lowerer) has(n node, word string) bool {
	for m := range n.Children() {
		if m.Kind() == modifier && strings.EqualFold(l.Text(m), word) {
			return true
		}
	}
	return false
}

// attributes lowers the children of a declaration that nothing else does.
func (l *lowerer) attributes(n node) {
	if first := n.Nth(0); strings.HasPrefix(l.Text(first), "#[") {
		l.lower(first)
	}
}

func (l *lowerer) classDeclaration(n node, kind lang.Kind) id {
	outer, body := l.class, n.Child(bodyField)
	l.class = class{isTrait: n.Find(traitToken) != nil, isTest: strings.Contains(l.Text(n.Find(baseClause)), "Test"), untyped: map[string]id{}}
	l.BeginType(ir.Decl{Name: l.Word(n.Child(nameField)), Node: n, Kind: kind})
	l.checkClass(n)
	l.attributes(n)
	for member := range body.Children() { // a trait's methods come before the parent's
		if member.Kind() == traitUse {
			l.bases(member)
		}
	}
	l.class.parent = l.bases(n.Find(baseClause))
	l.bases(n.Find(interfaceClause))
	l.Body()
	l.Children(body)
	l.class = outer
	return l.End()
}

// bases adds those that a clause names, and returns the last.
func (l *lowerer) bases(clause node) (base id) {
	for name := range clause.Children() {
		if isName(name) {
			base = l.typ(name)
			if l.Base(base); clause.Kind() != interfaceClause {
				l.Inherit(base)
			}
		}
	}
	return base
}

// traitRules lowers the methods that a class picks from its traits, or gives another name.
func (l *lowerer) traitRules(use node) {
	for rule := range use.Find(traitRules).Children() {
		trait, name := use.Nth(0), rule.Nth(0)
		if name.Kind() == classConstant {
			trait, name = name.Nth(0), name.Nth(1)
		}
		from, _ := l.classNamed(l.Word(trait).Text)
		word, as := l.Word(name), ""
		for child := range rule.Children() {
			if rule.Kind() == traitAlias && child.Kind() == plainName && child.Start() > word.At {
				as = l.Word(child).Text
			}
		}
		if rule.Kind() == traitChoice || as != "" {
			l.Import(cmp.Or(as, word.Text), l.Select(l.Add(ir.Super, from, l.This()), word.Text), ir.Word{})
			l.Alias(cmp.Or(as, word.Text), word.Text)
		}
	}
}

func memberKey(name string) string {
	if strings.EqualFold(name, "__construct") {
		return ir.Constructor
	}
	return name
}

func (l *lowerer) function(n node) {
	d := ir.Decl{Name: l.Word(n.Child(nameField)), Node: n, Kind: lang.Method}
	switch d.Key = memberKey(d.Name.Text); {
	case n.Kind() == function:
		d.Kind, d.Flags = lang.Function, ir.Conditional
	case d.Key == ir.Constructor:
	case l.has(n, "static"):
		d.Flags = ir.IsStatic
	case l.has(n, "private"):
		if !l.class.isTrait {
			d.Flags = ir.Private
		}
	case strings.HasPrefix(d.Key, "__"): // the language calls these
		d.Flags = ir.Virtual | ir.Overrides
	case l.class.isTest && (strings.HasPrefix(d.Key, "test") || isMarkedTest(l.Source[compact.CommentStart(l.Source, n.Start()):d.Name.At])):
		d.Flags = ir.Virtual | ir.Test
	default:
		d.Flags = ir.Virtual
	}
	outer := l.variables
	l.variables = ir.Variables{}
	decl := l.BeginFunction(d)
	if n.Kind() == method && n.Child(bodyField) == nil {
		l.Require(decl)
	}
	l.Takes(l.takes(n))
	l.attributes(n)
	l.parameters(n)
	l.scopeQuery(n)
	l.Result(cmp.Or(l.typ(n.Child(returnField)), l.documented(n, "@return ", "")))
	l.lower(n.Child(bodyField))
	l.End()
	l.magicMembers(n, decl)
	for p := range n.Child(parametersField).Children() {
		if p.Kind() == promotedParameter {
			t, _ := l.classNamed(strings.TrimPrefix(l.Word(p.Child(typeField)).Text, "?"))
			name := p.Child(nameField)
			l.Variable(ir.Decl{Name: l.Word(name.Find(plainName)), Node: p, Kind: lang.Field}, cmp.Or(t, l.variables[l.Text(name)]))
		}
	}
	l.variables = outer
}

func (l *lowerer) parameters(function node) {
	for p := range function.Child(parametersField).Children() {
		name, t := l.Text(p.Child(nameField)), l.typ(p.Child(typeField))
		for child := range p.Children() {
			if child.Field() != typeField {
				l.lower(child)
			}
		}
		if t == 0 {
			t = l.documented(function, "@param ", name)
		}
		if p.Kind() == variadicParameter {
			t = l.Apply(l.Primitive("array"), t)
		}
		delete(l.variables, name)
		l.Assign(l.variables, name, t)
	}
}

// maxCaptured bounds the variables that an arrow function is given, since each copies them.
const maxCaptured = 256

func (l *lowerer) closure(n node) {
	outer := l.variables
	l.variables = ir.Variables{}
	if n.Kind() == arrowFunction && len(outer) <= maxCaptured {
		maps.Copy(l.variables, outer)
	}
	for v := range n.Find(captures).Descendants() {
		l.variables[l.Text(v)] = outer[l.Text(v)]
	}
	l.BeginLambda()
	l.parameters(n)
	l.typ(n.Child(returnField))
	l.lower(n.Child(bodyField))
	l.End()
	l.variables = outer
}

func (l *lowerer) properties(n node) {
	l.attributes(n)
	declared := cmp.Or(l.typ(n.Child(typeField)), l.documented(n, "@var ", ""))
	for p := range n.Children() {
		if p.Kind() != property {
			continue
		}
		word, t := l.Word(p.Child(nameField).Find(plainName)), declared
		if t == 0 && l.class.untyped != nil {
			t = l.Add(ir.Guess, 0)
			l.class.untyped[word.Text] = t
		}
		l.BeginVariable(ir.Decl{Name: word, Node: n, Kind: lang.Field})
		l.Result(t)
		l.Children(p)
		l.End()
	}
}

func (l *lowerer) constants(n node) {
	for c := range n.Children() {
		if c.Kind() == constant {
			l.BeginVariable(ir.Decl{Name: l.Word(c.Nth(0)), Node: n, Kind: lang.Const})
			l.Return(l.lower(c.Nth(1)))
			l.End()
		}
	}
}
