package soak

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/cmd/roost-bench/markdown"
)

// report writes the tables, and returns an error that names each row which does not hold.
func (s *soak) report(out io.Writer) error {
	faults := [][]string{{fmt.Sprintf("In %s, with seed %d", s.took.Round(time.Second), s.Seed), "Times"}}
	for _, name := range slices.Sorted(maps.Keys(s.tally.faults)) {
		faults = append(faults, []string{name, fmt.Sprint(s.tally.faults[name])})
	}
	if s.disk.mountErr != nil {
		faults = append(faults, []string{"disk full", fmt.Sprintf("NOT TRIED: %v", s.disk.mountErr)})
	} else {
		faults = append(faults, []string{"write refused for a full disk", fmt.Sprint(s.tally.refusedWhenFull.Load())})
	}

	var broken []string
	verdict := func(name string, holds bool) string {
		if holds {
			return "yes"
		}
		broken = append(broken, name)
		return "NO"
	}
	checks := [][]string{{"Check", "Count", "Holds"}}
	for _, p := range []invariant{rightAnswers, otherCalls, writesTaken, sameOwner, writesKept, sameGraph} {
		kept, checked := s.tally.kept[p], s.tally.checked[p]
		checks = append(checks, []string{string(p), fmt.Sprintf("%d of %d", kept, checked), verdict(string(p), kept == checked && kept > 0)})
	}
	levels := [][]string{{"In the second half", "First third", "Last third", "At most", "Flat"}}
	for _, t := range trends(s.samples) {
		short := func(level float64) string { return fmt.Sprintf("%.3g", level) }
		row := []string{t.name, short(t.early), short(t.late), short(t.most), verdict(t.name, t.flat())}
		if math.IsInf(t.most, 1) {
			row[3], row[4] = "", "too short to tell"
		}
		levels = append(levels, row)
	}
	_, err := fmt.Fprint(out, markdown.Table(faults), "\n", markdown.Table(checks), "\n", markdown.Table(levels))
	if len(broken) > 0 {
		return fmt.Errorf("these do not hold: %s", strings.Join(broken, "; "))
	}
	return err
}
