package notes

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes/anchor"
)

// A Query asks for notes. With no ID, Words or About, it asks for the newest.
type Query struct {
	ID, Words     string
	About         []string
	Scope         protocol.Scope
	Offset, Limit int
	// Stale keeps to the notes whose code has changed or is gone.
	Stale bool
	// WholeDiffs asks for each diff with its context, and not only its start.
	WholeDiffs bool
}

// Recall returns one page of the notes that match, best first, each judged against
// the caller's checkout.
func (st *Store) Recall(ctx context.Context, c Caller, q Query) (protocol.Notes, error) {
	var behind bool
	found, err := st.recall(ctx, c, q, &behind)
	found.Behind = behind
	return found, err
}

func (st *Store) recall(ctx context.Context, c Caller, q Query, behind *bool) (protocol.Notes, error) {
	acc, err := st.readingScope(ctx, c, q.Scope)
	if err != nil {
		return protocol.Notes{}, err
	}
	acc.behind, acc.complete = behind, func(notes []*note) error { return st.complete(ctx, notes) }
	var r ranking
	switch words := strings.TrimSpace(q.Words); {
	case q.ID != "" && (words != "" || len(q.About) > 0):
		err = protocol.Refuse(protocol.BadArgument, "id names one note, so leave out query and about")
	case len(q.About) > 0 && c.View == nil:
		err = c.NoView
	case len(q.About) > maxAnchors:
		err = protocol.Refuse(protocol.TooLarge, "about has %d names, and may have %d; name their file or folder instead", len(q.About), maxAnchors)
	case q.ID != "":
		r.matches, err = st.withID(ctx, acc, q.ID)
	case words != "":
		defer st.warm(acc.collections)                           // once it can no longer hold up this call
		r.matches, err = st.withWords(ctx, acc, words, !q.Stale) // which would have to complete every match
	case len(q.About) == 0:
		r.matches, err = st.all(ctx, acc)
	}
	if acc.inheriting {
		seen := map[string]bool{}
		r.matches = slices.DeleteFunc(r.matches, func(m match) (again bool) {
			again, seen[m.id] = seen[m.id], true
			return again
		})
	}
	var anchored [][]*note
	if err == nil && len(q.About) > 0 {
		anchored, err = st.anchored(ctx, acc)
	}
	if err != nil {
		return protocol.Notes{}, err
	}

	// A page on which no note is about code does not wait for the index.
	var result protocol.Notes
	if len(q.About) == 0 {
		if result, err = r.answer(checker{access: acc}, q); !errors.Is(err, errNoSnapshot) {
			return result, err
		}
	}
	err = c.View.Query(ctx, func(s *graph.Snapshot) (err error) {
		ch, r := checker{acc, anchor.NewFinder(s)}, r
		if len(q.About) > 0 {
			near, err := ch.near(ctx, anchored, q.About)
			if err != nil {
				return err
			}
			r = r.joined(near)
		}
		result, err = r.answer(ch, q)
		return err
	})
	return result, err
}

// answer returns the page of the matches that a query asks for.
func (r ranking) answer(ch checker, q Query) (result protocol.Notes, err error) {
	if q.Stale {
		if r, err = r.stale(ch); err != nil {
			return result, err
		}
	}
	result = protocol.Notes{Total: len(r.matches), Offset: q.Offset}
	if result.Notes, err = r.page(ch, q.Offset, q.Limit); err == nil && q.WholeDiffs {
		err = r.widenDiffs(ch, result.Notes)
	}
	return result, err
}

func (st *Store) withID(ctx context.Context, acc access, id string) (matches []match, err error) {
	refusal := noSuchNote(id)
	err = st.readAll(ctx, acc, func(c *replica) {
		n := note{c.forgotten[id], id, c.collection}
		if position, ok := c.positions[id]; ok {
			n = *c.notes[position]
		}
		switch {
		case n.Version == nil || matches != nil:
		case !acc.sees(n):
			refusal = protocol.OtherOrg{Refusal: noSuchNote(id)}
		case n.Forgotten:
			refusal = protocol.Refuse(protocol.NotFound, "%s was forgotten; the user can see it with memory_history, and bring it back with memory_restore", id)
		default:
			matches = []match{{note: &n}}
		}
	})
	if err != nil || matches != nil {
		return matches, err
	}
	if acc.behind == nil {
		return nil, refusal
	}
	if *acc.behind {
		return nil, store.Unavailable("the team's store is out of reach, so notes may be behind, and %.40q is not among those at hand; see status", id)
	}
	acc.behind = nil // an id can travel faster than the news of its note
	return st.withID(ctx, acc, id)
}

func (st *Store) withWords(ctx context.Context, acc access, words string, mayStandIn bool) (matches []match, err error) {
	standIns := make([]*replica, len(acc.collections))
	for i := 0; mayStandIn && i < len(standIns); i++ {
		standIns[i] = st.standIn(ctx, acc.collections[i])
	}
	search := newWordSearch(st.tokenizer, words)
	for _, pass := range []func(*replica){
		func(c *replica) { search.count(c.words) },
		func(c *replica) { matches, err = search.score(matches, c, acc.complete) },
	} {
		read := func(c *replica) {
			c.words.fill(c.notes, st.tokenizer)
			pass(c)
		}
		for i := 0; err == nil && i < len(standIns); i++ {
			one := acc
			if one.collections = acc.collections[i : i+1]; standIns[i] != nil {
				read(standIns[i])
			} else if readErr := st.readAll(ctx, one, read); readErr != nil {
				return nil, readErr
			}
		}
	}
	return slices.DeleteFunc(matches, func(m match) bool { return !acc.sees(*m.note) }), err
}

func (st *Store) all(ctx context.Context, acc access) (matches []match, err error) {
	err = st.readAll(ctx, acc, func(c *replica) {
		matches = slices.Grow(matches, len(c.positions))
		for _, n := range c.notes {
			if n != nil && acc.sees(*n) {
				matches = append(matches, match{note: n})
			}
		}
	})
	return matches, err
}

// anchored returns the notes that have anchors, in a list for each collection with any.
func (st *Store) anchored(ctx context.Context, acc access) (lists [][]*note, err error) {
	err = st.readAll(ctx, acc, func(c *replica) {
		if len(c.anchored) > 0 {
			lists = append(lists, acc.visible(c.anchored))
		}
	})
	return lists, err
}
