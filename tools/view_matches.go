package tools

import (
	"context"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/search"
)

// splitRegex reads the target "path:/regex/", which is written as an address of sed.
func splitRegex(target string) (path, regex string, ok bool) {
	path, rest, _ := strings.Cut(target, ":/")
	regex, ok = strings.CutSuffix(rest, "/")
	return path, regex, ok && path != "" && regex != "" && !strings.HasPrefix(rest, "/") // not a URL
}

// showMatches returns the lines around the matches in a file, a folder or a glob. With it one call
// both reads and searches, as one command line can.
func showMatches(ctx context.Context, s *graph.Snapshot, path, regex string, p page) (*protocol.Hits, error) {
	const around = 3
	q := search.Query{Text: regex, Mode: search.Regex, Paths: []string{path}, Context: around, Offset: min(p.Offset, 1<<40), Limit: p.size(0)}
	hits, err := search.Run(ctx, s, q)
	if err != nil {
		return nil, err
	}
	if hits.Total == 0 {
		hits.Suggestions = search.Suggest(ctx, s, q)
	}
	fitHits(&hits, p.bytes(budget))
	return &hits, nil
}
