package main

import (
	"strings"
	"testing"

	"github.com/roost/roost/cmd/roost-bench/cluster/clustertest"
	"github.com/roost/roost/protocol"
)

func TestPeopleWhoAreBothRootShareNoNewUserNotes(t *testing.T) {
	m := newMachine(t)
	db, origin := clustertest.New(t), m.repo("origin")
	url := db.URL("postgres")
	// One who names that user writes where roost 0.1.0 kept the notes of every root.
	earlier := m.join("earlier", "root", url+"&roost_user=root", origin)
	old := strings.Fields(earlier.roost("remember", "From before.", "--scope", "user"))[1]
	ada, bob := m.join("a", "root", url, origin), m.join("b", "root", url, origin)
	hers := strings.Fields(ada.roost("remember", "Only Ada's.", "--scope", "user"))[1]
	m.mentions(ada.roost("recall"), "From before.", "Only Ada's.")
	m.omits(bob.awaits("From before.", "recall"), "Ada")
	bob.shellRefuses(bob.clone, protocol.NotFound, "memory", "history", hers)

	ada.roost("store", "copy", "team", "embedded")
	ada.roost("memory", "purge", old)
	earlier.shellRefuses(earlier.clone, protocol.NotFound, "memory", "history", old)
	ada.roost("stop")
	m.mentions(member{ada.carrying("ROOST_STORE=embedded"), ada.clone}.roost("recall"), "From before.", "Only Ada's.")
}
