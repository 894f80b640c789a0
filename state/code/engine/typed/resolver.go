package typed

import (
	"context"
	"slices"
	"sync"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// A resolver implements [lang.Resolver] for one tree. It has the memos that all evaluators share.
type resolver struct {
	*language
	tree    lang.Tree
	locator func() Locator
	units   *sync.Map // *lang.File to *unit
	answers infer.Memo[infer.Lookup, *lookupResult]
	groups  infer.Memo[groupKey, *group]
	lists   infer.Memo[ref, []ref] // the children of each long List
	// testOffsets has the sorted offsets of the tests in each file.
	testOffsets infer.Memo[*unit, []uint32]
	headers     *headers // nil but under [Headers]
	// peer is the resolver of the other language of the [JVM], which shares units. The tag tells their lookups apart.
	peer *resolver
	tag  string
}

func (l *language) Resolver(tree lang.Tree) lang.Resolver {
	r := &resolver{language: l, tree: tree, units: &sync.Map{}, locator: sync.OnceValue(func() Locator { return l.rules.Locator(tree) })}
	if l.rules.Model == Headers {
		return newHeaderResolver(r)
	}
	return r
}

func (*resolver) Unit(f *lang.File) string   { return f.Path }
func (*resolver) Module(f *lang.File) string { return f.Path }

func (r *resolver) Resolve(ctx context.Context, files []*lang.File) ([]*lang.Links, error) {
	links := make([]*lang.Links, len(files))
	for i, f := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		e := r.newEvaluator(r.unit(f))
		var included string
		if r.headers != nil {
			e.includeSet = r.headers.includesOf(f)
			included = e.includeSet.input()
		}
		links[i] = &lang.Links{Uses: e.link().Uses()}
		links[i].Problems, links[i].Checked = e.problems()
		links[i].Inputs = included + e.lookups.Inputs()
	}
	return links, nil
}

func (r *resolver) Current(_ *lang.File, links *lang.Links) bool {
	return infer.StillAnswers(links.Inputs, r.find)
}

func (r *resolver) Qualifier(f *lang.File) string {
	if r.rules.Locator != nil {
		if qualifier := r.locator().Qualifier(f); qualifier != "" {
			return qualifier
		}
	}
	if f.Facts == nil {
		return ""
	}
	return r.open(f).root().text()
}

// Imports takes the import of a whole namespace for one of each file there that declares
// a name which f uses.
func (r *resolver) Imports(f *lang.File) []lang.Import {
	e := r.newEvaluator(r.unit(f))
	var imports []lang.Import
	add := func(decl ref, at uint32) {
		if decl.exists() && decl.unit != e.subject && !decl.unit.isPrelude() {
			if imported := (lang.Import{Module: decl.unit.file.Path, At: at}); !slices.Contains(imports, imported) {
				imports = append(imports, imported)
			}
		}
	}
	used := sync.OnceValue(e.usedDeclarations)
	for site := range e.subject.Imports() {
		e.nextSite()
		for _, m := range e.denote(ref{e.subject, site.Node}, wantAny) {
			if add(m.decl, site.At); m.value.kind == namespace {
				for _, decl := range used()[m.value.name] {
					add(decl, site.At)
				}
			}
		}
	}
	return imports
}

// usedDeclarations returns, by namespace, the declarations of the bare names in the file.
func (e *evaluator) usedDeclarations() map[string][]ref {
	used, seen := map[string][]ref{}, map[string]bool{}
	for site := range e.subject.Sites() {
		n := ref{e.subject, site.Node}
		if n.op() == ir.Call || n.op() == ir.New {
			n = n.child(callCallee)
		}
		if n.op() == ir.Apply {
			n = n.child(0)
		}
		if name := n.text(); (n.op() == ir.Name || n.op() == ir.TypeName) && !seen[name] {
			seen[name] = true
			for namespace, decls := range e.ask(ir.DeclaresKey + name).within {
				used[namespace] = append(used[namespace], decls...)
			}
		}
	}
	return used
}

// declaration returns the node that declares a symbol.
func (r *resolver) declaration(s lang.Symbol) ref {
	if s.Def == nil {
		return ref{}
	}
	u := r.unit(s.File)
	for site := range u.Sites() {
		if n := (ref{u, site.Node}); site.Access == ir.Declares && site.At == s.Def.At && n.symbol().Def != nil {
			return n
		}
	}
	return ref{}
}
