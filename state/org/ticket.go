package org

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/org/chart"
	"github.com/roost/roost/state/org/vault"
)

// A Ticket is a launch on its way through the gate: [Gate.Prepare], [Ticket.Admit],
// [Ticket.Bind]. No process may start before the last has passed. Once Admit has been
// tried, the run must end in [Gate.Release]. A ticket holds no secret.
type Ticket struct {
	chart.Member
	gate *Gate
	ref  InstanceRef
	// revision is that of the organization's file, and digest that of all that is granted.
	revision, digest [sha256.Size]byte
	// generations has each credential's, by service.
	generations map[string]string
}

// Prepare resolves an instance, and proves its credentials with their services.
func (g *Gate) Prepare(ctx context.Context, ref InstanceRef) (*Ticket, error) {
	atBoot := g.booted().proof(ref.holder())
	g.retry(ctx, atBoot)
	t, held, err := g.issue(ctx, ref)
	if err == nil {
		if err = held.prove(ctx); ctx.Err() == nil {
			atBoot.launched(err)
		}
		err = cannotLaunch(ref.holder(), err)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// issue returns the ticket that the instance would get now.
func (g *Gate) issue(ctx context.Context, ref InstanceRef) (*Ticket, credentials, error) {
	c, m, held, err := g.resolve(ctx, ref)
	if err == nil && m.Own {
		held, err = gather(m, func(name string) (credential, error) { return g.own(c.File, m.Instance, name) })
		err = cannotLaunch(ref.holder(), err)
	}
	if err != nil {
		return nil, nil, err
	}
	t := &Ticket{Member: m, gate: g, ref: ref, revision: c.File.Revision, generations: map[string]string{}}
	for name, c := range held {
		t.generations[name] = c.Generation
	}
	granted, _ := json.Marshal([]any{m, t.generations}) // all of it was JSON before
	t.digest = sha256.Sum256(granted)
	return t, held, nil
}

// Admit checks that nothing has changed since Prepare, and raises the run's fence.
func (t *Ticket) Admit(ctx context.Context, run string) error {
	if err := t.recheck(ctx); err != nil {
		return err
	}
	self := t.gate.cfg.Self
	return t.gate.vault.Admit(ctx, t.ref.holder(), vault.Fence{Run: run, Runtime: self.RuntimeRoot, Incarnation: self.ID}, t.bindings())
}

// A Run is who will hold a lease.
type Run struct {
	ID, AgentUID string
	// Ended is closed when the run ends.
	Ended <-chan struct{}
}

// Bind checks once more, takes the fence down, and lets the run call its services. A
// launch that the audit log cannot take is refused.
func (t *Ticket) Bind(ctx context.Context, run Run) error {
	g := t.gate
	err := t.recheck(ctx)
	if err == nil {
		err = g.vault.Pass(ctx, t.ref.holder(), run.ID, t.bindings())
	}
	if err == nil {
		detail := fmt.Sprintf("as %s, with the tools [%s] and the authority [%s]", t.Role.Name, strings.Join(t.Role.Tools(), " "), strings.Join(t.Role.Limits.Authority, " "))
		if t.WorksIn != "" {
			detail = "in project " + t.WorksIn + ", " + detail
		}
		err = g.log.Add(ctx, protocol.AuditEntry{Action: protocol.AuditLaunch, Org: t.ref.Org, Instance: t.Instance, RunID: run.ID, Detail: detail}, nil)
	}
	if err != nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.leases[run.ID] = &lease{t, run}
	return nil
}

func (t *Ticket) recheck(ctx context.Context) error {
	now, _, err := t.gate.issue(ctx, t.ref)
	if err == nil && (now.revision != t.revision || now.digest != t.digest) {
		return cannotLaunch(t.ref.holder(), protocol.Refuse(protocol.AuthorityChanged, "its role, its credentials or the organization's file changed during the launch; launch again"))
	}
	return err
}

// bindings returns the generations that the vault knows of.
func (t *Ticket) bindings() map[string]string {
	if t.Own {
		return nil
	}
	return t.generations
}

// Refused records a launch that the gate or the launcher refused, and returns what to
// tell the caller.
func (g *Gate) Refused(ctx context.Context, ref InstanceRef, err error) error {
	logged := err
	if protocol.AsRefusal(err).Code == protocol.RunFailed {
		logged = protocol.Refuse(protocol.RunFailed, "its program crashed at once") // and may have printed anything
	}
	g.record(ctx, protocol.AuditEntry{Action: protocol.AuditLaunch, Org: ref.Org, Instance: ref.Instance}, logged)
	return g.RedactPaths(err)
}

// Release ends the lease of a run that has no process, and takes down any fence that it
// left, also under an earlier owner.
func (g *Gate) Release(ctx context.Context, org, instance, run string) error {
	g.mu.Lock()
	_, passed := g.leases[run]
	delete(g.leases, run)
	g.mu.Unlock()
	if passed {
		return nil
	}
	return g.vault.Abandon(ctx, vault.Holder{Org: org, Instance: instance}, run)
}
