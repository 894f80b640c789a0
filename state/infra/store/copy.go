package store

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/roost/roost/protocol"
)

// A transaction of a copy ends at these sizes, so that others get their turn.
const (
	copiedRecords = 2000
	copiedBytes   = 2 << 20
)

// A Copy moves the records of one store into another. Both may be in use. One that was cut
// short is completed by running it again.
type Copy struct {
	From, To Store
	// Layout says which records belong together. Without one, each stands alone.
	Layout Layout
	// Leave picks records that stay behind, each with all of its unit. It may be nil.
	Leave func(Record) bool
	// Rewrite returns what is to be copied in place of a record's value. It may be nil.
	Rewrite func(Record) []byte
	// Differing says what becomes of a unit that To has in another form, or that only one of
	// the two has deleted. A store remembers its last thousand deletions in a zone, or more.
	Differing protocol.OnDiffering
}

// An Address says where a record is.
type Address struct {
	Zone Zone
	Key  string
}

func (a Address) String() string { return string(a.Zone) + " " + a.Key }

// A Record is the state at an address. Its Value is nil if it was deleted.
type Record struct {
	Address
	Value []byte
}

// A Layout groups records into units, such as a note with its history. A copy writes a unit
// whole or not at all, and never mixes the two stores' forms of it.
type Layout interface {
	// Group returns the zones over which the units of a zone are spread, that one included.
	Group(Zone) []Zone
	// Unit names a record's unit within its group. An index record goes with its unit, but
	// is no reason for that to differ.
	Unit(Record) (name string, index bool)
	// Equivalent reports whether other bytes are a form of the same record, so that neither replaces the other.
	Equivalent(r Record, other []byte) bool
}

// separate is the layout in which each record is a unit.
type separate struct{}

func (separate) Group(zone Zone) []Zone         { return []Zone{zone} }
func (separate) Unit(r Record) (string, bool)   { return r.Key, false }
func (separate) Equivalent(Record, []byte) bool { return false }

// Run compares, copies, and then reads the copy back. If records differ and no
// resolution was chosen, it writes nothing, and lists them in a refusal.
func (c Copy) Run(ctx context.Context) (done protocol.Copied, err error) {
	c.Layout = cmp.Or[Layout](c.Layout, separate{})
	groups, err := c.groups(ctx)
	if err != nil {
		return done, err
	}
	step := protocol.Pace(ctx)
	if c.Differing == protocol.RefuseDiffering {
		var differing []string
		for i, zones := range groups {
			step("comparing records", i, len(groups))
			p, err := c.compare(ctx, zones)
			if err != nil {
				return done, err
			}
			differing = append(differing, p.Differing...)
		}
		if differing != nil {
			return done, refuseDiffering(differing)
		}
	}
	for i, zones := range groups {
		copied := func(n int) { step(fmt.Sprintf("copying records: %d so far", done.Added+done.Same+n), i, len(groups)) }
		if err := c.copyGroup(ctx, zones, &done, copied); err != nil {
			return done, err
		}
	}
	return done, nil
}

// groups includes the zones that only the target lists, since the source may have emptied them.
func (c Copy) groups(ctx context.Context) (groups [][]Zone, err error) {
	from, err := c.From.Zones(ctx, "")
	if err != nil {
		return nil, err
	}
	to, err := c.To.Zones(ctx, "")
	for _, zone := range append(from, to...) {
		groups = append(groups, c.Layout.Group(zone))
	}
	slices.SortFunc(groups, slices.Compare)
	return slices.CompactFunc(groups, slices.Equal), err
}

func refuseDiffering(differing []string) error {
	const most = 20
	refusal := protocol.Refuse(protocol.Conflict, "records differ between the stores (%d), so the copy stopped; pass --differing %s to leave them as the target has them, or --differing %s",
		len(differing), protocol.KeepDiffering, protocol.OverwriteDiffering)
	refusal.Candidates = differing[:min(most, len(differing))]
	return refusal
}

// Load returns the records of some zones, with nil for the deletions that their feeds know. It reads
// until none of the feeds moves, so that it has no half of a transaction over several of them.
func Load(ctx context.Context, s Store, zones []Zone) (map[Address][]byte, error) {
	records, cursors := map[Address][]byte{}, make([]Cursor, len(zones))
	for i, still := 0, 0; still < len(zones); i = (i + 1) % len(zones) {
		batch, err := drain(ctx, s, zones[i], cursors[i])
		if err != nil {
			return nil, err
		}
		if still++; batch.Next != cursors[i] {
			cursors[i], still = batch.Next, 1
		}
		if batch.Reset {
			maps.DeleteFunc(records, func(at Address, _ []byte) bool { return at.Zone == zones[i] })
		}
		for _, change := range batch.Changes {
			records[Address{zones[i], change.Key}] = change.Value
		}
	}
	return records, nil
}

func (c Copy) copyGroup(ctx context.Context, zones []Zone, done *protocol.Copied, copied func(int)) error {
	copied(0)
	p, err := c.compare(ctx, zones)
	if err != nil {
		return err
	}
	if c.Differing == protocol.RefuseDiffering && p.Differing != nil {
		return refuseDiffering(p.Differing)
	}
	var written []Address
	for units := p.writes; len(units) > 0; {
		var batch []Address
		for size := 0; len(units) > 0 && len(batch) < copiedRecords && size < copiedBytes; units = units[1:] {
			for _, at := range units[0] {
				batch, size = append(batch, at), size+len(p.source[at])
			}
		}
		if err := c.To.Update(ctx, zones, func(tx Tx) error { return p.write(tx, batch) }); err != nil {
			return err
		}
		written = append(written, batch...)
		copied(len(written))
	}
	done.Added, done.Same, done.Left = done.Added+p.Added, done.Same+p.Same, done.Left+p.Left
	if done.Differing = append(done.Differing, p.Differing...); written == nil {
		return nil
	}
	now, err := Load(ctx, c.To, zones)
	if i := slices.IndexFunc(written, func(at Address) bool { return !identical(now[at], p.source[at]) }); err == nil && i >= 0 {
		return overtaken(written[i])
	}
	return err
}

// write puts records, provided that the target still has what they were compared with.
func (p plan) write(tx Tx, batch []Address) error {
	keys := map[Zone][]string{}
	for _, at := range batch {
		keys[at.Zone] = append(keys[at.Zone], at.Key)
	}
	for zone, keys := range keys {
		if err := Prefetch(tx, zone, keys); err != nil {
			return err
		}
	}
	for _, at := range batch {
		there, err := tx.Get(at.Zone, at.Key)
		if err == nil && !identical(there, p.target[at]) && !identical(there, p.source[at]) {
			err = overtaken(at)
		}
		if err == nil && p.source[at] == nil {
			err = tx.Delete(at.Zone, at.Key)
		} else if err == nil {
			err = tx.Put(at.Zone, at.Key, p.source[at])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func identical(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

func overtaken(at Address) error {
	return protocol.Refuse(protocol.Conflict, "the target's record %q in the zone %q is not as the copy expected, so someone may be writing there; run the copy again", at.Key, at.Zone)
}
