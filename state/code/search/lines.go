package search

import (
	"context"
	"iter"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph"
)

// lines searches text. It is fast because the trigram filters rule out most files,
// and the rest are in memory and searched on every core.
func lines(ctx context.Context, s *graph.Snapshot, q Query, in scope, hits *protocol.Hits) error {
	p, err := compile(q.Text, q.Mode)
	if err != nil {
		return err
	}
	var candidates []*graph.File
	for _, f := range s.Files() {
		if f.Unread() == nil && p.needs.allow(f.MayHave) && in.has(f) {
			candidates = append(candidates, f)
		} else if f.Missed() && in.has(f) {
			hits.Skipped++
		}
	}
	counts := make([]int, len(candidates))
	err = graph.Parallel(ctx, len(candidates), func() func(int) error {
		m, reader := p.matcher(ctx), new(files.Reader)
		return func(i int) error {
			text, err := s.Skim(candidates[i], reader)
			for range m.matches(text) {
				counts[i]++
			}
			return err
		}
	})
	if err != nil {
		return err
	}

	m := p.matcher(ctx)
	for i, f := range candidates {
		skip := q.Offset - hits.Total
		hits.Total += counts[i]
		if counts[i] == 0 || skip >= counts[i] || len(hits.Hits) == q.Limit {
			continue
		}
		text, err := s.Text(f)
		if err != nil {
			return err
		}
		hits.Hits = appendHits(hits.Hits, f, text, m.matches(text), skip, q.Limit)
	}
	return ctx.Err()
}

// appendHits adds rows for the matches in one file after the first skip, up to limit.
func appendHits(hits []protocol.Hit, f *graph.File, text graph.Text, matches iter.Seq[int], skip, limit int) []protocol.Hit {
	line, counted := 1, 0
	for at := range matches {
		if skip--; skip >= 0 {
			continue
		}
		line, counted = line+text.Lines(counted, at), at
		if hits = append(hits, f.Around(at).Row(line, text.Row(at))); len(hits) == limit {
			break
		}
	}
	return hits
}
