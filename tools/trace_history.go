package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/history"
)

// A page has usualCommits commits unless the caller sets a limit.
const usualCommits = 25

func (t tracer) addCommits(ctx context.Context, view *graph.View, symbol graph.Symbol) error {
	log, err := history.OfSymbol(ctx, view, t.Snapshot, symbol, min(t.args.Offset, 1<<30)+t.args.size(usualCommits))
	t.result.Total = len(log.Commits)
	log.Commits = window(t.args.page, log.Commits, usualCommits)
	t.result.CommitLog = log
	return err
}

func writeCommits(b *strings.Builder, t protocol.Trace) {
	const hashWidth, subjectWidth = 10, 200
	if t.More {
		fmt.Fprintf(b, "history of %s: over %d\n", t.Symbol, t.Total)
	} else {
		fmt.Fprintf(b, "history of %s: %d\n", t.Symbol, t.Total)
	}
	for _, c := range t.Commits {
		day, _, _ := strings.Cut(c.Date, "T")
		row := fmt.Sprintf("%s %s %s", c.Hash[:hashWidth], day, graph.Clip([]byte(c.Author+": "+c.Subject), subjectWidth))
		if c.Was != "" {
			row += "  [was " + c.Was + "]"
		}
		b.WriteString(oneLine(row) + "\n")
	}
	writeRest(b, t.Offset, len(t.Commits), t.Total)
	switch {
	case t.More:
		fmt.Fprintf(b, "there are older ones; pass offset=%d, or a higher limit\n", t.Total)
	case t.Partial:
		b.WriteString("this clone is shallow or partial, so commits may be missing, and its oldest may only seem to add the code\n")
	case t.Total == 0:
		b.WriteString("it has not been committed yet\n")
	}
}
