package tools

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/stats"
)

// A row has one probe's times: of its first call, and of the others through each transport.
type row struct {
	label string
	first time.Duration
	times [len(transports{})][]time.Duration
}

// A table has one corpus's rows, in the order of the probes.
type table struct {
	corpus string
	rows   []row
	// beside is the table to compare with, if any.
	beside *table
}

// A line is a row as it is shown: the first call, each transport's median, and any ratio.
type line struct {
	label   string
	figures []float64
}

// text shows the rows that are slowest on stdio, at first or later. It folds the rest into the worst of each column.
func (t *table) text(most int) string {
	names := transportNames()
	header := slices.Concat([]string{t.corpus + ", ms", "first call"}, names[:])
	if t.beside != nil {
		header = append(header, "stdio over "+t.beside.corpus+"'s")
	}
	var lines []line
	for i, r := range t.rows {
		l := line{r.label, []float64{stats.Milliseconds(r.first)}}
		for _, times := range r.times {
			// A transport that was not used has 0, which is left blank.
			l.figures = append(l.figures, orZero(stats.Median(times)))
		}
		if t.beside != nil {
			l.figures = append(l.figures, orZero(l.figures[1]/stats.Median(t.beside.rows[i].times[stdio])))
		}
		lines = append(lines, l)
	}
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(slices.Max(b.figures[:2]), slices.Max(a.figures[:2])) })
	if most = max(most, 0); most < len(lines)-1 {
		worst := line{fmt.Sprintf("the other %d, at most", len(lines)-most), make([]float64, len(header)-1)}
		for _, l := range lines[most:] {
			for i, figure := range l.figures {
				worst.figures[i] = max(worst.figures[i], figure)
			}
		}
		lines = append(lines[:most], worst)
	}
	cells := [][]string{header}
	for _, l := range lines {
		shown := []string{l.label}
		for _, figure := range l.figures {
			shown = append(shown, format(figure))
		}
		cells = append(cells, shown)
	}
	return markdown.Table(cells)
}

func orZero(figure float64) float64 {
	if math.IsNaN(figure) {
		return 0
	}
	return figure
}

func format(figure float64) string {
	switch {
	case figure == 0:
		return ""
	case figure < 1:
		return fmt.Sprintf("%.2f", figure)
	case figure < 10:
		return fmt.Sprintf("%.1f", figure)
	}
	return fmt.Sprintf("%.0f", figure)
}
