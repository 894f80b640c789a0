package folders

import (
	"context"
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/approval"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes"
)

func (sy *Syncer) reviewAdoption(ctx context.Context, c Selector) (approval.Proposal, error) {
	agent, r, err := sy.chosen(ctx, c, "adoptable", func(l list) []row { return l.Adoptable })
	if err != nil {
		return approval.Proposal{}, err
	}
	disk, err := sy.readFolder(ctx, r.Dir)
	if err != nil || disk.digest() != r.Content {
		return approval.Proposal{}, protocol.Refuse(protocol.Conflict, "the content of %q has changed since it was listed; call memory_folders for a new list", r.Dir)
	}
	f, err := sy.folder(ctx, r.Key)
	if err != nil {
		return approval.Proposal{}, err
	}
	strays, err := sy.strays(ctx, agent.UID, disk)
	if err != nil {
		return approval.Proposal{}, err
	}
	facts := append(r.facts(agent), protocol.Fact{Label: "files", Value: summary(strays)})
	if f.SetAsideFrom != "" {
		facts = append(facts, protocol.Fact{Label: "set aside from", Value: f.SetAsideFrom})
	}
	others, _, err := sy.names(ctx, f.others(agent.UID))
	if err != nil {
		return approval.Proposal{}, err
	}
	if len(others) > 0 {
		facts = append(facts, protocol.Fact{Label: "claimed by", Value: strings.Join(others, ", ") + ", who may have written these files"})
	}
	if f.heldBy(agent.UID) {
		facts = append(facts, protocol.Fact{Label: "then held by", Value: agent.Name + " alone, so roost will sync it for that agent"})
	}
	return approval.Proposal{
		Question: fmt.Sprintf("Copy a folder's memory into %s's record?", agent.Name),
		Facts:    facts,
		// What is copied is the very snapshot that was checked.
		Perform: func(ctx context.Context) (protocol.Ruling, error) { return sy.adopt(ctx, agent, f, disk, strays) },
	}, nil
}

func summary(names []string) string {
	const most = 8
	text := fmt.Sprintf("%d %q", len(names), names[:min(most, len(names))])
	if len(names) > most {
		text = strings.TrimSuffix(text, "]") + " …]"
	}
	return text
}

// adopt copies strays into the record. Where that has another text at a path, both are
// kept. The folder's keeps the path only if the agent works in that folder, as in a sync.
func (sy *Syncer) adopt(ctx context.Context, agent protocol.Agent, f folder, disk snapshot, strays []string) (protocol.Ruling, error) {
	inUse := f.heldBy(agent.UID)
	write := func(ftx notes.FileTx, name string) error {
		winner := disk.files[name]
		loser, err := recorded(ftx, name)
		switch {
		case err != nil || loser.digest == winner.digest:
			return err
		case loser.digest != "" && !inUse:
			return keepBeside(ftx, name, winner)
		}
		if err := ftx.Put(name, winner.content); err != nil || loser.digest == "" {
			return err
		}
		return keepBeside(ftx, name, loser)
	}
	err := sy.writeRecord(agent, strays, disk, write, func(batch func(store.Tx) error) error {
		return sy.cfg.Store.Update(ctx, notes.FileZones(agent.UID), batch)
	})
	if err != nil {
		return protocol.Ruling{}, err
	}
	if inUse {
		sy.syncOrLog(ctx, agent.UID, f.Dir) // before another file appears, and renews the notExclusive
	}
	return protocol.Ruling{Outcome: fmt.Sprintf("copied into %s's record: %s", agent.Name, summary(strays)), Changed: len(strays) > 0}, nil
}
