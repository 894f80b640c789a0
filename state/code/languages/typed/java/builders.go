package java

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// A buildable is a constructor or a method that has Lombok's Builder.
type buildable struct {
	n            node
	decl, result id
	parameters   []field
}

// addBuildable records the function that has begun, whose parameters are in scope.
func (l *lowerer) addBuildable(b buildable, parameters node) {
	for p := range parameters.Children() {
		name := l.Word(p.Child(nameField)).Text
		t, _ := l.LocalNamed(name)
		b.parameters = append(b.parameters, field{name: name, t: t, n: p})
	}
	l.buildables = append(l.buildables, b)
}

// builders declares those of the class, and of its constructors and methods.
func (g generator) builders(body node) {
	if g.lombok(g.class, "Builder") != nil || g.lombok(g.class, "SuperBuilder") != nil {
		g.builder(body, buildable{g.class, g.self, g.self, slices.DeleteFunc(slices.Clone(g.fields), func(f field) bool { return f.static })})
	}
	for _, b := range g.buildables {
		for i, p := range b.parameters { // a parameter most often fills the field of its name
			if same := slices.IndexFunc(g.fields, func(f field) bool { return f.name == p.name }); same >= 0 {
				b.parameters[i].decl = g.fields[same].decl
			}
		}
		b.result = cmp.Or(b.result, g.self)
		g.builder(body, b)
	}
}

// builder declares one builder class, and the methods that make it. The source may have part of that class.
func (g generator) builder(body node, b buildable) {
	a, built := g.lombok(b.n, "SuperBuilder"), g.Word(g.class.Child(nameField))
	inherits := a != nil
	if !inherits {
		a = g.lombok(b.n, "Builder")
	}
	if b.n.Kind() == methodDeclaration {
		built = g.Word(lastTypeName(b.n.Child(typeField)))
	}
	name := cmp.Or(g.option(a, "builderClassName"), ir.Capitalise(built.Text)+"Builder")
	inner := generator{g.lowerer, g.BeginType(ir.Decl{Key: name, Flags: ir.IsStatic | ir.Partial}), nil}
	for member := range body.Children() {
		if member.Kind() == classDeclaration && g.Text(member.Child(nameField)) == name {
			inner.written = g.methodsIn(member.Child(bodyField))
		}
	}
	if base := g.Word(lastTypeName(g.class.Find(bases).Nth(0))).Text; inherits && base != "" {
		g.Base(g.SelectType(g.SelectType(ir.Bare, base), base+"Builder"))
	}
	g.Body()
	prefix := g.option(a, "setterPrefix")
	setter := func(name string) string {
		if prefix != "" {
			return prefix + ir.Capitalise(name)
		}
		return name
	}
	for _, f := range b.parameters {
		property, _ := g.property(f)
		inner.method(setter(property), 0, f.decl, g.Self(), f.t)
		if singular := g.lombok(f.n, "Singular"); singular != nil {
			inner.method(setter(cmp.Or(g.option(singular, "value"), singularOf(property))), ir.Unchecked, f.decl, g.Self())
			inner.method("clear"+ir.Capitalise(property), 0, f.decl, g.Self())
		}
	}
	inner.method(cmp.Or(g.option(a, "buildMethodName"), "build"), 0, b.decl, b.result)
	g.End()
	g.method(cmp.Or(g.option(a, "builderMethodName"), "builder"), ir.IsStatic, 0, inner.self)
	if g.option(a, "toBuilder") == "true" {
		g.method("toBuilder", 0, 0, inner.self)
	}
}

// lastTypeName returns the name that a type ends with, before any arguments.
func lastTypeName(t node) node {
	if t.Kind() == genericType {
		t = t.Nth(0)
	}
	if t.Kind() == scopedType {
		return t.Last()
	}
	return t
}

// singularOf undoes a regular English plural.
func singularOf(plural string) string {
	for _, ending := range [...][2]string{{"ies", "y"}, {"sses", "ss"}, {"uses", "us"}, {"xes", "x"}, {"ches", "ch"}, {"shes", "sh"}, {"children", "child"}, {"s", ""}} {
		if stem, ok := strings.CutSuffix(plural, ending[0]); ok {
			return stem + ending[1]
		}
	}
	return ""
}
