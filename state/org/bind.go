package org

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/approval"
	"github.com/roost/roost/state/org/vault"
)

// bindKind is the kind of the requests that [Gate.RequestBinding] files.
const bindKind = "credential_bind"

// A Slot names one copy's credential for one service.
type Slot struct {
	Org      string `json:"org"`
	Instance string `json:"instance"`
	Service  string `json:"service"`
}

func (s Slot) entry(action protocol.AuditAction, detail string) protocol.AuditEntry {
	return protocol.AuditEntry{Action: action, Org: s.Org, Instance: s.Instance, Service: s.Service, Detail: detail}
}

// A BindRequest asks that the secret in a file fill a slot.
type BindRequest struct {
	Slot
	File     string `json:"file"`
	RotateBy string `json:"rotate_by,omitempty"`
}

// RequestBinding files a request for the person at the host, and changes nothing else.
func (g *Gate) RequestBinding(ctx context.Context, key protocol.WriteKey, req BindRequest) (protocol.Request, error) {
	filed, err := g.fileBind(ctx, key, req)
	g.record(ctx, req.entry(protocol.AuditRequest, filed.ID), err)
	return filed, g.RedactPaths(err)
}

func (g *Gate) recordDecline(ctx context.Context, id string, req BindRequest) {
	g.record(ctx, req.entry(protocol.AuditDecline, id), nil)
}

// reviewBind sends nothing to the service, since nobody has approved its origin yet.
func (g *Gate) reviewBind(_ context.Context, req BindRequest) (approval.Proposal, error) {
	b, err := g.draft(req)
	if err != nil {
		return approval.Proposal{}, err
	}
	secret, err := g.readSecret(req.File)
	if err != nil {
		return approval.Proposal{}, protocol.Refuse(protocol.BadArgument, "%v", err)
	}
	facts := []protocol.Fact{
		{Label: "origin", Value: b.Origin},
		{Label: "role", Value: b.Definition},
		{Label: "scopes", Value: strings.Join(b.Scopes, ", ")},
		{Label: "secret's SHA-256", Value: secret.Digest()[:16] + "…"},
		{Label: "rotate by", Value: cmp.Or(b.RotateBy, "no date")},
	}
	if kindOf(req.Service) == nil {
		facts = append(facts, protocol.Fact{Label: "warning", Value: "roost has no verifier for this service, so the copy will stay unbound"})
	}
	return approval.Proposal{
		Question: fmt.Sprintf("Let %s of %s use this %s credential?", req.Instance, req.Org, req.Service), Facts: facts,
		Perform: func(ctx context.Context) (protocol.Ruling, error) {
			err := g.vault.Put(ctx, req.Org, b, secret)
			g.record(ctx, req.entry(protocol.AuditBind, b.Origin), err)
			if err != nil {
				return protocol.Ruling{}, err
			}
			return protocol.Ruling{Outcome: "bound; roost has its own copy of the secret, and `roost restart` proves it", Changed: true}, nil
		},
	}, nil
}

// draft returns the binding that a request would make.
func (g *Gate) draft(req BindRequest) (none vault.Binding, err error) {
	if err := cmp.Or(checkNames(req.Instance, req.Service), g.checkDue(req.RotateBy)); err != nil {
		return none, err
	}
	c, err := g.chart(req.Org)
	if err != nil {
		return none, err
	}
	m, err := c.Member(req.Instance)
	scopes, needed := m.Role.Definition.Services[req.Service]
	switch {
	case err != nil:
		return none, err
	case m.Own:
		return none, protocol.Refuse(protocol.BadArgument, `%s is an own instance of %s, and takes its secret from its "credentials" in that file`, req.Instance, req.Org)
	case !needed:
		return none, protocol.Refuse(protocol.BadArgument, "the role of %s does not need %s; it needs: %s", req.Instance, req.Service, cmp.Or(strings.Join(m.Role.Services(), ", "), "none"))
	}
	at, err := origin(c.File, req.Service)
	return vault.Binding{Instance: req.Instance, Service: req.Service, Definition: m.Role.Name, Origin: at, Scopes: scopes, RotateBy: req.RotateBy}, err
}

// Revoke ends a binding, whatever has become of its copy or its organization's file.
func (g *Gate) Revoke(ctx context.Context, slot Slot) (protocol.Revocation, error) {
	if err := checkNames(slot.Org, slot.Instance, slot.Service); err != nil {
		return protocol.Revocation{}, err
	}
	revocation, err := g.vault.Revoke(ctx, vault.Holder{Org: slot.Org, Instance: slot.Instance}, slot.Service)
	g.record(ctx, slot.entry(protocol.AuditRevoke, string(revocation.State)), err)
	return revocation, g.RedactPaths(err)
}
