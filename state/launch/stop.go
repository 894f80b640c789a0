package launch

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/roost/roost/protocol"
)

// pollEvery is how often a run looks for what no event announces.
const pollEvery = 2 * time.Second

// Stop ends a run's processes and releases it.
func (rs *Runs) Stop(id string) (protocol.Run, error) {
	r, err := rs.find(id)
	if err != nil {
		return protocol.Run{}, err
	}
	r.stop(errStopped)
	<-r.done
	if err := rs.release(r); err != nil {
		return protocol.Run{}, err
	}
	return r.view(), nil
}

// StopAgent stops the runs of an agent that is being deleted, and returns when they have ended.
func (rs *Runs) StopAgent(uid string) {
	rs.mu.Lock()
	runs := slices.Collect(maps.Values(rs.byID))
	rs.mu.Unlock()
	var stopping sync.WaitGroup
	for _, r := range runs {
		if r.AgentUID == uid && !r.released.Load() {
			stopping.Go(func() {
				r.emit(protocol.EventNotice, "the run is stopped, since its agent was deleted")
				r.stop(errStopped)
				<-r.done
				rs.releaseOrLog(r)
			})
		}
	}
	stopping.Wait()
}

// stopOnceDeleted stops a run whose agent is deleted through another channel or host.
func (rs *Runs) stopOnceDeleted(r *run) {
	tick := time.NewTicker(pollEvery)
	defer tick.Stop()
	for {
		select {
		case <-r.life.Done():
			return
		case <-tick.C:
			if exists, err := rs.hasRow(r.life, r.AgentUID); err == nil && !exists {
				rs.StopAgent(r.AgentUID)
			}
		}
	}
}
