package accuracy

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/markdown"
)

// report gives the table, and after it the lines to read.
func report(results []*result, options Options) string {
	rows := [][]string{{
		"Language", "Project", "Definitions", "Calls", "Precision, `exact`", "Precision, all", "Recall", "Unseen", "Through a base",
		"Wrong + missed callers", "codegraph's", "codegraph's unseen",
	}}
	var lists strings.Builder
	for _, r := range results {
		rows = append(rows, r.row())
		if len(r.findings) > 0 && (!r.heldOut || options.Disagreements) {
			fmt.Fprintf(&lists, "\n### %s, against %s\n\n%s", r.name, r.language.oracle.Name(), r.list())
		}
	}
	return fmt.Sprintf("Seed %d.\n\n%s%s", options.Seed, markdown.Table(rows), &lists)
}

func (r *result) row() []string {
	name := r.name
	if r.heldOut {
		name += " (held out)"
	}
	precision := func(m counts) string { return markdown.Percentage(float64(m.right) / float64(m.right+m.wrong)) }
	faults := func(m counts) string { return fmt.Sprintf("%d + %d", m.wrong, m.missed) }
	return []string{
		r.language.name, name, strconv.Itoa(r.definitions), strconv.Itoa(r.calls),
		precision(r.exact), precision(r.all), markdown.Percentage(float64(r.found) / float64(r.calls)),
		strconv.Itoa(r.all.unseen), strconv.Itoa(r.all.dispatched), faults(r.roost), faults(r.codegraph), strconv.Itoa(r.codegraph.unseen),
	}
}

func (r *result) list() string {
	slices.SortFunc(r.findings, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), a.definition.Compare(b.definition.Site), a.site.Compare(b.site))
	})
	var list strings.Builder
	for _, finding := range r.findings {
		text := ""
		content, _ := os.ReadFile(filepath.Join(r.repository, finding.site.Path)) // a build may have made the file
		if lines := strings.Split(string(content), "\n"); finding.site.Line <= len(lines) {
			text = strings.TrimSpace(lines[finding.site.Line-1])
		}
		fmt.Fprintf(&list, "- %s: %s (%s) at %s %.120q\n", finding.kind, finding.definition.Name, finding.definition.Site, finding.site, text)
	}
	return list.String()
}
