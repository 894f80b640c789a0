package notes

import (
	"log/slog"
	"slices"

	"github.com/roost/roost/state/infra/store"
)

// A replica has the last version of each note of one collection, in memory. It is a [store.Replica].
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
	// lastChanged is the id in the last change.
	lastChanged string
	// isStandIn is set if some notes are outlines, from which no index could be made again.
	isStandIn bool
}

func newReplica(s collection, log *slog.Logger) *replica {
	r := &replica{collection: s, log: log}
	r.Reset()
	return r
}

func (r *replica) Reset() {
	*r = replica{collection: r.collection, log: r.log, positions: map[string]int{}, forgotten: map[string]*Version{}, words: new(index)}
}

func (r *replica) Apply(change store.Change) {
	r.remove(change.Key)
	r.lastChanged = change.Key
	if change.Value == nil {
		return
	}
	switch version, err := store.Decode[Version](r.collection.latest(), change.Key, change.Value); {
	case err != nil:
		r.log.Error("a note is left out", "cause", err)
	case version.Forgotten:
		r.forgotten[change.Key] = &version
	default:
		n := &note{&version, change.Key, r.collection}
		r.positions[n.id], r.notes = len(r.notes), append(r.notes, n)
		if len(n.Anchors) > 0 {
			r.anchored = append(r.anchored, n)
		}
	}
}

func (r *replica) remove(id string) {
	delete(r.forgotten, id)
	position, ok := r.positions[id]
	if !ok {
		return
	}
	if old := r.notes[position]; len(old.Anchors) > 0 {
		i := slices.Index(r.anchored, old)
		r.anchored = slices.Concat(r.anchored[:i], r.anchored[i+1:])
	}
	r.notes[position] = nil
	delete(r.positions, id)
	if len(r.notes) > 2*len(r.positions) && !r.isStandIn {
		r.notes, r.words = slices.DeleteFunc(r.notes, func(n *note) bool { return n == nil }), new(index)
		for position, n := range r.notes {
			r.positions[n.id] = position
		}
	}
}
