package typed

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// maxVariants bounds the definitions, one for each build, that a site is linked to.
const maxVariants = 32

// signature returns the qualifier that a declaration is written with, and its parameters' text.
func (r ref) signature() (owner, parameters string) {
	text := r.child(ir.DeclSignature).text()
	if i := strings.IndexByte(text, '('); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

func (r ref) parameters() string {
	_, parameters := r.signature()
	return parameters
}

func (r ref) onConstant() bool { return strings.HasSuffix(r.parameters(), ir.OnConstant) }

// unqualified drops from a signature what tells overloads apart that take the same types.
func unqualified(parameters string) string {
	return strings.Map(func(r rune) rune {
		if r == '&' || r == '!' {
			return -1
		}
		return r
	}, strings.TrimSuffix(parameters, ir.OnConstant))
}

// siblingsOf returns the declarations of the same sort and name in a declaration's scope and
// file that take some parameters, however they are qualified.
func (e *evaluator) siblingsOf(decl ref, parameters string) []ref {
	list := decl.owner().members(decl.text())
	if decl.owner().op() == ir.Namespace {
		list = decl.unit.published(ir.DeclaresKey + decl.text())
	}
	all := e.listed(list)
	if len(all) > maxScanned {
		if e.siblings[list] == nil {
			e.siblings[list] = groupBy(all, func(n ref) string { return unqualified(n.parameters()) })
		}
		all = slices.Clone(e.siblings[list][unqualified(parameters)])
	}
	return slices.DeleteFunc(all, func(n ref) bool {
		return n.op() != decl.op() || n.owner().text() != decl.owner().text() || n.symbol().Def == nil || !e.exists(n)
	})
}

// breakTie orders functions that take the same types, by what is constant.
func (e headerModel) breakTie(a, b *candidate) int {
	constant := slices.ContainsFunc(a.args, func(arg argument) bool { return arg.value.constant || arg.value.arg(0).constant })
	mismatch := func(k *candidate) int {
		parameters := k.decl.parameters()
		return 4*count(k.decl.onConstant() != k.on.constant) + 2*count(strings.Contains(parameters, "&&")) + count(strings.Contains(parameters, "!") != constant)
	}
	return cmp.Or(mismatch(a)-mismatch(b), e.compareDeclarations(a.decl, b.decl), -1)
}

// distinct returns one declaration of each function among some.
func (e *evaluator) distinct(functions []referent) []referent {
	if e.headers == nil || len(functions) > maxOverloads {
		return functions
	}
	var kept []referent
	for _, m := range functions {
		duplicate := slices.IndexFunc(kept, func(k referent) bool {
			return k.decl.parameters() == m.decl.parameters() || k.decl.is(ir.Unchecked) || m.decl.is(ir.Unchecked)
		})
		if duplicate < 0 {
			kept = append(kept, m)
		} else if e.compareDeclarations(m.decl, kept[duplicate].decl) < 0 {
			kept[duplicate] = m
		}
	}
	return kept
}

// A linkage is the definitions that a use of a declaration reaches.
type linkage struct {
	definitions []ref
	likely      bool
}

// linkageOf looks in the declaration's own file first. Of the definitions in others it takes the
// nearest, since a checkout may hold several programs, or a folder for each platform.
func (e *evaluator) linkageOf(decl ref) (l linkage) {
	if decl.op() != ir.Function && !decl.is(ir.Prototype) {
		return linkage{definitions: []ref{decl}}
	}
	parameters := decl.parameters()
	for _, n := range e.siblingsOf(decl, parameters) {
		if n.parameters() == parameters && !n.is(ir.Prototype) {
			l.definitions = append(l.definitions, n)
		} else if n.parameters() != parameters && unqualified(n.parameters()) == unqualified(parameters) {
			l.likely = true // the choice between them rests on what is constant or temporary
		}
	}
	if l.definitions == nil && decl.is(ir.Prototype) && !decl.is(ir.Internal) {
		far := e.definitionsElsewhere(decl)
		l.definitions, l.likely = far.definitions, l.likely || far.likely
	} else if len(l.definitions) > 1 && decl.generics().exists() {
		l.likely = true // templates may differ in what they require
	}
	if l.definitions == nil {
		l.definitions = []ref{decl}
	}
	return l
}

func (e *evaluator) definitionsElsewhere(decl ref) linkage {
	parameters := decl.parameters()
	var same, similar []ref
	definitions := e.ask(ir.DefinesKey + decl.symbol().Def.Name).nodes
	if len(definitions) > maxScanned && parameters != "" {
		bySignature := e.groupOf(definitions).bySignature()
		if exact := slices.Concat(bySignature[parameters], bySignature[""]); slices.ContainsFunc(exact, func(n ref) bool { return e.mayDefine(n, decl) }) {
			definitions = exact
		}
	}
	for _, n := range definitions {
		switch theirs := n.parameters(); {
		case !e.mayDefine(n, decl):
		case theirs == parameters || theirs == "" || parameters == "":
			same = append(same, n)
		case n.inputs().len() == decl.inputs().len() && n.onConstant() == decl.onConstant() &&
			!slices.ContainsFunc(e.siblingsOf(decl, theirs), func(s ref) bool { return s.parameters() == theirs }):
			similar = append(similar, n) // it may spell a type by another name
		}
	}
	if same == nil && similar == nil && !decl.owner().hasMembers() {
		same = e.pastedAs(decl.text())
	}
	if same != nil {
		return e.nearest(same)
	}
	l := e.nearest(similar)
	l.likely = l.likely || len(similar) > 1 || similar != nil && !decl.owner().hasMembers()
	return l
}

// mayDefine reports whether a definition is written for the scope of a declaration.
func (e *evaluator) mayDefine(definition, decl ref) bool {
	qualifier, _ := definition.signature()
	around, owner := namespacesAround(definition)[0], decl.owner().text()
	switch {
	case definition.op() != decl.op(), !e.exists(definition), decl.owner().hasMembers() && definition.unit != decl.unit && !e.rules.IsHeader(decl.unit.file.Path):
		return false
	case qualifier == "":
		return !decl.owner().hasMembers() && (around == owner || definition.is(ir.Unchecked) || decl.is(ir.Unchecked))
	}
	return strings.HasSuffix("."+owner, "."+qualifier) && strings.HasPrefix(owner, around)
}

func (e *evaluator) nearest(definitions []ref) (l linkage) {
	best := -1
	for _, n := range definitions {
		l.likely = l.likely || n.unit != definitions[0].unit
		if near := nearness(e.subject, n.unit); near > best {
			l.definitions, best = []ref{n}, near
		} else if near == best && len(l.definitions) < maxVariants {
			l.definitions = append(l.definitions, n)
		}
	}
	l.likely = l.likely && l.definitions[0].unit != e.subject
	return l
}

// addDefinitions links the site to what a declaration stands for, given the target that it is itself.
func (l *linker) addDefinitions(m referent, t lang.Target, use lang.Use) {
	linked, ok := l.linkages[m.decl]
	if !ok {
		linked = l.linkageOf(m.decl)
		l.linkages[m.decl] = linked
	}
	if m.on.static { // a qualified call is not dispatched
		t.Receiver = ""
	}
	for _, n := range linked.definitions {
		if s := n.symbol(); s.Def != nil {
			t.Name, t.Path, t.Qualified = s.Def.Name, s.File.Path, s.Def.Qualified
			l.add(t, use, m.likely || linked.likely || l.expands)
		}
	}
}

// bareName returns the name that a site's node starts from, if nothing qualifies it.
func bareName(n ref) (name string, called bool) {
	if called = n.op() == ir.Call; called {
		n = n.child(callCallee)
	}
	if n.op() == ir.Apply {
		n = n.child(0)
	}
	if n.op() == ir.Name || n.op() == ir.TypeName {
		name = n.text()
	}
	return name, called
}

// linkMacros links the site to each macro of its name that is included. A function of
// that name is then only likely, since the macro hides it in any build that has both.
func (l *linker) linkMacros(n ref) (found int) {
	name, called := bareName(n)
	if name == "" || l.site.Access == ir.Declares || l.site.Access == ir.Implies {
		return 0
	}
	l.visible(name, l.subject, func(d declarer, likely bool) {
		for _, macro := range d.macros {
			use := lang.Mention
			if called {
				use = lang.Call
			}
			// The name of a function in the body of its own macro is not expanded.
			if inside := d.unit == l.subject && macro.At < l.site.At && l.site.At < macro.End; !inside && found < maxVariants {
				l.add(lang.Target{Name: macro.Name, Path: d.file.Path, Qualified: macro.Qualified}, use, likely)
				found++
			}
		}
	})
	return found
}

// linkUndeclared links a bare name that nothing included declares, and reports whether
// that settles it. The declaration may be a macro's work, or in a header that is generated.
func (l *linker) linkUndeclared(n ref, use lang.Use) bool {
	if l.expands {
		return true
	}
	if n.op() != ir.Name || len(l.denote(n, wantValue)) > 0 {
		return false
	}
	if pasted := l.nearest(l.pastedAs(n.text())); pasted.definitions != nil {
		if use != lang.Call {
			use = lang.Value
		}
		for _, fn := range pasted.definitions {
			s := fn.symbol()
			l.add(lang.Target{Name: s.Def.Name, Path: s.File.Path, Qualified: s.Def.Qualified}, use, pasted.likely)
		}
		return true
	}
	if use != lang.Call {
		return false
	}
	unchecked := slices.DeleteFunc(slices.Clone(l.ask(ir.DefinesKey+n.text()).nodes), func(d ref) bool {
		return d.op() != ir.Function || !d.is(ir.Unchecked) || !l.exists(d)
	})
	// One in another part of the tree is more often a namesake of a library's function.
	if len(unchecked) == 1 && nearness(l.subject, unchecked[0].unit) >= len(infer.Parent(l.subject.file.Path)) {
		l.linkTo(referent{decl: unchecked[0], likely: true}, use)
		return true
	}
	if len(unchecked) == 0 && l.ask(declarersKey+n.text()).fingerprint == 0 && !inType(n.child(0)) {
		l.add(lang.Target{Name: n.text(), Qualified: n.text()}, use, false)
		return true
	}
	return false
}

func inType(scope ref) bool {
	for scope.exists() && !scope.hasMembers() {
		scope = scope.owner()
	}
	return scope.exists()
}

// linkDeclaration makes a prototype a use of its definitions.
func (l *linker) linkDeclaration(decl ref) {
	if s := decl.symbol(); decl.is(ir.Prototype) && s.Def != nil {
		if linked := l.linkageOf(decl); linked.definitions[0] != decl {
			l.linkages[decl] = linked
			l.addDefinitions(referent{decl: decl}, lang.Target{}, lang.Mention)
		}
	}
}
