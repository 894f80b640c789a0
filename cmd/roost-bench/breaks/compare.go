package breaks

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/checker"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/protocol"
)

// leastPrecision is the target, in percent.
const leastPrecision = 99

// A tally counts lines.
type tally struct {
	// wanted have a new error by the checker, and found are those of them that check has too.
	wanted, found int
	// mistyped are those of the rest that only a comparison of types finds.
	mistyped int
	// reported are check's in the files that the checker looked at, and right those that it agrees with.
	// beyond are check's in other files.
	reported, right, beyond int
}

// compare adds the project's row of accuracy. A round of edits counts if either side has an error.
func (t *trial) compare(ctx context.Context, edits []edit) error {
	if t.Cases == 0 {
		return nil
	}
	clean, err := t.checker.Run(ctx, t.sandbox)
	if err != nil {
		return err
	}
	var sum tally
	cases := 0
	for len(edits) > 0 && cases < t.Cases {
		var round []edit
		round, edits = takeRound(edits, min(max(1, t.Together), t.Cases-cases))
		err := t.while(round, "Extra", func() error {
			problems, err := check(t.owner, "HEAD")
			if err != nil {
				return err
			}
			v, err := t.checker.Run(ctx, t.sandbox)
			v.Drop(clean)
			if len(problems)+len(v.Errors) > 0 {
				cases += len(round)
			}
			if differences := sum.add(problems, v); differences != nil {
				fmt.Fprintf(&t.details, "after %q:\n  %s\n", round, strings.Join(differences, "\n  "))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	share := func(part, whole int) string { return markdown.Percentage(float64(part) / float64(whole)) }
	t.accuracy = append(t.accuracy, []string{
		path.Base(t.project), strconv.Itoa(cases), strconv.Itoa(sum.wanted), share(sum.found, sum.wanted), share(sum.found, sum.wanted-sum.mistyped),
		strconv.Itoa(sum.reported), share(sum.right, sum.reported), strconv.Itoa(sum.beyond),
		t.folder.Targets.Judge(100*sum.found >= t.language.leastFound*sum.wanted && 100*sum.right >= leastPrecision*sum.reported,
			"%s: %d%% found, with %d%% precision", path.Base(t.project), t.language.leastFound, leastPrecision),
	})
	return nil
}

// longestCall is how many lines below its callee a checker may place an error of a call's arguments.
const longestCall = 30

// add counts one break, and returns where the two sides differ.
func (t *tally) add(problems []protocol.Problem, v checker.Verdict) (differences []string) {
	reported := map[checker.Site]protocol.Problem{}
	for _, p := range problems {
		reported[checker.Site{Path: p.Path, Line: p.Line}] = p
	}
	order := func(a, b checker.Site) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line) }
	agreed := map[checker.Site]bool{}
	for _, at := range slices.SortedFunc(maps.Keys(v.Errors), order) {
		match, found := at, reported[at].Path != ""
		for !found && match.Line > at.Line-longestCall {
			match.Line--
			found = reported[match].Kind == protocol.ArgumentsProblem && v.Errors[match].Count == 0 && !agreed[match]
		}
		if t.wanted++; found {
			t.found, agreed[match] = t.found+1, true
		} else {
			if v.Errors[at].Mistyped {
				t.mistyped++
			}
			differences = append(differences, fmt.Sprintf("missed %s:%d: %s", at.Path, at.Line, v.Errors[at].Message))
		}
	}
	for _, at := range slices.SortedFunc(maps.Keys(reported), order) {
		switch {
		case agreed[at]:
			t.reported, t.right = t.reported+1, t.right+1
		case v.Skipped[at.Path]:
			t.beyond++
		default:
			t.reported++
			differences = append(differences, fmt.Sprintf("false %s:%d: %s", at.Path, at.Line, reported[at].Message))
		}
	}
	return differences
}
