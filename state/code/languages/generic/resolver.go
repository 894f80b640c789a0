package generic

import (
	"context"
	"fmt"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/occurrence"
)

func (l *language) Resolver(tree lang.Tree) lang.Resolver {
	return &resolver{syntax: lexer.ForLanguage(l.name), tree: tree, index: sync.OnceValue(func() index { return indexOf(tree) })}
}

type resolver struct {
	lang.Static
	syntax *lexer.Syntax
	tree   lang.Tree
	index  func() index
}

// An index has all the definitions of a tree.
type index struct {
	byName map[string][]lang.Symbol
	// digest covers all that a link can learn from them.
	digest string
}

func indexOf(tree lang.Tree) index {
	byName, digest := map[string][]lang.Symbol{}, xxh3.New()
	for _, f := range tree.Files() {
		for i := range f.Facts.Defs {
			def := &f.Facts.Defs[i]
			byName[def.Name] = append(byName[def.Name], lang.Symbol{File: f, Def: def})
			fmt.Fprintln(digest, f.Path, def.Qualified, def.Kind)
		}
	}
	sum := digest.Sum128().Bytes()
	return index{byName, string(sum[:])}
}

func (r *resolver) Unit(f *lang.File) string { return f.Path }

func (r *resolver) Resolve(_ context.Context, files []*lang.File) ([]*lang.Links, error) {
	links := make([]*lang.Links, len(files))
	for i, f := range files {
		text, err := r.tree.Read(f)
		if err != nil {
			return nil, err
		}
		links[i] = &lang.Links{Uses: r.uses(f, text), Inputs: r.index().digest}
	}
	return links, nil
}

func (r *resolver) uses(f *lang.File, text []byte) []lang.Uses {
	own, defined := map[string][]lang.Symbol{}, map[int]bool{}
	for i := range f.Facts.Defs {
		def := &f.Facts.Defs[i]
		own[def.Name], defined[int(def.At)] = append(own[def.Name], lang.Symbol{File: f, Def: def}), true
	}
	sites := lang.Sites{}
	r.syntax.Scan(text, func(span lexer.Span) {
		if span.Kind != lexer.Code {
			return
		}
		for start, end := range r.syntax.Words(text, span) {
			if defined[start] {
				continue
			}
			name, site := string(text[start:end]), lang.Site{At: uint32(start), Likely: true}
			candidates := r.index().byName[name]
			if len(own[name]) > 0 {
				candidates = own[name]
			}
			called := end < len(text) && text[end] == '('
			if called || len(candidates) == 1 && candidates[0].Def.Kind.Callable() {
				site.Use = lang.Call
			}
			// A plain word that stands alone is as often a keyword or a local variable.
			telling := called || start > 0 && text[start-1] == '.' || occurrence.Compound(name) || name[0]-'A' < 26
			switch {
			case len(candidates) == 1 && (telling || candidates[0].Def.Kind.IsType()):
				sites.Add(lang.Target{Name: name, Path: candidates[0].File.Path, Qualified: candidates[0].Def.Qualified}, site)
			case len(candidates) > 0 || telling:
				sites.Add(lang.Target{Name: name}, site)
			}
		}
	})
	return sites.Uses()
}

func (r *resolver) Current(_ *lang.File, links *lang.Links) bool {
	return links.Inputs == r.index().digest
}

func (*resolver) Module(f *lang.File) string       { return f.Path }
func (*resolver) Imports(*lang.File) []lang.Import { return nil }
func (*resolver) Qualifier(*lang.File) string      { return "" }
