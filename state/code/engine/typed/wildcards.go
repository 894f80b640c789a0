package typed

import (
	"slices"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// An importIndex says which of a long list of imports may bring in a name, by their positions.
type importIndex struct {
	byName, byNamespace map[string][]int
	// others may bring in any name.
	others []int
}

func newImportIndex() *importIndex {
	return &importIndex{byName: map[string][]int{}, byNamespace: map[string][]int{}}
}

func (index *importIndex) addBlock(position int, block ref) {
	for _, entry := range block.child(ir.DeclMembers).children(0) {
		index.byName[entry.text()] = append(index.byName[entry.text()], position)
	}
}

func (index *importIndex) addWildcard(position int, from value) {
	switch {
	case from.kind != namespace || from.decl.child(ir.DeclWildcards).exists():
		index.others = append(index.others, position)
	case from.decl.exists():
		index.addBlock(position, from.decl)
	default:
		index.byNamespace[from.name] = append(index.byNamespace[from.name], position)
	}
}

func (e *evaluator) indexWildcards(scope ref) *importIndex {
	index := newImportIndex()
	for i, wildcard := range scope.child(ir.DeclWildcards).children(0) {
		e.nextSite()
		index.addWildcard(i, e.eval(wildcard))
	}
	return index
}

func (e *evaluator) indexGlobals() *importIndex {
	index := newImportIndex()
	for i, block := range e.globals() {
		e.nextSite()
		index.addBlock(i, block)
		for _, from := range e.evalAll(block.child(ir.DeclWildcards), 0) {
			index.addWildcard(i, from)
		}
	}
	return index
}

// wildcardsFor returns, in order, the wildcard imports of a scope that may bring in a name.
func (e *evaluator) wildcardsFor(scope ref, name string) []ref {
	all := e.listed(scope.child(ir.DeclWildcards))
	if len(all) <= maxScanned || !e.indexed {
		return all
	}
	return e.importing(all, e.ask(wildcardsKey+scopeAddress(scope)).imports, name)
}

// globalsFor returns, in order, the blocks of global imports that may bring in a name.
func (e *evaluator) globalsFor(name string) []ref {
	all := e.globals()
	if len(all) <= maxScanned || !e.indexed {
		return all
	}
	return e.importing(all, e.ask(globalsKey).imports, name)
}

func (e *evaluator) importing(all []ref, index *importIndex, name string) []ref {
	declaring := e.ask(ir.DeclaresKey + name).within
	if index == nil || len(declaring) > len(all) {
		return all
	}
	positions := slices.Concat(index.others, index.byName[name])
	for namespace := range declaring {
		positions = append(positions, index.byNamespace[namespace]...)
	}
	return atPositions(all, positions)
}
