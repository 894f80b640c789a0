package tools

import (
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

// worthTelling makes one of the overlaps that are about the same collision. A use that breaks the merge says
// which side did what, so it stands for the break, and gains its message.
func worthTelling(overlaps []protocol.Overlap) (told []protocol.Overlap) {
	type place struct{ with, id, user string }
	failing := map[place]int{}
	for _, o := range overlaps { // in which conflicts and breaks come first
		at := place{o.With, o.ID, o.User}
		switch i, fails := failing[at]; {
		case o.Kind.FailsMerge() || !fails:
			if told = append(told, o); o.Kind.FailsMerge() {
				failing[at] = len(told) - 1
			}
		case told[i].Message != "":
			told[i].Kind, told[i].Change = o.Kind, o.Change
		}
	}
	return told
}

// overlapText tells an overlap to the worktree that it belongs to.
func overlapText(o protocol.Overlap) string {
	did := "changes"
	switch o.Change {
	case protocol.Removed:
		did = "removes"
	case protocol.SignatureChanged:
		did = "changes the signature of"
	}
	var what string
	switch {
	case o.Kind == protocol.Conflicts:
		what = "conflicts with your work in " + o.ID
	case o.Kind == protocol.Breaks:
		what = "merges with your work, but that breaks " + breakText(o)
	case o.Kind == protocol.BothChange:
		what = "also changes " + o.ID
	case o.Kind == protocol.TheyChange:
		what = did + " " + o.ID
	case o.Kind == protocol.WeUse:
		what = fmt.Sprintf("%s %s, and your %s has a new use of it", did, o.ID, o.User) + outcomeText(o)
	case o.Change == "":
		what = fmt.Sprintf("has a new use of %s in %s", o.ID, o.User)
	default:
		what = fmt.Sprintf("has a new use of %s in %s, and your worktree %s", o.ID, o.User, strings.Replace(did+" it", "the signature of it", "its signature", 1)) + outcomeText(o)
	}
	return "overlap: " + oneLine(o.With+" "+what)
}

// collision tells an overlap to anyone.
func collision(o protocol.Overlap) string {
	switch o.Kind {
	case protocol.Conflicts:
		return "conflict in " + o.ID
	case protocol.Breaks:
		return "the merge breaks " + breakText(o)
	case protocol.BothChange:
		return "both change " + o.ID
	}
	users, changer := "here", "there"
	if o.Kind == protocol.TheyUse {
		users, changer = changer, users
	}
	fate := "has a new signature"
	if o.Change == protocol.Removed {
		fate = "is removed"
	}
	return fmt.Sprintf("%s %s %s, and %s newly uses it %s", o.ID, fate, changer, o.User, users) + outcomeText(o)
}

// breakText says what a merge breaks, and how.
func breakText(o protocol.Overlap) string {
	if o.ID != o.User {
		return o.User + ", through " + o.ID + saidByCheck(o)
	}
	return o.User + saidByCheck(o)
}

// outcomeText ends the line of a use that [worthTelling] has joined with its break.
func outcomeText(o protocol.Overlap) string {
	if o.Message == "" {
		return ""
	}
	return ", so the merge breaks" + saidByCheck(o)
}

func saidByCheck(o protocol.Overlap) string {
	const widest = 160
	if o.Message == "" {
		return ""
	}
	return ": " + graph.Clip([]byte(o.Message), widest)
}
