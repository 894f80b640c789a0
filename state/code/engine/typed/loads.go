package typed

import (
	"slices"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// loadedBy returns a file and those that it loads, by [Lookup.Loads].
func (e *evaluator) loadedBy(from *unit) []*unit {
	if !e.rules.Loads || from == nil {
		return nil
	}
	units := []*unit{from}
	for site := range from.Imports() {
		if n := (ref{from, site.Node}); n.op() == ir.File {
			for _, m := range e.denote(n, wantAny) {
				if m.decl.exists() {
					units = append(units, m.decl.unit)
				}
			}
		}
	}
	return units
}

// loaded keeps, of declarations with one full name, those in a file or in one that it
// loads. If there are none it keeps them all.
func (e *evaluator) loaded(found []referent, from *unit) []referent {
	units := e.loadedBy(from)
	isElsewhere := func(m referent) bool { return !slices.Contains(units, m.decl.unit) }
	if slices.ContainsFunc(found, func(m referent) bool { return !isElsewhere(m) }) {
		return slices.DeleteFunc(found, isElsewhere)
	}
	return found
}

// undeclared returns a library's referent for a name that no namespace of the checkout has.
func (e *evaluator) undeclared(q query) []referent {
	if len(e.ask(ir.DeclaresKey+q.name).within) > 0 {
		return nil
	}
	return []referent{{value: value{kind: instance, name: q.name, static: true}}}
}
