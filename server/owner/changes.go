package owner

import (
	"context"
	"iter"
	"sync"
	"sync/atomic"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/files"
)

const (
	// reportInterval is the least time between two reports to one follower.
	reportInterval = 50 * time.Millisecond
	// pollInterval is how often a follower looks for what raises no event here: the commits of
	// other owners to the stores, git's own records, and the organizations' files.
	pollInterval = time.Second
)

// changes notifies the callers of [Owner.Follow], such as the page and editors. With
// none, a change costs one read of an empty map.
type changes struct {
	followers sync.Map // a set of *follower
}

type follower struct {
	topics protocol.Topics
	// pending are the topics that have changed since the last report.
	pending atomic.Uint32
	wake    chan struct{}
}

func (f *follower) notify(topics protocol.Topics) {
	if topics &= f.topics; topics != 0 && f.pending.Or(uint32(topics)) == 0 {
		f.wake <- struct{}{} // there is room, since it is emptied before pending is
	}
}

// announce never waits, so it may be called under any lock.
func (c *changes) announce(topics protocol.Topics) {
	for f := range c.followers.Range {
		f.(*follower).notify(topics)
	}
}

// of returns the function by which a part announces its changes.
func (c *changes) of(topics protocol.Topics) func() { return func() { c.announce(topics) } }

// Follow yields which of topics have changed since it last yielded, until ctx or the
// owner ends. It begins with all of them, so a follower that reads only then misses nothing.
func (o *Owner) Follow(ctx context.Context, topics protocol.Topics) iter.Seq[protocol.Topics] {
	return func(yield func(protocol.Topics) bool) {
		f := &follower{topics: topics, wake: make(chan struct{}, 1)}
		o.changes.followers.Store(f, nil)
		defer o.changes.followers.Delete(f)
		look := time.NewTicker(pollInterval)
		defer look.Stop()
		var orgs files.Stamps
		if topics&protocol.OrgsTopic != 0 {
			orgs = files.Stamp(o.env.Orgs.Sources()...)
		}
		for f.notify(topics); ; {
			select {
			case <-f.wake:
				if !yield(protocol.Topics(f.pending.Swap(0))) {
					return
				}
				time.Sleep(reportInterval)
			case <-look.C:
				if o.stores.shared.Poll(ctx); o.stores.local != o.stores.shared {
					o.stores.local.Poll(ctx)
				}
				o.env.Peers.Poll()
				if orgs != nil && orgs.Outdated() {
					orgs = files.Stamp(o.env.Orgs.Sources()...)
					f.notify(protocol.OrgsTopic)
				}
			case <-ctx.Done():
				return
			case <-o.life.Done():
				return
			}
		}
	}
}
