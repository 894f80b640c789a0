package org

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/org/chart"
	"github.com/roost/roost/state/org/vault"
)

// A proof promotes a copy once its services have accepted the credentials that were bound
// at boot. It is tried again for as long as a service is merely unavailable.
type proof struct {
	chart    *chart.Chart
	member   chart.Member
	bindings vault.Bindings
	// tried is closed when the first attempt is over.
	tried chan struct{}

	mu sync.Mutex
	// failure is that of the last attempt.
	failure error
	// atLaunch is how the same proof failed at the copy's last launch. It stops no later
	// launch, since each asks the services again.
	atLaunch error
}

// launched records the outcome of a launch's proof. The proof may be nil.
func (p *proof) launched(failure error) {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.atLaunch = failure
	}
}

// launchFailure describes a proof that failed at the last launch. The proof may be nil.
func (p *proof) launchFailure() error {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return prefixRefusal("its proof failed at its last launch, and is tried again at the next: ", p.atLaunch)
}

func (p *proof) lastFailure() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.failure
}

func temporary(err error) bool {
	return err != nil && protocol.AsRefusal(err).Code == protocol.ServiceUnavailable
}

// backOff yields after each of ever longer pauses, until ctx ends.
func backOff(ctx context.Context) func(yield func() bool) {
	return func(yield func() bool) {
		for pause := time.Second; ; pause = min(2*pause, 5*time.Minute) {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pause):
				if !yield() {
					return
				}
			}
		}
	}
}

// promoteAll starts the proofs, as soon as the store gives their bindings.
func (g *Gate) promoteAll(ctx context.Context) {
	err := g.startProofs(ctx)
	if close(g.booted().listed); err == nil || ctx.Err() != nil {
		return
	}
	g.cfg.Log.Warn("the bindings could not be read at boot, so their copies are unbound until they can", "code", protocol.AsRefusal(err).Code)
	for range backOff(ctx) {
		if g.startProofs(ctx) == nil {
			return
		}
	}
}

// startProofs starts one for each copy that has none, and whose bindings cover its services.
func (g *Gate) startProofs(ctx context.Context) error {
	b := g.booted()
	if len(b.files) == 0 {
		return nil // and the store stays closed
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
			if m, err := c.Member(instance); err == nil && !m.Own && covers(h, m, bindings) == nil && !b.predates(bindings) && b.proof(h) == nil {
				p := &proof{chart: c, member: m, bindings: bindings, tried: make(chan struct{})}
				b.mu.Lock()
				b.proofs[h] = p
				b.mu.Unlock()
				g.tasks.Go(func() { g.promote(ctx, p) })
			}
		}
	}
	return err
}

func (b *boot) proof(h vault.Holder) *proof {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.proofs[h]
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

func (g *Gate) promote(ctx context.Context, p *proof) {
	g.attempt(ctx, p)
	if close(p.tried); !temporary(p.lastFailure()) {
		return
	}
	for range backOff(ctx) {
		if !g.retry(ctx, p) {
			return
		}
	}
}

// retry makes another attempt at a proof whose service was unavailable, and reports whether
// that is still so. The proof may be nil.
func (g *Gate) retry(ctx context.Context, p *proof) (unavailable bool) {
	if p == nil || !temporary(p.lastFailure()) {
		return false
	}
	g.attempt(ctx, p)
	return temporary(p.lastFailure())
}

// attempt asks a proof's services. Of a series of outages only the first is logged.
func (g *Gate) attempt(ctx context.Context, p *proof) {
	org, instance := p.chart.Org, p.member.Instance
	held, err := g.boundCredentials(p.chart, p.member, p.bindings)
	if err == nil {
		err = held.prove(ctx)
	}
	if ctx.Err() != nil {
		return
	}
	if b := g.booted(); err == nil {
		b.mu.Lock()
		b.snapshots[org] = b.snapshots[org].Promote(instance, generations(p.bindings))
		b.mu.Unlock()
	}
	p.mu.Lock()
	repeated := temporary(p.failure) && temporary(err)
	p.failure = err
	p.mu.Unlock()
	if !repeated {
		g.record(ctx, protocol.AuditEntry{Action: protocol.AuditPromote, Org: org, Instance: instance}, err)
	}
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
	promoted := func() bool { return b.snapshot(h.Org).Promoted(h.Instance, generations(bindings)) }
	if promoted() {
		return nil
	}
	if !done(b.listed) || b.proof(h) != nil && !done(b.proof(h).tried) {
		return unbound(h, m, "its proof is still under way")
	}
	var failure error
	if p := b.proof(h); p != nil {
		failure = p.lastFailure()
	}
	switch {
	case promoted():
		return nil
	case temporary(failure):
		return unbound(h, m, protocol.AsRefusal(failure).Message+"; roost keeps trying, and so does each launch")
	case failure != nil:
		return unbound(h, m, fmt.Sprintf("at boot, %s; `roost restart` tries again", protocol.AsRefusal(failure).Message))
	default:
		return protocol.Refuse(protocol.RestartRequired, "%s can't launch in %s yet: its bindings did not cover its services when roost started; `roost restart` proves them", h.Instance, h.Org)
	}
}
