package golang

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

func (r *resolver) Dispatch(ctx context.Context, method lang.Symbol) (func(*lang.Target) lang.Reachability, error) {
	holders, err := r.typesWithMethod(ctx, method)
	implemented := func(set fingerprint) bool {
		return slices.ContainsFunc(holders, func(s typeSummary) bool { return !s.isInterface && s.implements(set) })
	}
	// An interface's method has no code to reach, even where a struct embeds it.
	if len(holders) > 0 && holders[0].isInterface {
		holders = nil
	}
	known := map[string]lang.Reachability{}
	return func(t *lang.Target) lang.Reachability {
		reach, ok := known[t.Receiver]
		if !ok {
			static, declaring, foreign := decodeReceiver(t.Receiver)
			switch holds := implemented(static); {
			case holds && foreign:
				reach = lang.Unknown
			case holds:
				reach = lang.Reaches
			case implemented(declaring):
				reach = lang.Declares
			}
			known[t.Receiver] = reach
		}
		return reach
	}, err
}

// typesWithMethod returns the types that have a method: its receiver first, then those
// that embed that, and so on.
func (r *resolver) typesWithMethod(ctx context.Context, method lang.Symbol) ([]typeSummary, error) {
	if holders, ok := r.holders.load(refOf(method)); ok || method.Def.Kind != lang.Method {
		return holders, nil
	}
	receiver, _, _ := strings.Cut(method.Def.Qualified, ".")
	folder, _ := r.source(method.File)
	files := []*lang.File{method.File}
	for _, src := range folder.sources {
		if _, has := slices.BinarySearch(src.file.Facts.Names, lang.KeyOf(receiver)); has && src.file.Facts.Def(receiver) != nil {
			files = append(files, src.file)
		}
	}
	var holders []typeSummary
	visited, followed := map[*lang.File]bool{}, map[string]bool{}
	for len(files) > 0 {
		files = slices.DeleteFunc(files, func(f *lang.File) bool {
			defer func() { visited[f] = true }()
			return visited[f]
		})
		summaries, err := r.summariesIn(ctx, files)
		if err != nil {
			return nil, err
		}
		files = nil
		for _, s := range summaries {
			if !s.holds(refOf(method)) {
				continue
			}
			if holders = append(holders, s); !followed[s.qualified] {
				followed[s.qualified] = true
				files = append(files, r.filesEmbedding(s.qualified)...)
			}
		}
	}
	if i := slices.IndexFunc(holders, func(s typeSummary) bool { return s.qualified == receiver }); i > 0 {
		holders[0], holders[i] = holders[i], holders[0]
	}
	return r.holders.get(refOf(method), func() []typeSummary { return holders }), nil
}

// filesEmbedding returns the files with a type that embeds or renames one of this name.
func (r *resolver) filesEmbedding(name string) []*lang.File {
	return slices.DeleteFunc(r.tree.Mentioning(name), func(f *lang.File) bool {
		_, derives := slices.BinarySearch(headerOf(f).bases, name)
		return !derives
	})
}

func (r *resolver) summariesIn(ctx context.Context, files []*lang.File) ([]typeSummary, error) {
	all, err := r.tree.Links(ctx, files)
	var summaries []typeSummary
	for _, links := range all {
		summaries = append(summaries, r.summaries.get(links, func() []typeSummary { return decodeSummaries(links.Private) })...)
	}
	return summaries, err
}

// Implementations returns the concrete types that satisfy an interface, or for one
// of its methods, theirs.
func (r *resolver) Implementations(ctx context.Context, of lang.Symbol) ([]lang.Symbol, error) {
	own, err := r.summariesIn(ctx, []*lang.File{of.File})
	typeName, _, isMethod := strings.Cut(of.Def.Qualified, ".")
	i := slices.IndexFunc(own, func(s typeSummary) bool { return s.isInterface && s.symbolRef == symbolRef{of.File.Path, typeName} })
	if err != nil || i < 0 {
		return nil, err
	}
	iface := own[i]
	set := iface.methodSet()
	asked := slices.IndexFunc(iface.methods, func(m method) bool { return m.symbolRef == refOf(of) })
	if isMethod && asked < 0 {
		return nil, nil
	}
	summaries, err := r.summariesIn(ctx, r.mayImplement(iface))
	var found []lang.Symbol
	seen := map[symbolRef]bool{}
	for _, s := range summaries {
		if s.isInterface || s.isAlias && !isMethod || !s.implements(set) || !iface.allows(&s) {
			continue
		}
		at := s.symbolRef
		if isMethod {
			at = s.method(iface.methods[asked].name()).symbolRef
		}
		if symbol, ok := r.concrete(at); ok && !seen[at] {
			symbol.Likely = set.uncertain()
			found, seen[at] = append(found, symbol), true
		}
	}
	return found, err
}

// concrete returns the definition that a reference names, unless it is outside the checkout or
// belongs to an interface.
func (r *resolver) concrete(at symbolRef) (lang.Symbol, bool) {
	f := r.tree.File(at.path)
	if f == nil {
		return lang.Symbol{}, false
	}
	outer, _, _ := strings.Cut(at.qualified, ".")
	def, typ := f.Facts.Def(at.qualified), f.Facts.Def(outer)
	return lang.Symbol{File: f, Def: def}, def != nil && (typ == nil || typ.Kind != lang.Interface)
}

// mayImplement returns the files whose summaries could satisfy an interface. Such a type
// either declares the interface's rarest method, or gets it from another type.
func (r *resolver) mayImplement(iface typeSummary) []*lang.File {
	var name string
	var mentions []*lang.File
	for i, m := range iface.methods {
		own := m.qualified[strings.LastIndexByte(m.qualified, '.')+1:]
		if files := r.tree.Mentioning(own); i == 0 || len(files) < len(mentions) {
			name, mentions = own, files
		}
	}
	declares := map[*lang.File]bool{}
	receivers := map[string]map[string]bool{} // by directory
	for _, f := range mentions {
		for _, def := range f.Facts.Defs {
			if def.Kind == lang.Method && def.Name == name {
				receiver, _, _ := strings.Cut(def.Qualified, ".")
				if receivers[path.Dir(f.Path)] == nil {
					receivers[path.Dir(f.Path)] = map[string]bool{}
				}
				declares[f], receivers[path.Dir(f.Path)][receiver] = true, true
			}
		}
	}
	var files []*lang.File
	for _, f := range r.tree.Files() {
		names := receivers[path.Dir(f.Path)]
		if f.Facts != nil && (declares[f] || len(headerOf(f).bases) > 0 ||
			names != nil && slices.ContainsFunc(f.Facts.Defs, func(def lang.Def) bool { return names[def.Qualified] })) {
			files = append(files, f)
		}
	}
	return files
}
