package attach

import (
	"cmp"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/infra/store/postgres"
)

// inherit takes over what an owner was started with, where the launcher names no store of its own.
func (l *Launcher) inherit(old protocol.Storage) {
	// The embedded store is the default anyway, and to ask for it would leave a team that was joined since.
	if old.Store != protocol.StoreEmbedded {
		l.Store = cmp.Or(l.Store, old.Store)
	}
	l.Isolated = l.Isolated || old.Isolated
}

// hasPassword reports whether an owner that the launcher starts would have a password for a store.
func (l Launcher) hasPassword(of protocol.StoreKind) bool {
	if l.Store != "" {
		return l.Store == of && l.Keyed
	}
	url, err := postgres.ParseURL(string(of))
	return err == nil && url.FindsPassword()
}

// OrJoined returns the launcher with the team's store that its runtime root has joined, if
// it names no store itself. So a client that was never told of the team, such as an editor
// that the desktop started, puts no records where the team would miss them.
func (l Launcher) OrJoined() (Launcher, error) {
	if l.Store != "" {
		return l, nil
	}
	joined, err := l.Runtime.Team()
	if err == nil && joined != "" {
		err = l.UseTeam(string(joined))
	}
	if err != nil {
		return l, store.Unavailable("%s does not say which team's store to use: %v; name a store with `roost restart --store`", l.Runtime.TeamFile(), err)
	}
	return l, nil
}

// UseTeam sets the store to a team's. Its errors repeat nothing of the URL.
func (l *Launcher) UseTeam(url string) (err error) {
	if l.Database, err = postgres.ParseURL(url); err == nil {
		l.Store, l.Keyed = protocol.StoreKind(l.Database.String()), l.Database.FindsPassword()
	}
	return err
}

// checkStorage refuses an owner that keeps its records elsewhere than the client asked.
// One whose entry does not say is taken on trust.
func (l *Launcher) checkStorage(owner protocol.Instance) error {
	var flag string
	switch {
	case owner.Store == "":
		return nil
	case l.Store != "" && l.Store != owner.Store:
		flag = "--store " + string(l.Store)
	case l.Isolated && !owner.Isolated:
		flag = "--isolated"
	default:
		return nil
	}
	return protocol.Refuse(protocol.StoreUnavailable, "this client asks for %s, but the owner of the channel %s, pid %d, was started without it; run `roost restart %[1]s`, or use another --channel",
		flag, owner.Channel, owner.PID)
}
