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

	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/protocol"
)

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

// compare adds the project's row of accuracy. An edit counts as a break if either side has an error.
func (t *trial) compare(ctx context.Context, edits []edit) error {
	if t.Cases == 0 {
		return nil
	}
	clean, err := t.language.errors(ctx, t.sandbox)
	if err != nil {
		return err
	}
	var sum tally
	cases := 0
	for i := 0; i < len(edits) && cases < t.Cases; i++ {
		err := t.while(edits[i], "Extra", func() error {
			problems, err := check(t.owner, "HEAD")
			if err != nil {
				return err
			}
			v, err := t.language.errors(ctx, t.sandbox)
			v.drop(clean)
			if len(problems)+len(v.errors) > 0 {
				cases++
			}
			for _, difference := range sum.add(problems, v) {
				fmt.Fprintf(&t.details, "%s: %s\n", edits[i], difference)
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
	})
	return nil
}

// drop removes the errors that the unbroken code has too, on whichever line.
func (v verdict) drop(clean verdict) {
	standing := map[[2]string]bool{}
	for at, message := range clean.errors {
		standing[[2]string{at.path, message}] = true
	}
	maps.DeleteFunc(v.errors, func(at site, message string) bool { return standing[[2]string{at.path, message}] })
}

// longestCall is how many lines below its callee a checker may place an error of a call's arguments.
const longestCall = 30

// add counts one break, and returns where the two sides differ.
func (t *tally) add(problems []protocol.Problem, v verdict) (differences []string) {
	reported := map[site]protocol.Problem{}
	for _, p := range problems {
		reported[site{p.Path, p.Line}] = p
	}
	order := func(a, b site) int { return cmp.Or(strings.Compare(a.path, b.path), a.line-b.line) }
	agreed := map[site]bool{}
	for _, at := range slices.SortedFunc(maps.Keys(v.errors), order) {
		match, found := at, reported[at].Path != ""
		for !found && match.line > at.line-longestCall {
			match.line--
			found = reported[match].Kind == protocol.ArgumentsProblem && v.errors[match] == "" && !agreed[match]
		}
		if t.wanted++; found {
			t.found, agreed[match] = t.found+1, true
		} else {
			if v.mistyped[at] {
				t.mistyped++
			}
			differences = append(differences, fmt.Sprintf("missed %s:%d: %s", at.path, at.line, v.errors[at]))
		}
	}
	for _, at := range slices.SortedFunc(maps.Keys(reported), order) {
		switch {
		case agreed[at]:
			t.reported, t.right = t.reported+1, t.right+1
		case v.skipped[at.path]:
			t.beyond++
		default:
			t.reported++
			differences = append(differences, fmt.Sprintf("false %s:%d: %s", at.path, at.line, reported[at].Message))
		}
	}
	return differences
}
