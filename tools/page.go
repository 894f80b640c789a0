package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/search"
)

const (
	// budget is about 2,000 tokens of rows, for a caller that sets no limit.
	budget = 6000
	// maxLimit and maxBytes bound a page for one that does.
	maxLimit = 10_000
	maxBytes = 2 << 20
	// maxContext bounds the lines on each side of a row.
	maxContext = 200
)

// page is embedded in the arguments of each tool that returns a list.
type page struct {
	Limit  int `json:"limit" doc:"Most rows."`
	Offset int `json:"offset" doc:"Rows to skip."`
}

// sites is embedded in the arguments of each tool whose rows are lines of code.
type sites struct {
	Context int          `json:"context" doc:"Lines of source on each side of a row."`
	Tests   search.Tests `json:"tests" enum:"include,exclude,only" doc:"Rows in tests."`
}

func (s sites) check() error {
	if s.Context > maxContext {
		return protocol.Refuse(protocol.BadArgument, "context is %d, and the limit is %d; view shows any range", s.Context, maxContext)
	}
	return nil
}

// budget is larger for rows with source, which stand in for a view of each.
func (s sites) budget(p page) int {
	if s.Context > 0 {
		return p.bytes(3 * budget)
	}
	return p.bytes(budget)
}

// size returns the most rows that the page may have.
func (p page) size(byDefault int) int { return min(cmp.Or(p.Limit, byDefault), maxLimit) }

// window returns the rows of a whole list that the page may have.
func window[T any](p page, rows []T, byDefault int) []T {
	rows = rows[min(p.Offset, len(rows)):]
	return rows[:min(p.size(byDefault), len(rows))]
}

// fit drops the rows past the page's budget of bytes, but never the first.
func fit[T any](p page, rows []T, bytes func(T) int) []T { return within(p.bytes(budget), rows, bytes) }

// bytes returns the page's budget.
func (p page) bytes(byDefault int) int {
	if p.Limit > 0 {
		return maxBytes
	}
	return byDefault
}

// within drops the rows past some bytes, but never the first.
func within[T any](left int, rows []T, bytes func(T) int) []T {
	for i, row := range rows {
		if left -= bytes(row); left < 0 && i > 0 {
			return rows[:i]
		}
	}
	return rows
}

// share returns the rows of a page that fit in a part of its budget.
func share[T any](p page, rows []T, bytes int, size func(T) int) []T {
	return append([]T{}, within(p.bytes(bytes), window(p, rows, maxLimit), size)...)
}

func first[T any](list []T, n int) []T { return list[:min(n, len(list))] }

// writeRest says how much of a list was left out, and how to get it.
func writeRest(b *strings.Builder, offset, shown, total int) {
	if rest := total - offset - shown; rest > 0 {
		fmt.Fprintf(b, "%d more; pass offset=%d, or a higher limit\n", rest, offset+shown)
	} else if shown == 0 && total > 0 {
		fmt.Fprintf(b, "nothing at offset %d; there are %d in all\n", offset, total)
	}
}
