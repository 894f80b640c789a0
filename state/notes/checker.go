package notes

import (
	"context"
	"errors"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/notes/anchor"
)

// How near a note is to some code, by what the note is about.
const (
	theCode   = 1.0
	aPart     = 0.8 // a member of it, or something in that file or folder
	theWhole  = 0.6 // the type or the file around it
	neighbour = 0.45
	theFolder = 0.25
)

// errNoSnapshot says that a note cannot be described without looking at the code.
var errNoSnapshot = errors.New("the note is about code")

// A checker compares notes with one snapshot of the caller's checkout, during one call.
type checker struct {
	access
	// finder is nil while no note has needed the code.
	finder *anchor.Finder
}

// describe returns a note with its freshness, which is that of its stalest anchor.
func (ch checker) describe(n *note) (protocol.Note, error) {
	order := []protocol.Freshness{protocol.Unanchored, protocol.Fresh, protocol.Unmerged, protocol.Changed, protocol.Gone}
	described, stalest := n.describe(), 0
	for i, a := range n.Anchors {
		if !ch.inProject(a) {
			continue
		}
		if ch.finder == nil {
			return described, errNoSnapshot
		}
		finding, err := ch.finder.Find(a)
		if err != nil {
			return described, err
		}
		shown := &described.Anchors[i]
		shown.Freshness, shown.Diff = finding.Freshness, finding.Diff
		if finding.Freshness != protocol.Gone && finding.ID() != shown.ID {
			shown.ID, shown.Was = finding.ID(), shown.ID
		}
		if err := ch.addBranch(a, finding, shown); err != nil {
			return described, err
		}
		stalest = max(stalest, slices.Index(order, shown.Freshness))
	}
	described.Freshness = order[stalest]
	return described, nil
}

// addBranch says of an anchor that differs from the code here that it was written on another branch, if it was.
func (ch checker) addBranch(a *anchor.Anchor, finding anchor.Finding, shown *protocol.Anchor) error {
	if a.Unmerged == nil || finding.Freshness == protocol.Fresh || ch.Position == nil {
		return nil
	}
	ctx := context.Background() // git has a time limit of its own
	if own, _ := ch.Position(ctx); own == a.Unmerged.Branch {
		return nil
	}
	shown.Branch = a.Unmerged.Branch
	predates, err := ch.finder.Predates(ctx, a, finding, ch.policy)
	if predates {
		shown.Freshness, shown.Diff = protocol.Unmerged, ""
	}
	return err
}

// withoutPrivateDiffs drops each diff whose old text may not be shown. See [anchor.Policy].
func (ch checker) withoutPrivateDiffs(n *note, described protocol.Note) protocol.Note {
	for i, a := range n.Anchors {
		// Git is asked only about an anchor of roost 0.1.0, and has a time limit of its own.
		if shown := &described.Anchors[i]; shown.Diff != "" && !ch.policy.MayShow(context.Background(), ch.finder.Snapshot, a) {
			shown.Diff = ""
		}
	}
	return described
}

// matching returns the notes to which score gives more than zero, each with the best score of its
// anchors. worth is a cheap test that spares looking for an anchor's code.
func (ch checker) matching(lists [][]*note, worth func(*anchor.Anchor) bool, score func(*anchor.Anchor, anchor.Finding) float32) ([]match, error) {
	var matches []match
	for _, list := range lists {
		for _, n := range list {
			var best float32
			for _, a := range n.Anchors {
				if !ch.inProject(a) || !worth(a) {
					continue
				}
				finding, err := ch.finder.Find(a)
				if err != nil {
					return nil, err
				}
				best = max(best, score(a, finding))
			}
			if best > 0 {
				matches = append(matches, match{n, best})
			}
		}
	}
	return matches, nil
}

// nearness compares the code that was asked about with where an anchor was found.
func nearness(asked anchor.Target, found anchor.Finding) float32 {
	switch {
	case found.Freshness == protocol.Gone:
		return 0
	case asked == found.Target:
		return theCode
	case asked.Holds(found.Target):
		return aPart
	case !found.Overlaps(asked):
		return 0
	case found.File == nil:
		return theFolder
	}
	return theWhole
}

// near returns the notes about the named code or what is next to it in the graph. A
// name may also be one that the code has lost, so that notes on what is gone are found.
func (ch checker) near(ctx context.Context, lists [][]*note, names []string) ([]match, error) {
	var targets []anchor.Target
	neighbours, files := map[graph.Symbol]bool{}, map[string]bool{}
	for _, name := range names {
		target, err := anchor.Resolve(ch.finder.Snapshot, name)
		if err != nil && protocol.AsRefusal(err).Code == protocol.NotFound && ch.anyWasNamed(lists, name) {
			continue
		} else if err != nil {
			return nil, err
		}
		around, err := target.Neighbours(ctx, ch.finder.Snapshot)
		if err != nil {
			return nil, err
		}
		for _, symbol := range around {
			neighbours[symbol], files[symbol.File.Path] = true, true
		}
		targets = append(targets, target)
	}
	was := func(a *anchor.Anchor) bool { return slices.ContainsFunc(names, a.Answers) }
	return ch.matching(lists, func(a *anchor.Anchor) bool {
		return files[a.Path] || was(a) || slices.ContainsFunc(targets, func(t anchor.Target) bool { return a.MayConcern(ch.finder.Snapshot, t) })
	}, func(a *anchor.Anchor, found anchor.Finding) (score float32) {
		switch {
		case found.ID() != a.ID() && was(a):
			score = aPart
		case neighbours[found.Symbol]:
			score = neighbour
		}
		for _, target := range targets {
			score = max(score, nearness(target, found))
		}
		return score
	})
}

func (ch checker) anyWasNamed(lists [][]*note, name string) bool {
	return slices.ContainsFunc(slices.Concat(lists...), func(n *note) bool {
		return slices.ContainsFunc(n.Anchors, func(a *anchor.Anchor) bool { return ch.inProject(a) && a.Answers(name) })
	})
}
