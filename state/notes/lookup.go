package notes

import (
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/notes/anchor"
)

// lookupTimeout is how long after a code query began its notes may still arrive. They take
// microseconds unless a note has just been written on this machine, or none has been read yet.
const lookupTimeout = 100 * time.Millisecond

// A Lookup fetches notes in parallel with a code query, which a store that is slow, locked or
// broken must not hold up. While one that has timed out is still running, later queries of the
// same checkout and agent go without notes at once.
type Lookup struct {
	store    *Store
	from     lookupKey
	deadline time.Time
	// done closes once anchored is set. It is nil if nothing was asked.
	done     chan struct{}
	anchored Anchored
}

type lookupKey struct{ root, agent string }

// Lookup starts to fetch the notes that a caller with a view may see.
func (st *Store) Lookup(c Caller) *Lookup {
	l := &Lookup{store: st, from: lookupKey{c.View.Location().Root, c.Agent}, deadline: time.Now().Add(lookupTimeout)}
	if overdue, ok := st.overdue.Load(l.from); ok {
		if !overdue.(*Lookup).isDone() {
			return l
		}
		st.overdue.CompareAndDelete(l.from, overdue)
	}
	l.done = make(chan struct{})
	go func() {
		defer close(l.done)
		st.background.RLock()
		defer st.background.RUnlock()
		var err error
		if l.anchored, err = st.loadAnchored(st.life, c, true); err != nil {
			st.cfg.Log.Debug("code is shown without its notes", "cause", err)
		}
	}()
	return l
}

// Allow replaces the usual timeout with a longer one, counted from now.
func (l *Lookup) Allow(timeout time.Duration) { l.deadline = time.Now().Add(timeout) }

func (l *Lookup) isDone() bool {
	select {
	case <-l.done:
		return true
	default:
		return false
	}
}

func (l *Lookup) await() bool {
	if l.done == nil || l.isDone() {
		return l.done != nil
	}
	select {
	case <-l.done:
		return true
	case <-time.After(time.Until(l.deadline)):
		l.store.overdue.Store(l.from, l)
		return false
	}
}

// On returns the first few notes on what a query shows: the symbols, what lies within
// them, and what they lie within. Its only errors are the snapshot's.
func (l *Lookup) On(s *graph.Snapshot, most int, shown ...graph.Symbol) (protocol.Annotations, error) {
	if !l.await() {
		return protocol.Annotations{Notes: []protocol.Note{}, NotesBehind: true}, nil
	}
	ch := checker{l.anchored.access, anchor.NewFinder(s)}
	matches, err := ch.matching(l.anchored.lists, func(a *anchor.Anchor) bool {
		for i, symbol := range shown {
			if (i == 0 || symbol.File != shown[i-1].File) && a.MayConcern(s, anchor.Target{Symbol: symbol}) {
				return true
			}
		}
		return false
	}, func(_ *anchor.Anchor, found anchor.Finding) (score float32) {
		for _, symbol := range shown {
			score = max(score, nearness(anchor.Target{Symbol: symbol}, found))
		}
		return score
	})
	if err != nil {
		return protocol.Annotations{}, err
	}
	notes, err := ranking{matches}.page(ch, 0, most)
	return protocol.Annotations{Notes: notes, NotesTotal: len(matches), NotesBehind: l.anchored.behind}, err
}

// Stale returns the first few notes whose code has changed or is gone, of those about the files
// that edited picks by path. Its only errors are the snapshot's.
func (l *Lookup) Stale(s *graph.Snapshot, most int, edited func(path string) bool) ([]protocol.Note, error) {
	if !l.await() {
		return nil, nil
	}
	ch := checker{l.anchored.access, anchor.NewFinder(s)}
	matches, err := ch.matching(l.anchored.lists, func(a *anchor.Anchor) bool { return a.MayBeStale(s) && edited(a.Path) }, func(_ *anchor.Anchor, found anchor.Finding) float32 {
		if found.Freshness == protocol.Fresh {
			return 0
		}
		return theCode
	})
	if err != nil {
		return nil, err
	}
	return ranking{matches}.page(ch, 0, most)
}
