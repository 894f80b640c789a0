package search

import (
	"strings"

	"github.com/roost/roost/state/code/graph"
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
