package check

import (
	"cmp"
	"context"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/changes"
	"github.com/roost/roost/state/code/lang"
)

// cause returns the id of the changed definition that brought a finding about, or "".
func (c *comparison) cause(ctx context.Context, f finding) (string, error) {
	if f.Kind == lang.Missing {
		if removed, err := c.removed(ctx, f); removed != "" || err != nil {
			return removed, err
		}
	}
	holder := f.file.Holder(int(f.At)).ID()
	own := ""
	if c.origins[holder] == holder {
		own = holder
	}
	if f.Kind == lang.Syntax {
		return own, nil
	}
	if origin := c.origins[f.Cause]; origin == f.Cause && origin != "" {
		return origin, nil
	}
	if named := cmp.Or(c.changeNamed(f), c.changedOverload(f)); named != "" {
		return named, nil
	}
	direct, indirect, err := c.usedNear(ctx, f)
	return cmp.Or(direct, own, c.origins[f.Cause], indirect, c.origins[holder]), err
}

// changeNamed returns the change to a definition of the name that a finding lacks, or "".
func (c *comparison) changeNamed(f finding) string {
	order := []protocol.ChangeKind{protocol.Removed}
	if f.Kind == lang.Unimplemented {
		order = append(order, protocol.SignatureChanged, protocol.Added)
	} else if f.Kind != lang.Missing {
		return ""
	}
	for _, kind := range order {
		if i := slices.IndexFunc(c.named[f.Name], func(change changes.Change) bool { return change.Kind == kind }); i >= 0 {
			return c.named[f.Name][i].ID()
		}
	}
	return ""
}

// usedNear returns the origins of two suspects that a finding's definition uses: the nearest
// on the finding's own line, and the nearest anywhere before it.
func (c *comparison) usedNear(ctx context.Context, f finding) (onLine, before string, _ error) {
	links, err := c.After.Links(ctx, f.file)
	if err != nil {
		return "", "", err
	}
	text, err := c.After.Text(f.file)
	if err != nil {
		return "", "", err
	}
	start, end := text.LineAround(int(f.At))
	from := start
	if holder := f.file.Holder(int(f.At)); holder.Def != nil {
		from = min(from, int(holder.Def.Start))
	}
	nearest, latest := len(text), -1
	for _, uses := range links.Uses {
		origin := c.origins[uses.ID()]
		if origin == "" || c.onlyBodyChanged(uses.Name, origin) {
			continue
		}
		for _, site := range uses.Sites {
			switch at := int(site.At); {
			case at >= start && at <= end:
				distance := max(at-int(f.At), int(f.At)-at)
				if origin != uses.ID() { // what changed itself is the better guess
					distance += end - start
				}
				if distance < nearest {
					onLine, nearest = origin, distance
				}
			case at >= from && at < start && at > latest:
				before, latest = origin, at
			}
		}
	}
	return onLine, before, nil
}

// onlyBodyChanged reports whether a function changed in a way that its callers cannot see.
func (c *comparison) onlyBodyChanged(name, id string) bool {
	return slices.ContainsFunc(c.named[name], func(change changes.Change) bool {
		if change.ID() != id || change.Kind != protocol.BodyChanged {
			return false
		}
		symbol, ok := change.Symbol(c.After)
		return ok && symbol.Def.Kind.Callable()
	})
}
