package java

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// This file declares the members that Lombok generates, as projectlombok.org/features describes them.
// A use of one is a use of the field or the class that it is generated from.

// A field is one that the class around declares, or a component of a record.
type field struct {
	name string
	// decl is its node and t its type. In the source it is declared by n.
	decl, t id
	n       node

	static, final, initialised bool
}

func (l *lowerer) addField(f field) {
	if l.fromLombok != nil && f.name != "" {
		l.fields = append(l.fields, f)
	}
}

// lombok returns the Lombok annotation of a name that a declaration has, or nil.
func (l *lowerer) lombok(n node, name string) node {
	for m := range n.Find(modifiers).Children() {
		if m.Kind() == annotation && l.lastWord(m.Child(nameField)).Text == name &&
			(l.fromLombok[name] || l.fromLombok["*"] || l.isQualifiedByLombok(m)) {
			return m
		}
	}
	return nil
}

// isQualifiedByLombok reports whether an annotation is written as lombok.Data or Builder.Default are.
func (l *lowerer) isQualifiedByLombok(annotation node) bool {
	first, _, qualified := strings.Cut(l.dotted(annotation.Child(nameField)), ".")
	return qualified && (first == "lombok" || l.fromLombok[first])
}

// option returns the text of one of an annotation's elements, without quotes, or "".
func (l *lowerer) option(annotation node, key string) string {
	for argument := range annotation.Child(argumentsField).Children() {
		if argument.Kind() == annotationPair && l.Text(argument.Child(nameField)) == key {
			argument = argument.Child(valueField)
		} else if argument.Kind() == annotationPair || key != "value" {
			continue
		}
		return strings.Trim(l.Word(argument).Text, `"`)
	}
	return ""
}

// A generator adds Lombok's members to the class whose body is being lowered.
type generator struct {
	*lowerer
	self id
	// written has the class's own methods, by name and number of parameters. Lombok replaces none.
	written map[signature]bool
}

type signature struct {
	name       string
	parameters int
}

func (l *lowerer) generate(body node) {
	g := generator{l, l.This(), l.methodsIn(body)}
	for _, f := range l.fields {
		g.accessors(f)
	}
	g.constructors()
	g.builders(body)
	g.logger()
	if a := l.lombok(l.class, "FieldNameConstants"); a != nil {
		l.BeginType(ir.Decl{Key: cmp.Or(l.option(a, "innerTypeName"), "Fields")})
		l.Body()
		for _, f := range l.fields {
			l.GeneratedFrom(l.Variable(ir.Decl{Key: f.name, Flags: ir.IsStatic}, l.Path(stringType)), f.decl)
		}
		l.End()
	}
}

func (l *lowerer) methodsIn(body node) map[signature]bool {
	written := map[signature]bool{}
	if members := body.Find(enumMembers); members != nil {
		body = members
	}
	for m := range body.Children() {
		if m.Kind() == methodDeclaration {
			written[signature{l.Text(m.Child(nameField)), len(slices.Collect(m.Child(parametersField).Children()))}] = true
		}
	}
	return written
}

// method declares one that stands for source, if that is not 0.
func (g generator) method(name string, flags ir.Flags, source, result id, parameters ...id) {
	if name == "" || g.written[signature{name, len(parameters)}] {
		return
	}
	g.GeneratedFrom(g.BeginFunction(ir.Decl{Key: name, Flags: flags}), source)
	g.Result(result)
	for _, t := range parameters {
		g.Parameter("", t, 0)
	}
	g.End()
}

// wants reports whether a field gets an accessor: by an annotation of its own, or else by one of the class's.
func (g generator) wants(f field, name string, implying ...string) bool {
	a := g.lombok(f.n, name)
	for _, name := range append([]string{name}, implying...) {
		if a == nil && !f.static {
			a = g.lombok(g.class, name)
		}
	}
	return a != nil && ir.Last(g.option(a, "value")) != "NONE"
}

// property returns a field's name without the prefix that Accessors gives it, and whether its accessors are fluent.
func (g generator) property(f field) (name string, fluent bool) {
	option := func(key string) string {
		return cmp.Or(g.option(g.lombok(f.n, "Accessors"), key), g.option(g.lombok(g.class, "Accessors"), key))
	}
	name = f.name
	for prefix := range strings.FieldsFuncSeq(option("prefix"), func(r rune) bool { return strings.ContainsRune(`{}", `, r) }) {
		if rest, ok := strings.CutPrefix(f.name, prefix); ok && rest != "" && (startsUpper(rest) || !unicode.IsLetter(rune(prefix[len(prefix)-1]))) {
			name = strings.ToLower(rest[:1]) + rest[1:]
			break
		}
	}
	return name, option("fluent") == "true"
}

func startsUpper(name string) bool { return name != "" && ir.Capitalise(name) == name }

func (g generator) accessors(f field) {
	name, fluent := g.property(f)
	noun, verb := ir.Capitalise(name), "get"
	if g.Text(f.n.Child(typeField)) == "boolean" {
		verb = "is"
		if rest, ok := strings.CutPrefix(name, "is"); ok && startsUpper(rest) {
			noun = rest
		}
	}
	getter, setter := verb+noun, "set"+noun
	if fluent {
		getter, setter = name, name
	}
	var flags ir.Flags
	if f.static {
		flags = ir.IsStatic
	}
	if g.wants(f, "Getter", "Data", "Value") {
		g.method(getter, flags, f.decl, f.t)
	}
	// Only a setter that chains has its result used, so lombok.config need not be read.
	if !f.final && g.wants(f, "Setter", "Data") {
		g.method(setter, flags, f.decl, g.self, f.t)
	}
	if g.wants(f, "With", "Wither") {
		g.method("with"+noun, 0, f.decl, g.self, f.t)
	}
}

func (g generator) constructors() {
	isValue := g.lombok(g.class, "Value") != nil
	var all, required []id
	for _, f := range g.fields {
		if f.static || f.initialised && (f.final || isValue) && g.lombok(f.n, "Default") == nil {
			continue
		}
		if all = append(all, f.t); !f.initialised && (f.final || g.lombok(f.n, "NonNull") != nil) {
			required = append(required, f.t)
		}
	}
	hasOwn := g.class.Child(bodyField).Find(constructorDeclaration) != nil
	for _, c := range []struct {
		annotation, factory string
		parameters          []id
		yields              bool // to any other constructor
	}{
		{"NoArgsConstructor", "staticName", nil, false},
		{"RequiredArgsConstructor", "staticName", required, false},
		{"AllArgsConstructor", "staticName", all, false},
		{"Value", "staticConstructor", all, true},
		{"Builder", "", all, true},
		{"Data", "staticConstructor", required, true},
	} {
		if a := g.lombok(g.class, c.annotation); a != nil && (!c.yields || !hasOwn) && g.class.Kind() != recordDeclaration {
			g.method(ir.Constructor, 0, 0, 0, c.parameters...)
			g.method(g.option(a, c.factory), ir.IsStatic, g.self, g.self, c.parameters...)
			hasOwn = true
		}
	}
}

// logger declares the field "log", whose type is a library's.
func (g generator) logger() {
	for _, logger := range [...][2]string{
		{"Slf4j", "org.slf4j.Logger"}, {"XSlf4j", "org.slf4j.ext.XLogger"}, {"Log", "java.util.logging.Logger"},
		{"Log4j", "org.apache.log4j.Logger"}, {"Log4j2", "org.apache.logging.log4j.Logger"}, {"JBossLog", "org.jboss.logging.Logger"},
		{"CommonsLog", "org.apache.commons.logging.Log"}, {"Flogger", "com.google.common.flogger.FluentLogger"},
	} {
		if g.lombok(g.class, logger[0]) != nil {
			g.Variable(ir.Decl{Key: "log", Flags: ir.IsStatic | ir.Private}, g.Path(logger[1]))
		}
	}
}
