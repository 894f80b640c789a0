package typed

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// extending returns the extending functions of a name that a scope can see, the
// innermost first, as members of a receiver.
func (e *evaluator) extending(scope ref, on value, name string, args []argument) []referent {
	a := e.ask(ir.ExtendingKey + name)
	functions := a.nodes
	if len(functions) == 0 {
		return nil
	}
	var scopes []ref
	for ; scope.exists(); scope = scope.owner() {
		scopes = append(scopes, scope)
	}
	scopes = append(scopes, e.globals()...)
	if len(functions) > maxScanned {
		functions = e.extendingInReach(a, scopes, on, args)
	}
	var found []referent
	for _, fn := range functions {
		declaredIn := namespacesAround(fn)[0]
		depth := slices.IndexFunc(scopes, func(s ref) bool { return e.sees(s, fn, declaredIn) })
		if depth < 0 && slices.Contains(e.rules.Implicit, declaredIn) {
			depth = len(scopes)
		}
		if depth >= 0 && (!fn.is(ir.Private) || fn.unit == scopes[0].unit) {
			found = append(found, referent{decl: fn, on: on, depth: depth, extends: true, likely: on.likely})
		}
	}
	slices.SortStableFunc(found, func(a, b referent) int { return a.depth - b.depth })
	return found
}

// sees reports whether one scope brings in an extending function, of a namespace.
func (e *evaluator) sees(scope, fn ref, declaredIn string) bool {
	if scope.op() == ir.Namespace && scope.text() == declaredIn {
		return true
	}
	for _, wildcard := range scope.child(ir.DeclWildcards).children(0) {
		if v := e.eval(wildcard); v.kind == namespace && v.name == declaredIn && declaredIn != "" || v.decl == fn.owner() {
			return true
		}
	}
	for _, n := range scope.members(fn.text()).children(0) {
		if slices.ContainsFunc(e.denote(n, wantCallee), func(m referent) bool {
			return m.decl == fn || m.more != nil && m.decl.owner().text() == fn.owner().text()
		}) {
			return true
		}
	}
	return false
}

// extendingInReach narrows a long list of extending functions to those in the namespaces that
// some scopes have or import from, and that may suit a receiver and its arguments.
func (e *evaluator) extendingInReach(a *lookupResult, scopes []ref, on value, args []argument) (functions []ref) {
	namespaces := append([]string{privateTo(scopes[0].unit)}, e.rules.Implicit...)
	for _, scope := range scopes {
		if scope.op() == ir.Namespace {
			namespaces = append(namespaces, scope.text())
		}
		for _, v := range e.evalAll(scope.child(ir.DeclWildcards), 0) {
			namespaces = append(namespaces, cmp.Or(v.name, namespacesAround(v.decl)[0]))
		}
		for _, n := range scope.members(a.nodes[0].text()).children(0) {
			for _, m := range e.denote(n, wantCallee) {
				namespaces = append(namespaces, namespacesAround(m.decl)[0])
			}
		}
	}
	slices.Sort(namespaces)
	for _, namespace := range slices.Compact(namespaces) {
		within := a.within[namespace]
		if len(within) > maxScanned {
			within = e.applicable(within, referent{on: on, extends: true}, args)
		}
		functions = append(functions, within...)
	}
	slices.SortStableFunc(functions, func(a, b ref) int { // as they are published
		return cmp.Or(count(a.unit.isPrelude())-count(b.unit.isPrelude()), strings.Compare(a.unit.file.Path, b.unit.file.Path))
	})
	return functions
}
