package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

func TestTheNextCallWorksAfterTheOwnerIsKilled(t *testing.T) {
	m := newMachine(t)
	client := m.start(m.repo("repo"), "--json")
	for _, tool := range []string{"status", "ingest", "status", "ingest"} {
		old := client.owner()
		must(t, os.Remove(m.channel().TokenFile()))
		must(t, syscall.Kill(int(old), syscall.SIGKILL))
		if outcome := client.call(tool, "{}"); outcome.Refused {
			t.Fatal(outcome.Text)
		}
		if now := m.owners(); len(now) != 1 || now[0].PID == old {
			t.Fatalf("after %d was killed the owners are %v", old, now)
		}
	}
}

func TestAKilledOwnersPidMayBeReused(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("repo")
	m.run(repo, m.program, "status")
	entry := m.owners()[0]
	stopOwners(filepath.Join(m.home, ".roost"))
	entry.PID = int64(os.Getpid()) // which a signal meant for the owner would end
	must(t, registry.Registry{Dir: filepath.Join(m.home, ".roost/registry"), Now: time.Now}.Publish(entry.Instance))

	m.mentions(m.run(repo, m.program, "stop"), "no owner is running")
	if pid := m.start(repo, "--json").owner(); len(m.owners()) != 1 || m.owners()[0].PID != pid {
		t.Errorf("owners: %v", m.owners())
	}
}

func TestAWriteThatTheOwnerDiedUnderIsNotRepeated(t *testing.T) {
	m := newMachine(t)
	client, other := m.start(m.repo("repo"), "--json"), m.dir("other")
	old := client.owner()
	release := client.stall(other)
	must(t, syscall.Kill(int(old), syscall.SIGKILL))
	m.mentions(client.outcome().Text, "may or may not")
	release()
	if client.owner() == old || slices.Contains(m.channel().Roots().Paths, other) {
		t.Errorf("roots: %v", m.channel().Roots())
	}
}

func TestABridgeWaitsForAHandServedOwnerToReturn(t *testing.T) {
	m := newMachine(t)
	repo, runtime := m.repo("repo"), m.dir("runtime")
	owner, url := m.serve(repo, "--runtime-dir", runtime)
	clients := []*process{m.start(repo, "--json"), m.start(repo, "--json", "--attach", "auto"), m.start(repo, "--json", "--attach", url)}
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		for _, client := range clients {
			client.owner()
		}
		_ = owner.end(signal)
		must(t, os.Remove(registry.Runtime(runtime).TokenFile()))
		for _, client := range clients {
			client.send("tools/call", `{"name":"status"}`)
		}
		owner, url = m.serve(repo, "--runtime-dir", runtime)
		for _, client := range clients {
			m.mentions(client.outcome().Text, url)
		}
	}
	if _, err := os.Stat(string(m.channel())); err == nil {
		t.Error("the channel's owner was started")
	}
}

func TestAnAutomaticRootGivesWayToAHandServedOwner(t *testing.T) {
	m := newMachine(t)
	repo, kept := m.repo("repo"), m.repo("kept")
	client := m.start(repo, "--json")
	automatic := client.owner()
	m.run(kept, m.program, "status")

	hand, url := m.serve(repo, "--runtime-dir", m.dir("runtime"))
	m.mentions(m.run(repo, m.program, "discover"), url)
	m.eventually("the root is withdrawn", func() bool {
		client.owner() // no call fails on the way
		return slices.Equal(m.channel().Roots().Paths, []string{kept})
	})
	if client.owner() != hand.pid() || m.start(kept, "--json").owner() != automatic {
		t.Errorf("owners: %v", m.owners())
	}
}

func TestAnOwnerKeepsItsEntryFreshAndItsRootsReal(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("repo")
	client := m.start(repo, "--json")
	client.owner()
	first := m.owners()[0]

	must(t, os.RemoveAll(repo))
	m.eventually("a root that is gone is withdrawn", func() bool { return len(m.channel().Roots().Paths) == 0 })
	m.eventually("the heartbeat is renewed", func() bool { return m.owners()[0].LastHeartbeatMS > first.LastHeartbeatMS })
	m.repo("repo")
	if client.owner() != first.PID {
		t.Error("the folder that came back is served by another owner")
	}
}

func TestAnOwnerWhoseRuntimeRootIsDeletedEnds(t *testing.T) {
	m := newMachine(t)
	runtime := m.dir("runtime")
	owner, _ := m.serve(m.home, "--runtime-dir", runtime)
	m.eventually("the folder is deleted", func() bool { return os.RemoveAll(runtime) == nil })
	must(t, owner.cmd.Wait())
	if _, err := os.Stat(runtime); err == nil || len(m.owners()) > 0 {
		t.Errorf("it left %v, or its folder", m.owners())
	}
}

func TestTheNewerBuildTakesOverAndKeepsThePlace(t *testing.T) {
	older := newMachine(t)
	repo, newer := older.repo("repo"), *older
	newer.program = filepath.Join(older.dir("bin"), "roost")
	older.run(repo, "cp", older.program, newer.program)

	oldClient := older.start(repo, "--json")
	before := oldClient.owner()
	after := newer.start(repo, "--json").owner()
	if after == before || registry.Alive(before) {
		t.Fatalf("the owner was %d and is %d", before, after)
	}
	for _, client := range []*process{oldClient, older.start(repo, "--json"), newer.start(repo, "--json")} {
		if got := client.owner(); got != after {
			t.Errorf("the owner went from %d to %d", after, got)
		}
	}

	served := older.repo("served")
	if hand, _ := older.serve(served, "--runtime-dir", older.dir("runtime")); newer.start(served, "--json").owner() != hand.pid() {
		t.Error("a hand-served owner was replaced")
	}
}

func TestRestartKeepsAHandServedOwnerInItsTerminal(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("repo")
	owner, _ := m.serve(repo)
	client, before := m.start(repo, "--json"), m.owners()[0]
	client.owner()
	m.run(repo, m.program, "restart")
	m.mentions(owner.line(), "serving MCP")
	if after := m.owners()[0]; after.ID == before.ID || after.AutoStarted || client.owner() != owner.pid() {
		t.Errorf("was %+v, is %+v", before, after)
	}
	m.run(repo, m.program, "stop")
	must(t, owner.cmd.Wait())
}

func TestOwnersThatCannotBeDiscoveredStayOutOfTheWay(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("repo")
	readOnly, _ := m.serve(repo, "--read-only")
	pids := []int64{readOnly.pid()}
	for range 2 {
		solo := m.start(repo, "--stdio", "--json")
		if status := solo.status("{}"); status.Owner.PID != solo.pid() || status.Owner.BaseURL != "" || status.Files != 1 {
			t.Errorf("got %+v", status)
		}
		pids = append(pids, solo.pid())
		defer func() { must(t, solo.in.Close()); must(t, solo.cmd.Wait()) }()
	}
	if pid := m.start(repo, "--json").owner(); slices.Contains(pids, pid) {
		t.Errorf("plain roost reached %d", pid)
	}

	var listed protocol.Instances
	must(t, json.Unmarshal([]byte(m.run(repo, m.program, "instances", "--json")), &listed))
	var unfit []string
	for _, instance := range listed.Instances {
		unfit = append(unfit, instance.Unfit)
	}
	if slices.Sort(unfit); !slices.Equal(unfit, []string{"", "it has no port", "it has no port", "its mode is read_only"}) {
		t.Errorf("unfit: %q", unfit)
	}
}
