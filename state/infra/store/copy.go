package store

import (
	"bytes"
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

// A Copy moves the records of one store into another, a zone at a time. Both may be in
// use. One that was cut short is completed by running it again.
type Copy struct {
	From, To Store
	// Leave picks the records that stay behind. It may be nil.
	Leave func(zone Zone, key string) bool
	// Differing says what becomes of a record that To has with another value, or that only
	// one of the two has deleted. A store remembers its last thousand deletions in a zone, or more.
	Differing protocol.OnDiffering
}

// Run compares, copies, and then reads the copy back. If records differ and no
// resolution was chosen, it writes nothing, and lists them in a refusal.
func (c Copy) Run(ctx context.Context) (done protocol.Copied, err error) {
	zones, err := c.zones(ctx)
	if err != nil {
		return done, err
	}
	step := protocol.Pace(ctx)
	if c.Differing == protocol.RefuseDiffering {
		var differing []string
		for i, zone := range zones {
			step("comparing records", i, len(zones))
			p, err := c.compare(ctx, zone)
			if err != nil {
				return done, err
			}
			differing = append(differing, names(zone, p.differing)...)
		}
		if differing != nil {
			return done, refuseDiffering(differing)
		}
	}
	for i, zone := range zones {
		copied := func(n int) { step(fmt.Sprintf("copying records: %d so far", done.Added+done.Same+n), i, len(zones)) }
		if err := c.zone(ctx, zone, &done, copied); err != nil {
			return done, err
		}
	}
	return done, nil
}

// zones includes those that only the target lists, since the source may have emptied them.
func (c Copy) zones(ctx context.Context) ([]Zone, error) {
	from, err := c.From.Zones(ctx, "")
	if err != nil {
		return nil, err
	}
	to, err := c.To.Zones(ctx, "")
	return slices.Compact(slices.Sorted(slices.Values(append(from, to...)))), err
}

func names(zone Zone, keys []string) (named []string) {
	for _, key := range keys {
		named = append(named, string(zone)+" "+key)
	}
	return named
}

func refuseDiffering(differing []string) error {
	const most = 20
	refusal := protocol.Refuse(protocol.Conflict, "records differ between the stores (%d), so the copy stopped; pass --differing %s to leave them as the target has them, or --differing %s",
		len(differing), protocol.KeepDiffering, protocol.OverwriteDiffering)
	refusal.Candidates = differing[:min(most, len(differing))]
	return refusal
}

// A plan is how a zone's records stand to those of the target.
type plan struct {
	source, target     map[string][]byte
	missing, differing []string
	same, left         int
}

// load returns a zone's records at one moment, with nil for the deletions that its feed knows.
func load(ctx context.Context, s Store, zone Zone) (map[string][]byte, error) {
	all, err := drain(ctx, s, zone, Cursor{})
	records := make(map[string][]byte, len(all.Changes))
	for _, change := range all.Changes {
		records[change.Key] = change.Value
	}
	return records, err
}

func identical(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

func (c Copy) compare(ctx context.Context, zone Zone) (p plan, err error) {
	if p.source, err = load(ctx, c.From, zone); err != nil || len(p.source) == 0 {
		return p, err
	}
	if p.target, err = load(ctx, c.To, zone); err != nil {
		return p, err
	}
	for _, key := range slices.Sorted(maps.Keys(p.source)) {
		switch there, known := p.target[key]; {
		case p.source[key] == nil && there == nil:
		case c.Leave != nil && c.Leave(zone, key):
			p.left++
		case !known:
			p.missing = append(p.missing, key)
		case identical(there, p.source[key]):
			p.same++
		default:
			p.differing = append(p.differing, key)
		}
	}
	return p, nil
}

func (c Copy) zone(ctx context.Context, zone Zone, done *protocol.Copied, copied func(int)) error {
	copied(0)
	p, err := c.compare(ctx, zone)
	if err != nil {
		return err
	}
	keys := p.missing
	switch {
	case c.Differing == protocol.OverwriteDiffering:
		keys = slices.Concat(keys, p.differing)
	case c.Differing == protocol.RefuseDiffering && p.differing != nil:
		return refuseDiffering(names(zone, p.differing))
	}
	for rest := keys; len(rest) > 0; {
		n, size := 0, 0
		for ; n < min(len(rest), copiedRecords) && size < copiedBytes; n++ {
			size += len(p.source[rest[n]])
		}
		if err := c.To.Update(ctx, []Zone{zone}, func(tx Tx) error { return p.write(tx, zone, rest[:n]) }); err != nil {
			return err
		}
		rest = rest[n:]
		copied(len(keys) - len(rest))
	}
	if keys != nil {
		err = c.verify(ctx, zone, keys, p.source)
	}
	done.Added, done.Same, done.Left = done.Added+len(p.missing), done.Same+p.same, done.Left+p.left
	done.Differing = append(done.Differing, names(zone, p.differing)...)
	return err
}

// write puts records, provided that the target still has what they were compared with.
func (p plan) write(tx Tx, zone Zone, keys []string) error {
	if err := Prefetch(tx, zone, keys); err != nil {
		return err
	}
	for _, key := range keys {
		there, err := tx.Get(zone, key)
		if err == nil && !identical(there, p.target[key]) && !identical(there, p.source[key]) {
			err = overtaken(zone, key)
		}
		if err == nil && p.source[key] == nil {
			err = tx.Delete(zone, key)
		} else if err == nil {
			err = tx.Put(zone, key, p.source[key])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c Copy) verify(ctx context.Context, zone Zone, keys []string, source map[string][]byte) error {
	copied, err := load(ctx, c.To, zone)
	if i := slices.IndexFunc(keys, func(key string) bool { return !identical(copied[key], source[key]) }); err == nil && i >= 0 {
		return overtaken(zone, keys[i])
	}
	return err
}

func overtaken(zone Zone, key string) error {
	return protocol.Refuse(protocol.Conflict, "the target's record %q in the zone %q is not as the copy expected, so someone may be writing there; run the copy again", key, zone)
}
