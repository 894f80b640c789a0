package tools

import (
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

// A page has usualCommits commits unless the caller sets a limit.
const usualCommits = 25

// addCommits adds a page of the commits that read gives, which it asks for up to a limit.
func (t tracer) addCommits(read func(limit int) (protocol.CommitLog, error)) error {
	log, err := read(min(t.args.Offset, 1<<30) + t.args.size(usualCommits))
	t.result.Total = len(log.Commits)
	log.Commits = window(t.args.page, log.Commits, usualCommits)
	t.result.CommitLog = log
	return err
}

// folderOfHistory returns the folder whose history is asked for, or "" if the call asks for something else.
func (t tracer) folderOfHistory() string {
	if t.args.Relation != protocol.Commits {
		return ""
	}
	if dir, err := t.Relative(t.args.Symbol); err == nil && (dir == "." || t.HasFolder(dir)) {
		return dir
	}
	return ""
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
