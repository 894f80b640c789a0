// Package peers knows who works in each worktree of a project, what each changes, where those
// changes overlap, and which messages wait for whom.
//
// A scan compares each worktree's view with its base commit, and then the worktrees with each
// other and with what has landed on the base branch. It merges the pairs that could touch.
// Nobody announces a change, and none is stored. Messages are stored until they have been
// delivered. In a [Team], the tracker also writes a report of each worktree under a lease, and
// shows the worktrees of other machines' reports, which it calls foreign. An organization's
// instance gets all of this through a wall that hides other organizations.
//
// A [Tracker] is safe for concurrent use. What every call does, [Tracker.Listen], touches
// only memory. Two goroutines do the slow work for it: one scans the worktrees after
// code has changed, and one talks to the store. Both sleep while nothing happens. In
// a team a third renews the leases.
package peers

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/infra/wake"
	"github.com/roost/roost/state/secret"
)

const (
	// maxFolders bounds the memory of which folder belongs to which worktree.
	maxFolders = 4096
	// A project with no client is forgotten after unusedLimit without a call.
	unusedLimit = time.Hour
)

// Config is what a tracker works with.
type Config struct {
	Code  *code.Workspaces
	Store store.Store
	// Secrets are what no message may hold.
	Secrets secret.Sources
	// Team is nil unless the store is a team's. Now is then that store's clock.
	Team *Team
	// FormerTeam, unless nil, is asked if an embedded store has messages that were copied from a team's.
	FormerTeam func() (*Team, error)
	// Runs, unless nil, lists this channel's runs, which tell whose each worktree is.
	Runs func() []protocol.ListedRun
	// ReadOnly leaves messages for an owner that can mark them as delivered.
	ReadOnly bool
	// Changed, unless nil, is told when a client or a worktree has come or gone. It must not wait.
	Changed func(protocol.Topics)
	Now     func() time.Time
	Log     *slog.Logger
}

// A Client is someone who works in a folder.
type Client struct {
	// ID is the same on its connection and on its calls. It is empty for one call alone.
	ID string `json:"-"`
	// Agent is zero unless a token proved it.
	Agent protocol.Agent `json:"agent,omitzero"`
	// Run is the run that it is in, if any.
	Run string `json:"-"`
	// Program is what the client calls itself, which proves nothing.
	Program   string `json:"program,omitempty"`
	Workspace string `json:"-"`
	// Editor marks a client that calls unasked. It takes only the messages that name it,
	// and leaves the rest of the news to whoever else works there.
	Editor bool `json:"-"`
}

func (c Client) name() string {
	const widest = 64 // so that no client can fill the replies of the others
	return cmp.Or(c.Agent.Name, graph.Clip([]byte(c.Program), widest), "a client")
}

// A Tracker follows each project from the first call that is made in it.
type Tracker struct {
	cfg     Config
	stop    context.CancelFunc
	running sync.WaitGroup
	// These wake the goroutines.
	scanDue, refsDue, mailDue, shareDue wake.Signal

	// mu also guards the fields of projects and worktrees that say so. It is never
	// held over I/O.
	mu       sync.Mutex
	projects map[string]*project
	byFolder map[string]*worktree   // by a caller's folder
	clients  map[string]*connection // by id
}

// Open returns a tracker. It does no I/O.
func Open(cfg Config) *Tracker {
	cfg.Log = cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	if cfg.Changed == nil {
		cfg.Changed = func(protocol.Topics) {}
	}
	ctx, stop := context.WithCancel(context.Background())
	t := &Tracker{
		cfg: cfg, stop: stop, scanDue: wake.New(), refsDue: wake.New(), mailDue: wake.New(), shareDue: wake.New(),
		projects: map[string]*project{}, byFolder: map[string]*worktree{}, clients: map[string]*connection{},
	}
	t.running.Go(func() { t.watch(ctx) })
	t.running.Go(func() { t.syncMailboxes(ctx) })
	if cfg.Team != nil {
		t.running.Go(func() { t.share(ctx) })
	}
	return t
}

// Close stops the tracker, and marks the messages that it delivered in the store.
func (t *Tracker) Close() {
	t.stop()
	t.running.Wait()
}

// peersChanged tells those who show the peers, here and on other machines. It never waits.
func (t *Tracker) peersChanged() {
	t.cfg.Changed(protocol.PeersTopic)
	t.shareDue.Raise()
}

// A connection is a client that has joined. Its worktree is nil while unknown.
type connection struct {
	Client
	worktree *worktree
}

// Join lists a client as connected until leave is called. The fields that it leaves empty are
// filled in from its calls.
func (t *Tracker) Join(c Client) (leave func()) {
	joined := &connection{c, t.worktreeOf(c.Workspace)}
	id := cmp.Or(c.ID, rand.Text())
	defer t.peersChanged()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.clients[id] = joined; joined.worktree != nil {
		t.markWatched(joined.worktree)
	}
	return func() {
		defer t.peersChanged()
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.clients[id] != joined {
			return // it has joined again
		}
		if delete(t.clients, id); joined.worktree != nil {
			delete(joined.worktree.reported, clientAddress(id))
		}
	}
}

// locate returns the worktree around a folder, as the disk has it now.
func (t *Tracker) locate(dir string) (*worktree, error) {
	history, ok := t.cfg.Code.Locate(dir)
	if !ok {
		_, err := t.cfg.Code.View(dir) // which says why not
		return nil, cmp.Or(err, error(protocol.Refuse(protocol.Conflict, "%s was declared during the call; ask again", dir)))
	}
	// A folder within a checkout is a project of its own, with no other worktrees.
	key := history.Dir
	if history.GitDir != "" && history.Dir == history.Root {
		key = history.CommonDir
	}
	name := t.teamName(t.cfg.Team, history)
	t.mu.Lock()
	defer t.mu.Unlock()
	p := t.projects[key]
	if p != nil && p.name != name { // its remote has changed
		t.forget(key)
	}
	if p = t.projects[key]; p == nil {
		p = newProject(t, key, name, history)
		t.projects[key] = p
	}
	p.used = t.cfg.Now()
	if len(t.byFolder) >= maxFolders {
		clear(t.byFolder)
	}
	t.byFolder[dir] = p.worktree(history)
	return t.byFolder[dir], nil
}

// active returns the projects that have a client or a recent call, and forgets the others.
func (t *Tracker) active() []*project {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.cfg.Now()
	for _, c := range t.clients {
		if c.worktree != nil {
			c.worktree.project.used = now
		}
	}
	var active []*project
	for key, p := range t.projects {
		if now.Sub(p.used) < unusedLimit {
			active = append(active, p)
		} else {
			t.forget(key)
		}
	}
	return active
}

// forget drops a project. The caller holds t.mu.
func (t *Tracker) forget(key string) {
	p := t.projects[key]
	if p.mail.mirror.Close(); p.teamLink != nil {
		p.teamLink.mirror.Close()
	}
	delete(t.projects, key)
	clear(t.byFolder)
}
