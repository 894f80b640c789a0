package peers

import (
	"context"
	"maps"
	"slices"
	"strings"
)

// A Session is an agent's conversation, as its client's hook reports it. The hook has no
// connection of its own, and the agent's program may have one in the same worktree.
type Session struct {
	// Client has the start of the program's name, and no ID.
	Client
	ID string
}

// TakeFor returns a session's news, which it will not get again. Its messages have at most room
// bytes of text between them, and the rest wait in their order.
func (t *Tracker) TakeFor(s Session, room int) News {
	l := t.Listen(s.Client, "")
	if s.Agent.UID == "" {
		l.self = address("session:" + s.ID)
	}
	isOwn := func(program string) bool { return s.Program != "" && strings.HasPrefix(program, s.Program) }
	return l.take(func(m Message) bool {
		if id, ok := strings.CutPrefix(string(m.Except), string(clientAddress(""))); ok && t.clients[id] != nil && isOwn(t.clients[id].Program) {
			return false // the session may have sent it
		}
		if isOwn(m.Program) {
			m.Program = ""
		}
		if !l.wants(m) {
			return false
		}
		room -= len(m.Text)
		return room >= 0
	})
}

// CatchUp brings the overlaps of the project around a folder up to date, unless that would wait
// for a worktree's first index or ctx ends. The background scan then does it.
func (t *Tracker) CatchUp(ctx context.Context, dir string) {
	if w := t.watching(dir); w != nil && !t.opening(w.project) {
		_, _ = w.project.scan(ctx, true) // the background scan reports a fault
	}
}

// Glance is [Tracker.Overview] for a session that starts and must not be held up: if the
// worktrees cannot be scanned now, it has the last scan. It also fetches the waiting messages.
func (t *Tracker) Glance(ctx context.Context, dir string) Overview {
	w := t.watching(dir)
	if w == nil {
		return Overview{}
	}
	if !t.cfg.ReadOnly {
		_ = t.sync(ctx, w.project.mail) // a later step asks again
	}
	if !t.opening(w.project) {
		_, _ = w.project.scan(ctx, false) // the last scan stands
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.overview(w, w.project.state)
}

// watching returns the worktree around a folder, now watched, or nil.
func (t *Tracker) watching(dir string) *worktree {
	w := t.worktreeOf(dir)
	if w != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.markWatched(w)
	}
	return w
}

// opening reports whether a known worktree of a project is being read for the first time.
func (t *Tracker) opening(p *project) bool {
	t.mu.Lock()
	roots := slices.Collect(maps.Keys(p.worktrees))
	t.mu.Unlock()
	return slices.ContainsFunc(roots, t.cfg.Code.Opening)
}
