package launch

import (
	"sync"
	"time"

	"github.com/roost/roost/protocol"
)

// pollEvery is how often a run looks for what no event announces.
const pollEvery = 2 * time.Second

// Stop ends a run's processes and releases it. It cannot be resumed afterwards.
func (rs *Runs) Stop(id string) (protocol.Run, error) {
	r, unlock, err := rs.hold(id)
	if err != nil {
		return protocol.Run{}, err
	}
	defer unlock()
	r.halt()
	if err := rs.release(r); err != nil {
		return protocol.Run{}, err
	}
	return r.view(), nil
}

// halt ends a run for good, and returns when its goroutine has ended.
func (r *run) halt() {
	r.stop(errStopped)
	<-r.done
	r.amend(func() { r.CanResume, r.Interrupted = false, false })
}

// StopAgent stops the runs of an agent that is being deleted, and returns when they have ended.
func (rs *Runs) StopAgent(uid string) {
	var stopping sync.WaitGroup
	for _, r := range rs.all() {
		if r.AgentUID == uid && (!r.released.Load() || r.listed().Resumable) {
			stopping.Go(func() {
				r.emit(protocol.EventNotice, "the run is stopped, since its agent was deleted")
				r.halt()
				rs.releaseOrLog(r)
			})
		}
	}
	stopping.Wait()
}
