package peers

import (
	"context"
	"path"
	"slices"

	"github.com/roost/roost/state/code/changes"
	"github.com/roost/roost/state/code/check"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/git"
)

// A survey is what it takes to tell whether a worktree's changes could touch another's, and
// to merge the two. It never changes.
type survey struct {
	state *git.State
	// paths are those of all the files that it changes, of any kind, and folders are all that lie above them.
	paths, folders []string
	// vacated are the folders that it no longer has, which git may take for renamed.
	vacated []string
	// reach is nil if there are no paths.
	reach *check.Reach
}

// newSurvey surveys the changes from a commit to a state, of which s is the snapshot.
func newSurvey(ctx context.Context, state *git.State, s *graph.Snapshot, tracker *changes.Tracker, since string) (*survey, error) {
	committed, err := state.Diff(ctx, since, state.Heads[0])
	if err != nil {
		return nil, err
	}
	v := &survey{state: state, paths: sortedSet(append(git.Paths(committed), state.Uncommitted...))}
	if len(v.paths) == 0 {
		return v, nil
	}
	for _, file := range v.paths {
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			v.folders = append(v.folders, dir)
		}
	}
	v.folders = sortedSet(v.folders)
	v.vacated = slices.DeleteFunc(slices.Clone(v.folders), s.HasFolder)
	pair, err := tracker.Pair(ctx, s, since)
	if err == nil {
		v.reach, err = check.ReachOf(ctx, pair)
	}
	return v, err
}

// surveyed returns a footprint's survey, which is made at the first call. The caller holds the project's scanning semaphore.
func (f *footprint) surveyed(ctx context.Context) (*survey, error) {
	if f.survey != nil {
		return f.survey, nil
	}
	w := f.worktree
	err := w.query(ctx, func(s *graph.Snapshot) error {
		state, err := w.history.Now(ctx, f.base.Heads)
		if err != nil {
			return err
		}
		v, err := newSurvey(ctx, state, s, w.unmerged, f.base.Commit)
		if err == nil {
			f.survey = v
		}
		return err
	})
	return f.survey, err
}

// touches reports whether the merge of two surveys' changes could fail.
func (v *survey) touches(other *survey) bool {
	if len(v.paths) == 0 || len(other.paths) == 0 {
		return false
	}
	inTheWay := func(a, b *survey) bool { return meet(a.paths, b.folders) || meet(a.vacated, b.folders) }
	return meet(v.paths, other.paths) || inTheWay(v, other) || inTheWay(other, v) || v.reach.Touches(other.reach)
}

func (v *survey) changes(path string) bool {
	_, found := slices.BinarySearch(v.paths, path)
	return found
}

func sortedSet(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
}

// meet reports whether two sorted lists have an entry in common.
func meet(a, b []string) bool {
	if len(b) < len(a) {
		a, b = b, a
	}
	return slices.ContainsFunc(a, func(entry string) bool {
		_, found := slices.BinarySearch(b, entry)
		return found
	})
}
