// Package transfer copies one store into another, knowing what the records mean.
//
// It adds three rules to [store.Copy]. A note goes with its whole history or not at all. Every agent
// ends with a name of its own. And from a store on this machine to a team's, only the parts that the
// user chose are copied: a record that is not known to be harmless belongs to some part. They go
// without the secrets and the uncommitted text that roost 0.1.0 let into notes.
//
// Both stores may be in use meanwhile. An [Inventory] is not safe for concurrent use.
package transfer

import (
	"context"
	"maps"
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
	// Inventory is that of From, and an upload needs it. If it is set, only the parts that are
	// named in Chosen are copied, unless All is set.
	Inventory *Inventory
	Chosen    []string
	All       bool
}

func isTeam(s store.Store) bool {
	_, remote := store.RemoteOf(s)
	return remote
}

// Uploads reports whether the job takes records off this machine.
func (j Job) Uploads() bool { return isTeam(j.To) && !isTeam(j.From) }

// Run copies, and reads the copy back.
func (j Job) Run(ctx context.Context) (protocol.Copied, error) {
	job := store.Copy{From: j.From, To: j.To, Differing: j.Differing, Layout: notes.Layout{}, Leave: j.leaves}
	withheld := map[string]bool{}
	if j.Uploads() {
		job.Rewrite = func(r store.Record) []byte { return j.Inventory.redact(ctx, r) }
		job.Leave = func(r store.Record) bool {
			if j.leaves(r) {
				return true
			}
			note, _ := notes.Inspect(r)
			hasSecret := note.CheckSecrets(ctx, j.Inventory.secrets) != nil
			if hasSecret {
				id, _ := job.Layout.Unit(r)
				withheld[id] = true
			}
			return hasSecret
		}
	}
	done, err := job.Run(ctx)
	if done.Withheld = slices.Sorted(maps.Keys(withheld)); err == nil {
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
	return j.Inventory != nil && !j.All && slices.ContainsFunc(j.Inventory.partsOf(r), func(part string) bool { return !slices.Contains(j.Chosen, part) })
}
