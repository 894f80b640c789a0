// Package notes keeps what agents have learned, tied to the code that it is about.
//
// A note is a series of [Version] records in a collection. There is one collection for each
// project key, one for each agent, and one for the user. Package project says which key a
// checkout has, anchor ties a version to code, and exchange reads and writes files.
//
// Invariants:
//
//   - No version is ever replaced. Forgetting adds a tombstone, and only a purge removes one.
//   - A write is one transaction on a fixed number of records, however many notes there are.
//   - A read uses a replica of the collection in memory, which is loaded on first use and kept
//     up to date from the store's change feed. While a large one loads, a search by words uses
//     the index that an earlier owner saved, and the changes since.
//   - No new version holds a live secret, and an organization's instance neither sees nor
//     changes another organization's note.
//
// A [Store] is safe for concurrent use, also beside other processes on the same store.
package notes

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/rank"
	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes/anchor"
	"github.com/roost/roost/state/notes/project"
	"github.com/roost/roost/state/secret"
)

// Config holds what a store is built on.
type Config struct {
	Store store.Store
	// Secrets are what no note may hold.
	Secrets secret.Sources
	Now     func() time.Time
	// ReadOnly keeps reads from recording that a project's key has changed.
	ReadOnly bool
	Log      *slog.Logger
}

// A Store holds the notes of all projects and agents.
type Store struct {
	cfg       Config
	projects  *project.Directory
	tokenizer *rank.Tokenizer
	// mirrors holds a *store.Mirror[*replica] for each collection that has been read.
	mirrors sync.Map
	// warmUps holds a *warmUp for each collection that has been searched by words.
	warmUps sync.Map
	build   uint64
	// lastSaved holds, by a repository's git folder, the time of the last version saved from it.
	lastSaved sync.Map

	// life is cancelled by Close. Each [Lookup] or [warmUp] under way holds background for reading, so that Close can wait.
	life       context.Context
	end        context.CancelFunc
	background sync.RWMutex
	// overdue holds, by lookupKey, a *Lookup that timed out and may still be running.
	overdue sync.Map
}

// Open returns a store. It reads nothing until it is asked.
func Open(cfg Config) *Store {
	if cfg.Log == nil {
		cfg.Log = slog.New(slog.DiscardHandler)
	}
	st := &Store{cfg: cfg, projects: project.NewDirectory(cfg.Store, cfg.ReadOnly), tokenizer: new(rank.Tokenizer), build: thisBuild()}
	st.projects.Inherit = st.inherit
	st.life, st.end = context.WithCancel(context.Background())
	return st
}

// Close ends the reads that go on in the background, and waits for them.
func (st *Store) Close() {
	st.end()
	st.background.Lock()
	defer st.background.Unlock()
}

// Project returns the key that all clones of a checkout have. It does not ask the store.
func (st *Store) Project(ctx context.Context, loc registry.Location) (project.Key, error) {
	return st.projects.Key(ctx, loc)
}

// A Caller is who reads or writes, and where.
type Caller struct {
	Author Author
	// Agent is the uid of the agent, if a token proved one.
	Agent string
	// Org is the organization of a caller that is an instance. Such a caller has no notes of
	// the scope user, and none of another organization.
	Org string
	// View is the caller's checkout. Without one, NoView says why.
	View   *graph.View
	NoView error
	// Position, unless nil, returns that checkout's branch, and the commit at which it left its base.
	// Either is "" if it is not known, or of no use to any other checkout.
	Position func(context.Context) (branch, fork string)
	// Key makes it safe to send a write again.
	Key protocol.WriteKey
}

// A collection is the notes of one project key, of one agent, or of the user.
type collection struct {
	scope protocol.Scope
	owner string
}

// accountNotes are the user notes that a team's store has from before it told apart those who share
// a login name, such as root. They come after the user's own, so no note is added to them.
var accountNotes = collection{protocol.UserScope, "account"}

// latest is the zone that has each note's last version under its id.
func (s collection) latest() store.Zone {
	return store.Zone("notes:" + string(s.scope) + ":" + s.owner)
}

// past is the zone of earlier versions and of indexes, which is never loaded whole. See [noteTx].
func (s collection) past() store.Zone {
	return store.Zone("past-notes:" + string(s.scope) + ":" + s.owner)
}

// An access is the state of one call: its caller, and the collections that it may reach.
type access struct {
	Caller
	// keys are the project's own, then those that it had before. collections start with the first.
	keys        []project.Key
	collections []collection
	policy      anchor.Policy
	// finder is shared by the notes that one call saves, while their snapshot is the same.
	finder *anchor.Finder
	// inheriting is set if collections has former keys too, which may repeat a note.
	inheriting bool
	// behind is nil if reads must ask the store. Otherwise they use the replicas of a team's
	// store as they are, and set it if that store is out of reach.
	behind *bool
	// noWait is set if reads do not even wait for a fetch that is under way.
	noWait bool
	// complete fills in those of some notes that are outlines. It is nil in a call that can meet none.
	complete func(notes []*note) error
}

// reading begins a call that changes no note.
func (st *Store) reading(ctx context.Context, c Caller) (access, error) {
	return st.newAccess(ctx, c, false)
}

// readingScope is reading with only the collections of one scope, unless that is empty.
func (st *Store) readingScope(ctx context.Context, c Caller, scope protocol.Scope) (access, error) {
	acc, err := st.reading(ctx, c)
	if err == nil {
		acc.collections, err = acc.inScope(scope)
	}
	return acc, err
}

// writing begins a call that may change notes. With a team's store it also starts to load
// the replicas, so that what it writes can be recalled if the store then fails.
func (st *Store) writing(ctx context.Context, c Caller) (access, error) {
	acc, err := st.newAccess(ctx, c, true)
	for _, s := range acc.collections {
		st.mirror(s).Follow()
	}
	return acc, err
}

func (st *Store) newAccess(ctx context.Context, c Caller, writing bool) (acc access, err error) {
	acc.policy.Secrets = st.cfg.Secrets.Scanner()
	if acc.Caller = c; c.View != nil {
		acc.policy.History = git.History{Location: c.View.Location(), Dir: c.View.Root()}
		lineage, err := st.projects.Resolve(ctx, c.View.Location(), writing)
		if err != nil {
			return acc, err
		}
		acc.keys, acc.inheriting = lineage.Keys, lineage.Pending != nil
		for _, key := range append(lineage.Keys[:1:1], lineage.Pending...) {
			acc.collections = append(acc.collections, projectCollection(key))
		}
	}
	if c.Agent != "" {
		acc.collections = append(acc.collections, collection{protocol.AgentScope, c.Agent})
	}
	if c.Org == "" {
		acc.collections = append(acc.collections, collection{scope: protocol.UserScope}, accountNotes)
	}
	return acc, nil
}

// inScope returns the collections of one scope, or with "" of all. New notes go to the first.
func (acc access) inScope(scope protocol.Scope) ([]collection, error) {
	collections := slices.DeleteFunc(slices.Clone(acc.collections), func(s collection) bool { return scope != "" && s.scope != scope })
	switch {
	case len(collections) > 0:
		return collections, nil
	case scope == protocol.ProjectScope:
		return nil, acc.NoView
	case scope == protocol.UserScope:
		return nil, protocol.Refuse(protocol.Forbidden, "an organization's agent has no access to the scope user; use project or agent")
	case scope == protocol.AgentScope:
		return nil, protocol.Refuse(protocol.Forbidden, "the scope agent needs an agent's token, and this caller has none; use project or user, or start the agent with `roost run`")
	}
	return nil, protocol.Refuse(protocol.BadArgument, "the scope is %.40q, but must be project, agent or user", scope)
}

func (acc access) zones() []store.Zone {
	var zones []store.Zone
	for _, s := range acc.collections {
		zones = append(zones, s.latest(), s.past())
	}
	return zones
}

// inProject reports whether an anchor is in the caller's project.
func (acc access) inProject(a *anchor.Anchor) bool {
	return acc.View != nil && (a.Project == "" || slices.Contains(acc.keys, project.Key(a.Project)))
}

// readAll calls read on each collection's replica, which has every write acknowledged before
// now. If acc.behind is not nil, the writes of other machines may still be missing.
func (st *Store) readAll(ctx context.Context, acc access, read func(*replica)) (err error) {
	each := func(c *replica) error {
		read(c)
		return nil
	}
	for _, s := range acc.collections {
		var behind bool
		switch mirror := st.mirror(s); {
		case acc.behind == nil:
			err = mirror.Read(ctx, each)
		case acc.noWait:
			behind, err = mirror.Cached(ctx, each)
		default:
			behind, err = mirror.Recent(ctx, each)
		}
		if behind {
			*acc.behind = true
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (st *Store) mirror(s collection) *store.Mirror[*replica] {
	mirror, ok := st.mirrors.Load(s)
	if !ok {
		mirror, _ = st.mirrors.LoadOrStore(s, store.NewMirror(st.cfg.Store, s.latest(), newReplica(s, st.cfg.Log)))
	}
	return mirror.(*store.Mirror[*replica])
}
