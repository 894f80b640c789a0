package notes

import (
	"context"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

// History returns every version of a note, newest first.
func (st *Store) History(ctx context.Context, c Caller, id string) (described []protocol.Note, err error) {
	acc, err := st.reading(ctx, c)
	if err != nil {
		return nil, err
	}
	err = st.cfg.Store.View(ctx, acc.zones(), func(r store.Reader) error {
		nt := noteTx{r, acc.collections}
		n, err := nt.need(id)
		if err != nil {
			return err
		}
		versions, err := nt.history(n)
		if err != nil {
			return err
		}
		for _, n.Version = range slices.Backward(versions) {
			described = append(described, n.describe())
		}
		return nil
	})
	return described, err
}

// Forget hides a note behind a tombstone. Unless read is 0, it must be the last version's number.
func (st *Store) Forget(ctx context.Context, c Caller, id string, read int) (protocol.Saved, error) {
	return st.change(ctx, c, id, func(tx store.Tx, n note) (_ protocol.Saved, err error) {
		unchanged := n.Forgotten
		if !unchanged && read != 0 && read != n.Number {
			return protocol.Saved{}, protocol.Refuse(protocol.Conflict, "%s is at version %d, not %d, so it was not forgotten; recall it and decide again", id, n.Number, read)
		}
		if !unchanged {
			n, err = supersede(tx, n, Version{Title: n.Title, Forgotten: true, Author: c.Author, Org: n.org(), Saved: st.stamp(c)})
		}
		return n.saved(unchanged), err
	})
}

// Restore makes an earlier version the last one again, with its own author and its own
// record of the code. Number 0 means the last that is not a tombstone.
func (st *Store) Restore(ctx context.Context, c Caller, id string, number int) (protocol.Saved, error) {
	return st.change(ctx, c, id, func(tx store.Tx, n note) (protocol.Saved, error) {
		versions, err := noteTx{Reader: tx}.history(n)
		if err != nil {
			return protocol.Saved{}, err
		}
		for _, version := range slices.Backward(versions) {
			switch {
			case version.Forgotten || number != 0 && version.Number != number:
			case version == n.Version:
				return n.saved(true), nil
			default:
				again := *version
				again.Saved = st.stamp(c)
				n, err = supersede(tx, n, again)
				return n.saved(false), err
			}
		}
		return protocol.Saved{}, protocol.Refuse(protocol.NotFound, "%s has no version %d with a text; memory_history lists its versions", id, number)
	})
}

// change runs write, once for the caller's key, on the last version of a note.
func (st *Store) change(ctx context.Context, c Caller, id string, write func(store.Tx, note) (protocol.Saved, error)) (protocol.Saved, error) {
	acc, err := st.writing(ctx, c)
	if err != nil {
		return protocol.Saved{}, err
	}
	return store.Once(ctx, st.cfg.Store, c.Key, acc.zones(), func(tx store.Tx) (protocol.Saved, error) {
		n, err := noteTx{tx, acc.collections}.need(id)
		if err == nil {
			err = c.checkChange(n)
		}
		if err != nil {
			return protocol.Saved{}, err
		}
		return write(tx, n)
	})
}
