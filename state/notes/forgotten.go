package notes

import (
	"context"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
)

// Forgotten returns one page of the forgotten notes that match a query's words and scope, best
// first and then last forgotten first. Each is its tombstone, with the text and anchors that it hides.
func (st *Store) Forgotten(ctx context.Context, c Caller, q Query) (protocol.Notes, error) {
	if q.ID != "" || len(q.About) > 0 || q.Stale {
		return protocol.Notes{}, protocol.Refuse(protocol.BadArgument, "forgotten notes are found by query and scope alone; memory_history shows one by its id")
	}
	acc, err := st.readingScope(ctx, c, q.Scope)
	if err != nil {
		return protocol.Notes{}, err
	}
	hidden, err := st.forgotten(ctx, acc)
	if err != nil {
		return protocol.Notes{}, err
	}
	var matches []match
	if words := strings.TrimSpace(q.Words); words != "" {
		r, search := &replica{notes: hidden, words: new(index)}, newWordSearch(st.tokenizer, words)
		r.words.fill(hidden, st.tokenizer)
		search.count(r.words)
		if matches, err = search.score(nil, r, func([]*note) error { return nil }); err != nil { // none is an outline
			return protocol.Notes{}, err
		}
	} else {
		for _, n := range hidden {
			matches = append(matches, match{note: n})
		}
	}
	slices.SortFunc(matches, match.compare)
	found := protocol.Notes{Notes: []protocol.Note{}, Total: len(matches), Offset: q.Offset}
	matches = matches[min(q.Offset, len(matches)):]
	for _, m := range matches[:min(q.Limit, len(matches))] {
		found.Notes = append(found.Notes, m.describe())
	}
	return found, nil
}

// forgotten reads from the store, since a replica has only the tombstones.
func (st *Store) forgotten(ctx context.Context, acc access) (hidden []*note, err error) {
	var ids []string
	err = st.readAll(ctx, acc, func(c *replica) {
		for id, tombstone := range c.forgotten {
			if acc.sees(note{tombstone, id, c.collection}) {
				ids = append(ids, id)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(ids)
	err = st.inBatches(ctx, acc, slices.Compact(ids), func(nt noteTx, id string) error {
		n, err := nt.find(id) // it may have changed since it was listed
		if err != nil || n.Version == nil || !n.Forgotten {
			return err
		}
		last, err := nt.lastWithText(n)
		n.Text, n.Anchors = last.Text, last.Anchors
		hidden = append(hidden, &n)
		return err
	})
	return hidden, err
}
