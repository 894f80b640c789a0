package rename

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/trigram"
)

// A source is a file of code, with what each of its sites means.
type source struct {
	*graph.File
	text  graph.Text
	sites map[int][]meaning
	// forms are those of the old name, and shorthands has some of them by their word's offset.
	forms      lang.Forms
	shorthands map[int]lang.Shorthand
}

// A meaning is one target of a site. Its symbol has no Def unless that is in the checkout.
type meaning struct {
	lang.Site
	target *lang.Target
	symbol graph.Symbol
}

func (s *source) offsets() []int { return slices.Sorted(maps.Keys(s.sites)) }

// definedAt returns the definition that is named at an offset. It has no Def if there is none.
func (s *source) definedAt(at int) graph.Symbol {
	if defined := s.Around(at); defined.Def != nil && int(defined.Def.At) == at {
		return defined
	}
	return graph.Symbol{}
}

// read loads the files in which the rename can change what a name means.
func (p *planner) read(ctx context.Context) error {
	files, _ := p.Naming(p.symbol)
	for _, name := range slices.Concat([]string{p.new}, p.derived(p.old), p.derived(p.new)) {
		files = append(files, p.Mentioning(p.symbol.File.Path, name)...)
	}
	if p.symbol.Def.Kind == lang.Component || p.rules.conventions != nil {
		for _, site := range p.Importers(p.symbol.File) {
			files = append(files, site.File)
		}
	}
	keyed, err := p.filesWithKeyword()
	if err != nil {
		return err
	}
	files = append(files, keyed...)
	slices.SortFunc(files, func(a, b *graph.File) int { return strings.Compare(a.Path, b.Path) })
	if p.sources, err = readSources(ctx, p.Snapshot, slices.Compact(files)); err != nil {
		return err
	}
	for _, s := range p.sources {
		p.byPath[s.Path], s.shorthands = s, map[int]lang.Shorthand{}
		if s.forms, err = p.Forms(s.File, s.text, p.old); err != nil {
			return err
		}
		for _, shorthand := range s.forms.Shorthands {
			s.shorthands[shorthand.At] = shorthand
		}
	}
	return nil
}

// filesWithKeyword returns those that give an argument by the old name, which is no mention of it.
func (p *planner) filesWithKeyword() (files []*graph.File, _ error) {
	if p.rules.keyword == 0 || !isMember(p.symbol.Def) {
		return nil, nil
	}
	trigrams := trigram.QueryOf(p.old)
	for _, f := range p.TreeOf(p.symbol.File).Entries() {
		if !f.IsCode() || !f.MayHave(trigrams) {
			continue
		}
		text, err := p.Text(f)
		if err != nil {
			return nil, err
		}
		if len(p.calleesOfKeywords(&source{File: f, text: text})) > 0 {
			files = append(files, f)
		}
	}
	return files, nil
}

func readSources(ctx context.Context, s *graph.Snapshot, files []*graph.File) ([]*source, error) {
	links, err := s.LinksOf(ctx, files)
	if err != nil {
		return nil, err
	}
	sources, symbols := make([]*source, len(files)), map[string]graph.Symbol{}
	for i, f := range files {
		sources[i] = &source{File: f, sites: map[int][]meaning{}}
		if sources[i].text, err = s.Text(f); err != nil {
			return nil, err
		}
		for j := range links[i].Uses {
			uses := &links[i].Uses[j]
			symbol, known := symbols[uses.ID()]
			if home := s.File(uses.Path); !known && home != nil && home.IsCode() {
				symbol = graph.Symbol{File: home, Def: home.Facts.Def(uses.Qualified)}
				symbols[uses.ID()] = symbol
			}
			for _, site := range uses.Sites {
				sources[i].sites[int(site.At)] = append(sources[i].sites[int(site.At)], meaning{site, &uses.Target, symbol})
			}
		}
	}
	return sources, nil
}

// inFamily reports whether a meaning is a definition that is renamed.
func (p *planner) inFamily(m meaning) bool {
	return m.symbol.Def != nil && p.family[spotOf(m.symbol)].Def != nil
}
