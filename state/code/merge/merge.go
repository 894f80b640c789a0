// Package merge says whether two states of a repository would merge, and what the result would break.
//
// git itself makes the merge, in a [git.Quarantine], so a conflict here is one that git would stop
// at. The result and the other side are then laid over a checkout's snapshot, at the cost of the
// files that differ, and package check compares the three. Nothing is written in the repository.
//
// A [Trial] is for the one query that made it.
package merge

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/roost/roost/state/code/check"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/git"
)

// A Side is one of the two states, and what to call it.
type Side struct {
	*git.State
	Name string
}

// A Trial is a merge that has been tried.
type Trial struct {
	git.Merge
	names  *strings.Replacer
	loader *loader
	// toMerged and toTheirs are how those differ from our side.
	toMerged, toTheirs []git.Edit
}

// Try merges theirs into ours, which is the checkout that s is a snapshot of.
func Try(ctx context.Context, q *git.Quarantine, s *graph.Snapshot, ours, theirs Side) (t *Trial, err error) {
	t = &Trial{}
	if t.Merge, err = q.Merge(ctx, ours.State, theirs.State); err != nil {
		return nil, err
	}
	t.names, t.loader = strings.NewReplacer(t.Ours, ours.Name, t.Theirs, theirs.Name), newLoader(t.History, s)
	var both errgroup.Group
	for to, edits := range map[string]*[]git.Edit{t.Tree: &t.toMerged, t.Theirs: &t.toTheirs} {
		both.Go(func() (err error) {
			*edits, err = t.Diff(ctx, t.Ours, to)
			return err
		})
	}
	return t, both.Wait()
}

// Check returns the merge's conflicts, and then the problems that it has and neither side does.
// A conflict's line is our side's, and any other line is the result's.
func (t *Trial) Check(ctx context.Context) (*check.Report, error) {
	return t.report(ctx, func(merged, theirs *graph.Snapshot) (*check.Report, error) {
		return check.Merged(ctx, merged, t.loader.snapshot, theirs)
	})
}

// Brings is [Trial.Check] with all the problems that would be new to their side, our own among them.
func (t *Trial) Brings(ctx context.Context) (*check.Report, error) {
	return t.report(ctx, func(merged, theirs *graph.Snapshot) (*check.Report, error) {
		report, err := check.Merged(ctx, merged, theirs)
		if err != nil || len(report.Unchecked) == 0 {
			return report, err
		}
		// Some are certain only beside our side, which still has what theirs removed.
		ofMerge, err := check.Merged(ctx, merged, t.loader.snapshot, theirs)
		if err == nil {
			report.Add(ofMerge.Problems)
		}
		return report, err
	})
}

// A judge returns the problems of a merge's result.
type judge func(merged, theirs *graph.Snapshot) (*check.Report, error)

func (t *Trial) report(ctx context.Context, problemsOf judge) (*check.Report, error) {
	if err := t.loader.read(ctx, slices.Concat(t.toMerged, t.toTheirs)); err != nil {
		return nil, err
	}
	conflicts, err := t.conflicts()
	if err != nil {
		return nil, err
	}
	unsettled := map[string]bool{}
	for _, path := range t.Undecided {
		unsettled[path] = true
	}
	for _, c := range t.Conflicts {
		unsettled[c.Path] = true
	}
	found, err := t.problems(unsettled, problemsOf)
	if err != nil {
		return nil, err
	}
	report := &check.Report{Problems: append(conflicts, found.Problems...), Unchecked: found.Unchecked}
	for _, path := range slices.Concat(t.Undecided, t.loader.unread) {
		report.Unchecked = append(report.Unchecked, check.Site{Path: path})
	}
	report.Unchecked = check.Sorted(report.Unchecked)
	return report, nil
}

// problems judges the result. Nobody knows yet what the files at the unsettled paths will hold, so
// it is judged with each side's version of them, and only what is wrong either way counts.
func (t *Trial) problems(unsettled map[string]bool, problemsOf judge) (*check.Report, error) {
	theirs := t.loader.overlay(t.toTheirs, nil)
	settled := slices.DeleteFunc(slices.Clone(t.toMerged), func(e git.Edit) bool { return unsettled[e.Path] })
	theirVersions := slices.DeleteFunc(slices.Clone(t.toTheirs), func(e git.Edit) bool { return !unsettled[e.Path] || !theirs.HasLanguage(e.Path) })
	merged := t.loader.overlay(settled, theirs)
	report, err := problemsOf(merged, theirs)
	if err != nil {
		return nil, err
	}
	report.Problems = slices.DeleteFunc(report.Problems, func(p check.Problem) bool { return unsettled[p.Path] })
	if len(report.Problems) > 0 && len(theirVersions) > 0 {
		other, err := problemsOf(t.loader.overlay(append(settled, theirVersions...), merged), theirs)
		if err != nil {
			return nil, err
		}
		report.Problems = slices.DeleteFunc(report.Problems, func(p check.Problem) bool {
			_, found := slices.BinarySearchFunc(other.Problems, p, func(a, b check.Problem) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.At-b.At) })
			return !found
		})
	}
	for _, e := range theirVersions {
		report.Unchecked = append(report.Unchecked, check.Site{Path: e.Path})
	}
	return report, nil
}
