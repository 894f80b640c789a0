package git

import (
	"context"
	"slices"
)

// CopyOf returns a commit after fork, and up to tip, that has all that head changed since fork: one
// into which a merge of head would bring nothing. So it finds work that was squashed, rebased or
// cherry-picked, even if the same lines were changed again later. It returns "" if there is none.
func (h History) CopyOf(ctx context.Context, head, fork, tip string) (string, error) {
	h = h.atRoot()
	edits, err := h.Diff(ctx, fork, head)
	if err != nil || len(edits) == 0 {
		return "", err
	}
	log, err := h.Between(ctx, fork, tip)
	if err != nil {
		return "", err
	}
	var q Quarantine
	defer q.Close()
	for _, commit := range likelyCopies(Paths(edits), log, tip) {
		m, err := q.Merge(ctx, h.At(commit), h.At(head))
		if err != nil {
			return "", err
		}
		if len(m.Conflicts)+len(m.Undecided) > 0 {
			continue
		}
		if brought, err := m.Diff(ctx, commit, m.Tree); err != nil {
			return "", err
		} else if len(brought) == 0 {
			return commit, nil
		}
	}
	return "", nil
}

// likelyCopies returns the first few commits of a log that change some of the paths, once all of those
// have been changed. Those that change nothing else come first, and tip comes last.
func likelyCopies(paths []string, log []Commit, tip string) []string {
	const most = 4
	changed := map[string]bool{}
	for _, path := range paths {
		changed[path] = false
	}
	left := len(changed)
	var exact, wider []string
	for _, commit := range slices.Backward(log) {
		inside := 0
		for _, edit := range commit.Edits {
			if before, wanted := changed[edit.Path]; wanted {
				if changed[edit.Path], inside = true, inside+1; !before {
					left--
				}
			}
		}
		switch {
		case left > 0 || inside == 0:
		case inside == len(commit.Edits):
			exact = append(exact, commit.Hash)
		default:
			wider = append(wider, commit.Hash)
		}
	}
	likely := slices.Concat(exact, wider)
	if likely = likely[:min(len(likely), most)]; left == 0 && !slices.Contains(likely, tip) {
		likely = append(likely, tip)
	}
	return likely
}
