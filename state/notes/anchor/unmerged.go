package anchor

import (
	"context"
	"weak"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

// Unmerged says that an anchor's code was a branch's own work, which other checkouts did not have.
type Unmerged struct {
	Branch string `json:"branch"`
	// Before is the digest of the code at the branch's base, or "" if that did not have it.
	Before string `json:"before,omitempty"`
}

// Unmerged returns that of a target on a branch that left its base at the commit fork. It
// returns nil if that commit has the same code, or if that cannot be told.
func (f *Finder) Unmerged(ctx context.Context, t Target, p Policy, branch, fork string) *Unmerged {
	if t.File == nil || branch == "" || fork == "" {
		return nil
	}
	blob, err := p.History.BlobAt(ctx, fork, t.File.Path)
	if err != nil {
		return nil
	} else if blob.ID == "" {
		return &Unmerged{Branch: branch}
	}
	if text, err := f.Text(t.File); err != nil || blob.Holds(text) {
		return nil
	}
	contents, _ := p.History.Read(ctx, []string{blob.ID})
	text, present := contents[blob.ID]
	if !present {
		return nil
	}
	old := graph.Symbol{File: f.NewFile(blob.Path, []byte(text))}
	if t.Def != nil && old.File.Facts != nil {
		old.Def = old.File.Facts.Def(t.Def.Qualified)
	}
	if t.Def != nil && old.Def == nil {
		return &Unmerged{Branch: branch}
	}
	before, err := f.digestOf(old, blob.Path)
	if now, other := f.digestOf(t.Symbol, blob.Path); err != nil || other != nil || now == before {
		return nil
	}
	return &Unmerged{branch, before}
}

// Predates reports whether a finding is the code from before the work of the anchor's branch,
// in a checkout whose history has never had that work.
func (f *Finder) Predates(ctx context.Context, a *Anchor, found Finding, p Policy) (bool, error) {
	seen := weak.Make(f.Snapshot)
	if last := a.predated.Load(); last != nil && *last == seen {
		return true, nil
	}
	now := ""
	if found.Freshness != protocol.Gone {
		var err error
		if now, err = f.digestOf(found.Symbol, a.Path); err != nil {
			return false, err
		}
	}
	if now != a.Unmerged.Before || a.Code != "" && p.committed(ctx, a.Path, a.Code, versionsSearched) {
		return false, nil
	}
	a.predated.Store(&seen)
	return true, nil
}
