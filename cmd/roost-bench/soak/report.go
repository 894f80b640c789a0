package soak

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/verdict"
)

// report writes the tables, and notes each row that does not hold.
func (s *soak) report(sheet *verdict.Sheet, out io.Writer) error {
	faults := [][]string{{fmt.Sprintf("In %s, with seed %d", s.took.Round(time.Second), s.Seed), "Times"}}
	for _, name := range slices.Sorted(maps.Keys(s.tally.faults)) {
		faults = append(faults, []string{name, fmt.Sprint(s.tally.faults[name])})
	}
	if s.disk.mountErr != nil {
		faults = append(faults, []string{"disk full", fmt.Sprintf("NOT TRIED: %v", s.disk.mountErr)})
	} else {
		faults = append(faults, []string{"write refused for a full disk", fmt.Sprint(s.tally.refusedWhenFull.Load())})
	}

	checks := [][]string{{"Check", "Count", "Holds"}}
	for _, p := range []invariant{rightAnswers, rightChecks, rightHooks, rightRenames, rightMerges, otherCalls, writesTaken, sameOwner, writesKept, sameGraph} {
		kept, checked := s.tally.kept[p], s.tally.checked[p]
		checks = append(checks, []string{string(p), fmt.Sprintf("%d of %d", kept, checked), sheet.Judge(kept == checked && kept > 0, "%s", p)})
	}
	levels := [][]string{{"In the second half", "First third", "Last third", "At most", "Flat"}}
	for _, t := range trends(s.samples) {
		short := func(level float64) string { return fmt.Sprintf("%.3g", level) }
		row := []string{t.name, short(t.early), short(t.late), short(t.most), sheet.Judge(t.flat(), "%s stays flat", t.name)}
		if math.IsInf(t.most, 1) {
			row[3], row[4] = "", "too short to tell"
		}
		levels = append(levels, row)
	}
	_, err := fmt.Fprint(out, markdown.Table(faults), "\n", markdown.Table(checks), "\n", markdown.Table(levels))
	return err
}
