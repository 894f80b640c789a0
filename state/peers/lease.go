package peers

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/state/code/changes"
	"github.com/roost/roost/state/infra/store"
)

// A project's zone in a team's store has these keys, so that a renewal is a small write:
//
//	lease/CLONE          a [lease]
//	report/CLONE/DIGEST  a [report]
const (
	leasePrefix  = "lease/"
	reportPrefix = "report/"
)

// A lease says that an owner still follows one clone of a project.
type lease struct {
	// Expires is by the store's clock.
	Expires time.Time `json:"expires"`
	// Reports are the keys of those that it has now.
	Reports []string `json:"reports"`
}

// A Machine is a host in a team.
type Machine struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// A report is what other machines are told of one worktree.
type report struct {
	Machine Machine  `json:"machine"`
	Dir     string   `json:"dir"`
	Branch  string   `json:"branch,omitempty"`
	Clients []Client `json:"clients,omitempty"`
	// Agent is the one that the worktree is named after, connected or not.
	Agent   string      `json:"agent,omitempty"`
	Problem string      `json:"problem,omitempty"`
	Set     changes.Set `json:"set"`
	// Commits and Since are those of its [worktreeState].
	Commits []string               `json:"commits,omitempty"`
	Since   map[string]changes.Set `json:"since,omitempty"`
}

// mostReported bounds each list of a report, so that a vendored library floods nobody.
const mostReported = 5000

func abridged(set *changes.Set) changes.Set {
	return changes.Set{
		Changes: set.Changes[:min(len(set.Changes), mostReported)],
		Uses:    set.Uses[:min(len(set.Uses), mostReported)],
		Claims:  set.Claims[:min(len(set.Claims), mostReported)],
	}
}

func newReport(machine Machine, s worktreeState, clients []Client, agent string) report {
	r := report{
		Machine: machine, Dir: s.worktree.history.Dir, Branch: s.branch, Agent: agent, Problem: s.problem,
		Set: abridged(s.set), Commits: s.commits, Since: map[string]changes.Set{},
	}
	for commit, set := range s.since {
		r.Since[commit] = abridged(set)
	}
	for _, c := range clients {
		r.Clients = append(r.Clients, Client{Agent: c.Agent, Program: c.Program})
	}
	return r
}

// teamRecords are a project's leases and reports, in memory. They are a [store.Replica].
type teamRecords struct {
	leases  map[string]lease
	reports map[string]*report
	// reported is called when a report comes or goes.
	reported func()
}

func newTeamRecords(reported func()) *teamRecords {
	return &teamRecords{map[string]lease{}, map[string]*report{}, reported}
}

func (b *teamRecords) Reset() {
	clear(b.leases)
	clear(b.reports)
}

// Apply drops a record that it cannot read, as it does one that was deleted.
func (b *teamRecords) Apply(change store.Change) {
	if clone, isLease := strings.CutPrefix(change.Key, leasePrefix); isLease {
		b.leases[clone], _ = store.Decode[lease]("", change.Key, change.Value)
		if change.Value == nil {
			delete(b.leases, clone)
		}
		return
	}
	if r, err := store.Decode[report]("", change.Key, change.Value); err == nil {
		b.reports[change.Key] = &r
	} else {
		delete(b.reports, change.Key)
	}
	b.reported()
}

// live returns the reports of the other clones whose leases hold, in a steady order.
func (b *teamRecords) live(own string, now time.Time) (live []*report) {
	for _, clone := range slices.Sorted(maps.Keys(b.leases)) {
		if l := b.leases[clone]; clone != own && now.Before(l.Expires) {
			for _, key := range l.Reports {
				if r := b.reports[key]; r != nil {
					live = append(live, r)
				}
			}
		}
	}
	slices.SortStableFunc(live, func(a, b *report) int {
		return cmp.Or(cmp.Compare(a.Machine.Name, b.Machine.Name), cmp.Compare(a.Dir, b.Dir))
	})
	return live
}

// renew replaces a clone's lease and reports. It drops a lease that has no reports, and
// those of others that have run out.
func renew(tx store.Tx, zone store.Zone, clone string, reports map[string][]byte, now, expires time.Time) error {
	own, kept := leasePrefix+clone, map[string]bool{}
	var over []string
	err := store.ScanJSON(tx, zone, leasePrefix, func(key string, l lease) {
		if key != own && now.Before(l.Expires) {
			return
		}
		over = append(over, key)
		for _, report := range l.Reports {
			if kept[report] = reports[report] != nil; !kept[report] {
				over = append(over, report)
			}
		}
	})
	if err == nil {
		err = store.DeleteKeys(tx, zone, over)
	}
	for key, encoded := range reports {
		if err == nil && !kept[key] {
			err = tx.Put(zone, key, encoded)
		}
	}
	if err != nil || len(reports) == 0 {
		return err
	}
	return store.PutJSON(tx, zone, own, lease{expires, slices.Sorted(maps.Keys(reports))})
}
