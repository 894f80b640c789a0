package merge

import (
	"context"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/git"
)

// mostLoaded bounds the files that are read for the overlays of one merge.
const mostLoaded = 10_000

// Overlay returns the snapshot of a commit, made from s, which is that of a checkout's state.
func Overlay(ctx context.Context, q *git.Quarantine, s *graph.Snapshot, state *git.State, commit string) (*graph.Snapshot, error) {
	from, err := q.Commit(ctx, state)
	if err != nil {
		return nil, err
	}
	history, err := q.Enter(state.History)
	if err != nil {
		return nil, err
	}
	edits, err := history.Diff(ctx, from, commit)
	if err != nil {
		return nil, err
	}
	l := newLoader(history, s)
	if err := l.read(ctx, edits); err != nil {
		return nil, err
	}
	return l.overlay(edits, nil), nil
}

// A loader lays the files of other trees over a snapshot. A file that two trees share is one
// file in both overlays, so that its links carry over.
type loader struct {
	history  git.History
	snapshot *graph.Snapshot
	// files has nil for a blob that has no text.
	files map[git.Blob]*graph.File
	// unread are the paths of the source files that git does not have here, or that are too large.
	unread []string
}

func newLoader(history git.History, s *graph.Snapshot) *loader {
	return &loader{history: history, snapshot: s, files: map[git.Blob]*graph.File{}}
}

// read gets the new side of some edits, but of no file that the snapshot leaves out.
func (l *loader) read(ctx context.Context, edits []git.Edit) error {
	var blobs []git.Blob
	var ids []string
	for _, e := range edits {
		blob := git.Blob{Path: e.Path, ID: e.New}
		_, known := l.files[blob]
		if f := l.snapshot.File(e.Path); !known && e.New != "" && (e.Old == "" || f != nil && f.Unread() == nil) {
			blobs, ids, l.files[blob] = append(blobs, blob), append(ids, blob.ID), nil
		}
	}
	if len(blobs) > mostLoaded {
		return protocol.Refuse(protocol.TooLarge, "the two sides differ in over %d files, which is too many to check; merge or rebase first", mostLoaded)
	}
	contents, err := l.history.Read(ctx, ids)
	if err != nil {
		return err
	}
	made := make([]*graph.File, len(blobs))
	err = graph.Parallel(ctx, len(blobs), func() func(int) error {
		var reader files.Reader
		return func(i int) error {
			if content, present := contents[blobs[i].ID]; present {
				if text, err := reader.Decode([]byte(content)); err == nil {
					made[i] = l.snapshot.NewFile(blobs[i].Path, slices.Clone(text))
				}
			}
			return nil
		}
	})
	for i, blob := range blobs {
		if l.files[blob] = made[i]; made[i] == nil && l.snapshot.IsSource(blob.Path) {
			l.unread = append(l.unread, blob.Path)
		}
	}
	return err
}

// overlay returns the snapshot with some edits made, which have been read. It takes links from last, unless that is nil.
func (l *loader) overlay(edits []git.Edit, last *graph.Snapshot) *graph.Snapshot {
	var changed []*graph.File
	var gone []string
	for _, e := range edits {
		if f := l.files[git.Blob{Path: e.Path, ID: e.New}]; f != nil {
			changed = append(changed, f)
		} else if e.New == "" {
			gone = append(gone, e.Path)
		}
	}
	return l.snapshot.With(changed, gone, last)
}
