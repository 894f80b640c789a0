package owner

import (
	"context"
	"errors"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/agents"
	"github.com/roost/roost/state/approval"
	"github.com/roost/roost/state/folders"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/infra/store/bolt"
	"github.com/roost/roost/state/notes"
	"github.com/roost/roost/state/peers"
	"github.com/roost/roost/state/team"
)

// stores are the owner's durable stores.
type stores struct {
	// local has what never leaves this host. It is also shared, unless that is a team's.
	shared, local *store.Observed
	channel       store.Store
	// team is nil without one.
	team *team.Store
	// now is the clock of the records in shared.
	now func() time.Time
}

// openStores touches no store, so one that is large, busy, damaged or out of reach
// costs the start nothing.
func (o *Owner) openStores() {
	var local, channel store.Store = store.Off{}, store.Off{}
	if o.cfg.Store != protocol.StoreOff {
		local, channel = bolt.New(bolt.Shared(o.cfg.RoostHome)), bolt.New(o.runtime.ChannelStore())
	}
	changed, s := o.changes.of(protocol.RecordsTopic), &o.stores
	s.local, s.channel = store.Observe(local, changed), store.Observe(channel, changed)
	s.shared, s.now, o.env.StoreFault = s.local, o.cfg.Registry.Now, func() error { return nil }
	if !o.cfg.Store.IsTeam() {
		return
	}
	var err error
	if s.team, err = team.Open(o.cfg.Database, o.cfg.RoostHome); err != nil {
		s.shared, o.env.StoreFault = store.Observe(store.Off{Cause: err}, changed), func() error { return err }
		return
	}
	s.shared, s.now, o.env.StoreFault = store.Observe(s.team, changed), s.team.Now, s.team.Fault
}

// openRecords builds the parts that live on the stores.
func (o *Owner) openRecords() {
	o.openStores()
	if !o.cfg.Private && !o.cfg.ReadOnly {
		if err := o.runtime.RecordStore(o.cfg.Store); err != nil {
			o.cfg.Log.Warn("the next owner will not know which store this one used", "error", err)
		}
	}
	s := o.stores
	o.requests = approval.New(s.local, o.cfg.Registry.Now)
	agentsCfg := agents.Config{Shared: s.shared, Channel: s.channel, Requests: o.requests, Isolated: o.cfg.Isolated, ReadOnly: o.cfg.ReadOnly, Now: s.now, Log: o.cfg.Log}
	if o.cfg.Store.IsTeam() {
		agentsCfg.Local = s.local
	}
	o.env.Agents, o.env.Secrets = agents.New(agentsCfg), o.secrets()
	o.env.Notes = notes.Open(notes.Config{Store: s.shared, Secrets: o.secrets(), ReadOnly: o.cfg.ReadOnly, Now: s.now, Log: o.cfg.Log})
	o.env.Folders = folders.Open(folders.Config{
		Store: s.shared, Agents: o.env.Agents, Notes: o.env.Notes, Requests: o.requests, Secrets: o.secrets(),
		Home: o.cfg.Home, RoostHome: o.cfg.RoostHome, Now: s.now, Log: o.cfg.Log,
	})
}

// openPeers needs the code library.
func (o *Owner) openPeers() {
	cfg := peers.Config{Code: o.env.Code, Store: o.stores.shared, Secrets: o.secrets(), ReadOnly: o.cfg.ReadOnly, Changed: o.changes.announce, Now: o.stores.now, Log: o.cfg.Log}
	cfg.Runs = func() []protocol.ListedRun { return o.env.Runs.List() }
	if t := o.stores.team; t != nil {
		cfg.Team = o.teamOf(t.Member)
	}
	cfg.FormerTeam = func() (*peers.Team, error) {
		member, err := team.Identify(o.cfg.RoostHome)
		return o.teamOf(member), err
	}
	o.env.Peers = peers.Open(cfg)
}

func (o *Owner) teamOf(member team.Member) *peers.Team {
	return &peers.Team{
		Machine: peers.Machine{ID: member.Host, Name: member.Machine}, Owner: string(o.runtime), Fault: o.env.StoreFault,
		Project: func(ctx context.Context, checkout registry.Location) (string, error) {
			key, err := o.env.Notes.Project(ctx, checkout)
			return string(key), err
		},
	}
}

func (s stores) close() error {
	return errors.Join(s.shared.Close(), s.local.Close(), s.channel.Close())
}
