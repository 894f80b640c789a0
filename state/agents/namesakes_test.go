package agents

import (
	"strings"
	"testing"
)

func TestAnAgentThatLostItsNameIsListedAndGivenAnother(t *testing.T) {
	m := newMachine(t)
	r, name := m.channel("a"), strings.Repeat("é", longestName)
	loser, winner := m.create(r, name), m.create(r, "other")
	m.put(agentsZone, rowPrefix+winner.UID, `{"uid":"`+winner.UID+`","name":"`+name+`"}`)
	m.put(agentsZone, namePrefix+name, winner.UID)
	if all, err := r.List(t.Context()); err != nil || len(all) != 2 || all[0].UID == all[1].UID {
		t.Errorf("the agents are %v, %v", all, err)
	}

	renamed, err := ReconcileNames(t.Context(), m.shared())
	if err != nil || len(renamed) != 1 {
		t.Fatalf("renamed %v, %v", renamed, err)
	}
	m.must(checkName(renamed[0].Name))
	for name, want := range map[string]string{name: winner.UID, renamed[0].Name: loser.UID, "other": ""} {
		if found, _ := r.Resolve(t.Context(), name); found.UID != want {
			t.Errorf("%s is %q, want %q", name, found.UID, want)
		}
	}
}
