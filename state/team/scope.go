package team

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/infra/store"
)

// A scope says whose a zone is.
type scope int

const (
	ofHost scope = iota
	ofUser
	// ofAccount is for the user notes that all who log in under one account name wrote, before
	// such people were told apart. They stay visible to them all, and no note is added.
	ofAccount
	ofTeam
)

const (
	hostPrefix = "host:"
	userPrefix = "user:"
	// accountOwner ends the names of the zones that are ofAccount. They are stored without it.
	accountOwner = "account"
)

// scopeOf leaves to the host whatever names a path or an inode, as folder claims and the
// signs of projects do, and the receipts of writes, whose retries come from there.
func scopeOf(zone store.Zone) scope {
	switch {
	case zone == "notes:user:"+accountOwner, zone == "past-notes:user:"+accountOwner:
		return ofAccount
	case startsWith(zone, "notes:user:", "past-notes:user:"):
		return ofUser
	case zone == "agents", startsWith(zone, "agent-uid:", "notes:", "past-notes:", "team-"), OfAnother(zone):
		return ofTeam
	default:
		return ofHost
	}
}

// OfAnother reports whether a zone of a [Store], or of a copy of one, is another host's or user's.
func OfAnother(zone store.Zone) bool { return startsWith(zone, hostPrefix, userPrefix) }

// Stays reports whether a record is left out of a copy to or from a team's store. What
// guards a credential, or proves who a process is, never leaves its host's embedded
// store. Receipts and leases are over within minutes.
func Stays(zone store.Zone, key string) bool {
	if startsWith(zone, hostPrefix) {
		_, own, _ := strings.Cut(string(zone[len(hostPrefix):]), ":")
		zone = store.Zone(own)
	}
	return zone == "agents" && strings.HasPrefix(key, "token/") || startsWith(zone, "org-bindings:", "audit", "host-requests", "receipts:", "team-peers:")
}

func startsWith(zone store.Zone, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(string(zone), prefix) })
}
