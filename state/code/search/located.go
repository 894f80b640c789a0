package search

import (
	"context"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/routes"
)

// located returns what a query points at, if it is an id, a path:line or the path of a
// file that has definitions. Read as words, these would find everything but that.
func located(s *graph.Snapshot, q Query) (graph.Symbol, bool) {
	path := q.Text
	if i := strings.LastIndexAny(path, "#:"); i > 0 {
		path = path[:i]
	}
	if f := s.File(path); q.Mode != Auto || f == nil || f.Facts == nil || len(f.Facts.Defs) == 0 {
		return graph.Symbol{}, false
	}
	symbol, err := s.Find(q.Text)
	return symbol, err == nil && (symbol.Def != nil || path == q.Text)
}

// addScoped adds the definition that a name such as Admin::User means, and then the lines that spell
// it so. It reports whether there is one.
func (p *pager) addScoped(ctx context.Context) (bool, error) {
	if p.Mode != Auto && p.Mode != Symbol || !strings.Contains(p.Text, "::") || strings.ContainsAny(p.Text, " \n") {
		return false, nil
	}
	symbol, ok := p.definitionNamed()
	if !ok {
		return false, nil
	}
	p.start(Symbol)
	found := []graph.Symbol{symbol}
	if err := p.addDefinitions(found, 1); err != nil || p.Mode == Symbol || p.Offset > 0 {
		return true, err
	}
	return true, p.addOtherLines(ctx, found)
}

// definitionNamed returns the one definition that the query names, if that is in its scope.
func (p *pager) definitionNamed() (graph.Symbol, bool) {
	symbol, err := p.Find(p.Text)
	return symbol, err == nil && symbol.Def != nil && p.in.has(symbol.File) && p.in.hasAt(symbol.File, int(symbol.Def.At))
}

// addLocated adds one definition, or those of a file.
func (p *pager) addLocated(symbol graph.Symbol) error {
	found := []graph.Symbol{symbol}
	if symbol.Def == nil {
		found = nil
		for i := range symbol.File.Facts.Defs {
			found = append(found, graph.Symbol{File: symbol.File, Def: &symbol.File.Facts.Defs[i]})
		}
	}
	return p.addDefinitions(found, len(found))
}

// addServing adds the handlers of a query that is a request, and reports whether it has any.
func (p *pager) addServing(ctx context.Context) (bool, error) {
	if p.Mode != Auto && p.Mode != Symbol || !routes.IsRequest(p.Text) {
		return false, nil
	}
	table, err := p.Routes().Table(ctx)
	if err != nil {
		return false, err
	}
	var named []graph.Symbol
	var unnamed []*routes.Route
	for _, r := range table.Find(p.Text) {
		switch {
		case !p.in.has(r.Handler.File) || slices.Contains(named, r.Handler):
		case r.Inline() || r.Handler.Def == nil:
			unnamed = append(unnamed, r)
		default:
			named = append(named, r.Handler)
		}
	}
	p.start(Symbol)
	if err := p.addDefinitions(named, len(named)+len(unnamed)); err != nil {
		return false, err
	}
	for _, r := range unnamed[min(len(unnamed), max(0, p.Offset-len(named))):] {
		text, err := p.Snapshot.Text(r.Handler.File)
		if err != nil {
			return false, err
		}
		at := 0
		if r.Handler.File == r.File {
			at = r.At
		}
		p.add(r.Handler.Hit(text, at), text, lineMatch{at, at})
	}
	return p.hits.Total > 0, nil
}
