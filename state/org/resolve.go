package org

import (
	"cmp"
	"context"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/org/chart"
	"github.com/roost/roost/state/org/role"
	"github.com/roost/roost/state/org/vault"
)

// viewWait is how long after boot a view waits for proofs, so that one taken right
// after a restart shows what a healthy service has to say.
const viewWait = time.Second

// An InstanceRef names an instance, and where it is to work.
type InstanceRef struct {
	Org, Instance string
	chart.Workplace
}

func (a InstanceRef) holder() vault.Holder { return vault.Holder{Org: a.Org, Instance: a.Instance} }

// View describes an organization.
func (g *Gate) View(ctx context.Context, org string) (protocol.OrgView, error) {
	c, err := g.chart(org)
	if err != nil {
		return protocol.OrgView{}, err
	}
	view := c.View()
	view.Faults = append(g.booted().faults(), view.Faults...)
	patient, cancel := context.WithTimeout(ctx, viewWait-g.cfg.Now().Sub(g.booted().at))
	defer cancel()
	var all map[string]vault.Bindings
	for name, described := range view.Copies {
		if described.State != protocol.CopyIsUnbound {
			continue
		}
		if all == nil {
			if all, err = g.vault.All(ctx, org); err != nil {
				return protocol.OrgView{}, g.RedactPaths(err)
			}
		}
		m, err := c.Member(name)
		h := vault.Holder{Org: org, Instance: name}
		if err == nil && len(all[name]) == 0 && unprovable(h, m, c.File, nil) == nil {
			continue // all that it lacks is its bindings
		}
		if err == nil {
			_, err = g.promotedCredentials(patient, c, m, all[name])
		}
		if err == nil {
			err = g.booted().proof(h).launchFailure()
		}
		if err != nil {
			described.Reason = protocol.AsRefusal(err).Message
		} else {
			described.State, described.Bound, described.Missing = protocol.CopyIsInstance, described.Missing, nil
		}
		view.Copies[name] = described
	}
	return view, nil
}

// Resolve returns what a launch would grant, or its refusal. It calls no service, and
// opens no secret's file of the user's.
func (g *Gate) Resolve(ctx context.Context, ref InstanceRef) (protocol.Resolution, error) {
	_, m, _, err := g.resolve(ctx, ref)
	if err != nil {
		return protocol.Resolution{}, g.RedactPaths(err)
	}
	services := map[string][]string{}
	for name, scopes := range m.Role.Definition.Services {
		services[name] = append([]string{}, scopes...)
		if err := g.checkDue(m.Credentials[name].RotateBy); err != nil {
			return protocol.Resolution{}, cannotLaunch(ref.holder(), prefixRefusal("for "+name+", ", err))
		}
	}
	return protocol.Resolution{
		Definition: m.Role.Name, Project: m.WorksIn, Provider: m.Role.Definition.Provider, Model: m.Role.Model,
		Limits: m.Role.Limits, Services: services,
	}, nil
}

// Role returns an instance's role, before any project narrows it.
func (g *Gate) Role(org, instance string) (role.Role, error) {
	c, err := g.chart(org)
	if err != nil {
		return role.Role{}, g.RedactPaths(err)
	}
	m, err := c.Member(instance)
	return m.Role, g.RedactPaths(err)
}

// resolve returns an instance as it is now, with its credentials if it is a copy.
func (g *Gate) resolve(ctx context.Context, ref InstanceRef) (c *chart.Chart, m chart.Member, held credentials, err error) {
	if err = checkNames(ref.Instance); err == nil && ref.Project != "" {
		err = checkNames(ref.Project)
	}
	if err == nil {
		c, err = g.chart(ref.Org)
	}
	if err != nil {
		return nil, m, nil, err
	}
	m, err = c.Resolve(ref.Instance, ref.Workplace)
	switch fault := g.booted().rootsFault; {
	case err != nil && fault != "" && protocol.AsRefusal(err).Code == protocol.NotFound:
		err = prefixRefusal(fault+": ", err)
	case err != nil || len(m.Role.Services()) == 0:
	case m.Own:
		err = declares(ref.holder(), m, c.File)
	default:
		var bindings vault.Bindings
		if bindings, err = g.vault.Of(ctx, ref.holder()); err == nil {
			held, err = g.promotedCredentials(ctx, c, m, bindings)
		}
	}
	return c, m, held, err
}

// promotedCredentials returns a copy's credentials, if they are those proven at boot.
func (g *Gate) promotedCredentials(ctx context.Context, c *chart.Chart, m chart.Member, bindings vault.Bindings) (credentials, error) {
	h := vault.Holder{Org: c.Org, Instance: m.Instance}
	if err := cmp.Or(bindings.Refusal(h), unprovable(h, m, c.File, bindings), covers(h, m, bindings)); err != nil {
		return nil, err
	}
	if err := g.booted().promoted(ctx, h, m, bindings); err != nil {
		return nil, err
	}
	held, err := g.boundCredentials(c, m, bindings)
	return held, cannotLaunch(h, err)
}
