package changes

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/infra/git"
)

const (
	// batch is how many old files are asked of git at once.
	batch = 128
	// More than mostCompared source files that change at once are an import or a first
	// commit, and are listed as files, without their definitions.
	mostCompared = 5000
)

// A Tracker follows the changes of one checkout. It compares again only the files
// that differ from the last time that it was asked.
type Tracker struct {
	history   git.History
	baselines *Baselines
	// committed is the commit that its snapshot is an overlay of, or nil for one of the disk.
	committed *baseline

	mu       sync.Mutex
	base     *baseline
	diffs    map[versions]*diff
	snapshot *graph.Snapshot
	set      *Set // of snapshot against base
	// packs is stamped if set lacks an old version that git may yet fetch.
	packs files.Stamps
	// pair was made for the set in paired, with oldFiles as the commit's side.
	pair     *Pair
	paired   *Set
	oldFiles map[git.Blob]*graph.File
}

// versions names the two sides of a file. A side that is absent is zero.
type versions struct {
	before git.Blob
	path   string
	after  lang.Hash
}

// NewTracker returns a tracker that has compared nothing yet.
func NewTracker(history git.History, baselines *Baselines) *Tracker {
	return &Tracker{history: history, baselines: baselines}
}

// NewCommitTracker is [NewTracker] for the snapshot of a commit that is not checked out.
func NewCommitTracker(ctx context.Context, history git.History, baselines *Baselines, commit string) (*Tracker, error) {
	committed, err := baselines.get(ctx, history, commit)
	return &Tracker{history: history, baselines: baselines, committed: committed}, err
}

// Since returns how a snapshot differs from a commit, or with none from nothing. It
// returns the same pointer for as long as both stay the same.
func (t *Tracker) Since(ctx context.Context, s *graph.Snapshot, commit string) (*Set, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.since(ctx, s, commit)
}

func (t *Tracker) since(ctx context.Context, s *graph.Snapshot, commit string) (*Set, error) {
	if t.base == nil || t.base.commit != commit {
		base, err := t.baselines.get(ctx, t.history, commit)
		if err != nil {
			return nil, err
		}
		t.base, t.snapshot = base, nil
	}
	if t.snapshot == s && (t.packs == nil || !t.packs.Outdated()) {
		return t.set, nil
	}
	packs := files.Stamp(t.history.PackDir())
	diffs, err := t.compare(ctx, s)
	if err != nil {
		return nil, err
	}
	t.diffs, t.snapshot, t.packs = diffs, nil, nil
	set := &Set{}
	for _, v := range slices.SortedFunc(maps.Keys(diffs), func(a, b versions) int { return strings.Compare(a.path, b.path) }) {
		d := diffs[v]
		if missed, err := missesImport(ctx, s, s.File(v.path), d.unused); err != nil {
			return nil, err
		} else if missed {
			set.Changes = append(set.Changes, Change{Path: v.path, Kind: protocol.BodyChanged})
		}
		set.Changes = append(set.Changes, d.changes...)
		if d.provisional {
			t.packs = packs
		}
		if v.after == (lang.Hash{}) && len(d.changes) > 0 {
			set.Deleted = append(set.Deleted, v.path)
		}
		if d.untraced {
			set.Untraced = append(set.Untraced, v.path)
		}
		uses, err := d.uses(ctx, s, s.File(v.path))
		if err != nil {
			return nil, err
		}
		set.Uses = append(set.Uses, uses...)
	}
	set.joinMoves(s)
	if err := set.addClaims(s); err != nil {
		return nil, err
	}
	t.snapshot, t.set = s, set
	return set, nil
}

// compare returns the diff of each file that is not the same on both sides.
func (t *Tracker) compare(ctx context.Context, s *graph.Snapshot) (map[versions]*diff, error) {
	differing, err := t.differing(ctx, s)
	if err != nil {
		return nil, err
	}
	diffs := map[versions]*diff{}
	var unread, retried []versions
	omitted := sync.OnceValues(func() (map[string]bool, error) { return t.history.Omitted(ctx) })
	for _, file := range differing {
		v, after := file.versions(), file.after
		if diffs[v] = t.diffs[v]; diffs[v] != nil {
			if diffs[v].provisional {
				retried = append(retried, v)
			}
			continue
		}
		hidden, err := t.hidden(file, omitted)
		switch {
		case err != nil:
			return nil, err
		case hidden:
			diffs[v] = &diff{}
		case !s.IsSource(v.path) || after != nil && after.Facts == nil:
			diffs[v] = wholeFile(v)
		default:
			unread = append(unread, v)
		}
	}
	if len(unread) > mostCompared {
		for _, v := range unread {
			diffs[v] = postponed(v)
		}
		return diffs, nil
	}
	if len(unread)+len(retried) <= mostCompared { // or else only the latest edits are compared
		unread = append(unread, retried...)
	}
	for some := range slices.Chunk(unread, batch) {
		read, err := t.read(ctx, s, some)
		if err != nil {
			return nil, err
		}
		for i, v := range some {
			diffs[v] = read[i]
		}
	}
	return diffs, nil
}

// sides are a file's two sides. One may be nil.
type sides struct {
	before *baseFile
	after  *graph.File
}

func (s sides) versions() (v versions) {
	if s.before != nil {
		v.before, v.path = s.before.Blob, s.before.Path
	}
	if s.after != nil {
		v.after, v.path = s.after.Hash, s.after.Path
	}
	return v
}

// differing returns the files that are not the same on both sides. At first that takes git's hash of each.
func (t *Tracker) differing(ctx context.Context, s *graph.Snapshot) ([]sides, error) {
	found := t.doubtful(s)
	err := graph.Parallel(ctx, len(found), func() func(int) error {
		var reader files.Reader
		return func(i int) error {
			file := found[i]
			if file.before == nil || file.after == nil || t.diffs[file.versions()] != nil {
				return nil
			}
			text, err := s.Skim(file.after, &reader)
			if err == nil && file.before.is(file.after, text) {
				found[i] = sides{}
			}
			return err
		}
	})
	return slices.DeleteFunc(found, func(file sides) bool { return file == sides{} }), err
}

// doubtful returns the files that are not known to be unchanged.
func (t *Tracker) doubtful(s *graph.Snapshot) (found []sides) {
	for old, now := t.base.files, s.Files(); len(old) > 0 || len(now) > 0; {
		var before *baseFile
		var after *graph.File
		if len(old) > 0 && (len(now) == 0 || old[0].Path <= now[0].Path) {
			before, old = &old[0], old[1:]
		}
		if len(now) > 0 && (before == nil || before.Path == now[0].Path) {
			after, now = now[0], now[1:]
		}
		if known := after != nil && (after.Unread() != nil || before != nil && before.knownAs(after)); !known {
			found = append(found, sides{before, after})
		}
	}
	return found
}

// hidden reports whether the snapshot lacks a file only because of .roostignore or a sparse checkout.
func (t *Tracker) hidden(file sides, omitted func() (map[string]bool, error)) (bool, error) {
	before := file.before
	if before == nil || file.after != nil {
		return false, nil
	}
	if t.committed != nil {
		return t.committed.file(before.Path) != nil, nil
	}
	if info, err := os.Lstat(filepath.Join(t.history.Dir, before.Path)); err == nil && !info.IsDir() {
		return true, nil
	} else if files.Transient(err) {
		return false, err
	}
	sparse, err := omitted()
	return sparse[before.Path], err
}

// wholeFile is the diff of a file whose definitions are not known.
func wholeFile(v versions) *diff {
	kind := protocol.BodyChanged
	if v.before.ID == "" {
		kind = protocol.Added
	} else if v.after == (lang.Hash{}) {
		kind = protocol.Removed
	}
	return &diff{changes: []Change{{Path: v.path, Kind: kind}}, untraced: true}
}

// postponed is [wholeFile] for a file that is to be compared again.
func postponed(v versions) *diff {
	d := wholeFile(v)
	d.provisional = true
	return d
}

// read gets the old versions of some source files from git, and compares them.
func (t *Tracker) read(ctx context.Context, s *graph.Snapshot, some []versions) ([]*diff, error) {
	var ids []string
	for _, v := range some {
		if v.before.ID != "" {
			ids = append(ids, v.before.ID)
		}
	}
	contents, err := t.history.Read(ctx, ids)
	if err != nil {
		return nil, err
	}
	diffs := make([]*diff, len(some))
	return diffs, graph.Parallel(ctx, len(some), func() func(int) error {
		return func(i int) error {
			v := some[i]
			before, after := version{Snapshot: s, path: v.path}, version{Snapshot: s, path: v.path}
			if f := s.File(v.path); f != nil {
				text, err := s.Text(f)
				if err != nil {
					return err
				}
				after.text, after.facts = string(text), f.Facts
			}
			if v.before.ID != "" {
				content, present := contents[v.before.ID]
				if !present {
					diffs[i] = postponed(v)
					return nil
				}
				before.text = string(s.AsRead(v.path, []byte(strings.TrimPrefix(content, byteOrderMark))))
				if before.facts, _ = s.FactsOf(v.path, []byte(before.text)); before.facts == nil {
					diffs[i] = wholeFile(v)
					return nil
				}
			}
			diffs[i] = compareVersions(before, after)
			return nil
		}
	})
}
