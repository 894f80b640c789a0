package notes

import (
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/notes/anchor"
)

// grace is how long after a code query began its notes may still arrive. They take
// microseconds unless a note has just been written on this machine, or none has been read yet.
const grace = 100 * time.Millisecond

// A Lookup fetches notes beside a code query, which a store that is slow, locked or
// broken must not hold up. Once one has outlasted its grace, later queries from the
// same place go without notes at once, until it is done.
type Lookup struct {
	book     *Store
	from     viewpoint
	deadline time.Time
	// done closes once anchored is set. It is nil if nothing was asked.
	done     chan struct{}
	anchored Anchored
}

type viewpoint struct{ root, agent string }

// Lookup starts to fetch the notes that a caller with a view may see.
func (b *Store) Lookup(c Caller) *Lookup {
	g := &Lookup{book: b, from: viewpoint{c.View.Location().Root, c.Agent}, deadline: time.Now().Add(grace)}
	if overdue, ok := b.overdue.Load(g.from); ok {
		if !overdue.(*Lookup).isDone() {
			return g
		}
		b.overdue.CompareAndDelete(g.from, overdue)
	}
	g.done = make(chan struct{})
	go func() {
		defer close(g.done)
		b.glancing.RLock()
		defer b.glancing.RUnlock()
		var err error
		if g.anchored, err = b.gather(b.life, c, true); err != nil {
			b.cfg.Log.Debug("code is shown without its notes", "cause", err)
		}
	}()
	return g
}

// Allow gives the notes longer than their usual grace to arrive.
func (g *Lookup) Allow(patience time.Duration) { g.deadline = time.Now().Add(patience) }

func (g *Lookup) isDone() bool {
	select {
	case <-g.done:
		return true
	default:
		return false
	}
}

func (g *Lookup) arrives() bool {
	if g.done == nil || g.isDone() {
		return g.done != nil
	}
	select {
	case <-g.done:
		return true
	case <-time.After(time.Until(g.deadline)):
		g.book.overdue.Store(g.from, g)
		return false
	}
}

// On returns the first few notes on what a query shows: the symbols, what lies within
// them, and what they lie within. Its only errors are the snapshot's.
func (g *Lookup) On(s *graph.Snapshot, most int, shown ...graph.Symbol) (protocol.Annotations, error) {
	if !g.arrives() {
		return protocol.Annotations{Notes: []protocol.Note{}, NotesBehind: true}, nil
	}
	j := judge{g.anchored.visit, s}
	matches, err := j.matching(g.anchored.lists, func(a *anchor.Anchor) bool {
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
	notes, err := ranking{matches}.page(j, 0, most)
	return protocol.Annotations{Notes: notes, NotesTotal: len(matches), NotesBehind: g.anchored.behind}, err
}
