package golang

import (
	"context"
	"go/ast"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/lang"
)

// A resolver implements [lang.Resolver], [lang.Builds], [lang.Layout] and [lang.Expiring].
type resolver struct {
	*language
	tree          lang.Tree
	layout        func() *layout
	planner       func() *planner
	missingInputs *missingInputs

	// These remember answers for the life of the tree.
	folders    memo[string, *folder]
	qualifiers memo[*lang.File, string]
	summaries  memo[*lang.Links, []typeSummary]
	native     memo[*lang.File, bool]
	together   memo[[2]*lang.File, bool]
	holders    memo[symbolRef, []typeSummary]
}

func newResolver(l *language, tree lang.Tree) *resolver {
	r := &resolver{language: l, tree: tree, missingInputs: &missingInputs{in: l.dependencies, failures: l.dependencies.failures.Load()}}
	r.layout = sync.OnceValue(func() *layout { return newLayout(tree) })
	r.planner = sync.OnceValue(func() *planner {
		return &planner{locator: newLocator(r), builds: map[buildKey]*build{}, mains: map[*module]*module{}, shared: map[handleKey]*handle{}}
	})
	return r
}

// A memo is a concurrent map whose first value for a key is the one that stays.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) load(key K) (V, bool) {
	value, ok := m.values.Load(key)
	typed, _ := value.(V)
	return typed, ok
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	if value, ok := m.load(key); ok {
		return value
	}
	value, _ := m.values.LoadOrStore(key, compute())
	return value.(V)
}

// folder returns the Go files in a directory of the checkout, or nil if it has none.
func (r *resolver) folder(dir string) *folder {
	return r.folders.get(dir, func() *folder {
		prefix := strings.TrimPrefix(dir+"/", "./")
		files := r.tree.Files()
		from, _ := slices.BinarySearchFunc(files, prefix, func(f *lang.File, p string) int { return strings.Compare(f.Path, p) })
		var sources []*source
		for _, f := range files[from:] {
			name, ok := strings.CutPrefix(f.Path, prefix)
			if !ok {
				break
			}
			if f.Facts != nil && !strings.Contains(name, "/") {
				sources = append(sources, newSource(name, f, func() *header { return headerOf(f) }))
			}
		}
		if sources == nil {
			return nil
		}
		return &folder{id: inCheckout + dir, module: r.layout().moduleOf(dir), sources: sources}
	})
}

func (r *resolver) source(f *lang.File) (*folder, *source) {
	folder := r.folder(path.Dir(f.Path))
	i, _ := slices.BinarySearchFunc(folder.sources, path.Base(f.Path), func(s *source, name string) int { return strings.Compare(s.name, name) })
	return folder, folder.sources[i]
}

func (*resolver) Unit(f *lang.File) string { return path.Dir(f.Path) }

func (r *resolver) Current(f *lang.File, links *lang.Links) bool {
	return links.Inputs == r.planner().plan(f).inputs()
}

func (p *plan) inputs() string {
	key := p.key.Bytes()
	return string(key[:])
}

func (r *resolver) Resolve(ctx context.Context, files []*lang.File) ([]*lang.Links, error) {
	return checkEach(ctx, r, files, func(*types.Info) {}, (*linker).link)
}

// checkEach checks files, and returns what read makes of each. record may ask the checker for
// more than links need.
func checkEach[T any](ctx context.Context, r *resolver, files []*lang.File, record func(*types.Info), read func(*linker, *plan, *ast.File, typeErrors) T) ([]T, error) {
	plans := make([]*plan, len(files))
	for i, f := range files {
		plans[i] = r.planner().plan(f)
	}
	results := map[*plan]T{}
	ordered := make([]T, len(plans))
	for i, first := range plans {
		if _, done := results[first]; !done {
			group := slices.DeleteFunc(slices.Clone(plans), func(p *plan) bool { return p.pkg != first.pkg })
			err := r.checkGroup(ctx, group, record, func(l *linker, p *plan, file *ast.File, errs typeErrors) { results[p] = read(l, p, file, errs) })
			if err != nil {
				return nil, err
			}
		}
		ordered[i] = results[first]
	}
	return ordered, nil
}

// checkGroup checks files that share a handle, and calls read with each.
func (r *resolver) checkGroup(ctx context.Context, group []*plan, record func(*types.Info), read func(*linker, *plan, *ast.File, typeErrors)) error {
	handle := group[0].pkg
	whole, imports, size := map[*source]parsed{}, maps.Clone(handle.imports), 0
	var names []lang.NameKey
	for _, p := range group {
		text, err := r.tree.Read(p.source.file)
		if err != nil {
			return err
		}
		syntax, _ := parse(r.parses.Add(1), text, 0)
		whole[p.source] = parsed{syntax, newNameTable(p.source, p.source.file.Facts.Defs)}
		maps.Copy(imports, p.imports)
		size, names = size+len(text), append(names, p.source.file.Facts.Names...)
	}
	// The sizes are those of typical code, and spare the maps most of their growth.
	info := &types.Info{
		Uses:       make(map[*ast.Ident]types.Object, size/24),
		Defs:       make(map[*ast.Ident]types.Object, size/100),
		Selections: make(map[*ast.SelectorExpr]*types.Selection, size/200),
	}
	record(info)
	found := &findings{Info: info, goVersion: group[0].goVersion}
	pkg, err := r.check(ctx, handle, sliceFor(handle.sources, slices.Values(names)), whole, imports, found)
	if err != nil {
		return err
	}
	l := newLinker(pkg, info)
	for _, p := range group {
		read(l, p, whole[p.source].syntax, found.errors)
	}
	return nil
}

func (*resolver) Spellings(lang.Symbol) []string { return nil }

func (*resolver) Module(f *lang.File) string { return path.Dir(f.Path) }

func (r *resolver) Imports(f *lang.File) []lang.Import {
	folder, src := r.source(f)
	p := r.planner()
	p.mu.Lock()
	defer p.mu.Unlock()
	var imports []lang.Import
	for _, spec := range src.header().imports {
		if imported := p.locate(p.mainModule(folder), folder, spec.path); imported != nil && imported.inTree() {
			imports = append(imports, lang.Import{Module: strings.TrimPrefix(imported.id, inCheckout), At: spec.at})
		}
	}
	return imports
}

// Qualifier is the import path, followed by the package's name where that differs.
func (r *resolver) Qualifier(f *lang.File) string {
	return r.qualifiers.get(f, func() string {
		dir, pkg := path.Dir(f.Path), headerOf(f).pkg
		importPath := r.layout().moduleOf(dir).importPath(dir)
		if path.Base(importPath) == pkg {
			return importPath
		}
		return path.Join(importPath, pkg)
	})
}

func (r *resolver) Variants(s lang.Symbol) []lang.Symbol {
	folder, own := r.source(s.File)
	if own.constraint() == nil {
		return nil
	}
	var variants []lang.Symbol
	name := lang.KeyOf(s.Def.Name)
	for _, other := range folder.sources {
		if _, has := slices.BinarySearch(other.file.Facts.Names, name); !has || other == own || other.header().pkg != own.header().pkg {
			continue
		}
		if def := other.file.Facts.Def(s.Def.Qualified); def != nil && other.constraint() != nil {
			variants = append(variants, lang.Symbol{File: other.file, Def: def})
		}
	}
	return variants
}

func (r *resolver) Native(f *lang.File) bool {
	return r.native.get(f, func() bool {
		return hostPlatform().satisfies(and(nameConstraint(path.Base(f.Path)), headerOf(f).constraint))
	})
}

func (r *resolver) Together(a, b *lang.File) bool {
	return r.together.get([2]*lang.File{a, b}, func() bool {
		_, first := r.source(a)
		_, second := r.source(b)
		p, ok := solve(and(first.constraint(), second.constraint()))
		return ok && !p.has("ignore")
	})
}
