package csharp

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// function lowers anything that has parameters and a name.
func (l *lowerer) function(n node) {
	d, parameters := l.decl(n, n.Child(nameField), lang.Method), n.Find(parameterList)
	static := d.Flags&ir.IsStatic != 0
	switch n.Kind() {
	case localFunction:
		d.Kind = lang.Function
	case constructorDeclaration:
		if d.Key = ir.Constructor; static {
			d.Flags |= ir.Hidden | ir.Overrides // the runtime calls it
		}
	case destructorDeclaration:
		d.Key, d.Flags = "Finalize", ir.Hidden|ir.Overrides
	case indexerDeclaration:
		d.Name, d.Key = l.word(n.Find(this)), indexer
	case operatorDeclaration:
		d.Name = l.word(n.Find(operatorToken))
		if d.Key = l.operator(n.Find(operatorToken), parameters); n.Find(implicitToken) != nil {
			d.Key, d.Flags = ir.Conversion, d.Flags|ir.Overrides
		}
	}
	switch {
	case static && d.Name.Text == "Main":
		d.Flags |= ir.Program
	case static && l.hasModifier(parameters.Nth(0), "this"):
		d.Flags |= ir.Extending
	}
	if passed, _ := slices.BinarySearch(l.conditionals, n.Start()); passed%2 == 1 {
		d.Flags |= ir.Conditional
	}
	if d.Name.Text == "Deconstruct" && d.Kind == lang.Method && !static {
		l.deconstruction(parameters)
	}
	l.checkMember(n, d, l.BeginFunction(d))
	l.attributes(n)
	l.typeParameters(n)
	t := l.typ(n.Child(typeField))
	l.Result(t)
	l.parameters(parameters)
	l.body(n, t)
	l.End()
}

// deconstruction lets a pattern take the type apart into some parameters.
func (l *lowerer) deconstruction(parameters node) {
	var parts []id
	for p := range parameters.Children() {
		parts = append(parts, l.typ(p.Child(typeField)))
	}
	l.Parts(parts)
}

// operator returns the name by which a type knows the operator that stands between two nodes.
func (l *lowerer) operator(before, after node) string {
	symbol := l.Source[min(before.End(), after.Start()):after.Start()]
	return "operator" + strings.Map(func(r rune) rune {
		if strings.ContainsRune("+-*/%&|^<>=!~?", r) {
			return r
		}
		return -1
	}, symbol)
}

// body lowers the code of a function or a property of a type.
func (l *lowerer) body(n node, t id) {
	for child := range n.Children() {
		switch child.Kind() {
		case explicitInterface:
			l.typ(child.Nth(0))
		case constructorCall:
			keyword := child.Nth(0)
			l.Site(l.word(keyword), l.New(l.lower(keyword), l.arguments(child.Find(argumentList))), ir.Calls)
		case accessors:
			l.Local("value", t)
			for accessor := range child.Children() {
				l.attributes(accessor)
				l.body(accessor, t)
			}
		case arrow:
			l.Return(l.Children(child))
		case block:
			l.lower(child)
		}
	}
}

func (l *lowerer) parameters(list node) {
	for p := range list.Children() {
		switch {
		case p.Kind() == parameter:
			var flags ir.Flags
			if l.hasModifier(p, "this") {
				flags = ir.Receiver
			} else if assigned(p) != nil {
				flags = ir.Optional
			} else if l.hasModifier(p, "out") || l.hasModifier(p, "ref") && !l.hasModifier(p, "readonly") {
				flags = ir.ByReference
			}
			l.attributes(p)
			l.lower(assigned(p))
			l.Parameter(l.word(p.Child(nameField)).Text, l.typ(p.Child(typeField)), flags)
		case p.Field() == nameField: // the grammar gives "params" no node of its own
			array := l.typ(list.Child(typeField))
			l.Parameter(l.word(p).Text, l.Argument(array, 0), ir.Variadic)
			l.Local(l.word(p).Text, array)
		}
	}
}

func (l *lowerer) property(n node) {
	d := l.decl(n, n.Child(nameField), lang.Field)
	if first := n.Find(accessors).Nth(0); d.Flags&ir.Virtual != 0 || n.Find(arrow) != nil || first.Child(bodyField) != nil {
		d.Flags |= ir.Computed
	}
	l.checkMember(n, d, l.BeginVariable(d))
	l.attributes(n)
	t := l.typ(n.Child(typeField))
	l.Result(t)
	l.body(n, t)
	l.Expect(l.lower(assigned(n)), t)
	l.End()
}

func (l *lowerer) field(n node) {
	l.attributes(n)
	kind, list := lang.Field, n.Find(variables)
	if l.hasModifier(n, "const") {
		kind = lang.Const
	}
	t := l.typ(list.Child(typeField))
	for v := range list.Children() {
		if v.Kind() == declarator {
			l.BeginVariable(l.decl(n, v.Child(nameField), kind))
			l.Result(t)
			l.Expect(l.lower(assigned(v)), t)
			l.End()
		}
	}
}

func (l *lowerer) enumMember(n node) {
	l.attributes(n)
	l.Variable(ir.Decl{Name: l.word(n.Child(nameField)), Node: n, Kind: lang.Const, Flags: ir.IsStatic}, l.This())
	l.lower(n.Child(valueField))
}
