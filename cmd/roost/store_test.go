package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/infra/store/bolt"
)

func TestEachWriteTakesEffectOnceWhileOwnersAreKilled(t *testing.T) {
	const clients, each = 6, 40
	m := newMachine(t)
	repo := m.repo("app")
	var writers sync.WaitGroup
	var acknowledged sync.Map
	for i := range clients {
		client := m.start(repo, "--json", "--channel", fmt.Sprint("c", i%3))
		writers.Go(func() {
			for n := range each {
				// A second try without its key would meet the first one's name, and get conflict.
				outcome := client.call("agent_create", fmt.Sprintf(`{"name":"a%d-%d","provider":"codex"}`, i, n))
				var created protocol.CreatedAgent
				if err := json.Unmarshal(outcome.Structured, &created); err != nil || outcome.Refused {
					t.Errorf("%s, %v", outcome.Text, err)
				}
				acknowledged.Store(created.Name, created.UID)
				if n%8 == 0 && i < 3 {
					pid := client.owner()
					killed := make(chan error)
					time.AfterFunc(rand.N(10*time.Millisecond), func() { killed <- syscall.Kill(int(pid), syscall.SIGKILL) })
					writers.Go(func() { <-killed })
				}
			}
		})
	}
	writers.Wait()
	all, err := m.agentStore().List(t.Context())
	if must(t, err); len(all) != clients*each {
		t.Errorf("there are %d agents", len(all))
	}
	for _, agent := range all {
		if uid, _ := acknowledged.Load(agent.Name); uid != agent.UID {
			t.Errorf("%s is %s, but was acknowledged as %v", agent.Name, agent.UID, uid)
		}
	}
}

func TestWithoutAStoreTheCodeToolsWorkOn(t *testing.T) {
	for name, test := range map[string]struct{ variable, file, want string }{
		"off":     {"ROOST_STORE=off", "untouched", "the store is off"},
		"damaged": {"ROOST_STORE=", strings.Repeat("noise", 5000), "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t).carrying(test.variable)
			repo := m.repo("app")
			m.dir("home/.roost")
			must(t, os.WriteFile(m.storeFile(), []byte(test.file), 0o600))
			client := m.start(repo)
			m.mentions(client.call("view", `{"target":"Caller"}`).Text, "func Caller")
			client.refuses("agent_create", `{"name":"ada","provider":"codex"}`, protocol.StoreUnavailable, test.want)
			client.refuses("agent_list", `{}`, protocol.StoreUnavailable, test.want)
			client.refuses("remember", `{"text":"x"}`, protocol.StoreUnavailable, test.want)
			m.as("unchecked").shellRefuses(repo, protocol.StoreUnavailable, "search", "Callee")
			if now, err := os.ReadFile(m.storeFile()); err != nil || string(now) != test.file {
				t.Errorf("the file was changed: %v", err)
			}
		})
	}
}

func TestAHeldStoreDelaysNeitherAStartNorACodeQuery(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("app")
	must(t, bolt.New(m.storeFile()).Update(t.Context(), nil, func(store.Tx) error {
		client := m.start(repo)
		client.send("tools/call", `{"name":"agent_list"}`)
		m.mentions(client.call("trace", `{"symbol":"Callee","relation":"callers"}`).Text, "a.go:5")
		m.mentions(client.call("view", `{"target":"Caller"}`).Text, "func Caller")
		m.mentions(client.outcome().Text, "store-unavailable", "over 2s")
		return nil
	}))
}

func TestAnOwnerKeepsItsRecordsWhereItsClientAsked(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("app")
	m.run(repo, m.program, "agent", "create", "ada", "codex", "--channel", "dev", "--isolated")
	dev := m.start(repo, "--json", "--channel", "dev")
	must(t, syscall.Kill(int(dev.owner()), syscall.SIGKILL))
	if !dev.status("{}").Owner.Isolated {
		t.Error("the owner's successor is not isolated")
	}
	dev.call("bundle_set", `{"agent":"ada","instructions":"private"}`)
	if shared := m.run(repo, m.program, "bundle", "get", "ada"); strings.Contains(shared, "private") {
		t.Errorf("another channel sees %s", shared)
	}
	m.mentions(dev.call("bundle_get", `{"agent":"ada"}`).Text, "private")

	m.mentions(m.shellRefuses(repo, protocol.StoreUnavailable, "agent", "create", "bob", "codex", "--isolated"), "roost restart --isolated")
	m.run(repo, m.program, "search", "Callee", "--store", "off")
	m.run(repo, m.program, "restart", "--store", "off")
	m.mentions(m.run(repo, m.program, "status"), "store: off")
}

func TestAHeadlessRunKeepsANewerBuildFromReplacingItsOwner(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("app")
	must(t, os.WriteFile(filepath.Join(m.dir("home/.roost"), "providers.json"), []byte(`{"slow":{"path":"persistent","command":["sh","-c","cat >/dev/null"]}}`), 0o600))
	var run protocol.Run
	must(t, json.Unmarshal([]byte(m.run(repo, m.program, "agent", "launch", "--provider", "slow", "--prompt", "wait", "--json")), &run))
	first := m.owners()[0].PID

	newer := *m
	newer.program = filepath.Join(m.dir("newer"), "roost")
	m.run(repo, "cp", m.program, newer.program)
	if pid := newer.start(repo, "--json").owner(); pid != first {
		t.Fatal("the owner was replaced under its run")
	}
	m.run(repo, m.program, "agent", "stop", run.ID)
	m.eventually("the owner is replaced", func() bool { return newer.start(repo, "--json").owner() != first })
}
