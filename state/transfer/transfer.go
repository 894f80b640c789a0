// Package transfer copies one store into another, knowing what the records mean.
//
// It adds three rules to [store.Copy]. A note goes with its whole history or not at all. Every agent
// ends with a name of its own. And from a store on this machine to a team's, only the parts that the
// user chose are copied: a record that is not known to be harmless belongs to some part.
//
// Both stores may be in use meanwhile. An [Inventory] is immutable.
package transfer

import (
	"context"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/agents"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes"
	"github.com/roost/roost/state/notes/project"
	"github.com/roost/roost/state/team"
)

// A Job is one copy.
type Job struct {
	From, To  store.Store
	Differing protocol.OnDiffering
	// Inventory is that of From. If it is set, only the parts that are named in Chosen are copied.
	Inventory *Inventory
	Chosen    []string
}

func isTeam(s store.Store) bool {
	_, remote := store.RemoteOf(s)
	return remote
}

// Uploads reports whether the job takes records off this machine.
func (j Job) Uploads() bool { return isTeam(j.To) && !isTeam(j.From) }

// Run copies, and reads the copy back.
func (j Job) Run(ctx context.Context) (protocol.Copied, error) {
	done, err := store.Copy{From: j.From, To: j.To, Differing: j.Differing, Layout: notes.Layout{}, Leave: j.leaves}.Run(ctx)
	if err == nil {
		done.Renamed, err = agents.ReconcileNames(ctx, j.To)
	}
	if err == nil && isTeam(j.To) {
		err = project.TellTeam(ctx, j.To)
	}
	return done, err
}

func (j Job) leaves(r store.Record) bool {
	if (isTeam(j.From) || isTeam(j.To)) && team.Stays(r.Zone, r.Key) {
		return true
	}
	return j.Inventory != nil && slices.ContainsFunc(j.Inventory.partsOf(r), func(part string) bool { return !slices.Contains(j.Chosen, part) })
}
