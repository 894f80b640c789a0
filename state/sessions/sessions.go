// Package sessions remembers what each session of an agent has been told, and which problems
// its own edits brought about.
//
// It is all in memory: after an owner's restart a session hears things once more. A [Table] is
// safe for concurrent use, and lends each [Session] to one call at a time.
package sessions

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/roost/roost/protocol"
)

const (
	// maxSessions bounds the table. Past it, the session that has been idle longest is forgotten.
	maxSessions = 1024
	// unknownPast is how long ago a session is taken to have had its last step, if its start
	// was not seen.
	unknownPast = time.Minute
	// echo is the longest that two hooks for one event are apart.
	echo = 3 * time.Second
)

// A Key names one session's work in one checkout.
type Key struct {
	// Caller is who the session proved to be, so that nobody takes another's news by naming its ID.
	Caller, ID string
	// Root is the checkout's folder.
	Root string
}

// A Table holds the sessions. The zero Table is empty.
type Table struct {
	mu    sync.Mutex
	byKey map[Key]*Session
}

// A Session is what one agent's context has had.
type Session struct {
	table *Table
	key   Key
	// turn is held by the call that has the session, and guards all but the last two fields.
	turn *semaphore.Weighted

	last     protocol.Step
	stepped  time.Time
	edits    Edits
	notes    map[noteKey]bool
	problems problemHistory

	// The table's lock guards these. own is true for a problem once it was told at a stop.
	used time.Time
	own  map[problemKey]bool
}

// Enter returns a session, which is the caller's until it calls leave.
func (t *Table) Enter(ctx context.Context, key Key) (s *Session, leave func(), err error) {
	s = t.find(key)
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return nil, nil, err
	}
	return s, func() { s.turn.Release(1) }, nil
}

func (t *Table) find(key Key) *Session {
	now := time.Now()
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.byKey[key]
	if s == nil {
		if t.byKey == nil {
			t.byKey = map[Key]*Session{}
		}
		if len(t.byKey) >= maxSessions {
			t.forgetOldest()
		}
		s = &Session{table: t, key: key, turn: semaphore.NewWeighted(1), stepped: now.Add(-unknownPast), notes: map[noteKey]bool{}, own: map[problemKey]bool{}}
		t.byKey[key] = s
	}
	s.used = now
	return s
}

func (t *Table) forgetOldest() {
	var oldest *Session
	for _, s := range t.byKey {
		if oldest == nil || s.used.Before(oldest.used) {
			oldest = s
		}
	}
	delete(t.byKey, oldest.key)
}

// Record notes a step, with its paths relative to the checkout. It reports whether the session
// starts: a start at once after another is the same event, at a hook that was set up twice.
func (s *Session) Record(step protocol.Step, paths []string) (starts bool) {
	switch step {
	case protocol.StartStep:
		starts = s.last != step || time.Since(s.stepped) > echo
		clear(s.notes) // its context has been cleared or compacted
	case protocol.EditStep:
		s.edits.addFiles(paths)
	case protocol.ShellStep:
		s.edits.addCommand(s.key.Root, s.stepped)
	}
	s.last, s.stepped = step, time.Now()
	return starts
}

// Edits returns those that have been recorded since the last [Session.Review].
func (s *Session) Edits() Edits { return s.edits }

// A noteKey is a note as it was shown. One whose code has changed since is news again.
type noteKey struct {
	id      string
	version int
	stale   bool
}

// NewNotes returns the notes that the session has not had, and counts them as told.
func (s *Session) NewNotes(notes []protocol.Note) (untold []protocol.Note) {
	for _, n := range notes {
		if key := (noteKey{n.ID, n.Version, n.Freshness == protocol.Changed || n.Freshness == protocol.Gone}); !s.notes[key] {
			s.notes[key], untold = true, append(untold, n)
		}
	}
	return untold
}
