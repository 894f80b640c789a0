package notes

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes/anchor"
)

// A Draft is a note to be saved.
type Draft struct {
	Text, Title string
	// ClearTitle makes an edit without a Title drop the last version's, which it otherwise keeps.
	ClearTitle bool
	// About names symbols and paths. In an edit it replaces those of the last version,
	// unless it is nil.
	About []string
	Scope protocol.Scope
	// ID and Version name the version to edit.
	ID      string
	Version int
}

// errAnchorsUnchecked rolls back a save that found an earlier version with anchors. Those are
// then compared with the code outside the transaction, and the save is tried again.
var errAnchorsUnchecked = errors.New("the note has anchors to confirm")

// Remember saves a new note or a new version. A text that the scope already has is
// that note again, confirmed against the code as it is now, unless that note was
// forgotten and is about other code.
func (st *Store) Remember(ctx context.Context, c Caller, d Draft) (protocol.Saved, error) {
	d.Title = strings.Join(strings.Fields(d.Title), " ")
	if err := d.check(); err != nil {
		return protocol.Saved{}, err
	}
	acc, err := st.writing(ctx, c)
	if err == nil {
		err = (&Version{Title: d.Title, Text: d.Text}).checkSecrets(ctx, acc.policy.Secrets)
	}
	if err != nil {
		return protocol.Saved{}, err
	}
	collections := acc.collections
	if d.ID == "" {
		if collections, err = acc.inScope(cmp.Or(d.Scope, protocol.ProjectScope)); err != nil {
			return protocol.Saved{}, err
		}
	}
	// Code is read outside the transaction, which others wait for. Most saves are of
	// new notes, so the first attempt assumes that there is no earlier version.
	seen := note{collection: collections[0]}
	var earlier []*anchor.Anchor
	for {
		anchors, err := acc.anchors(ctx, d, seen.collection.scope, earlier)
		if err != nil {
			return protocol.Saved{}, err
		}
		saved, err := store.Once(ctx, st.cfg.Store, c.Key, acc.zones(), func(tx store.Tx) (protocol.Saved, error) {
			nt := noteTx{tx, collections}
			last, err := d.last(nt, c)
			if err != nil {
				return protocol.Saved{}, err
			}
			had, err := nt.lastAnchors(last)
			if err != nil {
				return protocol.Saved{}, err
			}
			if last.Version != nil && last.Forgotten && seen.id != last.id && aboutOtherCode(had, anchors) {
				last = note{id: newID(), collection: last.collection}
			}
			if last.Version != nil && len(had)+len(anchors) > 0 && (seen.id != last.id || seen.Number != last.Number) {
				seen, earlier = last, had
				return protocol.Saved{}, errAnchorsUnchecked
			}
			return d.save(tx, last, Version{Title: d.Title, Text: d.Text, Author: c.Author, Org: c.Org, Saved: st.stamp(c), Anchors: anchors})
		})
		if !errors.Is(err, errAnchorsUnchecked) {
			return saved, err
		}
	}
}

// aboutOtherCode reports whether two versions each name some code, and none in common.
func aboutOtherCode(earlier, now []*anchor.Anchor) bool {
	named := func(a *anchor.Anchor) bool { return !a.Mentioned }
	shared := func(a *anchor.Anchor) bool {
		return named(a) && slices.ContainsFunc(earlier, func(e *anchor.Anchor) bool { return e.ID() == a.ID() })
	}
	return len(earlier) > 0 && slices.ContainsFunc(now, named) && !slices.ContainsFunc(now, shared)
}

func (d Draft) check() error {
	switch {
	case d.ID != "" && d.Version == 0:
		return protocol.Refuse(protocol.BadArgument, "to edit %.40q, also pass the version that you read, so that nobody else's edit is lost", d.ID)
	case d.ID == "" && d.Version != 0:
		return protocol.Refuse(protocol.BadArgument, "version goes with the id of the note to edit; for a new note leave it out")
	case len(d.About) > maxAnchors:
		return tooManyAnchors(len(d.About))
	}
	return (&Version{Title: d.Title, Text: d.Text}).check()
}

// last returns the note that the draft continues, or a new one with no version.
func (d Draft) last(nt noteTx, c Caller) (note, error) {
	if d.ID == "" {
		n, err := nt.withText(c.Org, d.Text)
		if err == nil && n.Version == nil {
			n = note{id: newID(), collection: nt.collections[0]}
		}
		return n, err
	}
	n, err := nt.need(d.ID)
	if err == nil {
		err = c.checkChange(n)
	}
	switch {
	case err != nil:
		return n, err
	case n.Forgotten:
		return n, protocol.Refuse(protocol.Conflict, "%s was forgotten by %q; save a new note, or have the user call memory_restore", n.id, n.Name)
	case n.Number != d.Version:
		const shown = 20_000
		return n, protocol.Refuse(protocol.Conflict, "%s is at version %d, not %d; merge your edit and pass version %d. Its text now, quoted from %q:\n%s",
			n.id, n.Number, d.Version, n.Number, n.Name, Quote(graph.Clip([]byte(n.Text), shown)))
	case d.Scope != "" && d.Scope != n.collection.scope:
		return n, protocol.Refuse(protocol.BadArgument, "%s has the scope %s, which an edit keeps; save a new note and forget this one", n.id, n.collection.scope)
	}
	return n, nil
}

func (d Draft) save(tx store.Tx, last note, next Version) (protocol.Saved, error) {
	if last.Version != nil {
		if next.Org = last.org(); !d.ClearTitle {
			next.Title = cmp.Or(next.Title, last.Title)
		}
		// An edit always takes a number, so that of two from one version only one succeeds.
		if d.ID == "" && next.sameTextAndAnchors(last.Version) {
			return last.saved(true), nil
		}
	}
	n, err := supersede(tx, last, next)
	if err != nil {
		return protocol.Saved{}, err
	}
	saved := n.saved(false)
	saved.Restored = last.Version != nil && last.Forgotten
	return saved, nil
}

// anchors returns what a draft is about in the code as it is now, given what its note
// was about.
func (acc *access) anchors(ctx context.Context, d Draft, scope protocol.Scope, earlier []*anchor.Anchor) (anchors []*anchor.Anchor, err error) {
	if d.ID != "" && d.About != nil {
		earlier = slices.DeleteFunc(slices.Clone(earlier), func(a *anchor.Anchor) bool { return !a.Mentioned })
	}
	mentions := anchor.Mentions(d.Text)
	switch {
	case acc.View == nil && len(d.About) > 0:
		return nil, acc.NoView
	case acc.View == nil || len(d.About)+len(earlier)+len(mentions) == 0:
		return earlier, nil
	}
	err = acc.View.Query(ctx, func(s *graph.Snapshot) error {
		if acc.finder == nil || acc.finder.Snapshot != s {
			acc.finder = anchor.NewFinder(s)
		}
		ab := anchorBuilder{access: *acc, scope: scope}
		err := ab.build(ctx, d.About, earlier, mentions)
		if anchors = ab.anchors; err != nil {
			acc.finder = nil
		}
		return err
	})
	return anchors, err
}
