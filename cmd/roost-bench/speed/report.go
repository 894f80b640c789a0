package speed

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/verdict"
)

// table has a row for each metric and a column for each contestant that was measured.
func (f figures) table(sheet *verdict.Sheet, corpus string, rows []row) string {
	trials := map[string]int{}
	for _, byName := range f {
		for name, values := range byName {
			trials[name] = max(trials[name], len(values))
		}
	}
	names := slices.DeleteFunc(Contestants(), func(name string) bool { return trials[name] == 0 })

	table := [][]string{slices.Concat([]string{"Measure"}, names, []string{"Ratio", "Target", "Met"})}
	for _, r := range rows {
		medians := f.medians(r.metric)
		if len(medians) == 0 {
			continue
		}
		cells := []string{string(r.metric)}
		for _, name := range names {
			cell := ""
			if median, ok := medians[name]; ok {
				cell = number(median)
			}
			cells = append(cells, cell)
		}
		ratios, targets, met := r.judge(sheet, corpus, medians)
		table = append(table, append(cells, ratios, targets, met))
	}
	counts := []string{"trials"}
	for _, name := range names {
		counts = append(counts, strconv.Itoa(trials[name]))
	}
	return markdown.Table(append(table, append(counts, "", "", "")))
}

// judge gives a row's last three cells. They are empty where there is nothing to compare.
func (r row) judge(sheet *verdict.Sheet, corpus string, medians map[string]float64) (ratios, targets, met string) {
	var ratioCells, targetCells []string
	allMet := true
	switch ours, measured := medians[contestant.RoostName]; {
	case measured && r.metric == idleMemory:
		targetCells, allMet = []string{fmt.Sprint(mostIdleMB)}, ours <= mostIdleMB
	case measured && r.targets == nil:
		targetCells, allMet = []string{"100"}, ours == 100
	}
	for _, t := range r.targets {
		peer, ratio, ok := t.ratio(medians)
		if !ok {
			continue
		}
		// Rounding down keeps a near miss from reading as the target.
		ratioCells = append(ratioCells, fmt.Sprintf("%.1fx %s", math.Floor(ratio*10)/10, peer))
		if t.factor > 0 {
			targetCells = append(targetCells, fmt.Sprintf("%gx", t.factor))
			allMet = allMet && ratio >= t.factor
		}
	}
	if targetCells != nil {
		met = sheet.Judge(allMet, "%s: %s", corpus, r.metric)
	}
	return strings.Join(ratioCells, ", "), strings.Join(targetCells, ", "), met
}

// number keeps three significant digits, or all the whole ones.
func number(value float64) string {
	switch {
	case math.IsInf(value, 1):
		return "never"
	case value >= 100:
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.3g", value)
}
