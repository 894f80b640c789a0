package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/impact"
)

// share returns the rows of a page that fit in a part of its budget.
func share[T any](p page, rows []T, bytes int, size func(T) int) []T {
	return append([]T{}, fit(p, window(p, rows, maxLimit), func(row T) int {
		if p.Limit > 0 {
			return size(row)
		}
		return size(row) * budget / bytes
	})...)
}

func describeSteps(reach *impact.Affected, steps []*impact.Step, p page, bytes int) ([]protocol.Dependent, error) {
	described, err := reach.Describe(window(p, steps, bytes/rowOverhead))
	return share(page{Limit: p.Limit}, described, bytes, func(d protocol.Dependent) int { return len(dependentText(d)) }), err
}

// dependentText returns "path:line Name → Next → Changed", with the middle of a long
// chain left out.
func dependentText(d protocol.Dependent) string {
	const longest = 4
	row := fmt.Sprintf("%s:%d", d.Path, d.Line)
	if d.ID != d.Path {
		row += " " + d.ID[len(d.Path)+1:]
	}
	chain := d.Chain
	if len(chain) > longest {
		chain = slices.Concat(chain[:longest/2], []string{fmt.Sprintf("(%d more)", len(chain)-longest/2-1)}, chain[len(chain)-1:])
	}
	for _, id := range chain {
		row += " → " + id[strings.LastIndexByte(id, '#')+1:]
	}
	var marks []string
	if d.Dangling {
		marks = append(marks, "uses what was removed")
	}
	if d.Guessed {
		marks = append(marks, "guessed")
	} else if d.Certainty == protocol.Likely {
		marks = append(marks, "likely")
	}
	if d.Via != "" {
		marks = append(marks, "via "+d.Via)
	}
	if marks != nil {
		row += "  [" + strings.Join(marks, ", ") + "]"
	}
	return oneLine(row) + "\n"
}

func writeDependents(b *strings.Builder, title string, list []protocol.Dependent, offset, total int) {
	fmt.Fprintf(b, "%s: %d\n", title, total)
	for _, d := range list {
		b.WriteString(dependentText(d))
	}
	writeRest(b, offset, len(list), total)
}
