package peers

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/infra/store"
)

const (
	// leaseLife is how long others still show a machine that has gone silent.
	leaseLife  = 30 * time.Second
	renewEvery = leaseLife / 3
	// sharePace is the least time between two writes of reports, and between two fetches.
	sharePace = 250 * time.Millisecond
	// firstFetch bounds the wait of a call that needs the other machines' reports.
	firstFetch = time.Second
)

// A Team is how a tracker reaches those of other machines, through its store.
type Team struct {
	Machine Machine
	// Owner tells this owner from the others on its machine, and is its successor's too.
	Owner string
	// Project returns a name that all clones of a checkout have, on any machine.
	Project func(context.Context, registry.Location) (string, error)
	// Fault is the store's. See [store.Remote].
	Fault func() error
}

// A teamLink is one clone's connection to its team's zone of leases and reports on the project.
type teamLink struct {
	zone   store.Zone
	clone  string
	mirror *store.Mirror[*teamRecords]

	// The project's scanning semaphore guards remote, which has each worktree of another clone.
	remote map[foreignKey]*footprint
	// The tracker's lock guards shown, the reports that the last scan used.
	shown []*report
	// Only the goroutine that shares uses the rest.
	sent    []string
	renewed time.Time
}

type foreignKey struct{ machine, dir string }

// teamName returns what a team calls a checkout's project, or "" without a team.
func (t *Tracker) teamName(team *Team, history git.History) string {
	if team == nil {
		return ""
	}
	name, err := team.Project(context.Background(), history.Location)
	if err != nil {
		t.cfg.Log.Warn("a project is not shared with the team", "project", history.Main, "cause", err)
		name = digest([]byte(team.Machine.ID + history.Main))
	}
	return name + ":" + strings.TrimPrefix(history.Dir, history.Root)
}

func (t *Tracker) newTeamLink(name, key string) *teamLink {
	team := t.cfg.Team
	x := &teamLink{zone: store.Zone("team-peers:" + name), clone: digest([]byte(team.Machine.ID + "\x00" + team.Owner + "\x00" + key))}
	x.mirror = store.NewMirror(t.cfg.Store, x.zone, newTeamRecords(func() { t.scanDue.Raise() }))
	x.mirror.Pace = sharePace
	return x
}

func digest(data []byte) string { return fmt.Sprintf("%x", xxh3.Hash128(data).Bytes()) }

func (x *teamLink) live(now time.Time) (live []*report) {
	x.mirror.Peek(func(b *teamRecords) { live = b.live(x.clone, now) })
	return live
}

// FetchTeam loads the other machines' reports on the project around a folder, which takes a moment
// the first time. It reports whether they may be out of date.
func (t *Tracker) FetchTeam(ctx context.Context, dir string) (behind bool) {
	if t.cfg.Team == nil {
		return false
	}
	w, err := t.locate(dir)
	if err != nil {
		return false // Overview reports it
	}
	mirror := w.project.teamLink.mirror
	if mirror.Peek(func(*teamRecords) {}) {
		return t.cfg.Team.Fault() != nil
	}
	ctx, cancel := context.WithTimeout(ctx, firstFetch)
	defer cancel()
	behind, _ = mirror.Recent(ctx, func(*teamRecords) error { return nil })
	return behind
}

// foreign returns the footprints of other clones' worktrees, from memory. A worktree stays
// the same one while it is reported, so that no overlap with it is news twice. The caller
// holds p.scanning.
func (p *project) foreign() (footprints []*footprint) {
	x, t := p.teamLink, p.tracker
	if x == nil {
		return nil
	}
	live, remote := x.live(t.cfg.Now()), map[foreignKey]*footprint{}
	for _, r := range live {
		// The owner of another channel may follow the same worktrees.
		key := foreignKey{r.Machine.ID, r.Dir}
		if remote[key] != nil || key.machine == t.cfg.Team.Machine.ID && slices.ContainsFunc(p.members, func(w *worktree) bool { return w.history.Dir == r.Dir }) {
			continue
		}
		f := x.remote[key]
		if f == nil {
			f = &footprint{worktree: p.foreignWorktree(r)}
		}
		if f.report != r {
			f = newFootprint(f.worktree, position{branch: r.Branch, commits: r.Commits}, &r.Set)
			f.report, f.problem = r, r.Problem
		}
		remote[key], footprints = f, append(footprints, f)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	x.remote, x.shown = remote, live
	return footprints
}

func (p *project) foreignWorktree(r *report) *worktree {
	return &worktree{project: p, history: git.History{Dir: r.Dir}, machine: r.Machine}
}

// share writes each project's reports as they change, renews their leases, and deletes them at the
// end. It also starts a scan when another machine's lease runs out, which causes no event.
func (t *Tracker) share(ctx context.Context) {
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for ctx.Err() == nil {
		changed := false
		select {
		case <-t.shareDue:
			changed = true
		case <-tick.C:
		case <-ctx.Done():
		}
		for _, p := range t.active() {
			live := p.teamLink.live(t.cfg.Now())
			t.mu.Lock()
			if !slices.Equal(live, p.teamLink.shown) {
				t.scanDue.Raise()
			}
			t.mu.Unlock()
			if changed || time.Since(p.teamLink.renewed) >= renewEvery {
				p.writeReports(ctx, p.reports())
			}
		}
		select {
		case <-time.After(sharePace):
		case <-ctx.Done():
		}
	}
	for _, p := range t.active() {
		p.writeReports(context.WithoutCancel(ctx), nil)
	}
}

// reports returns, by key, one for each worktree that has a client or changes.
func (p *project) reports() map[string][]byte {
	t := p.tracker
	t.mu.Lock()
	r := t.overview(&worktree{project: p}, p.state)
	t.mu.Unlock()
	reports := map[string][]byte{}
	for _, s := range r.state {
		if clients := r.clients[s.worktree]; !s.worktree.isForeign() && len(clients)+len(s.ids) > 0 {
			encoded, _ := json.Marshal(newReport(t.cfg.Team.Machine, s, clients, r.tenants[s.worktree].agent)) // plain data always encodes
			reports[reportPrefix+p.teamLink.clone+"/"+digest(encoded)] = encoded
		}
	}
	return reports
}

// writeReports writes the reports if they have changed or their lease is due. After a
// failure it is due again at the next tick.
func (p *project) writeReports(ctx context.Context, reports map[string][]byte) {
	t, x, keys := p.tracker, p.teamLink, slices.Sorted(maps.Keys(reports))
	if t.cfg.ReadOnly || slices.Equal(keys, x.sent) && (keys == nil || time.Since(x.renewed) < renewEvery) {
		return
	}
	err := t.cfg.Team.Fault()
	if err == nil {
		err = t.cfg.Store.Update(ctx, []store.Zone{x.zone}, func(tx store.Tx) error {
			now := t.cfg.Now()
			return renew(tx, x.zone, x.clone, reports, now, now.Add(leaseLife))
		})
	}
	if err != nil {
		x.renewed = time.Time{}
		t.cfg.Log.Debug("the team is not told of a project's changes", "project", p.shared.Main, "cause", err)
		return
	}
	x.sent, x.renewed = keys, time.Now()
}
