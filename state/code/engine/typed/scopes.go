package typed

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

// A query is a name to look up for a file.
type query struct {
	name string
	want want
	from *unit
	// searched are the blocks whose wildcards have been followed, which may form a ring.
	searched *[]ref
}

// denote returns the referents of a node that names something: none, one, or a set of overloads.
func (e *evaluator) denote(n ref, w want) []referent {
	switch n.op() {
	case ir.Name, ir.Member, ir.Path, ir.File:
	case ir.TypeName, ir.TypeMember:
		w = wantType
	case ir.Imported, ir.Static, ir.Apply:
		return e.denote(n.child(0), w)
	case ir.Type, ir.Function, ir.Variable, ir.Alias, ir.Block:
		return []referent{{decl: n}}
	default:
		return nil
	}
	return e.solve(task{n, job(w)}, func() outcome { return outcome{referents: slices.Clip(e.lookUp(n, w))} }).referents
}

func (e *evaluator) lookUp(n ref, w want) []referent {
	q := query{name: n.text(), want: w, from: n.unit}
	switch n.op() {
	case ir.Path:
		return e.atPath(n.text(), w, n.unit)
	case ir.File:
		return e.atFile(n, w)
	case ir.Member, ir.TypeMember:
		on := e.eval(n.child(1))
		// What qualifies a name and is found nowhere is taken for a library's type.
		if name := n.child(1); !on.known() && name.op() == ir.Name && capitalised(name.text()) && len(e.denote(name, wantValue)) == 0 {
			on = value{kind: instance, name: name.text(), static: true}
		}
		return e.model.qualifiedName(n, on, q)
	}
	return e.model.bareName(n, q)
}

func (e classes) bareName(n ref, q query) []referent {
	if referents := e.model.inScope(n.child(0), q); len(referents) > 0 || q.want == wantCallee {
		return referents
	}
	return e.asNamespace(n, q)
}

// asNamespace returns the namespace that a bare name is, within one around it.
func (e *evaluator) asNamespace(n ref, q query) []referent {
	for _, outer := range namespacesAround(n.child(0)) {
		if full := ir.Join(outer, q.name); e.namespaceExists(full) {
			return []referent{{value: value{kind: namespace, name: full}}}
		}
	}
	return nil
}

func capitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

func (e classes) inScope(scope ref, q query) []referent {
	found := e.inLexicalScope(scope, q)
	if len(found) == 0 && e.rules.Loads { // a bare name is then never a method
		return e.undeclared(q)
	}
	return found
}

// inLexicalScope looks from a scope outwards, then in what every file imports.
func (e *evaluator) inLexicalScope(scope ref, q query) []referent {
	opaque := false // whether a nearer receiver may have the name, for all that is known
	for ; scope.exists(); scope = scope.owner() {
		var found []referent
		if !scope.hasMembers() {
			found = e.inBlock(scope, q)
		} else if !e.rules.ExplicitSelf {
			members, hides := e.model.inType(scope, q)
			found, opaque = likelyIf(members, opaque), opaque || hides
		}
		if len(found) > 0 {
			return found
		}
		if scope.op() == ir.Block && scope.is(ir.Closed) {
			break
		}
	}
	for _, global := range e.globalsFor(q.name) {
		if found := e.inBlock(global, q); len(found) > 0 {
			return found
		}
	}
	for _, implicit := range e.rules.Implicit {
		if found := e.model.inNamespace(implicit, q); len(found) > 0 {
			return found
		}
	}
	return nil
}

func (e classes) inType(scope ref, q query) ([]referent, bool) {
	found := e.model.declaredMember(e.eval(scope), q)
	if len(found) == 0 && scope.op() == ir.Extension {
		return e.aroundTarget(scope, q), false
	}
	return found, false
}

// aroundTarget looks in the types and namespaces around what an extension is of, or in
// the namespace that it is of.
func (e *evaluator) aroundTarget(extension ref, q query) []referent {
	target := e.eval(extension)
	if target.kind == namespace {
		return e.model.member(target, q)
	}
	if !e.Exhausted() && target.decl.op() == ir.Type {
		e.Descend()
		defer e.Ascend()
		return e.model.inScope(target.decl.owner(), q)
	}
	return nil
}

// globals returns the blocks of imports that every file has.
func (e *evaluator) globals() []ref { return e.ask(ir.GlobalKey).nodes }

// inBlock looks in one Block or Namespace node, and in what it imports.
func (e *evaluator) inBlock(scope ref, q query) []referent {
	found := e.wanted(e.entries(nil, e.listed(scope.members(q.name)), referent{}, q), q)
	if scope.op() == ir.Namespace && (len(found) == 0 || e.rules.Overloads && found[0].decl.op() == ir.Function) {
		found = append(found, e.model.inNamespace(scope.text(), q)...)
	}
	if len(found) > 0 || !scope.child(ir.DeclWildcards).exists() {
		return found
	}
	if q.searched == nil {
		q.searched = new([]ref)
	}
	if slices.Contains(*q.searched, scope) || e.Exhausted() {
		return nil
	}
	*q.searched = append(*q.searched, scope)
	e.Descend()
	defer e.Ascend()
	for _, wildcard := range e.wildcardsFor(scope, q.name) {
		switch from := e.eval(wildcard); {
		case from.nameOnly() && e.isJava():
			found = append(found, e.inFacade(from.name, q)...)
		case from.kind != namespace:
			from.static = true
			found = append(found, e.model.declaredMember(from, q)...)
		case from.decl.exists():
			found = append(found, e.inBlock(from.decl, q)...)
		default:
			found = append(found, e.model.inNamespace(from.name, q)...)
		}
		var more bool
		if found, more = e.model.imported(found); !more {
			break
		}
	}
	return e.wanted(found, q)
}

// entries adds the referents of the members of a scope, each otherwise a copy of template.
func (e *evaluator) entries(found []referent, members []ref, template referent, q query) []referent {
	if len(members) > maxScanned {
		template, q := template, q // only this rare path moves them to the heap
		return e.gather(found, members, q, func(found []referent, n ref) []referent { return e.entry(found, n, template, q) })
	}
	for _, n := range members {
		found = e.entry(found, n, template, q)
	}
	return found
}

func (e *evaluator) entry(found []referent, n ref, template referent, q query) []referent {
	switch {
	case n.op() == ir.Imported:
		before := len(found)
		found = append(found, e.denote(n, q.want)...)
		likelyIf(found[before:], template.likely)
		return found
	case n.is(ir.Hidden), e.isJava() && e.inPeer(n) && n.op() == ir.Function && n.is(ir.Renamed),
		n.is(ir.Private) && n.unit != q.from && !n.owner().is(ir.Partial):
		return found
	}
	template.decl = n
	return append(found, template)
}

// wanted keeps those of a name's referents that suit its context best. It changes found in place.
func (e *evaluator) wanted(found []referent, q query) []referent {
	const never = 9
	rank := func(m referent) int {
		isFunction, isVariable := m.sort() == ir.Function, m.sort() == ir.Variable
		switch {
		case q.want == wantAny:
			return 0
		case m.decl.op() == compact.Unknown:
			return 3
		case q.want == wantType && (isFunction || isVariable), q.want != wantType && e.rules.MethodsApart && isFunction != (q.want == wantCallee):
			return never
		case q.want == wantCallee && isFunction, q.want == wantValue && isVariable:
			return 0
		case isFunction || isVariable:
			return 1
		}
		return 2
	}
	best := never - 1
	for _, m := range found {
		best = min(best, rank(m))
	}
	return slices.DeleteFunc(found, func(m referent) bool { return rank(m) != best })
}

// inNamespace returns what any file declares in a namespace. Of types or variables that
// share a full name, as in two programs of one checkout, it takes the nearest.
func (e classes) inNamespace(full string, q query) []referent {
	found := e.nearestOf(e.ask(ir.DeclaresKey + q.name).within[full], q)
	if len(found) == 0 && e.isJava() {
		return e.inFacade(full, q)
	}
	return found
}

// nearestOf returns those of some declarations with one full name that a file means.
func (e *evaluator) nearestOf(nodes []ref, q query) []referent {
	var functions []ref
	if len(nodes) > maxScanned && q.from != nil {
		nodes, functions = e.shortlist(nodes, q)
	}
	found := make([]referent, len(nodes))
	for i, n := range nodes {
		found[i].decl = n
	}
	if found = e.wanted(found, q); len(found) < 2 {
		return found
	}
	found = e.loaded(found, q.from)
	slices.SortStableFunc(found, func(a, b referent) int { return nearness(q.from, b.decl.unit) - nearness(q.from, a.decl.unit) })
	var kept []referent
	for _, m := range found[:min(len(found), maxOverloads)] {
		duplicate := slices.IndexFunc(kept, func(k referent) bool {
			return m.decl.op() != ir.Function && k.decl.op() == m.decl.op() && k.decl.generics().len() == m.decl.generics().len()
		})
		if duplicate < 0 {
			kept = append(kept, m)
		} else if first := kept[duplicate].decl; !first.is(ir.Partial) && first.unit != m.decl.unit && nearness(q.from, first.unit) == nearness(q.from, m.decl.unit) {
			kept[duplicate].likely = true
		}
	}
	if last := &kept[len(kept)-1]; len(functions) > maxScanned && last.decl.op() == ir.Function && e.rules.Overloads {
		e.postpone(last, functions, func(found []referent, n ref) []referent { return append(found, referent{decl: n}) })
	}
	return kept
}

// atPath returns what has a full dotted name. If the checkout lacks it, it is a library's.
func (e *evaluator) atPath(full string, w want, from *unit) []referent {
	if full == "" {
		return []referent{{value: value{kind: namespace}}}
	}
	owner, name := ir.Split(full)
	q := query{name: name, want: w, from: from}
	if found := e.model.inNamespace(owner, q); len(found) > 0 {
		return found
	}
	if strings.HasPrefix(name, "<") { // a lowerer made it up, so no library has it
		return nil
	}
	if e.namespaceExists(full) {
		return []referent{{value: value{kind: namespace, name: full}}}
	}
	if owner != "" && !e.namespaceExists(owner) && !e.Exhausted() {
		e.Descend()
		defer e.Ascend()
		if around := e.atPath(owner, wantType, from); len(around) > 0 && around[0].decl.exists() {
			on := e.typeOf(around[0], nil)
			on.static = true
			return e.model.member(on, q)
		}
	}
	return []referent{{value: value{kind: instance, name: full, static: true}}}
}

// atFile returns what the locator makes of a node's text.
func (e *evaluator) atFile(n ref, w want) []referent {
	a := e.lookups.Ask(fileLookup(n), e.find)
	var found []referent
	for _, root := range a.nodes {
		found = append(found, referent{decl: root, likely: len(a.nodes) > 1})
	}
	if len(found) == 0 && a.namespace != "" {
		return e.atPath(a.namespace, wantType, n.unit)
	}
	for name := range strings.SplitSeq(a.namespace, ".") {
		if name != "" && len(found) > 0 {
			found = e.inBlock(found[0].decl, query{name: name, want: w, from: n.unit})
		}
	}
	return found
}

// namespacesAround returns the full names of the namespaces that hold a scope, innermost first.
func namespacesAround(scope ref) []string {
	var names []string
	for ; scope.exists(); scope = scope.owner() {
		if scope.op() == ir.Namespace {
			names = append(names, scope.text())
		}
	}
	return append(names, "")
}
