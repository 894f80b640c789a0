package notes

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/store"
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
func (b *Store) Recall(ctx context.Context, c Caller, q Query) (protocol.Notes, error) {
	var behind bool
	found, err := b.recall(ctx, c, q, &behind)
	found.Behind = behind
	return found, err
}

func (b *Store) recall(ctx context.Context, c Caller, q Query, behind *bool) (protocol.Notes, error) {
	v, err := b.readingScope(ctx, c, q.Scope)
	if err != nil {
		return protocol.Notes{}, err
	}
	v.behind = behind
	var r ranking
	switch words := strings.TrimSpace(q.Words); {
	case q.ID != "" && (words != "" || len(q.About) > 0):
		err = protocol.Refuse(protocol.BadArgument, "id names one note, so leave out query and about")
	case len(q.About) > 0 && c.View == nil:
		err = c.NoView
	case len(q.About) > maxAnchors:
		err = protocol.Refuse(protocol.TooLarge, "about has %d names, and may have %d; name their file or folder instead", len(q.About), maxAnchors)
	case q.ID != "":
		r.matches, err = b.withID(ctx, v, q.ID)
	case words != "":
		r.matches, err = b.withWords(ctx, v, words)
	case len(q.About) == 0:
		r.matches, err = b.all(ctx, v)
	}
	var anchored [][]*note
	if err == nil && len(q.About) > 0 {
		anchored, err = b.anchored(ctx, v)
	}
	if err != nil {
		return protocol.Notes{}, err
	}

	// A page on which no note is about code does not wait for the index.
	var result protocol.Notes
	if len(q.About) == 0 {
		if result, err = r.answer(judge{visit: v}, q); !errors.Is(err, errNoSnapshot) {
			return result, err
		}
	}
	err = c.View.Query(ctx, func(s *graph.Snapshot) (err error) {
		j, r := judge{v, s}, r
		if len(q.About) > 0 {
			near, err := j.near(ctx, anchored, q.About)
			if err != nil {
				return err
			}
			r = r.joined(near)
		}
		result, err = r.answer(j, q)
		return err
	})
	return result, err
}

// answer returns the page of the matches that a query asks for.
func (r ranking) answer(j judge, q Query) (result protocol.Notes, err error) {
	if q.Stale {
		if r, err = r.stale(j); err != nil {
			return result, err
		}
	}
	result = protocol.Notes{Total: len(r.matches), Offset: q.Offset}
	if result.Notes, err = r.page(j, q.Offset, q.Limit); err == nil && q.WholeDiffs {
		err = r.widenDiffs(j, result.Notes)
	}
	return result, err
}

func (b *Store) withID(ctx context.Context, v visit, id string) (matches []match, err error) {
	refusal := noSuchNote(id)
	err = b.readAll(ctx, v, func(c *contents) {
		if place, ok := c.places[id]; ok && matches == nil {
			matches = []match{{note: c.notes[place]}}
		} else if c.forgotten[id] {
			refusal = protocol.Refuse(protocol.NotFound, "%s was forgotten; the user can see it with memory_history, and bring it back with memory_restore", id)
		}
	})
	if err != nil || matches != nil {
		return matches, err
	}
	if v.behind == nil {
		return nil, refusal
	}
	if *v.behind {
		return nil, store.Unavailable("the team's store is out of reach, so notes may be behind, and %.40q is not among those at hand; see status", id)
	}
	v.behind = nil // an id can travel faster than the news of its note
	return b.withID(ctx, v, id)
}

func (b *Store) withWords(ctx context.Context, v visit, words string) (matches []match, err error) {
	search := newWordSearch(b.tokenizer.Query(words))
	err = b.readAll(ctx, v, func(c *contents) {
		c.words.fill(c.notes, b.tokenizer)
		search.count(c.words)
	})
	if err != nil {
		return nil, err
	}
	err = b.readAll(ctx, v, func(c *contents) {
		c.words.fill(c.notes, b.tokenizer)
		matches = search.score(matches, c)
	})
	return matches, err
}

func (b *Store) all(ctx context.Context, v visit) (matches []match, err error) {
	err = b.readAll(ctx, v, func(c *contents) {
		matches = slices.Grow(matches, len(c.places))
		for _, n := range c.notes {
			if n != nil {
				matches = append(matches, match{note: n})
			}
		}
	})
	return matches, err
}

// anchored returns the notes that have anchors, in a list for each shelf with any.
func (b *Store) anchored(ctx context.Context, v visit) (lists [][]*note, err error) {
	err = b.readAll(ctx, v, func(c *contents) {
		if len(c.anchored) > 0 {
			lists = append(lists, c.anchored)
		}
	})
	return lists, err
}
