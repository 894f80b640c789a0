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

// An ear is what a store has heard of the zones that are watched.
type ear struct {
	// ended closes when the listener has.
	ended chan struct{}

	mu    sync.Mutex
	zones map[string]*watched // by channel
	fault error
	// asked is when the listener put the question that is open, if one is. slow is set if
	// its last answer was late.
	asked time.Time
	slow  bool
	// rouse ends the listener's wait, for it to take in a new zone.
	rouse context.CancelFunc
}

type watched struct {
	zone     store.Zone
	mark     int64
	watchers map[*func(own bool)]bool
}

func newEar() ear {
	return ear{ended: make(chan struct{}), zones: map[string]*watched{}, rouse: func() {}}
}

// Watch implements [store.Remote].
func (s *Store) Watch(zone store.Zone, changed func(own bool)) (stop func()) {
	s.listening.Do(func() { go s.listen() })
	e, name := &s.ear, channel(zone)
	e.mu.Lock()
	defer e.mu.Unlock()
	w := e.zones[name]
	if w == nil {
		w = &watched{zone: zone, watchers: map[*func(bool)]bool{}}
		e.zones[name] = w
		e.rouse()
	}
	w.watchers[&changed] = true
	return func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		if delete(w.watchers, &changed); len(w.watchers) == 0 && e.zones[name] == w {
			delete(e.zones, name)
		}
	}
}

// Fault implements [store.Remote].
func (s *Store) Fault() error {
	s.listening.Do(func() { go s.listen() })
	e := &s.ear
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.fault == nil && (e.slow || e.late()) {
		return s.explain(errSlow)
	}
	return e.fault
}

// late needs the lock.
func (e *ear) late() bool { return !e.asked.IsZero() && time.Since(e.asked) > beat }

// hear tells a zone's watchers of a mark, unless it is the last that they were told of.
func (e *ear) hear(channel string, mark int64, own bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if w := e.zones[channel]; w != nil && (own || w.mark != mark) {
		w.mark = mark
		w.tell(own)
	}
}

func (w *watched) tell(own bool) {
	for changed := range w.watchers {
		(*changed)(own)
	}
}

func (e *ear) lose(fault error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.fault = fault
}

// regain takes in an answer to the listener. After a fault every watcher is told, since its last fetch may have failed.
func (e *ear) regain() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.fault != nil {
		for _, w := range e.zones {
			w.tell(false)
		}
	}
	e.fault, e.slow, e.asked = nil, e.late(), time.Time{}
}

// ask returns, by channel, the zones that the listener is to ask about now. A later one calls rouse.
func (e *ear) ask(rouse context.CancelFunc) map[string]store.Zone {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.rouse, e.asked = rouse, time.Now()
	zones := make(map[string]store.Zone, len(e.zones))
	for name, w := range e.zones {
		zones[name] = w.zone
	}
	return zones
}
