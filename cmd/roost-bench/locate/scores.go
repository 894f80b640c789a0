package locate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/cmd/roost-bench/verdict"
)

// These sets of questions have targets.
const allCommits, heldOutReports = "commits, all", "reports, held out"

// A score is one server's on one set of questions.
type score struct {
	set, server string
	// first and five count the answers with a right file first, and among the first
	// five files. exact counts those with the definition among the first five rows.
	first, five, exact, refused int
	times, bytes                []float64
	// shown sums, over commits, the percentage of each one's changed lines that the answer has.
	shown   float64
	commits int
}

type scores []*score

func (all *scores) of(set, server string) *score {
	i := slices.IndexFunc(*all, func(s *score) bool { return s.set == set && s.server == server })
	if i < 0 {
		i, *all = len(*all), append(*all, &score{set: set, server: server})
	}
	return (*all)[i]
}

func (s *score) add(q question, result mcp.Result, cited []sample.Site) {
	s.times, s.bytes = append(s.times, stats.Milliseconds(result.Elapsed)), append(s.bytes, float64(len(result.Text)))
	if result.Refused {
		s.refused++
		return
	}
	var files []string
	for _, site := range cited {
		if !slices.Contains(files, site.Path) {
			files = append(files, site.Path)
		}
	}
	switch rank := slices.IndexFunc(files, func(file string) bool { return slices.Contains(q.Files, file) }); {
	case rank == 0:
		s.first++
		s.five++
	case rank > 0 && rank < 5:
		s.five++
	}
	if q.line > 0 && slices.Contains(cited[:min(len(cited), 5)], sample.Site{Path: q.Files[0], Line: q.line}) {
		s.exact++
	}
}

// addShown counts a changed line as shown if the answer has its text and names its file.
func (s *score) addShown(changed map[string][]string, answer string) {
	shown, all := 0, 0
	for file, lines := range changed {
		for _, line := range lines {
			if all++; strings.Contains(answer, file) && strings.Contains(answer, line) {
				shown++
			}
		}
	}
	if all > 0 {
		s.shown, s.commits = s.shown+stats.Percent(shown, all), s.commits+1
	}
}

// judge holds roost to the percentages of answers with a right file first, and among the first five.
func (all scores) judge(targets *verdict.Sheet) {
	least := map[string]struct{ first, five float64 }{allCommits: {55, 85}, heldOutReports: {68, 88}}
	for _, s := range all {
		if want, ok := least[s.set]; ok && s.server == contestant.RoostName {
			targets.Judge(stats.Percent(s.first, len(s.times)) >= want.first, "%s: a right file first for %.0f%%", s.set, want.first)
			targets.Judge(stats.Percent(s.five, len(s.times)) >= want.five, "%s: a right file in five for %.0f%%", s.set, want.five)
		}
	}
}

func (all scores) report() string {
	rows := [][]string{{"Questions", "Server", "Asked", "Refused", "File first, %", "File in 5, %", "Definition in 5, %", "Changed lines shown, %", "p50, ms", "p50, bytes"}}
	for _, s := range all {
		asked := len(s.times)
		share := func(n int) string { return fmt.Sprintf("%.1f", stats.Percent(n, asked)) }
		exact := ""
		if s.exact > 0 { // reports name no definition, and codegraph ranks none
			exact = share(s.exact)
		}
		shown := ""
		if s.commits > 0 {
			shown = fmt.Sprintf("%.1f", s.shown/float64(s.commits))
		}
		rows = append(rows, []string{
			s.set, s.server, fmt.Sprint(asked), fmt.Sprint(s.refused), share(s.first), share(s.five), exact, shown,
			fmt.Sprintf("%.1f", stats.Percentile(s.times, 50)), fmt.Sprintf("%.0f", stats.Percentile(s.bytes, 50)),
		})
	}
	return markdown.Table(rows)
}
