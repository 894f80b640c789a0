package notes

import (
	"log/slog"
	"slices"

	"github.com/roost/roost/state/infra/store"
)

// contents are the last versions in one collection, in memory. It is a [store.Replica].
type replica struct {
	collection collection
	log        *slog.Logger
	// notes are in the order of their arrival. One that was superseded leaves a gap.
	notes []*note
	// positions has the index in notes of each note, and forgotten the tombstones by id.
	positions map[string]int
	forgotten map[string]*Version
	// anchored are the notes that have anchors. A reader may keep this slice.
	anchored []*note
	words    *index
}

func newReplica(s collection, log *slog.Logger) *replica {
	c := &replica{collection: s, log: log}
	c.Reset()
	return c
}

func (c *replica) Reset() {
	*c = replica{collection: c.collection, log: c.log, positions: map[string]int{}, forgotten: map[string]*Version{}, words: new(index)}
}

func (c *replica) Apply(change store.Change) {
	c.remove(change.Key)
	if change.Value == nil {
		return
	}
	switch version, err := store.Decode[Version](c.collection.latest(), change.Key, change.Value); {
	case err != nil:
		c.log.Error("a note is left out", "cause", err)
	case version.Forgotten:
		c.forgotten[change.Key] = &version
	default:
		n := &note{&version, change.Key, c.collection}
		c.positions[n.id], c.notes = len(c.notes), append(c.notes, n)
		if len(n.Anchors) > 0 {
			c.anchored = append(c.anchored, n)
		}
	}
}

func (c *replica) remove(id string) {
	delete(c.forgotten, id)
	position, ok := c.positions[id]
	if !ok {
		return
	}
	if old := c.notes[position]; len(old.Anchors) > 0 {
		i := slices.Index(c.anchored, old)
		c.anchored = slices.Concat(c.anchored[:i], c.anchored[i+1:])
	}
	c.notes[position] = nil
	delete(c.positions, id)
	if len(c.notes) > 2*len(c.positions) {
		c.notes, c.words = slices.DeleteFunc(c.notes, func(n *note) bool { return n == nil }), new(index)
		for position, n := range c.notes {
			c.positions[n.id] = position
		}
	}
}
