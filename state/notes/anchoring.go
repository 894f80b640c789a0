package notes

import (
	"context"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/notes/anchor"
)

// An anchorBuilder gathers the anchors of one new version in one snapshot.
type anchorBuilder struct {
	access
	scope   protocol.Scope
	anchors []*anchor.Anchor
}

// build takes the earlier version's anchors, then what the caller named, then what the
// text mentions.
func (ab *anchorBuilder) build(ctx context.Context, about []string, earlier []*anchor.Anchor, mentions []string) error {
	for _, a := range earlier {
		if !a.Mentioned {
			if err := ab.confirm(ctx, a); err != nil {
				return err
			}
		}
	}
	for _, name := range about {
		target, err := anchor.Resolve(ab.finder.Snapshot, name)
		if err == nil {
			err = ab.add(ctx, target, false)
		}
		if err != nil {
			return err
		}
	}
	if len(ab.anchors) > maxAnchors {
		return tooManyAnchors(len(ab.anchors))
	}
	for _, name := range mentions {
		if len(ab.anchors) < maxAnchors {
			if err := ab.mention(ctx, name, earlier); err != nil {
				return err
			}
		}
	}
	return nil
}

// mention anchors a name in the text. It goes on meaning what it meant, although that
// may have been renamed or have got a namesake since.
func (ab *anchorBuilder) mention(ctx context.Context, name string, earlier []*anchor.Anchor) error {
	meant := slices.DeleteFunc(slices.Clone(earlier), func(a *anchor.Anchor) bool { return !a.CameFrom(name) })
	switch target, ok := anchor.Mentioned(ab.finder.Snapshot, name); {
	case len(meant) == 1 && (!ok || !ab.inProject(meant[0])):
		return ab.confirm(ctx, meant[0])
	case ok:
		return ab.add(ctx, target, true)
	}
	return nil
}

// confirm records an earlier anchor's code as it is now. What cannot be seen from here
// stays as it was, since another project or worktree may have it.
func (ab *anchorBuilder) confirm(ctx context.Context, a *anchor.Anchor) error {
	if ab.inProject(a) {
		finding, err := ab.finder.Find(a)
		if err != nil {
			return err
		}
		if finding.Freshness != protocol.Gone {
			return ab.add(ctx, finding.Target, a.Mentioned)
		}
	}
	if !slices.Contains(ab.anchors, a) {
		ab.anchors = append(ab.anchors, a)
	}
	return nil
}

func (ab *anchorBuilder) add(ctx context.Context, target anchor.Target, mentioned bool) error {
	if slices.ContainsFunc(ab.anchors, func(a *anchor.Anchor) bool { return a.ID() == target.ID() && ab.inProject(a) }) {
		return nil
	}
	a, err := ab.finder.Anchor(ctx, target, mentioned, ab.policy)
	if err != nil {
		return err
	}
	if ab.Position != nil {
		branch, fork := ab.Position(ctx)
		a.Unmerged = ab.finder.Unmerged(ctx, target, ab.policy, branch, fork)
	}
	if ab.scope != protocol.ProjectScope {
		a.Project = string(ab.keys[0])
	}
	ab.anchors = append(ab.anchors, a)
	return nil
}
