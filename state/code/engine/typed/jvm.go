package typed

import (
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// JVM returns Java and Kotlin as one language, so that they share a tree and see each other's
// declarations. Each keeps its own rules, prelude and resolver, and is the other's peer: a node is
// always evaluated by the rules of its own file, and the result is translated by [Rules.FromPeer].
func JVM(java, kotlin Rules) lang.Language {
	return jvm{newLanguage(java), newLanguage(kotlin)}
}

// jvm reads Kotlin as a dialect of Java.
type jvm struct {
	*language
	kotlin *language
}

func (jvm) Name() string { return "jvm" }

func (l jvm) Role(path string) lang.Role { return l.Member(path).Role(path) }

// Member implements [lang.Family].
func (l jvm) Member(path string) lang.Language {
	if l.kotlin.Role(path) == lang.Source {
		return l.kotlin
	}
	return l.language
}

func (l jvm) Dialect(path string) string {
	if l.kotlin.Role(path) == lang.Source {
		return l.kotlin.Name()
	}
	return ""
}

func (l jvm) ExtractDialect(dialect string, src []byte) (*lang.Facts, error) {
	if dialect == l.kotlin.Name() {
		return l.kotlin.Extract(src)
	}
	return l.Extract(src)
}

func (l jvm) Resolver(tree lang.Tree) lang.Resolver {
	units := &sync.Map{}
	java := &resolver{language: l.language, tree: tree, units: units}
	java.peer = &resolver{language: l.kotlin, tree: tree, units: units, peer: java, tag: l.kotlin.Name() + "/"}
	return java
}

// of returns the resolver whose rules a file has.
func (r *resolver) of(f *lang.File) *resolver {
	if r.peer != nil && r.peer.Role(f.Path) == lang.Source {
		return r.peer
	}
	return r
}

// inPeer reports whether a node is in a file of the other language.
func (r *resolver) inPeer(n ref) bool {
	return r.peer != nil && n.exists() && n.unit.language != r.language
}

// isJava reports whether this is Java's side of the pair.
func (r *resolver) isJava() bool { return r.peer != nil && r.tag == "" }

// evalInPeer is eval for a node of the other language. What that asks is among this file's inputs.
func (e *evaluator) evalInPeer(n ref) value {
	if e.other == nil {
		e.other = e.peer.ownEvaluator(e.subject)
		e.other.other, e.other.lookups, e.other.indexed = e, e.lookups, e.indexed
	}
	return e.translate(e.other.eval(n), 0)
}

// translate replaces the types of the peer's standard library with this language's.
func (e *evaluator) translate(v value, depth int) value {
	if depth > maxNesting {
		return value{}
	}
	if v.external() {
		own := e.path(e.rules.FromPeer(v.fullName(), v.arg(0).fullName()))
		if own.kind != instance {
			return value{}
		}
		v.decl, v.name, v.outer = own.decl, own.name, nil
	}
	v.args, v.outer = slices.Clone(v.args), slices.Clone(v.outer)
	for i, arg := range v.args {
		if v.args[i] = e.translate(arg, depth+1); v.kind == instance {
			v.args[i] = e.boxed(v.args[i])
		}
	}
	for i, b := range v.outer {
		v.outer[i].to = e.translate(b.to, depth+1)
	}
	return v
}

// bridged returns the members that the other language has under another name or as another sort of
// member, given how to list them: a Kotlin property is a method to Java, and a Java getter a property to Kotlin.
func (e *evaluator) bridged(q query, named func(name string) []ref) (found []referent) {
	add := func(name string, suits func(ref) bool) {
		for _, n := range named(name) {
			if e.inPeer(n) && !n.is(ir.Private) && suits(n) {
				found = append(found, referent{decl: n, accessor: n.op() == ir.Variable || !e.isJava()})
			}
		}
	}
	switch {
	case e.isJava() && (q.want == wantCallee || q.want == wantAny):
		add(ir.JVMName+q.name, func(ref) bool { return true })
		for _, property := range propertyNames(q.name) {
			add(property, func(n ref) bool { return n.op() == ir.Variable })
		}
	case !e.isJava() && q.want == wantValue:
		isGetter := func(n ref) bool { return n.op() == ir.Function && !n.inputs().exists() && !n.is(ir.IsStatic) }
		if add(accessorName("get", q.name), isGetter); len(found) == 0 { // url may be getURL, and urlPath getURLPath
			word := len(q.name) - len(strings.TrimLeftFunc(q.name, unicode.IsLower))
			add("get"+strings.ToUpper(q.name[:word])+q.name[word:], isGetter)
		}
	}
	return found
}

// setterOf returns the Java method that an assignment runs, given the getter of its property.
func (e *evaluator) setterOf(getter referent) referent {
	for _, m := range e.model.declaredMember(getter.on, query{name: "set" + strings.TrimPrefix(strings.TrimPrefix(getter.decl.text(), "get"), "is"), want: wantCallee, from: e.subject}) {
		if m.decl.inputs().len() == 1 && alike(e.eval(m.decl.inputs().child(0).value()), e.eval(getter.decl.value()), 0) {
			m.likely = getter.likely
			return m
		}
	}
	return getter
}

// cutVerb returns the rest of a name such as getSize, if it starts with a verb as a word of its own.
func cutVerb(name, verb string) (string, bool) {
	rest, ok := strings.CutPrefix(name, verb)
	first, _ := utf8.DecodeRuneInString(rest)
	return rest, ok && rest != "" && !unicode.IsLower(first)
}

// accessorName returns the name of a property's getter or setter. The getter of isOpen has that name too.
func accessorName(verb, property string) string {
	rest, isFlag := cutVerb(property, "is")
	switch {
	case isFlag && verb == "get":
		return property
	case isFlag:
		return verb + rest
	}
	return verb + ir.Capitalise(property)
}

// propertyNames returns the properties that a method of some name may be an accessor of.
func propertyNames(method string) (names []string) {
	if _, ok := cutVerb(method, "is"); ok {
		return []string{method}
	}
	for _, verb := range []string{"get", "set"} {
		if rest, ok := cutVerb(method, verb); ok {
			_, first := utf8.DecodeRuneInString(rest)
			acronym := len(rest) - len(strings.TrimLeftFunc(rest, unicode.IsUpper))
			if acronym < len(rest) { // its last capital starts the next word
				acronym = max(acronym-1, first)
			}
			if names = []string{strings.ToLower(rest[:first]) + rest[first:], strings.ToLower(rest[:acronym]) + rest[acronym:], rest}; verb == "set" {
				names = append(names, "is"+rest)
			}
		}
	}
	return slices.Compact(names)
}

// peerSpellings returns the names by which the other language knows a member.
func (r *resolver) peerSpellings(n ref) []string {
	switch {
	case r.peer == nil:
	case r.isJava() && n.op() == ir.Function:
		return propertyNames(n.text())
	case !r.isJava() && n.op() == ir.Variable:
		return []string{accessorName("get", n.text()), accessorName("set", n.text())}
	}
	return nil
}

// staticInKotlin returns what Java finds on the name of a Kotlin type, beside its own members.
func (e *evaluator) staticInKotlin(on value, q query) []referent {
	if q.name == "INSTANCE" && q.want == wantValue {
		on.static = false
		return []referent{{value: on}}
	}
	return e.inCompanion(on, q)
}

// inFacades and a package is where an [lookupResult] of Java's has the functions and properties of Kotlin's files.
const inFacades = "@"

// inFacade returns the top-level Kotlin declarations that Java finds in a class such as app.TextKt, which
// the compiler makes of a file. A class without a package is in that of the file that names it.
func (e *evaluator) inFacade(class string, q query) (found []referent) {
	pkg, facade := ir.Split(class)
	if !capitalised(facade) || q.from == nil || q.want == wantType {
		return nil
	}
	if pkg == "" {
		pkg = q.from.root().text()
	}
	named := func(name string) (decls []ref) {
		for _, n := range e.ask(ir.DeclaresKey + name).within[inFacades+pkg] {
			byFile := ir.Capitalise(strings.TrimSuffix(path.Base(n.unit.file.Path), ".kt")) + "Kt"
			if byFile == facade || n.unit.root().members(ir.JVMName+facade).exists() {
				decls = append(decls, n)
			}
		}
		return decls
	}
	return e.wanted(append(e.entries(nil, named(q.name), referent{}, q), e.bridged(q, named)...), q)
}
