package org

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/org/chart"
	"github.com/roost/roost/state/org/service"
	"github.com/roost/roost/state/org/service/gitea"
	"github.com/roost/roost/state/org/service/github"
	"github.com/roost/roost/state/org/vault"
)

// proofLimit is how long an instance's services have to prove its credentials.
const proofLimit = 5 * time.Second

// kindOf returns the API of a service, or nil if roost has no verifier for it.
func kindOf(name string) service.Kind {
	return map[string]service.Kind{"gitea": gitea.Kind{}, "forgejo": gitea.Kind{}, "github": github.Kind{}}[name]
}

// A credential is a secret that is fit to use now.
type credential struct {
	service.Endpoint
	// Generation changes when the secret or its origin does.
	Generation string
	Scopes     []string
}

// credentials are an instance's, by service.
type credentials map[string]credential

// prove asks all the services at once.
func (held credentials) prove(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, proofLimit)
	defer cancel()
	var proofs errgroup.Group
	for name, c := range held {
		proofs.Go(func() error { return prefixRefusal("for "+name+", ", c.Prove(ctx, c.Scopes)) })
	}
	return proofs.Wait()
}

// prefixRefusal puts a prefix before a refusal's message, and keeps its code.
func prefixRefusal(prefix string, err error) error {
	if err == nil {
		return nil
	}
	refusal := *protocol.AsRefusal(err)
	refusal.Message = prefix + refusal.Message
	return &refusal
}

func cannotLaunch(h vault.Holder, err error) error {
	return prefixRefusal(fmt.Sprintf("%s can't launch in %s: ", h.Instance, h.Org), err)
}

func unbound(h vault.Holder, m chart.Member, why string) error {
	return cannotLaunch(h, protocol.Refuse(protocol.CredentialUnbound, "it needs a proven credential for %s, and %s", strings.Join(m.Role.Services(), ", "), why))
}

// covers refuses bindings that are not exactly those that a copy's role needs.
func covers(h vault.Holder, m chart.Member, bindings vault.Bindings) error {
	if err := bindings.Refusal(h); err != nil {
		return err
	}
	for _, name := range m.Role.Services() {
		b, bound := bindings[name]
		unapproved := func(scope string) bool { return !service.Covers(kindOf(name), b.Scopes, scope) }
		switch {
		case kindOf(name) == nil:
			return unbound(h, m, "roost has no verifier for "+name)
		case !bound:
			return unbound(h, m, "none is bound for "+name+"; ask for one with credential_bind")
		case b.Definition != m.Role.Name || slices.ContainsFunc(m.Role.Definition.Services[name], unapproved):
			return unbound(h, m, "the one for "+name+" was approved for another definition or fewer scopes; bind it again")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(bindings)) {
		if _, needed := m.Role.Definition.Services[name]; !needed {
			return unbound(h, m, "it has one for "+name+" besides; revoke that")
		}
	}
	return nil
}

// declares refuses an own instance for a service that the organization's file does not
// give it, or that cannot be proven.
func declares(h vault.Holder, m chart.Member, file *chart.File) error {
	for _, name := range m.Role.Services() {
		if m.Credentials[name].File == "" {
			return unbound(h, m, `its "credentials" have no file for `+name)
		}
	}
	return unprovable(h, m, file, nil)
}

// unprovable refuses an instance for a service, besides those that are bound, at which no
// credential could be proven.
func unprovable(h vault.Holder, m chart.Member, file *chart.File, bindings vault.Bindings) error {
	for _, name := range m.Role.Services() {
		if _, bound := bindings[name]; bound {
			continue
		} else if kindOf(name) == nil {
			return unbound(h, m, "roost has no verifier for "+name)
		} else if _, err := origin(file, name); err != nil {
			return cannotLaunch(h, err)
		}
	}
	return nil
}

func generations(bindings vault.Bindings) map[string]string {
	byService := map[string]string{}
	for name, b := range bindings {
		byService[name] = b.Generation
	}
	return byService
}

// gather returns the credential that load gives for each of an instance's services.
func gather(m chart.Member, load func(service string) (credential, error)) (credentials, error) {
	held := credentials{}
	for _, name := range m.Role.Services() {
		c, err := load(name)
		if err != nil {
			return nil, prefixRefusal("for "+name+", ", err)
		}
		c.Scopes = m.Role.Definition.Services[name]
		held[name] = c
	}
	return held, nil
}

func (g *Gate) boundCredentials(c *chart.Chart, m chart.Member, bindings vault.Bindings) (credentials, error) {
	return gather(m, func(name string) (credential, error) { return g.bound(c.File, bindings[name]) })
}

// bound returns a binding's credential, while the organization's file has the approved origin.
func (g *Gate) bound(file *chart.File, b vault.Binding) (credential, error) {
	if now, err := origin(file, b.Service); err != nil || now != b.Origin {
		return credential{}, protocol.Refuse(protocol.CredentialInvalid, "the organization's origin is no longer %s, which was approved; bind it again", b.Origin)
	}
	if err := g.checkDue(b.RotateBy); err != nil {
		return credential{}, err
	}
	secret, err := g.vault.Secret(b)
	return credential{Endpoint: service.Endpoint{Kind: kindOf(b.Service), Origin: b.Origin, Secret: secret}, Generation: b.Generation}, err
}

// own returns the credential that an organization's file gives one of its own instances.
func (g *Gate) own(file *chart.File, instance, name string) (credential, error) {
	declared := file.Roles[instance].Credentials[name]
	if declared.File == "" {
		return credential{}, protocol.Refuse(protocol.CredentialRevoked, "the organization's file no longer has the credential")
	}
	at, err := origin(file, name)
	if err == nil {
		err = g.checkDue(declared.RotateBy)
	}
	if err != nil {
		return credential{}, err
	}
	secret, err := g.readSecret(declared.File)
	if err != nil {
		return credential{}, protocol.Refuse(protocol.CredentialInvalid, "%v", err)
	}
	return credential{Endpoint: service.Endpoint{Kind: kindOf(name), Origin: at, Secret: secret}, Generation: at + " " + secret.Digest()}, nil
}

func (g *Gate) readSecret(path string) (secret service.Secret, err error) {
	if path = registry.Expand(path, g.cfg.Home); !filepath.IsAbs(path) {
		return secret, errors.New("the path of the secret's file must be absolute, or start with ~/")
	}
	if secret, err = vault.ReadSecret(path); err != nil {
		return secret, fmt.Errorf("the secret's file cannot be used: %w", err)
	}
	return secret, nil
}

func origin(file *chart.File, name string) (string, error) {
	at, err := service.Origin(file.Services[name].Origin, file.Services[name].AllowHTTP)
	if err != nil {
		return "", protocol.Refuse(protocol.CredentialUnbound, `the organization's "services" has no usable origin for %s: %v`, name, err)
	}
	return at, nil
}

// checkDue refuses a secret that is past its rotateBy. A date holds to its end, in UTC.
func (g *Gate) checkDue(rotateBy string) error {
	if rotateBy == "" {
		return nil
	}
	due, err := time.Parse(time.RFC3339, rotateBy)
	if day, notDay := time.Parse(time.DateOnly, rotateBy); notDay == nil {
		due, err = day.AddDate(0, 0, 1), nil
	}
	if err != nil {
		return protocol.Refuse(protocol.CredentialInvalid, "rotateBy must be a date such as 2030-12-31, or a time in RFC 3339")
	} else if !g.cfg.Now().Before(due) {
		return protocol.Refuse(protocol.CredentialInvalid, "the secret is past its rotateBy, %s; replace it", rotateBy)
	}
	return nil
}
