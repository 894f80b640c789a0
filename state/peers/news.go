package peers

import (
	"cmp"
	"maps"
	"slices"

	"github.com/roost/roost/protocol"
)

// messagesAtOnce keeps a full mailbox from swamping one result.
const messagesAtOnce = 2

// An address is whom news is for: an agent, a run, a connected client, or whoever works in a worktree.
type address string

func agentAddress(uid string) address { return address("agent:" + uid) }

func runAddress(id string) address { return address("run:" + id) }

func clientAddress(id string) address { return address("client:" + id) }

func (w *worktree) address() address { return address("worktree:" + w.history.Dir) }

// News is what a listener has not been told yet.
type News struct {
	Overlaps []protocol.Overlap
	Messages []Message
	// Waiting counts the messages that are left for later results.
	Waiting int
}

// A Listener collects the news for one call. The zero Listener gets none.
type Listener struct {
	worktree *worktree
	self     address
	run      string
	program  string
	editor   bool
	wall     wall
}

// Listen is called as a call starts, so that the store can be asked for messages while it runs.
// Only the first call from a folder looks at the disk.
//
// A call whose workspace argument, named, is another folder gets that worktree's news, unless a
// client is connected there, whose news it must not take.
func (t *Tracker) Listen(c Client, named string) Listener {
	own, other := t.worktreeOf(c.Workspace), t.worktreeOf(named)
	wl := t.wallOf(protocol.OrgOf(c.Agent.Name))
	if own != nil && wl.hides(own, nil) {
		return Listener{}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	joined := t.clients[c.ID]
	if joined != nil {
		before := *joined
		joined.Program, joined.Agent, joined.worktree = cmp.Or(c.Program, joined.Program), cmp.Or(c.Agent, joined.Agent), own
		if *joined != before {
			t.peersChanged()
		}
	}
	if other != nil && !t.occupied(other) && !wl.hides(other, nil) {
		own = other
	}
	if own == nil {
		return Listener{}
	}
	t.markWatched(own)
	l := Listener{worktree: own, self: own.address(), run: c.Run, wall: wl}
	if joined != nil {
		l.self, l.program, l.editor = clientAddress(c.ID), joined.Program, joined.Editor
	}
	if c.Agent.UID != "" {
		l.self = agentAddress(c.Agent.UID)
	}
	return l
}

func (t *Tracker) occupied(w *worktree) bool {
	for _, c := range t.clients {
		if c.worktree == w && !c.Editor {
			return true
		}
	}
	return false
}

// worktreeOf is [Tracker.currentPosition] from memory. It is nil for a folder in no project.
func (t *Tracker) worktreeOf(dir string) *worktree {
	t.mu.Lock()
	w := t.byFolder[dir]
	t.mu.Unlock()
	if w == nil && dir != "" {
		w, _ = t.locate(dir) // the call itself says why not, if it matters
	}
	return w
}

// markWatched notes that someone in a worktree wants news. It needs the tracker's lock.
func (t *Tracker) markWatched(w *worktree) {
	p := w.project
	p.used = t.cfg.Now()
	if !w.watched {
		w.watched = true
		t.scanDue.Raise()
	}
	if p.used.Sub(p.refsAsked) >= refsEvery {
		p.refsAsked = p.used
		t.refsDue.Raise()
	}
	if !t.cfg.ReadOnly && p.used.Sub(p.mail.asked) >= mailEvery {
		p.mail.asked, p.mail.due = p.used, true
		t.mailDue.Raise()
	}
}

// Take returns the listener's news, which it will not get again.
func (l Listener) Take() News { return l.take(l.wants) }

func (l Listener) take(wanted func(Message) bool) (news News) {
	w := l.worktree
	if w == nil {
		return news
	}
	p, t := w.project, w.project.tracker
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(w.overlaps) == 0 && len(p.mail.waiting) == 0 {
		return news
	}
	if fresh := w.takeUnreported(l.self); fresh != nil && !l.editor {
		news.Overlaps = t.overview(w, p.state).behind(l.wall).describe(fresh)
	}
	if news.Messages, news.Waiting = p.mail.take(wanted, messagesAtOnce, l.wall.org); news.Messages != nil {
		t.mailDue.Raise()
	}
	return news
}

// wants reports whether the listener is to take a message. It needs the tracker's lock.
func (l Listener) wants(m Message) bool {
	w := l.worktree
	// A command typed in a shell must not take what a client connected there waits for.
	passing := m.To == w.address() && l.self == w.address() && w.project.tracker.occupied(w)
	return !passing && l.isFor(m)
}

// isFor reports whether a message is addressed to the listener, or to its worktree.
func (l Listener) isFor(m Message) bool {
	if m.FromUID != "" && l.wall.hidesAgent(m.From) {
		return false
	}
	if m.To != l.worktree.address() {
		return m.To == l.self || m.To == runAddress(l.run)
	}
	return m.Except != l.self && (m.Program == "" && !l.editor || m.Program != "" && m.Program == l.program)
}

// takeUnreported returns the overlaps that were not yet reported to an address, and marks them as reported.
func (w *worktree) takeUnreported(to address) (fresh []overlap) {
	if len(w.reported[to]) == len(w.overlaps) {
		return nil
	}
	if w.reported[to] == nil {
		w.reported[to] = map[overlap]bool{}
	}
	for _, o := range w.overlaps {
		if !w.reported[to][o] {
			w.reported[to][o], fresh = true, append(fresh, o)
		}
	}
	return fresh
}

// setOverlaps forgets the overlaps that have ended, so that one that returns is news.
func (w *worktree) setOverlaps(now []overlap) {
	if slices.Equal(w.overlaps, now) {
		return
	}
	w.overlaps = now
	lasting := make(map[overlap]bool, len(now))
	for _, o := range now {
		lasting[o] = true
	}
	for to, told := range w.reported {
		if maps.DeleteFunc(told, func(o overlap, _ bool) bool { return !lasting[o] }); len(told) == 0 {
			delete(w.reported, to)
		}
	}
}
