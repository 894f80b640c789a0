package agents

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/approval"
	"github.com/roost/roost/state/infra/store"
)

// consentZone, in this host's own store, holds a [consent] under each agent's UID. Like the
// requests whose name it shares, it is never copied to a team's store.
const consentZone = approval.Zone + ":bundles"

// A consent is what the person at this host has set or confirmed of a bundle. Anyone in a team
// can edit a bundle, so only this much of what reaches beyond the checkout applies here.
type consent struct {
	Grants []protocol.Fact `json:"grants"`
	// Provider and Model are those last used here, or "" if there were none. Another provider
	// may have no container, or not be held to permissions.
	Provider string `json:"provider,omitempty"`
	Model    string `json:"model,omitempty"`
}

// restrict returns a bundle with only what the consent covers, and lists the rest as unconfirmed.
func (c consent) restrict(b protocol.Bundle) protocol.Bundle {
	withheld := func(label, value string) bool {
		grant := protocol.Fact{Label: label, Value: value}
		if slices.Contains(c.Grants, grant) {
			return false
		}
		b.Unconfirmed = append(b.Unconfirmed, grant)
		return true
	}
	paths := func(label string, all []string) []string {
		// A launch keeps a relative path inside the checkout.
		return slices.DeleteFunc(slices.Clone(all), func(path string) bool {
			return (filepath.IsAbs(path) || strings.HasPrefix(path, "~")) && withheld(label, path)
		})
	}
	files, skills := paths("context file", b.ContextFiles), paths("skill", b.Skills)
	permissions := slices.DeleteFunc(slices.Clone(b.Permissions), func(p protocol.Permission) bool { return withheld("permission", string(p)) })
	b.ContextFiles, b.Skills, b.Permissions = files, skills, permissions
	// The usual folder has the user's own memories, which would be synced to the team.
	if b.Memory == protocol.UsualMemory && withheld("memory", string(b.Memory)) {
		b.Memory = ""
	}
	if c.Provider != "" && b.Provider != c.Provider && withheld("provider", b.Provider) {
		b.Provider, b.Model = c.Provider, c.Model
	}
	return b
}

// grants returns all of a bundle that needs consent, but for its provider.
func grants(b protocol.Bundle) []protocol.Fact { return consent{}.restrict(b).Unconfirmed }

// extend returns the consent to a bundle once the person has also agreed to a part of it. What
// the bundle no longer has is dropped, so that it cannot be put back from elsewhere.
func (c consent) extend(bundle, agreed protocol.Bundle) consent {
	known := slices.Concat(c.Grants, grants(agreed))
	c.Grants = slices.DeleteFunc(grants(bundle), func(grant protocol.Fact) bool { return !slices.Contains(known, grant) })
	if c.Provider == "" || c.Provider == bundle.Provider || agreed.Provider != "" {
		c.Provider, c.Model = bundle.Provider, bundle.Model
	}
	return c
}

// agree records an agreement to a part of an agent's bundle, and returns the whole consent.
func (s *Store) agree(ctx context.Context, uid string, bundle, agreed protocol.Bundle) (c consent, err error) {
	err = s.localStore().Update(ctx, []store.Zone{consentZone}, func(tx store.Tx) (err error) {
		if c, _, err = store.GetJSON[consent](tx, consentZone, uid); err != nil {
			return err
		}
		c = c.extend(bundle, agreed)
		return store.PutJSON(tx, consentZone, uid, c)
	})
	return c, err
}

// fromTeam reports whether other hosts can edit a bundle.
func (s *Store) fromTeam(b storedBundle) bool { return s.inTeam() && b.in == s.cfg.Shared }

// annotate returns a bundle whole, with its unconfirmed parts listed.
func (s *Store) annotate(ctx context.Context, uid string, b storedBundle) (protocol.Bundle, error) {
	if !s.fromTeam(b) {
		return b.Bundle, nil
	}
	err := s.localStore().View(ctx, []store.Zone{consentZone}, func(tx store.Reader) error {
		c, _, err := store.GetJSON[consent](tx, consentZone, uid)
		b.Unconfirmed = c.restrict(b.Bundle).Unconfirmed
		return err
	})
	return b.Bundle, err
}

// AskConsent returns the pending request to confirm an agent's bundle, and files one if there is none.
func (s *Store) AskConsent(ctx context.Context, uid string) (protocol.Request, error) {
	if id, asked := s.asked.Load(uid); asked {
		if pending, err := s.cfg.Requests.Decide(ctx, protocol.Decision{Verdict: protocol.Show, ID: id.(string)}); err == nil {
			return pending.Requests[0], nil
		}
	}
	request, err := s.fileConsent(ctx, "", uid)
	if err == nil {
		s.asked.Store(uid, request.ID)
	}
	return request, err
}

func (s *Store) reviewConsent(ctx context.Context, uid string) (approval.Proposal, error) {
	holder, found, err := s.bundle(ctx, uid)
	if err != nil {
		return approval.Proposal{}, err
	}
	bundle, err := s.annotate(ctx, uid, found)
	if err == nil && len(bundle.Unconfirmed) == 0 {
		err = protocol.Refuse(protocol.Conflict, "the bundle of %s has nothing left to confirm", holder.Name)
	}
	return approval.Proposal{
		Question: fmt.Sprintf("Let %s have these on this host? They were set on another.", holder.Name), Facts: bundle.Unconfirmed,
		Perform: func(ctx context.Context) (protocol.Ruling, error) {
			_, err := s.agree(ctx, uid, found.Bundle, found.Bundle)
			return protocol.Ruling{Outcome: "confirmed; they apply from the next launch", Changed: err == nil}, err
		},
	}, err
}
