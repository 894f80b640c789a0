// Package notes keeps what agents have learned, tied to the code that it is about.
//
// A note is a series of versions on a shelf. There is a shelf for each project key,
// for each agent and for the user. A write works on the store alone and touches a
// fixed number of records, so its cost does not follow the number of notes. A read
// works on a copy of the shelf in memory, which is loaded on first use and kept in
// step by the store's feed. No version is ever replaced, and only a purge removes one.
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
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes/anchor"
	"github.com/roost/roost/state/notes/project"
)

// Config holds what a book is built on.
type Config struct {
	Store store.Store
	Now   func() time.Time
	// ReadOnly keeps reads from recording that a project's key has changed.
	ReadOnly bool
	Log      *slog.Logger
}

// A Store holds the notes of all projects and agents.
type Store struct {
	cfg       Config
	projects  *project.Directory
	tokenizer *rank.Tokenizer
	// mirrors holds a *store.Mirror[*contents] for each shelf that has been read.
	mirrors sync.Map

	// life ends the glances under way, each of which holds glancing for reading.
	life     context.Context
	end      context.CancelFunc
	glancing sync.RWMutex
	// overdue holds, by viewpoint, a *Glance that its caller gave up on.
	overdue sync.Map
}

// Open returns a book. It reads nothing until it is asked.
func Open(cfg Config) *Store {
	if cfg.Log == nil {
		cfg.Log = slog.New(slog.DiscardHandler)
	}
	b := &Store{cfg: cfg, projects: project.NewDirectory(cfg.Store, cfg.ReadOnly), tokenizer: new(rank.Tokenizer)}
	b.life, b.end = context.WithCancel(context.Background())
	return b
}

// Close ends the reads that go on in the background, and waits for them.
func (b *Store) Close() {
	b.end()
	b.glancing.Lock()
	defer b.glancing.Unlock()
}

// Project returns the key that all clones of a checkout have. It does not ask the store.
func (b *Store) Project(ctx context.Context, place registry.Location) (project.Key, error) {
	return b.projects.Key(ctx, place)
}

// A Caller is who reads or writes, and where.
type Caller struct {
	Author Author
	// Agent is the uid of the agent, if a token proved one.
	Agent string
	// Confined keeps the user's notes from it, as they are kept from an organization's agent.
	Confined bool
	// View is the caller's checkout. Without one, NoView says why.
	View   *graph.View
	NoView error
	// Key makes it safe to send a write again.
	Key protocol.WriteKey
}

// A shelf is the notes of one project key, of one agent, or of the user.
type shelf struct {
	scope protocol.Scope
	owner string
}

// latest holds each note's last version under its id.
func (s shelf) latest() store.Zone { return store.Zone("notes:" + string(s.scope) + ":" + s.owner) }

// past holds what is never kept in memory. See [ledger].
func (s shelf) past() store.Zone { return store.Zone("past-notes:" + string(s.scope) + ":" + s.owner) }

// A visit is a caller, with the shelves that it may see.
type visit struct {
	Caller
	// keys are the project's own, then its aliases. shelves start in the same order.
	keys    []project.Key
	shelves []shelf
	// behind is nil unless the visit makes do with what this owner has heard of a team's
	// store. It is then set if that may not be all.
	behind *bool
	// hurried is set if it does not even wait for what has been heard of to be fetched.
	hurried bool
}

// reading begins a visit that adds no note to the caller's project.
func (b *Store) reading(ctx context.Context, c Caller) (visit, error) {
	return newVisit(ctx, c, b.projects.Keys)
}

// readingScope is reading with only the shelves of one scope, unless that is empty.
func (b *Store) readingScope(ctx context.Context, c Caller, scope protocol.Scope) (visit, error) {
	v, err := b.reading(ctx, c)
	if err == nil {
		v.shelves, err = v.within(scope)
	}
	return v, err
}

// writing begins a visit that may tie a note to the caller's project. It has a team's
// shelves loaded meanwhile, so that what it writes can be recalled if the store then fails.
func (b *Store) writing(ctx context.Context, c Caller) (visit, error) {
	v, err := newVisit(ctx, c, b.projects.Enter)
	for _, s := range v.shelves {
		b.mirror(s).Follow()
	}
	return v, err
}

func newVisit(ctx context.Context, c Caller, keys func(context.Context, registry.Location) ([]project.Key, error)) (v visit, err error) {
	if v.Caller = c; c.View != nil {
		if v.keys, err = keys(ctx, c.View.Location()); err != nil {
			return v, err
		}
	}
	for _, key := range v.keys {
		v.shelves = append(v.shelves, shelf{protocol.ProjectScope, string(key)})
	}
	if c.Agent != "" {
		v.shelves = append(v.shelves, shelf{protocol.AgentScope, c.Agent})
	}
	if !c.Confined {
		v.shelves = append(v.shelves, shelf{scope: protocol.UserScope})
	}
	return v, nil
}

// within returns the shelves of one scope, first that for new notes. The empty scope
// stands for all.
func (v visit) within(scope protocol.Scope) ([]shelf, error) {
	shelves := slices.DeleteFunc(slices.Clone(v.shelves), func(s shelf) bool { return scope != "" && s.scope != scope })
	switch {
	case len(shelves) > 0:
		return shelves, nil
	case scope == protocol.ProjectScope:
		return nil, v.NoView
	case scope == protocol.UserScope:
		return nil, protocol.Refuse(protocol.Forbidden, "an organization's agent has no access to the scope user; use project or agent")
	case scope == protocol.AgentScope:
		return nil, protocol.Refuse(protocol.Forbidden, "the scope agent needs an agent's token, and this caller has none; use project or user, or start the agent with `roost run`")
	}
	return nil, protocol.Refuse(protocol.BadArgument, "the scope is %.40q, but must be project, agent or user", scope)
}

func (v visit) zones() []store.Zone {
	var zones []store.Zone
	for _, s := range v.shelves {
		zones = append(zones, s.latest(), s.past())
	}
	return zones
}

// judges reports whether an anchor is in the caller's project.
func (v visit) judges(a *anchor.Anchor) bool {
	return v.View != nil && (a.Project == "" || slices.Contains(v.keys, project.Key(a.Project)))
}

// readAll calls read on what each shelf holds, with every write acknowledged before now.
// For a visit that may be behind, those of other machines may still be on their way.
func (b *Store) readAll(ctx context.Context, v visit, read func(*contents)) (err error) {
	each := func(c *contents) error {
		read(c)
		return nil
	}
	for _, s := range v.shelves {
		var behind bool
		switch mirror := b.mirror(s); {
		case v.behind == nil:
			err = mirror.Read(ctx, each)
		case v.hurried:
			behind, err = mirror.AtHand(ctx, each)
		default:
			behind, err = mirror.Recent(ctx, each)
		}
		if behind {
			*v.behind = true
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *Store) mirror(s shelf) *store.Mirror[*contents] {
	mirror, ok := b.mirrors.Load(s)
	if !ok {
		mirror, _ = b.mirrors.LoadOrStore(s, store.NewMirror(b.cfg.Store, s.latest(), newContents(s, b.cfg.Log)))
	}
	return mirror.(*store.Mirror[*contents])
}
