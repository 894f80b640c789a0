package store

import (
	"context"
	"sync"
	"time"
)

// A Replica is what a zone's records amount to in memory: a map, say, or an index.
type Replica interface {
	// Reset forgets every record.
	Reset()
	// Apply takes in a change. It may be the deletion of a record that it never saw.
	Apply(Change)
}

// A Mirror keeps a replica in step with a zone. It loads nothing until it is first read.
type Mirror[R Replica] struct {
	// Pace is the least time between two fetches that a [Remote] prompts.
	Pace time.Duration

	store    Store
	zone     Zone
	follower follower

	// turn is held while reading the feed, so that each batch is fetched once.
	turn    sync.Mutex
	cursor  Cursor
	fault   error
	faultAt time.Time

	// Changing these takes both turn and mu.
	mu      sync.RWMutex
	replica R
	loaded  bool
}

// NewMirror returns a mirror of a zone in replica, which must be empty. From then on
// the replica may be used only through the mirror.
func NewMirror[R Replica](s Store, zone Zone, replica R) *Mirror[R] {
	return &Mirror[R]{store: s, zone: zone, replica: replica}
}

// Read calls read on a replica that has every write acknowledged before now, by any
// process, and no half of a transaction. Reads run concurrently, so read must not
// change the replica, nor read this mirror again.
func (m *Mirror[R]) Read(ctx context.Context, read func(R) error) error {
	if err := m.advance(ctx); err != nil {
		return err
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	return read(m.replica)
}

// Recent is [Mirror.Read] without a round trip to a [Remote]. The replica has every write
// that was acknowledged through that store, or that it has been notified of. If it is out of
// reach, read gets what there is, and behind is set.
func (m *Mirror[R]) Recent(ctx context.Context, read func(R) error) (behind bool, err error) {
	return m.followed(ctx, true, read)
}

// Cached is [Mirror.Recent] for a caller that a slow [Remote] must not hold up. Once the
// replica is loaded, it does not wait for the writes of others that are being fetched.
func (m *Mirror[R]) Cached(ctx context.Context, read func(R) error) (behind bool, err error) {
	return m.followed(ctx, !m.Peek(func(R) {}), read)
}

func (m *Mirror[R]) followed(ctx context.Context, notified bool, read func(R) error) (behind bool, err error) {
	remote, ok := RemoteOf(m.store)
	if !ok {
		return false, m.Read(ctx, read)
	}
	m.Follow()
	if behind, err = m.follower.await(ctx, remote, notified); err != nil {
		return behind, err
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	return behind, read(m.replica)
}

// Peek calls read on the replica as it is, and reports whether that was ever loaded.
// It never waits.
func (m *Mirror[R]) Peek(read func(R)) (loaded bool) {
	m.Follow()
	m.mu.RLock()
	defer m.mu.RUnlock()
	read(m.replica)
	return m.loaded
}

// Cursor returns how far the replica has followed the feed. Only a read may call it.
func (m *Mirror[R]) Cursor() Cursor { return m.cursor }

// Close ends the following of a [Remote], as closing that does.
func (m *Mirror[R]) Close() { m.follower.close() }

// Follow has the mirror of a [Remote] keep itself in step from now on, as Recent and
// Peek do. For another store it does nothing.
func (m *Mirror[R]) Follow() {
	if remote, ok := RemoteOf(m.store); ok {
		m.follower.started.Do(func() { m.follower.begin(remote, m.zone, m.Pace, m.advance) })
	}
}

// advance reads the feed to its end, and then applies it. So the replica never holds
// half of a transaction, and a fault leaves it as it was.
func (m *Mirror[R]) advance(ctx context.Context) error {
	asked := time.Now()
	m.turn.Lock()
	defer m.turn.Unlock()
	// Those who queued behind a failure share it, or each would wait out the store in turn.
	if m.fault != nil && asked.Before(m.faultAt) {
		return m.fault
	}
	all, err := drain(ctx, m.store, m.zone, m.cursor)
	if err != nil {
		if ctx.Err() == nil {
			m.fault, m.faultAt = err, time.Now()
		}
		return err
	}
	if all.Next == m.cursor && m.loaded {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if all.Reset {
		m.replica.Reset()
	}
	for i, change := range all.Changes {
		m.replica.Apply(change)
		all.Changes[i] = Change{} // a large zone is not held twice
	}
	m.cursor, m.loaded = all.Next, true
	return nil
}

// drain returns the rest of a zone's feed as one batch. If that is the whole zone, it must have
// as many records as the zone's header says.
func drain(ctx context.Context, s Store, zone Zone, after Cursor) (Batch, error) {
	all := Batch{Next: after, More: true}
	for all.More {
		batch, err := s.Changes(ctx, zone, all.Next)
		if err != nil {
			return Batch{}, err
		}
		if !batch.Reset {
			batch.Reset, batch.Changes = all.Reset, append(all.Changes, batch.Changes...)
		}
		all = batch
	}
	if all.Reset || after == (Cursor{}) {
		if found := countRecords(all.Changes); found != all.Records {
			return Batch{}, Unavailable("the store is damaged: %v. It was left as it is; `roost doctor` says which store, and what to do", Miscounted(zone, found, all.Records))
		}
	}
	return all, nil
}

// countRecords returns how many records some changes leave. One that was written between two
// batches is in both.
func countRecords(changes []Change) uint64 {
	live := make(map[string]struct{}, len(changes))
	for _, change := range changes {
		if change.Value == nil {
			delete(live, change.Key)
		} else {
			live[change.Key] = struct{}{}
		}
	}
	return uint64(len(live))
}
