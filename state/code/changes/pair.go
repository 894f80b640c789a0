package changes

import (
	"context"
	"maps"
	"slices"

	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/infra/git"
)

// A Pair is two states of a checkout, of which either may be an overlay.
type Pair struct {
	Before, After *graph.Snapshot
	// Changes are those of a [Set].
	Changes []Change
	// Unread are the changed files whose earlier version git does not have here. Before has
	// them as they are now.
	Unread []string
}

// Between compares the definitions of two snapshots.
func Between(before, after *graph.Snapshot) (*Pair, error) {
	set := &Set{}
	for was, is := range graph.Differing(before, after) {
		old, err := versionOf(before, was, is)
		if err != nil {
			return nil, err
		}
		now, err := versionOf(after, is, was)
		if err != nil {
			return nil, err
		}
		if (was == nil || was.IsCode()) && (is == nil || is.IsCode()) {
			set.Changes = append(set.Changes, compareVersions(old, now).changes...)
		}
	}
	set.joinMoves(after)
	return &Pair{Before: before, After: after, Changes: set.Changes}, nil
}

// versionOf returns one side of a file, which is absent if f is nil.
func versionOf(s *graph.Snapshot, f, otherSide *graph.File) (version, error) {
	if f == nil {
		return version{Snapshot: s, path: otherSide.Path}, nil
	}
	if !f.IsCode() {
		return version{Snapshot: s, path: f.Path}, nil
	}
	text, err := s.Text(f)
	return version{s, f.Path, string(text), f.Facts}, err
}

// Pair returns a snapshot together with one of a commit's source and configuration. That is
// an overlay, so it costs only the files that differ. The pointer stays the same as that of [Tracker.Since] does.
func (t *Tracker) Pair(ctx context.Context, s *graph.Snapshot, commit string) (*Pair, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	set, err := t.since(ctx, s, commit)
	if err != nil {
		return nil, err
	}
	if t.paired == set {
		return t.pair, nil
	}
	var added []string
	var replaced []git.Blob
	for v, d := range t.diffs {
		switch hidden := v.after == (lang.Hash{}) && len(d.changes) == 0; {
		case hidden || !s.HasLanguage(v.path):
		case v.before.ID == "":
			added = append(added, v.path)
		default:
			replaced = append(replaced, v.before)
		}
	}
	pair := &Pair{After: s, Changes: set.Changes}
	if t.oldFiles, pair.Unread, err = t.readFiles(ctx, s, replaced); err != nil {
		return nil, err
	}
	var last *graph.Snapshot
	if t.pair != nil {
		last = t.pair.Before
	}
	pair.Before = s.With(slices.Collect(maps.Values(t.oldFiles)), added, last)
	t.pair, t.paired = pair, set
	return pair, nil
}

// readFiles returns the files that some blobs are, and the paths of those that git lacks.
func (t *Tracker) readFiles(ctx context.Context, s *graph.Snapshot, blobs []git.Blob) (files map[git.Blob]*graph.File, unread []string, _ error) {
	files = make(map[git.Blob]*graph.File, len(blobs))
	blobs = slices.DeleteFunc(blobs, func(b git.Blob) bool {
		if f := t.oldFiles[b]; f != nil {
			files[b] = f
		}
		return files[b] != nil
	})
	for some := range slices.Chunk(blobs, batch) {
		ids := make([]string, len(some))
		for i, b := range some {
			ids[i] = b.ID
		}
		contents, err := t.history.Read(ctx, ids)
		if err != nil {
			return nil, nil, err
		}
		for _, b := range some {
			if content, present := contents[b.ID]; present {
				files[b] = s.NewFile(b.Path, []byte(content))
			} else {
				unread = append(unread, b.Path)
			}
		}
	}
	slices.Sort(unread)
	return files, unread, nil
}
