package typed

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

// maxScanned is the longest list of declarations that a lookup scans. A longer one is indexed,
// once for the tree, so that a thousand files which each use one of a thousand namesakes
// do not cost a million steps.
const maxScanned = 32

// A group has the indexes of a long list of declarations. Each is built at its first use.
type group struct {
	// kinds has the list split by [sameKind].
	kinds func() [][]ref
	// members and withBases are for a list of the parts of one type.
	members   func() map[string][]ref
	withBases func() []ref
	// overloads is for a list of functions.
	overloads func() *overloadIndex
	// bySignature is for a list of C++ definitions.
	bySignature func() map[string][]ref
}

// A groupKey identifies a list by its memory. Long lists come from the resolver's memos
// and are never changed, so every evaluator finds the same group.
type groupKey struct {
	first  *ref
	length int
}

func keyOf(decls []ref) groupKey { return groupKey{&decls[0], len(decls)} }

func (r *resolver) groupOf(decls []ref) *group {
	return r.groups.Get(keyOf(decls), func(groupKey) *group {
		return &group{
			kinds:     sync.OnceValue(func() [][]ref { return splitByKind(decls) }),
			members:   sync.OnceValue(func() map[string][]ref { return indexMembers(decls) }),
			withBases: sync.OnceValue(func() []ref { return sampleBases(decls) }),
			overloads: sync.OnceValue(func() *overloadIndex {
				known := r.find(r.lookupOf(parametersKey + decls[0].definedName())).parameters
				return indexOverloads(decls, func(fn ref) parameterTypes { return known[fn] })
			}),
			bySignature: sync.OnceValue(func() map[string][]ref { return groupBy(decls, ref.parameters) }),
		}
	})
}

// sameKind reports whether two declarations of one name compete for the same uses.
func sameKind(a, b ref) bool {
	return a.op() == b.op() && (a.op() == ir.Function || a.is(ir.Partial) == b.is(ir.Partial) && a.generics().len() == b.generics().len())
}

func groupBy(decls []ref, key func(ref) string) map[string][]ref {
	groups := map[string][]ref{}
	for _, n := range decls {
		groups[key(n)] = append(groups[key(n)], n)
	}
	return groups
}

// atPositions returns the nodes at some positions of a list, once each and in its order.
func atPositions(list []ref, positions []int) (nodes []ref) {
	slices.Sort(positions)
	for _, position := range slices.Compact(positions) {
		nodes = append(nodes, list[position])
	}
	return nodes
}

func splitByKind(decls []ref) (kinds [][]ref) {
	for _, n := range decls {
		if i := slices.IndexFunc(kinds, func(kind []ref) bool { return sameKind(kind[0], n) }); i >= 0 {
			kinds[i] = append(kinds[i], n)
		} else {
			kinds = append(kinds, []ref{n})
		}
	}
	return kinds
}

// ofKind returns those of decls that are of the same kind as decl.
func (r *resolver) ofKind(decls []ref, decl ref) []ref {
	if len(decls) <= maxScanned {
		return slices.DeleteFunc(slices.Clone(decls), func(n ref) bool { return !sameKind(n, decl) })
	}
	for _, kind := range r.groupOf(decls).kinds() {
		if sameKind(kind[0], decl) {
			return kind
		}
	}
	return nil
}

func indexMembers(parts []ref) map[string][]ref {
	members := map[string][]ref{}
	for _, part := range parts {
		for _, entry := range part.child(ir.DeclMembers).children(0) {
			members[entry.text()] = entry.child(0).appendChildren(members[entry.text()])
		}
	}
	return members
}

// membersIn returns the members of a name that the parts of a type declare.
func (r *resolver) membersIn(parts []ref, name string) (members []ref) {
	if len(parts) > maxScanned {
		return r.groupOf(parts).members()[name]
	}
	for _, part := range parts {
		if list := part.members(name); members == nil {
			members = r.listed(list)
		} else {
			members = list.appendChildren(slices.Clip(members))
		}
	}
	return members
}

// listed returns the children of a List. The caller must not change them.
func (r *resolver) listed(list ref) []ref {
	if list.len() > maxScanned {
		return r.lists.Get(list, func(list ref) []ref { return list.appendChildren(nil) })
	}
	return list.appendChildren(nil)
}

// withBases returns a list that has those of a type's parts which give it a base.
func (r *resolver) withBases(parts []ref) []ref {
	if len(parts) > maxScanned {
		return r.groupOf(parts).withBases()
	}
	return parts
}

// sampleBases returns the parts that have a base. Of very many it keeps a
// few for each name of a base: a thousand From<S> must not crowd out one Display.
func sampleBases(parts []ref) []ref {
	const perName = 4
	parts = slices.DeleteFunc(slices.Clone(parts), func(part ref) bool { return !part.inputs().exists() })
	if len(parts) <= maxScanned || len(parts) <= maxLineage && parts[0].op() == ir.Type {
		return parts
	}
	seen := map[string]int{}
	return slices.DeleteFunc(parts, func(part ref) bool {
		repeats := true
		for _, base := range part.inputs().children(0) {
			if base.op() == ir.Apply {
				base = base.child(0)
			}
			seen[base.text()]++
			repeats = repeats && seen[base.text()] > perName
		}
		return repeats
	})
}

// appendNearest appends up to limit of decls, which are sorted by path: first those in
// the file at path, then those in its folder, and so on outwards.
func appendNearest(near, decls []ref, path string, limit int) []ref {
	limit += len(near)
	take := func(more []ref) { near = append(near, more[:min(len(more), limit-len(near))]...) }
	from, to := spanOf(decls, path, func(other string) bool { return other == path })
	take(decls[from:to])
	for folder := path; folder != "" && len(near) < limit; {
		folder = infer.Parent(folder)
		before, after := spanOf(decls, folder, func(other string) bool { return strings.HasPrefix(other, folder) })
		take(decls[before:from])
		take(decls[to:after])
		from, to = before, after
	}
	return near
}

// spanOf returns the run of decls, from the first path that is not before start, that within accepts.
func spanOf(decls []ref, start string, within func(path string) bool) (from, to int) {
	from = sort.Search(len(decls), func(i int) bool { return decls[i].unit.file.Path >= start })
	return from, from + sort.Search(len(decls)-from, func(i int) bool { return !within(decls[from+i].unit.file.Path) })
}

// shortlist returns those of a long list of namesakes that a file may mean: of each kind the
// nearest, and those in the files that it loads. It also returns all the functions.
func (e *evaluator) shortlist(decls []ref, q query) (near, functions []ref) {
	for _, kind := range e.groupOf(decls).kinds() {
		limit := 2 // enough to see a tie
		if kind[0].op() == ir.Function {
			if functions, limit = kind, listedOverloads; q.want == wantAny || !e.rules.Overloads {
				limit = maxOverloads
			}
		}
		near = appendNearest(near, kind, q.from.file.Path, limit)
		for _, u := range e.loadedBy(q.from) {
			from, to := spanOf(kind, u.file.Path, func(path string) bool { return path == u.file.Path })
			if from < to && !slices.Contains(near, kind[from]) {
				near = append(near, kind[from:min(to, from+limit)]...)
			}
		}
	}
	return near, functions
}
