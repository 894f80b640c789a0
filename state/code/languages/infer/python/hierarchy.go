package python

import (
	"slices"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// Symbol implements [infer.Class].
func (r ref) Symbol() lang.Symbol { return lang.Symbol{File: r.unit.file, Def: r.def()} }

// Member implements [infer.Class].
func (r ref) Member(name string) (infer.Member, bool) {
	binding, ok := r.kid(ir.ClassTable).lookup(name)
	member := infer.Member{Accessors: binding.op() == ir.Property}
	for _, n := range definitions(binding, 0) {
		member.Defs = append(member.Defs, n.Symbol())
	}
	return member, ok
}

// ancestries returns the ancestry of each class in f.
func (r *resolver) ancestries(f *lang.File) []infer.Ancestry[ref] {
	e := newEvaluator(r.locator, f)
	list := ref{e.current, ir.Root}.kid(ir.FileClasses)
	ancestries := make([]infer.Ancestry[ref], list.len())
	for i := range ancestries {
		e.Refill()
		l, n := &ancestries[i], list.kid(i)
		for _, c := range e.order(n) {
			if c.kind == class {
				l.Order, l.IDs = append(l.Order, c.at), append(l.IDs, c.at.symbolID())
			}
		}
		for j, bases := 0, n.kid(ir.ClassBases); j < bases.len(); j++ {
			if isProtocol(e.base(bases.kid(j)).name) {
				l.Required = required(l.Order)
			}
		}
	}
	for _, u := range e.units { // the ancestries keep the units
		u.results = nil
	}
	return ancestries
}

// required returns the names that a protocol asks for.
func required(order []ref) []string {
	var names []string
	for _, c := range order {
		for i, table := 0, c.kid(ir.ClassTable); i < table.len(); i++ {
			if name := table.kid(i).text(); name != "__slots__" && name != "__init__" {
				names = append(names, name)
			}
		}
	}
	return names
}

// An ancestry is a class with its ancestors in the checkout, itself first.
type ancestry struct{ order []ref }

// classAround returns the ancestry of the class that s is, or is a member of.
func (r *resolver) classAround(s lang.Symbol) (ancestry, bool) {
	l, ok := r.Around(s)
	return ancestry{l.Order}, ok
}

func (r *resolver) Spellings(s lang.Symbol) []string {
	if names := constructorNames(); !slices.Contains(names[:], s.Def.Name) {
		return nil
	}
	return r.Inheritors(s)
}

// definitions returns the definitions that a class's binding of a name consists of.
func definitions(n ref, depth int) []ref {
	switch op := n.op(); {
	case op.Defines():
		return []ref{n}
	case depth > maxNesting:
	case op == ir.Union, op == ir.Overloads, op == ir.Property, op == ir.Static, op == ir.ClassMethod:
		var all []ref
		for i := range n.len() {
			all = append(all, definitions(n.kid(i), depth+1)...)
		}
		return all
	}
	return nil
}
