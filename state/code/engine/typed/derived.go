package typed

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// The prefixes of the keys of derived results: indexes that take evaluation to build. Each is
// built once for the tree by an evaluator of its own, which uses no derived result, so none
// waits for itself. Its fingerprint covers all that this evaluator asked.
const (
	globalsKey    = "\x19" // alone: what each block of global imports brings in
	lineageKey    = "\x1a" // and a [scopeAddress]: the lineage of a type with many bases
	parametersKey = "\x1b" // and a name: the parameter types of the functions that have it
	targetsKey    = "\x1c" // and a name: which type each Extension of that name is of
	wildcardsKey  = "\x1d" // and a [scopeAddress]: what each wildcard import of the scope brings in
)

// derived has the one index that its key asks for.
type derived struct {
	lineage    []supertype
	parameters map[ref]parameterTypes
	targets    *targetIndex
	imports    *importIndex
}

func (r *resolver) derive(key string) *lookupResult {
	a, e := &lookupResult{derived: &derived{}}, r.newEvaluator(r.prelude())
	e.indexed = false
	switch prefix, name := key[:1], key[1:]; prefix {
	case parametersKey:
		a.parameters = map[ref]parameterTypes{}
		files := map[string]*lang.File{}
		for _, s := range r.tree.Defining(name, lang.Function, lang.Method, lang.Field, lang.Var) {
			files[s.File.Path] = s.File
		}
		for _, path := range slices.Sorted(maps.Keys(files)) {
			u := r.unit(files[path])
			a.dependOn(u)
			for site := range u.Sites() {
				if n := (ref{u, site.Node}); site.Access == ir.Declares && (n.op() == ir.Function || n.is(ir.Extending)) && n.definedName() == name {
					a.parameters[n] = e.parameterTypesOf(n)
				}
			}
		}
	case targetsKey:
		a.targets = e.indexTargets(name)
	case globalsKey:
		a.imports = e.indexGlobals()
	case lineageKey:
		if decl := r.scopeAt(name); decl.exists() {
			a.dependOn(decl.unit)
			a.lineage = e.lineage(e.own(decl))
		}
	case wildcardsKey:
		if scope := r.scopeAt(name); scope.exists() {
			a.dependOn(scope.unit)
			a.imports = e.indexWildcards(scope)
		}
	}
	a.fingerprint = xxh3.HashStringSeed(e.lookups.Inputs(), a.fingerprint)
	return a
}

// A targetIndex has the extensions of the types that share a last name.
type targetIndex struct {
	declared map[ref][]ref
	// nameOnly has those of types outside the checkout, and spelt how each names its type.
	nameOnly   []ref
	spelt      map[ref]value
	bySpelling infer.Memo[string, []ref]
}

func (e *evaluator) indexTargets(name string) *targetIndex {
	index := &targetIndex{declared: map[ref][]ref{}, spelt: map[ref]value{}}
	for _, extension := range e.ask(ir.ExtendsKey + name).nodes {
		e.nextSite()
		if target := e.eval(extension); target.nameOnly() {
			index.nameOnly, index.spelt[extension] = append(index.nameOnly, extension), target
		} else if target.kind == instance {
			index.declared[target.decl] = append(index.declared[target.decl], extension)
		}
	}
	return index
}

// extensionsOf returns the Extension nodes that add to a type. The caller must not change them.
func (e *evaluator) extensionsOf(t value) []ref {
	name := ir.Last(t.fullName())
	if name == "" {
		return nil
	}
	all := e.ask(ir.ExtendsKey + name).nodes
	if len(all) <= maxScanned || !e.indexed {
		return slices.DeleteFunc(slices.Clone(all), func(n ref) bool { return !sameType(e.eval(n), t) })
	}
	index := e.ask(targetsKey + name).targets
	if !t.nameOnly() {
		return index.declared[t.decl]
	}
	return index.bySpelling.Get(t.name, func(string) []ref {
		return slices.DeleteFunc(slices.Clone(index.nameOnly), func(n ref) bool { return !sameType(index.spelt[n], t) })
	})
}

// scopeAddress names a scope in a key. A node's id holds only for one content of its file.
func scopeAddress(scope ref) string {
	return fmt.Sprintf("%d %x %s", scope.id, scope.unit.file.Hash.Lo, scope.unit.file.Path)
}

// scopeAt undoes [scopeAddress]. It returns no node if the file has changed.
func (r *resolver) scopeAt(address string) ref {
	parts := strings.SplitN(address, " ", 3)
	id, err := strconv.ParseUint(parts[0], 10, 32)
	scope := ref{r.prelude(), ir.ID(id)}
	if f := r.tree.File(parts[2]); f != nil && f.Facts != nil {
		scope.unit = r.unit(f)
	}
	if err == nil && scopeAddress(scope) == address {
		return scope
	}
	return ref{}
}
