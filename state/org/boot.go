package org

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/jsonfile"
	"github.com/roost/roost/state/org/chart"
	"github.com/roost/roost/state/org/vault"
)

// A boot is what an owner found when it started.
type boot struct {
	at    time.Time
	roots chart.Roots
	// rootsFault is "" if agents.json was sound or absent.
	rootsFault string
	// files has each organization's, or nil for one that was broken.
	files map[string]*chart.File

	// proofs is complete once listed is closed.
	listed chan struct{}
	proofs map[vault.Holder]*proof

	mu        sync.Mutex
	snapshots map[string]*chart.Snapshot
}

// A proof is the one attempt to promote a copy.
type proof struct {
	done    chan struct{}
	failure error
}

// readAtBoot takes the text of the files now, and returns the function that parses it.
func (g *Gate) readAtBoot() func() *boot {
	b := &boot{
		at: g.cfg.Now(), files: map[string]*chart.File{}, snapshots: map[string]*chart.Snapshot{},
		listed: make(chan struct{}), proofs: map[vault.Holder]*proof{},
	}
	roots, err := jsonfile.Read(filepath.Join(g.cfg.RoostHome, "agents.json"))
	texts := map[string][]byte{}
	for _, org := range g.List() {
		texts[org], _ = jsonfile.Read(g.orgPath(org)) // each use of it says what is wrong
	}
	return func() *boot {
		if err == nil {
			b.roots, err = chart.ParseRoots(roots)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			b.rootsFault = fmt.Sprintf("agents.json was broken at boot, so no root agent is copied: %v; mend it, and run `roost restart`", err)
			g.cfg.Log.Warn(b.rootsFault)
		}
		for org, text := range texts {
			b.files[org], _ = chart.ParseFile(text)
			b.snapshots[org] = chart.Copy(b.roots, org, b.files[org])
		}
		return b
	}
}

// snapshot is empty for an organization that is newer than the owner.
func (b *boot) snapshot(org string) *chart.Snapshot {
	b.mu.Lock()
	defer b.mu.Unlock()
	if s := b.snapshots[org]; s != nil {
		return s
	}
	return &chart.Snapshot{}
}

// faults says what an organization's user should mend in agents.json.
func (b *boot) faults() (faults []string) {
	if b.rootsFault != "" {
		return []string{b.rootsFault}
	}
	for name, root := range b.roots.Agents {
		if slices.ContainsFunc(root.ExcludeOrgs, func(org string) bool { _, known := b.files[org]; return !known }) {
			faults = append(faults, fmt.Sprintf("the excludeOrgs of %s names an organization that had no file at boot; check its spelling", name))
		}
	}
	slices.Sort(faults)
	return faults
}

// promoteAll starts a proof for each copy whose bindings cover its services, all at once.
func (g *Gate) promoteAll(ctx context.Context) {
	b := g.booted()
	defer close(b.listed)
	if len(b.files) == 0 {
		return // and the store stays closed
	}
	orgs, err := g.vault.Orgs(ctx)
	for _, org := range orgs {
		if b.files[org] == nil {
			continue
		}
		c := g.chartOf(org, b.files[org])
		all, unread := g.vault.All(ctx, org)
		err = errors.Join(err, unread)
		for instance, bindings := range all {
			h := vault.Holder{Org: org, Instance: instance}
			if m, err := c.Member(instance); err == nil && !m.Own && covers(h, m, bindings) == nil && !b.predates(bindings) {
				p := &proof{done: make(chan struct{})}
				b.proofs[h] = p
				g.tasks.Go(func() { g.promote(ctx, c, m, bindings, p) })
			}
		}
	}
	if err != nil && ctx.Err() == nil {
		g.cfg.Log.Warn("the bindings could not be read at boot, so their copies stay unbound", "code", protocol.AsRefusal(err).Code)
	}
}

// predates reports whether one of the bindings was approved after boot.
func (b *boot) predates(bindings vault.Bindings) bool {
	for _, binding := range bindings {
		if binding.Approved.After(b.at) {
			return true
		}
	}
	return false
}

func (g *Gate) promote(ctx context.Context, c *chart.Chart, m chart.Member, bindings vault.Bindings, p *proof) {
	defer close(p.done)
	held, err := g.boundCredentials(c, m, bindings)
	if err == nil {
		err = held.prove(ctx)
	}
	if p.failure = err; ctx.Err() != nil {
		return
	}
	if b := g.booted(); err == nil {
		b.mu.Lock()
		b.snapshots[c.Org] = b.snapshots[c.Org].Promote(m.Instance, generations(bindings))
		b.mu.Unlock()
	}
	g.record(ctx, protocol.AuditEntry{Action: protocol.AuditPromote, Org: c.Org, Instance: m.Instance}, err)
}

// promoted says why a copy's bindings, which cover its services, have not promoted it.
// It waits for the copy's own proof until ctx ends.
func (b *boot) promoted(ctx context.Context, h vault.Holder, m chart.Member, bindings vault.Bindings) error {
	if b.predates(bindings) {
		return protocol.Refuse(protocol.RestartRequired, "%s can't launch in %s yet: its binding was approved after roost started; `roost restart` proves it", h.Instance, h.Org)
	}
	done := func(c chan struct{}) bool {
		select {
		case <-c:
		case <-ctx.Done():
		}
		select {
		case <-c:
			return true
		default:
			return false
		}
	}
	switch {
	case b.snapshot(h.Org).Promoted(h.Instance, generations(bindings)):
		return nil
	case !done(b.listed) || b.proofs[h] != nil && !done(b.proofs[h].done):
		return unbound(h, m, "its proof is still under way")
	case b.snapshot(h.Org).Promoted(h.Instance, generations(bindings)):
		return nil
	case b.proofs[h] != nil && b.proofs[h].failure != nil:
		return unbound(h, m, fmt.Sprintf("at boot, %s; `roost restart` tries again", protocol.AsRefusal(b.proofs[h].failure).Message))
	default:
		return protocol.Refuse(protocol.RestartRequired, "%s can't launch in %s yet: its bindings did not cover its services when roost started; `roost restart` proves them", h.Instance, h.Org)
	}
}
