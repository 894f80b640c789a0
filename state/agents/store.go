// Package agents says who each agent is: its row, the tokens that its processes carry,
// and its one bundle.
//
// Identity is a UID, and only a token proves it. A name is a label that can pass to
// another agent, and takes nothing with it. Rows and the hashes of tokens are in the
// shared store, so they hold in every channel and outlive any owner. A team shares only
// the rows: a token stays on the host of its run, and proves nothing on another.
//
// A [Store] is safe for concurrent use, also while other processes use the same database. It
// reads rows and tokens from memory, and sees every write acknowledged before the read.
package agents

import (
	"cmp"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/approval"
	"github.com/roost/roost/state/infra/store"
)

// Rows and tokens share a zone, so that one check keeps both fresh. Its keys are:
//
//	row/UID             a row
//	name/NAME           the UID that has this name, folded
//	token/UID/RUN/HASH  a [Grant], as [issued]
const (
	agentsZone store.Zone = "agents"

	rowPrefix   = "row/"
	namePrefix  = "name/"
	tokenPrefix = "token/"
)

// Config is what a Store works on.
type Config struct {
	// Shared is the store of all channels, and Channel this channel's own.
	Shared, Channel store.Store
	// Local is this host's store, which has the tokens if Shared is a team's. Otherwise it is nil.
	Local store.Store
	// Requests takes the requests to confirm what another host has set in a bundle. Only a team needs it.
	Requests *approval.Requests
	// Isolated keeps the bundles that this channel makes in Channel.
	Isolated bool
	// ReadOnly keeps a look at a bundle from recording anything.
	ReadOnly bool
	// Now and Log may be nil.
	Now func() time.Time
	Log *slog.Logger
}

// A Store is the agents, as one channel sees them.
type Store struct {
	cfg Config
	// mirror has the rows, and tokens the tokens. Without a team they are one.
	mirror, tokens *store.Mirror[*index]
	firstRows      sync.Once
	// bundleMu is held while the channel settles which bundle an agent has.
	bundleMu sync.Mutex

	fileConsent approval.Submitter[string]
	// asked has the id of the last request that was filed for each agent, by UID.
	asked sync.Map
}

// New returns a Store. It reads nothing until it is asked something.
func New(cfg Config) *Store {
	cfg.Log = cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	s := &Store{cfg: cfg, mirror: newMirror(cfg.Shared)}
	if s.tokens = s.mirror; s.inTeam() {
		s.tokens = newMirror(cfg.Local)
	}
	if cfg.Requests != nil {
		s.fileConsent = approval.Register(cfg.Requests, "agent_launch", s.reviewConsent)
	}
	return s
}

func newMirror(s store.Store) *store.Mirror[*index] {
	empty := &index{}
	empty.Reset()
	return store.NewMirror(s, agentsZone, empty)
}

func (s *Store) inTeam() bool { return s.cfg.Local != nil }

func (s *Store) localStore() store.Store { return cmp.Or(s.cfg.Local, s.cfg.Shared) }

// An index is agentsZone in memory.
type index struct {
	rows   map[string]parsed[row]    // by UID
	names  map[string]string         // UIDs by folded name
	grants map[string]parsed[issued] // by the hash of the token
}

// parsed is a record, or why it is unreadable. One bad record spoils no other.
type parsed[T any] struct {
	value T
	err   error
}

func (x *index) Reset() {
	*x = index{rows: map[string]parsed[row]{}, names: map[string]string{}, grants: map[string]parsed[issued]{}}
}

func (x *index) Apply(change store.Change) {
	last := change.Key[strings.LastIndexByte(change.Key, '/')+1:]
	switch {
	case strings.HasPrefix(change.Key, rowPrefix):
		apply(x.rows, last, change)
	case strings.HasPrefix(change.Key, tokenPrefix):
		apply(x.grants, last, change)
	case strings.HasPrefix(change.Key, namePrefix) && change.Value == nil:
		delete(x.names, last)
	case strings.HasPrefix(change.Key, namePrefix):
		x.names[last] = string(change.Value)
	}
}

func apply[T any](records map[string]parsed[T], key string, change store.Change) {
	if change.Value == nil {
		delete(records, key)
		return
	}
	value, err := store.Decode[T](agentsZone, change.Key, change.Value)
	records[key] = parsed[T]{value, err}
}

// A row is an agent as it is stored.
type row struct {
	protocol.Agent
	// Provider and Model are as the agent was created. A bundle starts from them.
	Provider string `json:"provider"`
	Model    string `json:"model,omitempty"`
}
