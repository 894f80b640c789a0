package store

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/roost/roost/protocol"
)

// A plan is what a [Copy] is to do for one group of zones.
type plan struct {
	source, target map[Address][]byte
	// writes has, for each unit, the addresses that are to be as in the source.
	writes [][]Address
	protocol.Copied
}

// A unit is the addresses that either store has for one of a [Layout].
type unit struct {
	records, indexes []Address
	// inSource is unset if only the target knows it, and left is set if it stays behind.
	inSource, left bool
}

func (c Copy) compare(ctx context.Context, zones []Zone) (p plan, err error) {
	if p.source, err = Load(ctx, c.From, zones); err != nil || len(p.source) == 0 {
		return p, err
	}
	if p.target, err = Load(ctx, c.To, zones); err != nil {
		return p, err
	}
	for at, value := range p.source {
		r, there := Record{at, value}, p.target[at]
		switch {
		case value == nil || identical(value, there):
		case there != nil && c.Layout.Equivalent(r, there):
			p.source[at] = there
		case c.Rewrite != nil:
			p.source[at] = c.Rewrite(r)
		}
	}
	units := c.units(p)
	for _, name := range slices.Sorted(maps.Keys(units)) {
		if u := units[name]; u.inSource {
			p.add(u, c.Differing == protocol.OverwriteDiffering)
		}
	}
	return p, nil
}

func (c Copy) units(p plan) map[string]*unit {
	all := slices.AppendSeq(slices.Collect(maps.Keys(p.source)), maps.Keys(p.target))
	slices.SortFunc(all, func(a, b Address) int { return cmp.Or(cmp.Compare(a.Zone, b.Zone), cmp.Compare(a.Key, b.Key)) })
	units := map[string]*unit{}
	for _, at := range slices.Compact(all) {
		value, inSource := p.source[at]
		r := Record{at, value}
		if value == nil {
			r.Value = p.target[at]
		}
		name, index := c.Layout.Unit(r)
		u := cmp.Or(units[name], &unit{})
		if units[name] = u; index {
			u.indexes = append(u.indexes, at)
			continue
		}
		u.records, u.inSource = append(u.records, at), u.inSource || inSource
		u.left = u.left || inSource && c.Leave != nil && c.Leave(Record{at, value})
	}
	return units
}

// add plans one unit. It differs unless the target has no more than a part of it.
func (p *plan) add(u *unit, overwrite bool) {
	var missing, differing []Address
	same := 0
	for _, at := range u.records {
		switch there, known := p.target[at]; {
		case p.source[at] == nil && there == nil:
		case u.left:
			p.Left++
		case !known:
			missing = append(missing, at)
		case identical(there, p.source[at]):
			same++
		default:
			differing, p.Differing = append(differing, at), append(p.Differing, at.String())
		}
	}
	if p.Same += same; u.left || differing != nil && !overwrite {
		return
	}
	var stale []Address
	for _, at := range u.indexes {
		switch {
		case p.source[at] == nil && differing != nil:
			stale = append(stale, at)
		case p.source[at] != nil && p.target[at] == nil:
			missing = append(missing, at)
		case p.source[at] != nil:
			p.Same++
		}
	}
	if writes := slices.Concat(missing, differing, stale); len(writes) > 0 {
		p.writes, p.Added = append(p.writes, writes), p.Added+len(missing)
	}
}
