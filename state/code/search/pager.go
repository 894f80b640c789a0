package search

import (
	"cmp"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/excerpt"
	"github.com/roost/roost/state/code/graph"
)

const (
	// bodyBytes bounds the body that comes with a lookup's only hit.
	bodyBytes = 3000
	// mostCrossed bounds the lines that are shown of a match that crosses several.
	mostCrossed = 5
)

// A pager builds the page that a query asks for.
type pager struct {
	*graph.Snapshot
	Query
	in   scope
	hits protocol.Hits
}

// start empties the page, for one reading of the query.
func (p *pager) start(mode Mode) {
	p.hits = protocol.Hits{Hits: []protocol.Hit{}, Offset: p.Offset, Mode: string(mode)}
}

// add adds a row, with the lines of its match and those around it.
func (p *pager) add(hit protocol.Hit, text graph.Text, m lineMatch) {
	if crossed := min(text.Lines(m.at, m.last), mostCrossed); p.Context+crossed > 0 {
		hit.Passage = excerpt.Around(text, m.at, hit.Line, p.Context, p.Context+crossed)
	}
	p.hits.Hits = append(p.hits.Hits, hit)
}

// leaveOut counts a row that follows the page.
func (p *pager) leaveOut(f *graph.File) {
	i := slices.IndexFunc(p.hits.LeftOut, func(c protocol.FileCount) bool { return c.Path == f.Path })
	if i < 0 {
		i, p.hits.LeftOut = len(p.hits.LeftOut), append(p.hits.LeftOut, protocol.FileCount{Path: f.Path})
	}
	p.hits.LeftOut[i].Count++
}

// addDefinitions pages through the first of total definitions. If there is only one, its
// body is what the caller would ask for next.
func (p *pager) addDefinitions(symbols []graph.Symbol, total int) error {
	p.hits.Total = total
	for i, symbol := range symbols[min(p.Offset, len(symbols)):] {
		if i >= cmp.Or(p.Limit, usualRows) {
			p.leaveOut(symbol.File)
			continue
		}
		text, err := p.Snapshot.Text(symbol.File)
		if err != nil {
			return err
		}
		at := int(symbol.Def.At)
		hit := symbol.Hit(text, at)
		if total == 1 && p.Context == 0 {
			body := excerpt.Of(symbol, text)
			hit.Folded, hit.EndLine = body.Fold(bodyBytes, body.Outline(symbol)...), body.Last
		}
		p.add(hit, text, lineMatch{at, at})
	}
	return nil
}
