package changes

import (
	"bytes"
	"context"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/infra/git"
)

const (
	keptBaselines = 4
	byteOrderMark = "\uFEFF"
)

// Baselines lets the worktrees of one repository share what is known of its commits.
// The zero value is ready for use.
type Baselines struct {
	mu     sync.Mutex
	recent []*baseline // newest last
}

// A baseline is the files of one commit.
type baseline struct {
	commit string
	files  []baseFile // sorted by path
}

type baseFile struct {
	git.Blob
	// same is the hash of a text that is known to be this file. It spares every later
	// snapshot, in any worktree, the cost of git's hash.
	same atomic.Pointer[lang.Hash]
}

func (b *Baselines) get(ctx context.Context, history git.History, commit string) (*baseline, error) {
	if commit == "" {
		return &baseline{}, nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if i := slices.IndexFunc(b.recent, func(base *baseline) bool { return base.commit == commit }); i >= 0 {
		return b.recent[i], nil
	}
	blobs, err := history.Blobs(ctx, commit)
	if err != nil {
		return nil, err
	}
	base := &baseline{commit, make([]baseFile, len(blobs))}
	for i, blob := range blobs {
		base.files[i].Blob = blob
		if len(b.recent) == 0 {
			continue
		}
		if known := b.recent[len(b.recent)-1].file(blob.Path); known != nil && known.ID == blob.ID {
			base.files[i].same.Store(known.same.Load())
		}
	}
	if b.recent = append(b.recent, base); len(b.recent) > keptBaselines {
		b.recent = slices.Delete(b.recent, 0, 1)
	}
	return base, nil
}

func (b *baseline) file(path string) *baseFile {
	if i, ok := sort.Find(len(b.files), func(i int) int { return strings.Compare(path, b.files[i].Path) }); ok {
		return &b.files[i]
	}
	return nil
}

func (b *baseFile) knownAs(f *graph.File) bool {
	same := b.same.Load()
	return same != nil && *same == f.Hash
}

// is reports whether a snapshot's file is this one. A snapshot drops a byte order
// mark and may read carriage returns as line feeds, and git may add carriage returns.
func (b *baseFile) is(f *graph.File, text []byte) bool {
	holds := func(text []byte) bool { return b.Holds(text) || b.Holds(append([]byte(byteOrderMark), text...)) }
	same := holds(text) || holds(bytes.ReplaceAll(text, []byte("\n"), []byte("\r"))) ||
		bytes.IndexByte(text, '\r') >= 0 && holds(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	if same {
		b.same.Store(new(f.Hash))
	}
	return same
}
