package peers

import (
	"context"
	"errors"
	"strings"

	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/store"
)

// forwardToTeam takes over the messages that came along when an embedded store was copied.
func (box *mailbox) forwardToTeam(ctx context.Context, from store.Zone) error {
	return box.takeOver(ctx, from, func(m *Message) bool {
		if !strings.HasPrefix(strings.TrimPrefix(string(m.To), readPrefix), string(agentAddress(""))) {
			m.Machine = box.machine
		}
		return true
	})
}

// forwardFromTeam takes over those that came along when a team's store was, but for the
// ones to another machine's worktrees, whose paths may be in use here too.
func (t *Tracker) forwardFromTeam(ctx context.Context, box *mailbox, history git.History) error {
	if t.cfg.FormerTeam == nil {
		return nil
	}
	if copied, err := box.store.Zones(ctx, teamMailZone); err != nil || len(copied) == 0 {
		return err
	}
	team, err := t.cfg.FormerTeam()
	if err != nil {
		return err
	}
	return box.takeOver(ctx, store.Zone(teamMailZone+t.teamName(team, history)), func(m *Message) bool {
		ours := m.Machine == "" || m.Machine == team.Machine.ID
		m.Machine = ""
		return ours
	})
}

// takeOver moves to the mailbox those of a zone's messages that readdress accepts.
func (box *mailbox) takeOver(ctx context.Context, from store.Zone, readdress func(*Message) bool) error {
	return box.store.Update(ctx, []store.Zone{box.zone, from}, func(tx store.Tx) error {
		var messages []Message
		err := store.ScanJSON(tx, from, "", func(_ string, m Message) { messages = append(messages, m) })
		for _, m := range messages {
			if err == nil && readdress(&m) {
				err = errors.Join(store.PutJSON(tx, box.zone, m.ID, m), tx.Delete(from, m.ID))
			}
		}
		return err
	})
}
