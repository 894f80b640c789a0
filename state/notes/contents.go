package notes

import (
	"log/slog"
	"slices"

	"github.com/roost/roost/state/infra/store"
)

// contents are the last versions on one shelf, in memory. It is a [store.Replica].
type contents struct {
	shelf shelf
	log   *slog.Logger
	// notes are in the order of their arrival. One that was superseded leaves a gap.
	notes []*note
	// places has the index in notes of each note, and forgotten the ids of tombstones.
	places    map[string]int
	forgotten map[string]bool
	// anchored are the notes that have anchors. A reader may keep this slice.
	anchored []*note
	words    *index
}

func newContents(s shelf, log *slog.Logger) *contents {
	c := &contents{shelf: s, log: log}
	c.Reset()
	return c
}

func (c *contents) Reset() {
	*c = contents{shelf: c.shelf, log: c.log, places: map[string]int{}, forgotten: map[string]bool{}, words: new(index)}
}

func (c *contents) Apply(change store.Change) {
	c.remove(change.Key)
	if change.Value == nil {
		return
	}
	switch version, err := store.Decode[Version](c.shelf.latest(), change.Key, change.Value); {
	case err != nil:
		c.log.Error("a note is left out", "cause", err)
	case version.Forgotten:
		c.forgotten[change.Key] = true
	default:
		n := &note{&version, change.Key, c.shelf}
		c.places[n.id], c.notes = len(c.notes), append(c.notes, n)
		if len(n.Anchors) > 0 {
			c.anchored = append(c.anchored, n)
		}
	}
}

func (c *contents) remove(id string) {
	delete(c.forgotten, id)
	place, ok := c.places[id]
	if !ok {
		return
	}
	if old := c.notes[place]; len(old.Anchors) > 0 {
		i := slices.Index(c.anchored, old)
		c.anchored = slices.Concat(c.anchored[:i], c.anchored[i+1:])
	}
	c.notes[place] = nil
	delete(c.places, id)
	if len(c.notes) > 2*len(c.places) {
		c.notes, c.words = slices.DeleteFunc(c.notes, func(n *note) bool { return n == nil }), new(index)
		for place, n := range c.notes {
			c.places[n.id] = place
		}
	}
}
