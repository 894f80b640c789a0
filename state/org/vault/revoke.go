package vault

import (
	"context"
	"errors"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

// Revoke ends a binding at once, and erases its secret. It stays pending while a launch
// of the instance has an unknown outcome. Calling it again is harmless, and goes on from there.
func (v Vault) Revoke(ctx context.Context, h Holder, service string) (protocol.Revocation, error) {
	var b Binding
	err := v.Store.Update(ctx, []store.Zone{h.zone()}, func(tx store.Tx) (err error) {
		var found bool
		if b, found, err = store.GetJSON[Binding](tx, h.zone(), h.binding(service)); err != nil || b.Revocation != "" {
			return err
		} else if !found {
			return protocol.Refuse(protocol.NotFound, "%s has no binding for %s in %s; an organization's own instance loses a credential when you take it out of the organization's file", h.Instance, service, h.Org)
		}
		b.Revocation = protocol.RevocationPending
		return store.PutJSON(tx, h.zone(), h.binding(service), b)
	})
	if err != nil || b.Revocation == protocol.Revoked {
		return protocol.Revocation{State: b.Revocation}, err
	}
	// An old fence may be of an owner that will never return. Without it its launch cannot pass.
	runs, err := v.settle(ctx, h, func(f Fence) bool { return v.Now().Sub(f.Raised) > FenceLife })
	if len(runs) > 0 {
		return protocol.Revocation{State: protocol.RevocationPending, Runs: runs}, err
	}
	return protocol.Revocation{State: protocol.Revoked}, err
}

// settle takes down the fences that are resolved, and returns the runs of the rest. It
// erases the secrets of pending revocations, and completes those if no fence is left.
func (v Vault) settle(ctx context.Context, h Holder, resolved func(Fence) bool) (runs []string, err error) {
	err = v.Store.Update(ctx, []store.Zone{h.zone()}, func(tx store.Tx) error {
		if err := store.Expire(tx, h.zone(), h.fence(""), resolved); err != nil {
			return err
		}
		raised, err := fences(tx, h)
		for _, f := range raised {
			runs = append(runs, f.Run)
		}
		var pending []Binding
		err = errors.Join(err, store.ScanJSON(tx, h.zone(), h.binding(""), func(_ string, b Binding) {
			if b.Revocation == protocol.RevocationPending {
				pending = append(pending, b)
			}
		}))
		for _, b := range pending {
			if err = errors.Join(err, v.erase(b)); err == nil && len(runs) == 0 {
				b.Revocation, b.Digest = protocol.Revoked, ""
				err = store.PutJSON(tx, h.zone(), h.binding(b.Service), b)
			}
		}
		return err
	})
	return runs, err
}

// Refusal returns why none of the bindings may be used, if one is being revoked.
func (bindings Bindings) Refusal(h Holder) error {
	for service, b := range bindings {
		if b.Revocation != "" {
			return revoking(h, service)
		}
	}
	return nil
}

func revoking(h Holder, service string) error {
	return protocol.Refuse(protocol.CredentialRevoked, "the credential of %s for %s in %s has a revocation pending; credential_revoke completes it, or says what it waits for", h.Instance, service, h.Org)
}
