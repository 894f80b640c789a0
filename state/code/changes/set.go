// Package changes says how a checkout differs from a commit, definition by definition.
//
// It compares a snapshot with the commit's own objects and never asks git about the
// working tree. So uncommitted and untracked files count, no filter runs, and an edit
// costs no git process once the old version of its file has been read. Comments and
// layout are no change.
//
// A [Set] is immutable. Everything else is safe for concurrent use.
package changes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// A Set is all that a checkout changes. It has ids and hashes, and no source.
type Set struct {
	// Changes are in the order of their files, and within one in source order.
	Changes []Change
	// Uses are those that the checkout adds or changes, of its own definitions.
	Uses []Use
	// Untraced are the changed files that are not parsed, or only in part.
	Untraced []string
	// Deleted are the files that are gone. Changes has one of them only if it defined nothing.
	Deleted []string
	// Claims are the added definitions whose name no other file of their module may have.
	Claims []Claim
}

// A Change is one definition that differs, or with no Qualified the rest of a file.
type Change struct {
	Path, Qualified string
	Kind            protocol.ChangeKind
	// From is the file that it moved from, if it did.
	From string
	// code and signature are hashes of what it is now, or was last.
	code, signature uint64
}

// A Use is a mention of the definition Target by User. Both are ids.
type Use struct{ Target, User string }

// A Claim says that the definition ID takes a Name which only one definition may have. Two
// worktrees that claim one name collide, even in different files.
type Claim struct{ Name, ID string }

// ID returns the id that it has now, or had last.
func (c Change) ID() string { return id(c.Path, c.Qualified) }

// BaseID returns the id that it has at the base, or else [Change.ID].
func (c Change) BaseID() string { return id(cmp.Or(c.From, c.Path), c.Qualified) }

func id(path, qualified string) string {
	if qualified == "" {
		return path
	}
	return lang.ID(path, qualified)
}

// Breaks reports whether code that was written for the base may no longer fit.
func (c Change) Breaks() bool {
	return c.Kind == protocol.Removed || c.Kind == protocol.SignatureChanged
}

// SameCode reports whether two changes to one definition have the same outcome.
func (c Change) SameCode(other Change) bool {
	if c.Kind == protocol.Removed || other.Kind == protocol.Removed {
		return c.Kind == other.Kind
	}
	return c.code == other.code
}

// SameSignature reports whether two changes to one definition leave it one signature.
func (c Change) SameSignature(other Change) bool {
	return c.Kind != protocol.Removed && other.Kind != protocol.Removed && c.signature == other.signature
}

// Describe returns the change as a tool shows it.
func (c Change) Describe() protocol.Change {
	described := protocol.Change{ID: c.ID(), Change: c.Kind}
	if c.From != "" {
		described.Was = c.BaseID()
	}
	return described
}

// Symbol returns what changed, if the snapshot that it was found in still has it.
func (c Change) Symbol(s *graph.Snapshot) (graph.Symbol, bool) {
	f := s.File(c.Path)
	if f == nil || f.Facts == nil {
		return graph.Symbol{File: f}, f != nil && c.Qualified == "" && graph.IsTraced(f)
	}
	symbol := graph.Symbol{File: f, Def: f.Facts.Def(c.Qualified)}
	return symbol, symbol.Def != nil || c.Qualified == ""
}

// compare returns how a definition differs from an earlier version, if it does.
func (c Change) compare(before Change) (kind protocol.ChangeKind, differs bool) {
	switch {
	case c.signature != before.signature:
		return protocol.SignatureChanged, true
	case c.code != before.code:
		return protocol.BodyChanged, true
	}
	return protocol.Moved, false
}

// joinMoves makes one change of a definition that left a file and came up in another
// of its module, since its users see no difference.
func (set *Set) joinMoves(s *graph.Snapshot) {
	removed := map[string][]Change{}
	for _, c := range set.Changes {
		if c.Kind == protocol.Removed && c.Qualified != "" {
			removed[c.Qualified] = append(removed[c.Qualified], c)
		}
	}
	moved := map[Change]bool{}
	for i, c := range set.Changes {
		for _, before := range removed[c.Qualified] {
			if c.Kind == protocol.Added && !moved[before] && s.SameModule(s.File(c.Path), before.Path) {
				c.Kind, _ = c.compare(before)
				c.From, moved[before] = before.Path, true
				set.Changes[i] = c
			}
		}
	}
	set.Changes = slices.DeleteFunc(set.Changes, func(c Change) bool { return moved[c] })
}

// addClaims finds the claims among the changes, whose moves are joined already.
func (set *Set) addClaims(s *graph.Snapshot) error {
	for _, c := range set.Changes {
		symbol, ok := c.Symbol(s)
		if c.Kind != protocol.Added || !ok || symbol.Def == nil || symbol.Def.Name == "_" || strings.Contains(c.Qualified, "~") {
			continue
		}
		dir, name := path.Split(c.Path)
		if neighbour := dir + "other_" + name; !s.SameModule(symbol.File, neighbour) || s.Foreign(symbol.File) {
			continue
		}
		entry, err := s.Entry(symbol)
		if err != nil {
			return err
		}
		if entry != lang.OnLoad { // each file may have its own init
			set.Claims = append(set.Claims, Claim{Name: dir + " " + s.Qualifier(symbol.File) + " " + c.Qualified, ID: c.ID()})
		}
	}
	return nil
}
