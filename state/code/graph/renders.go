package graph

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/rendering"
	"github.com/roost/roost/state/code/trigram"
)

// IsTraced reports whether a file can be at either end of an edge: it is code, or a template.
func IsTraced(f *File) bool { return f.IsCode() || isTemplate(Symbol{File: f}) }

func isTemplate(s Symbol) bool {
	return s.Def == nil && s.File.Unread() == nil && rendering.IsTemplate(s.File.Path)
}

func (s *Snapshot) templates() rendering.Index {
	index, _ := Derive(s, func() (rendering.Index, error) {
		index := rendering.Index{}
		for _, f := range s.Files() {
			if isTemplate(Symbol{File: f}) {
				index.Add(f.Path)
			}
		}
		return index, nil
	})
	return index
}

// renderSites returns the places in a file that name a template.
func (s *Snapshot) renderSites(in *File) ([]rendering.Site, error) {
	f := rendering.File{Path: in.Path, Syntax: lexer.ForPath(in.Path)}
	if in.IsCode() {
		if f.Facts = in.Facts; lexer.ForTemplate(f.Path) == nil {
			f.Syntax = lexer.ForLanguage(s.TreeOf(in).LanguageName())
		}
	}
	if f.Syntax == nil || len(s.templates()) == 0 {
		return nil, nil
	}
	return in.RenderSites(func() (_ []rendering.Site, err error) {
		if f.Text, err = s.Text(in); err != nil {
			return nil, err
		}
		return f.Sites(), nil
	})
}

// renderers gathers the places that render, include or extend a template.
func (w *walk) renderers(ctx context.Context, of Symbol) error {
	s := w.snapshot
	text, err := s.Text(of.File)
	if err != nil {
		return err
	}
	blocks := rendering.Blocks(text)
	var clues []trigram.Query
	for _, clue := range rendering.Clues(of.File.Path, blocks) {
		clues = append(clues, trigram.QueryOf(clue))
	}
	for _, f := range s.Files() {
		if !slices.ContainsFunc(clues, f.MayHave) && !strings.HasPrefix(f.Path, of.File.Path) || !IsTraced(f) {
			continue
		}
		sites, err := s.renderSites(f)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for _, site := range sites {
			var found []string
			if site.Spells(of.File.Path) {
				found = s.templates().Find(f.Path, site)
			}
			position := Position{File: f, At: site.At}
			switch {
			case slices.Contains(found, of.File.Path):
				w.Edges = append(w.Edges, Edge{Position: position, Of: of, Likely: site.Likely || len(found) > 1})
			case slices.Contains(blocks, site.Block):
				w.Edges = append(w.Edges, Edge{Position: position, Of: of, Likely: true})
			case site.MayMean(of.File.Path):
				w.Unresolved = append(w.Unresolved, position)
			}
		}
	}
	return nil
}

// rendered gathers the templates that a symbol renders.
func (w *walk) rendered(of Symbol) error {
	s := w.snapshot
	sites, err := s.renderSites(of.File)
	for _, site := range sites {
		if !holds(of, uint32(site.At)) && !isTemplate(of) {
			continue
		}
		position, found := Position{File: of.File, At: site.At}, s.templates().Find(of.File.Path, site)
		if found == nil && site.Block != "" {
			if found, err = s.definingBlock(site.Block); err != nil {
				return err
			}
			site.Likely = true
		}
		for _, template := range found {
			w.Edges = append(w.Edges, Edge{Position: position, Of: of, other: Symbol{File: s.File(template)}, Likely: site.Likely || len(found) > 1})
		}
		if site.Prefix != "" {
			w.Unresolved = append(w.Unresolved, position)
		}
	}
	return err
}

// definingBlock returns the templates that define another of some name within themselves.
func (s *Snapshot) definingBlock(name string) (found []string, _ error) {
	query := trigram.QueryOf(`"` + name + `"`)
	for _, templates := range s.templates() {
		for _, template := range templates {
			if f := s.File(template); f.MayHave(query) {
				text, err := s.Text(f)
				if err != nil {
					return nil, err
				}
				if slices.Contains(rendering.Blocks(text), name) {
					found = append(found, template)
				}
			}
		}
	}
	return found, nil
}

// followTemplate follows the relation one step from a whole template.
func (w *walk) followTemplate(ctx context.Context, of Symbol) error {
	switch {
	case w.relation == protocol.Implementations:
		return nil
	case w.relation != protocol.Callees:
		return w.renderers(ctx, of)
	case of.File.IsCode():
		return w.callees(ctx, of)
	}
	return cmp.Or(w.rendered(of), w.calledByName(of))
}

// ofTemplate adds what renders the template, in place of what loads it.
func (d *dependents) ofTemplate(ctx context.Context) error {
	w := walk{snapshot: d.Snapshot}
	if err := w.renderers(ctx, d.of); err != nil {
		return err
	}
	slices.SortFunc(w.Edges, compareEdges)
	for _, e := range w.Edges {
		d.found = append(d.found, Dependent{Symbol: e.File.Holder(e.At), At: e.At, Likely: e.Likely})
	}
	for _, p := range w.Unresolved {
		d.found = append(d.found, Dependent{Symbol: p.File.Holder(p.At), At: p.At, Likely: true, Guessed: true})
	}
	return nil
}
