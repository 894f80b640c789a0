package vault

import (
	"context"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

// FenceLife is far longer than any launch takes from admit to bind.
const FenceLife = 10 * time.Minute

// A Fence stands from a launch's admission until its outcome is known.
type Fence struct {
	Run string `json:"run"`
	// Runtime is the owner's runtime root, and Incarnation that owner among its successors.
	Runtime     string    `json:"runtime"`
	Incarnation string    `json:"incarnation"`
	Raised      time.Time `json:"raised"`
}

// Admit raises a fence, if the bindings are in force with these generations and no
// earlier owner of the runtime root left one.
func (v Vault) Admit(ctx context.Context, h Holder, fence Fence, generations map[string]string) error {
	fence.Raised = v.Now()
	return v.Store.Update(ctx, []store.Zone{h.zone()}, func(tx store.Tx) error {
		raised, err := fences(tx, h)
		if err != nil {
			return err
		}
		for _, left := range raised {
			if left.Runtime == fence.Runtime && left.Incarnation != fence.Incarnation {
				return protocol.Refuse(protocol.LaunchFenced, "%s can't launch in %s: an earlier owner ended while it launched the run %s; settle that with agent_stop", h.Instance, h.Org, left.Run)
			}
		}
		if err := inForce(tx, h, generations); err != nil {
			return err
		}
		return store.PutJSON(tx, h.zone(), h.fence(fence.Run), fence)
	})
}

// Pass takes down a launch's fence, if that still stands and the bindings are still in force.
func (v Vault) Pass(ctx context.Context, h Holder, run string, generations map[string]string) error {
	return v.Store.Update(ctx, []store.Zone{h.zone()}, func(tx store.Tx) error {
		if err := inForce(tx, h, generations); err != nil {
			return err
		}
		if _, stands, err := store.GetJSON[Fence](tx, h.zone(), h.fence(run)); err != nil {
			return err
		} else if !stands {
			return protocol.Refuse(protocol.AuthorityChanged, "%s can't launch in %s: the run is not admitted; launch again", h.Instance, h.Org)
		}
		return tx.Delete(h.zone(), h.fence(run))
	})
}

// Abandon takes down the fence of a launch that is known to have no process, and
// completes the revocations that waited for it.
func (v Vault) Abandon(ctx context.Context, h Holder, run string) error {
	_, err := v.settle(ctx, h, func(f Fence) bool { return f.Run == run })
	return err
}

func inForce(tx store.Reader, h Holder, generations map[string]string) error {
	for service, generation := range generations {
		b, _, err := store.GetJSON[Binding](tx, h.zone(), h.binding(service))
		switch {
		case err != nil:
			return err
		case b.Revocation != "":
			return revoking(h, service)
		case b.Generation != generation:
			return protocol.Refuse(protocol.AuthorityChanged, "%s can't launch in %s: its binding for %s changed during the launch", h.Instance, h.Org, service)
		}
	}
	return nil
}

func fences(tx store.Reader, h Holder) (raised []Fence, err error) {
	err = store.ScanJSON(tx, h.zone(), h.fence(""), func(_ string, f Fence) { raised = append(raised, f) })
	return raised, err
}
