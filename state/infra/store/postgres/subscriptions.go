package postgres

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/infra/store"
)

// channel returns the name on which a zone's marks are announced. A zone's own name
// could be longer than the 63 bytes that a channel's may have.
func channel(zone store.Zone) string {
	return fmt.Sprintf("roost_%x", xxh3.HashString128(string(zone)).Bytes())
}

// subscriptions are the zones that are watched, and the health of the connection that LISTENs for
// them. A zone's mark is a number that changes with each commit to it.
type subscriptions struct {
	// ended closes when the listener has.
	ended chan struct{}

	mu    sync.Mutex
	zones map[string]*watched // by channel
	fault error
	// asked is when the poll under way began, or zero. slow is set if the last one was late.
	asked time.Time
	slow  bool
	// interrupt ends the listener's wait, for it to take in a new zone.
	interrupt context.CancelFunc
}

type watched struct {
	zone     store.Zone
	mark     int64
	watchers map[*func(own bool)]bool
}

func newSubscriptions() subscriptions {
	return subscriptions{ended: make(chan struct{}), zones: map[string]*watched{}, interrupt: func() {}}
}

// Watch implements [store.Remote].
func (s *Store) Watch(zone store.Zone, changed func(own bool)) (stop func()) {
	s.listening.Do(func() { go s.listen() })
	sub, name := &s.subs, channel(zone)
	sub.mu.Lock()
	defer sub.mu.Unlock()
	w := sub.zones[name]
	if w == nil {
		w = &watched{zone: zone, watchers: map[*func(bool)]bool{}}
		sub.zones[name] = w
		sub.interrupt()
	}
	w.watchers[&changed] = true
	return func() {
		sub.mu.Lock()
		defer sub.mu.Unlock()
		if delete(w.watchers, &changed); len(w.watchers) == 0 && sub.zones[name] == w {
			delete(sub.zones, name)
		}
	}
}

// Fault implements [store.Remote].
func (s *Store) Fault() error {
	s.listening.Do(func() { go s.listen() })
	sub := &s.subs
	sub.mu.Lock()
	defer sub.mu.Unlock()
	if sub.fault == nil && (sub.slow || sub.late()) {
		return s.explain(errSlow)
	}
	return sub.fault
}

// late needs the lock.
func (sub *subscriptions) late() bool {
	return !sub.asked.IsZero() && time.Since(sub.asked) > pollInterval
}

// notify tells a zone's watchers of a mark, unless it is the last that they were told of.
func (sub *subscriptions) notify(channel string, mark int64, own bool) {
	sub.mu.Lock()
	defer sub.mu.Unlock()
	if w := sub.zones[channel]; w != nil && (own || w.mark != mark) {
		w.mark = mark
		w.notifyWatchers(own)
	}
}

func (w *watched) notifyWatchers(own bool) {
	for changed := range w.watchers {
		(*changed)(own)
	}
}

func (sub *subscriptions) fail(fault error) {
	sub.mu.Lock()
	defer sub.mu.Unlock()
	sub.fault = fault
}

// answered records that a poll has succeeded. After a fault every watcher is told, since its last fetch may have failed.
func (sub *subscriptions) answered() {
	sub.mu.Lock()
	defer sub.mu.Unlock()
	if sub.fault != nil {
		for _, w := range sub.zones {
			w.notifyWatchers(false)
		}
	}
	sub.fault, sub.slow, sub.asked = nil, sub.late(), time.Time{}
}

// beginPoll returns, by channel, the zones that the listener is to poll now. A later Watch calls interrupt.
func (sub *subscriptions) beginPoll(interrupt context.CancelFunc) map[string]store.Zone {
	sub.mu.Lock()
	defer sub.mu.Unlock()
	sub.interrupt, sub.asked = interrupt, time.Now()
	zones := make(map[string]store.Zone, len(sub.zones))
	for name, w := range sub.zones {
		zones[name] = w.zone
	}
	return zones
}
