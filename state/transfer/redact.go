package transfer

import (
	"context"

	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes"
	"github.com/roost/roost/state/notes/anchor"
)

// An anchoredText is what decides whether an anchor's text may be uploaded.
type anchoredText struct{ project, path, code string }

// redact returns a record's value without the text that roost 0.1.0 kept in anchors and
// [anchor.Policy] does not allow. In a project with no known checkout, no text counts as committed.
func (inv *Inventory) redact(ctx context.Context, r store.Record) []byte {
	return notes.Redact(r, func(project string, a *anchor.Anchor) bool {
		if (anchor.Policy{Secrets: inv.secrets}).MayShow(ctx, nil, a) {
			return true
		}
		text := anchoredText{project, a.Path, a.Code}
		allowed, known := inv.allowed[text]
		if !known {
			checkout := inv.checkouts[inv.names[project]]
			allowed = anchor.Policy{History: git.History{Location: checkout, Dir: checkout.Root}, Secrets: inv.secrets}.MayShow(ctx, nil, a)
			inv.allowed[text] = allowed
		}
		return allowed
	})
}
