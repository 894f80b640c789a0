package owner

import (
	"errors"
	"time"

	"github.com/roost/roost/state/infra/registry"
)

// heartbeat renews the owner's entry for as long as it lives.
func (o *Owner) heartbeat() {
	ticker := time.NewTicker(registry.Heartbeat)
	defer ticker.Stop()
	for {
		select {
		case <-o.life.Done():
			return
		case <-ticker.C:
		}
		// Without its lock file nothing would keep a second owner out.
		if !o.lock.Intact() {
			o.end(errors.New("its runtime root was deleted"))
			return
		}
		if err := o.cfg.Registry.Publish(o.env.Self); err != nil {
			o.cfg.Log.Warn("could not renew the heartbeat", "error", err)
		}
	}
}

// cleanRegistry clears dead owners and withdraws needless roots. It runs on every change in
// the registry, so at once when another owner appears, and at least once a heartbeat.
func (o *Owner) cleanRegistry() {
	if err := o.cfg.Registry.Clear(registry.Entry.Dead); err != nil {
		o.cfg.Log.Warn("could not clear the registry", "error", err)
	}
	if !o.lock.Intact() {
		return // an edit would bring a deleted runtime root back
	}
	var withdrawn []string
	if !o.headless.any() { // a run calls the owner that launched it, and needs its root there
		var err error
		if withdrawn, err = o.cfg.Registry.Withdraw(o.life, o.env.Self, o.cfg.Home); err != nil && o.life.Err() == nil {
			o.cfg.Log.Warn("could not withdraw roots", "error", err)
		}
	}
	o.env.Roots.Reload(o.life)
	if len(withdrawn) > 0 {
		o.cfg.Log.Info("withdrew automatic roots", "roots", withdrawn)
		o.clients.announceWithdrawal()
	}
}

// declare adds a root on the owner's own account, and starts to index it.
func (o *Owner) declare(root string) {
	if err := o.runtime.DeclareAutomatically(o.life, root); err != nil {
		o.cfg.Log.Warn("could not declare the workspace", "root", root, "error", err)
	}
	o.warm(root)
}

// warm starts to index a caller's checkout ahead of its first call.
func (o *Owner) warm(dir string) {
	o.env.Roots.Sync()
	_, _ = o.env.Code.View(dir) // the first call will meet the same refusal, and report it
}
