package folders

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/approval"
	"github.com/roost/roost/state/infra/store"
)

func (sy *Syncer) reviewRelease(ctx context.Context, c Selector) (approval.Proposal, error) {
	agent, r, err := sy.chosen(ctx, c, "claimed", func(l list) []row { return l.Claimed })
	if err != nil {
		return approval.Proposal{}, err
	}
	f, err := sy.folder(ctx, r.Key)
	if err != nil {
		return approval.Proposal{}, err
	}
	others := f.others(agent.UID)
	names, _, err := sy.names(ctx, others)
	return approval.Proposal{
		Question: fmt.Sprintf("Release %s's claim on a memory folder?", agent.Name),
		Facts:    append(r.facts(agent), protocol.Fact{Label: "then held by", Value: holders(f, names)}),
		Perform:  func(ctx context.Context) (protocol.Ruling, error) { return sy.release(ctx, agent, r.Key, others) },
	}, err
}

func holders(f folder, names []string) string {
	switch {
	case len(names) == 0:
		return "nobody, so roost will leave its files as they are"
	case len(names) == 1 && f.Files == unvetted:
		return names[0] + " alone, and roost will sync it for that agent once the files in it are adopted"
	case len(names) == 1:
		return names[0] + " alone, so roost will sync it for that agent, and set aside the files that are not that agent's"
	}
	slices.Sort(names)
	return strings.Join(names, ", ") + ", so it stays shared"
}

// release ends a claim, provided that the other claimants are those whom the person saw.
func (sy *Syncer) release(ctx context.Context, agent protocol.Agent, key string, others []string) (ruling protocol.Ruling, err error) {
	ctx, cancel := context.WithTimeout(ctx, syncLimit)
	defer cancel()
	unlock, err := sy.lockDir(key).lock(ctx)
	if err != nil {
		return ruling, err
	}
	defer unlock()
	err = sy.edit(ctx, folder{Key: key}, func(tx store.Tx, f *folder) error {
		if !slices.Equal(f.others(agent.UID), others) {
			return protocol.Refuse(protocol.Conflict, "the folder's claims changed in this very instant, so none was released; call memory_release again")
		}
		ruling.Changed = f.claimedBy(agent.UID)
		return f.unclaim(tx, agent.UID)
	})
	if ruling.Outcome = agent.Name + "'s claim was removed; a launch there would renew it"; !ruling.Changed {
		ruling.Outcome = agent.Name + "'s claim was already gone"
	}
	return ruling, err
}
