// Package vault keeps the bindings that a person approved, their secrets, and the fences
// around launches.
//
// A binding is in the shared store, and its secret in a file of its own that only the
// user can read. A revocation is recorded before anything else is done, so whatever is
// cut short after that leaves the credential unusable. Admissions and revocations are
// transactions on one zone, so of a launch and a revocation one is always first.
//
// No error holds a secret or a path. A [Vault] is safe for concurrent use, beside those
// of other processes.
package vault

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/jsonfile"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/org/service"
)

// Each organization has a zone. Its keys are:
//
//	binding/INSTANCE/SERVICE  a [Binding]
//	fence/INSTANCE/RUN        a [Fence]
const zonePrefix = "org-bindings:"

// A Holder is an instance in its organization.
type Holder struct {
	Org      string `json:"org"`
	Instance string `json:"instance"`
}

func (h Holder) zone() store.Zone              { return store.Zone(zonePrefix + h.Org) }
func (h Holder) binding(service string) string { return "binding/" + h.Instance + "/" + service }
func (h Holder) fence(run string) string       { return "fence/" + h.Instance + "/" + run }

// A Binding is a credential as a person approved it.
type Binding struct {
	Instance   string   `json:"instance"`
	Service    string   `json:"service"`
	Definition string   `json:"definition"`
	Origin     string   `json:"origin"`
	Scopes     []string `json:"scopes"`
	RotateBy   string   `json:"rotate_by,omitempty"`

	// Generation is new with each approval, and names the secret's file.
	Generation string    `json:"generation"`
	Digest     string    `json:"digest"`
	Approved   time.Time `json:"approved"`
	// Revocation is "" while the binding is in force.
	Revocation protocol.RevocationState `json:"revocation,omitempty"`
}

// Bindings are one instance's by service, less those that are fully revoked.
type Bindings map[string]Binding

// A Vault is the bindings in a store, and their secrets in a folder.
type Vault struct {
	Store store.Store
	Dir   string
	Now   func() time.Time
}

// Orgs returns the organizations that have had a binding.
func (v Vault) Orgs(ctx context.Context) (orgs []string, err error) {
	zones, err := v.Store.Zones(ctx, zonePrefix)
	for _, zone := range zones {
		orgs = append(orgs, strings.TrimPrefix(string(zone), zonePrefix))
	}
	return orgs, err
}

// All returns an organization's bindings by instance.
func (v Vault) All(ctx context.Context, org string) (map[string]Bindings, error) {
	return v.read(ctx, Holder{Org: org}.zone(), "binding/")
}

// Of returns an instance's bindings.
func (v Vault) Of(ctx context.Context, h Holder) (Bindings, error) {
	all, err := v.read(ctx, h.zone(), h.binding(""))
	return all[h.Instance], err
}

func (v Vault) read(ctx context.Context, zone store.Zone, prefix string) (map[string]Bindings, error) {
	all := map[string]Bindings{}
	return all, v.Store.View(ctx, []store.Zone{zone}, func(tx store.Reader) error {
		return store.ScanJSON(tx, zone, prefix, func(_ string, b Binding) {
			if b.Revocation == protocol.Revoked {
				return
			}
			if all[b.Instance] == nil {
				all[b.Instance] = Bindings{}
			}
			all[b.Instance][b.Service] = b
		})
	})
}

// Put records a binding as a new generation, in place of any earlier one.
func (v Vault) Put(ctx context.Context, org string, b Binding, secret service.Secret) error {
	b.Generation, b.Digest, b.Approved = strings.ToLower(rand.Text()), secret.Digest(), v.Now()
	err := os.MkdirAll(v.Dir, 0o700)
	if err == nil {
		err = renameio.WriteFile(v.file(b), []byte(secret.Reveal()), 0o600)
	}
	if err != nil {
		return protocol.Refuse(protocol.StoreUnavailable, "roost's secrets folder cannot be written: %v", errors.Unwrap(err))
	}
	h := Holder{org, b.Instance}
	var old Binding
	err = v.Store.Update(ctx, []store.Zone{h.zone()}, func(tx store.Tx) (err error) {
		if old, _, err = store.GetJSON[Binding](tx, h.zone(), h.binding(b.Service)); err != nil {
			return err
		}
		if old.Revocation == protocol.RevocationPending {
			return revoking(h, b.Service)
		}
		return store.PutJSON(tx, h.zone(), h.binding(b.Service), b)
	})
	if err != nil {
		return errors.Join(err, v.erase(b))
	}
	return v.erase(old)
}

// Secret returns a binding's secret, if it is still the one that was approved.
func (v Vault) Secret(b Binding) (service.Secret, error) {
	secret, err := ReadSecret(v.file(b))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return service.Secret{}, protocol.Refuse(protocol.CredentialInvalid, "the secret is missing from roost's store; bind it again")
	case err != nil || secret.Digest() != b.Digest:
		return service.Secret{}, protocol.Refuse(protocol.CredentialInvalid, "the secret in roost's store was replaced, or cannot be read; bind it again")
	}
	return secret, nil
}

// ReadSecret returns the secret in a file.
func ReadSecret(path string) (service.Secret, error) {
	text, err := jsonfile.Read(path)
	if err != nil {
		return service.Secret{}, err
	}
	return service.ParseSecret(text)
}

func (v Vault) file(b Binding) string { return filepath.Join(v.Dir, filepath.Base(b.Generation)) }

func (v Vault) erase(b Binding) error {
	if b.Generation == "" {
		return nil
	}
	if err := os.Remove(v.file(b)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return protocol.Refuse(protocol.StoreUnavailable, "a secret that is no longer used cannot be erased: %v", errors.Unwrap(err))
	}
	return nil
}
