package locate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/cmd/roost-bench/verdict"
)

// With roost a model should need these percentages of the calls and bytes of [grepArm].
const mostCalls, mostBytes = 100.0 / 3, 60.0

// An effort is what one model spent and found, over all the changes that it answered.
type effort struct {
	arm                                                 arm
	changes, calls, bytes, single, wanted, named, right int
}

// Score stops roost's owner, writes a row for each model, and compares roost with the other arms.
// It fails if roost misses a target.
func (t Trial) Score(ctx context.Context, out io.Writer) error {
	stop := t.Roost.Serve(t.sandbox("1"))
	stop.Args = append(stop.Args, "stop")
	if _, err := stop.Output(ctx); err != nil {
		return err
	}
	efforts, err := t.efforts()
	if err != nil {
		return err
	}
	rows := [][]string{{"Model", "Arm", "Changes", "Calls", "Bytes", "Changes with one call", "Right files", "Of", "Other source files named"}}
	for _, model := range slices.Sorted(maps.Keys(efforts)) {
		e := efforts[model]
		row := []string{model, string(e.arm)}
		for _, n := range []int{e.changes, e.calls, e.bytes, e.single, e.right, e.wanted, e.named - e.right} {
			row = append(row, strconv.Itoa(n))
		}
		rows = append(rows, row)
	}
	var targets verdict.Sheet
	_, err = io.WriteString(out, markdown.Table(rows)+"\n"+compare(efforts, &targets))
	return errors.Join(err, targets.Err())
}

// efforts returns that of each model that has a log.
func (t Trial) efforts() (map[string]effort, error) {
	var changes []question
	encoded, err := os.ReadFile(filepath.Join(t.Dir, "changes.json"))
	if err = errors.Join(err, json.Unmarshal(encoded, &changes)); err != nil {
		return nil, err
	}
	efforts := map[string]effort{}
	for i, q := range changes {
		logs, _ := filepath.Glob(filepath.Join(t.Dir, strconv.Itoa(i+1), "*.jsonl")) // the pattern is sound
		for _, log := range logs {
			model := strings.TrimSuffix(filepath.Base(log), ".jsonl")
			if efforts[model], err = efforts[model].with(q, log); err != nil {
				return nil, err
			}
		}
	}
	return efforts, nil
}

// compare returns a table of each model that had roost against each that had not, and judges it
// against those of [grepArm].
func compare(efforts map[string]effort, targets *verdict.Sheet) string {
	rows := [][]string{{"Model", "Against", "Calls, %", "Bytes, %", "More right files", "Met"}}
	models, judged := slices.Sorted(maps.Keys(efforts)), false
	for _, model := range models {
		for _, other := range models {
			e, base := efforts[model], efforts[other]
			if e.arm != roostArm || base.arm == roostArm {
				continue
			}
			calls, bytes, met := stats.Percent(e.calls, base.calls), stats.Percent(e.bytes, base.bytes), ""
			if base.arm == grepArm {
				judged, met = true, targets.Judge(e.changes == base.changes && calls <= mostCalls && bytes <= mostBytes && e.right >= base.right,
					"%s against %s, on the same changes: a third of the calls, 60%% of the bytes, and as many right files", model, other)
			}
			rows = append(rows, []string{model, other, fmt.Sprintf("%.0f", calls), fmt.Sprintf("%.0f", bytes), strconv.Itoa(e.right - base.right), met})
		}
	}
	targets.Judge(judged, "all, since they need one model that used call, and one that used grep and read")
	return markdown.Table(rows)
}

// with adds the log of one change. The last answer in it counts.
func (e effort) with(q question, log string) (effort, error) {
	encoded, err := os.ReadFile(log)
	if err != nil {
		return e, err
	}
	var files []string
	before := e.calls
	for line := range strings.Lines(string(encoded)) {
		var s step
		switch err := json.Unmarshal([]byte(line), &s); {
		case err != nil:
			return e, fmt.Errorf("%s: %w", log, err)
		case s.Asked == "":
			files = s.Files
		case e.arm != "" && e.arm != s.Arm:
			return e, fmt.Errorf("%s: one model used both %s and %s; give each arm its own --as", log, e.arm, s.Arm)
		default:
			e.arm, e.calls, e.bytes = s.Arm, e.calls+1, e.bytes+len(s.Read)
		}
	}
	if e.calls == before+1 {
		e.single++
	}
	e.changes, e.wanted = e.changes+1, e.wanted+len(q.Files)
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		if isEditedSource(file) {
			e.named++
		}
		if slices.Contains(q.Files, file) {
			e.right++
		}
	}
	return e, nil
}
