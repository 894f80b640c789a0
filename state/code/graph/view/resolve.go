package view

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/roost/roost/state/code/graph/content"
	"github.com/roost/roost/state/code/graph/schedule"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/infra/bug"
)

// Links implements [lang.Tree].
func (t *Tree) Links(ctx context.Context, files []*lang.File) ([]*lang.Links, error) {
	positions := make([]int, len(files))
	for i, f := range files {
		positions[i], _ = t.position(f.Path)
	}
	return t.LinksAt(ctx, positions)
}

// LinksAt returns the links of the files at positions, for a call that waits.
func (t *Tree) LinksAt(ctx context.Context, positions []int) ([]*lang.Links, error) {
	links := make([]*lang.Links, len(positions))
	units := t.units(positions, func(i int) bool {
		links[i] = t.links[positions[i]].Load()
		return links[i] == nil
	})
	if len(units) == 0 {
		return links, nil
	}
	defer t.view.pool.scheduler.Foreground(ctx)()
	var resolved schedule.Meter
	resolved.Start(schedule.Resolving, len(units))
	defer resolved.Report(ctx)()
	return links, schedule.Each(ctx, len(units), func(i int) error {
		defer resolved.Step()
		return t.resolveUnit(ctx, units[i], func(m member, found *lang.Links) {
			links[m.asked] = found
			t.keep(m.position, found)
		})
	})
}

// resolveAll gives every file its links, in the background. A large tree has no room for
// them, so it only sees to it that the cache has some, which a query will check.
func (t *Tree) resolveAll(ctx context.Context, resolved *schedule.Meter, yield func() error) error {
	positions := make([]int, len(t.entries))
	for i := range positions {
		positions[i] = i
	}
	units := t.units(positions, func(i int) bool {
		f := t.entries[i]
		if t.large && !f.linked.Load() {
			f.linked.Store(t.view.pool.store.HasSavedLinks(f.blob, f.Path))
		}
		return t.links[i].Load() == nil && !f.linked.Load()
	})
	resolved.Start(schedule.Resolving, len(units))
	return schedule.Each(ctx, len(units), func(i int) error {
		defer resolved.Step()
		if err := yield(); err != nil {
			return err
		}
		err := t.resolveUnit(ctx, units[i], func(m member, found *lang.Links) {
			if !t.large {
				t.keep(m.position, found)
			}
		})
		if errors.Is(err, content.ErrStale) {
			return err
		}
		return ctx.Err() // a unit's own fault is left for the call that needs it to report
	})
}

// A unit is a group of files that their language resolves together.
type unit struct {
	name    string
	members []member
	size    int
}

// A member is a file, by its position in the tree and its index among those asked for.
type member struct{ position, asked int }

// units groups the source files at those of positions that lack links. The largest unit
// comes first, so that no core is left with it at the end. A large tree gains more from
// the order of paths, in which neighbours read the same part of what was spilled.
func (t *Tree) units(positions []int, lacks func(asked int) bool) []*unit {
	var units []*unit
	var byName map[string]*unit
	for asked, i := range positions {
		if !lacks(asked) || t.files[i].Facts == nil {
			continue
		}
		name := Ask(t, t.entries[i], func(r lang.Resolver) string { return r.Unit(t.files[i]) })
		if _, faulty := t.faults.Load(t.entries[i]); faulty {
			name = t.files[i].Path + " alone"
		}
		if byName == nil {
			byName = map[string]*unit{}
		}
		u := byName[name]
		if u == nil {
			u = &unit{name: name}
			units, byName[name] = append(units, u), u
		}
		u.members, u.size = append(u.members, member{i, asked}), u.size+t.entries[i].blob.Size
	}
	if !t.large {
		slices.SortStableFunc(units, func(a, b *unit) int { return b.size - a.size })
	}
	return units
}

// resolveUnit hands the links of each of a unit's members to found.
func (t *Tree) resolveUnit(ctx context.Context, u *unit, found func(member, *lang.Links)) error {
	held, _ := t.state.Load().locks.LoadOrStore(u.name, semaphore.NewWeighted(1))
	lock := held.(*semaphore.Weighted)
	if err := lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer lock.Release(1)

	var missing []member
	for _, m := range u.members {
		if links := t.reusable(m.position); links != nil {
			found(m, links)
		} else {
			missing = append(missing, m)
		}
	}
	if err := t.resolveTogether(ctx, missing, found); err != nil {
		return fmt.Errorf("resolving %s: %w", u.name, err)
	}
	return nil
}

// resolveTogether asks the language for the links of some members of a unit. If it panics,
// each half is tried alone, so that only the files that cause the panic go without links.
func (t *Tree) resolveTogether(ctx context.Context, members []member, found func(member, *lang.Links)) error {
	if len(members) == 0 {
		return nil
	}
	files, encoded := make([]*lang.File, len(members)), make([]string, len(members))
	for i, m := range members {
		files[i] = t.files[m.position]
	}
	err := t.try(func(r lang.Resolver) error {
		resolved, err := r.Resolve(ctx, files)
		for i := 0; err == nil && i < len(files); i++ {
			encoded[i] = resolved[i].Encode()
		}
		return err
	})
	switch half := len(members) / 2; {
	case err == nil:
		for i, m := range members {
			if !t.private {
				t.view.pool.store.SaveLinks(t.entries[m.position].blob, files[i].Path, encoded[i])
			}
			found(m, lang.DecodeLinks(encoded[i]))
		}
		return nil
	case !bug.Is(err):
		return err
	case half > 0:
		return cmp.Or(t.resolveTogether(ctx, members[:half], found), t.resolveTogether(ctx, members[half:], found))
	}
	t.faults.Store(t.entries[members[0].position], err)
	found(members[0], noLinks)
	return nil
}

// noLinks stands in for the links of a file on which its language panicked. It never
// leaves its tree, so the next one tries again.
var noLinks = new(lang.Links)
