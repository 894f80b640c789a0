package agents

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

func TestEveryChannelSeesOneAgentThroughARename(t *testing.T) {
	m := newMachine(t)
	here, there := m.channel("a"), m.channel("b")
	ada := m.create(here, "ada")
	m.create(there, "Bob")
	m.must(errorOf(there.Rename(t.Context(), "", "ADA", "zoë")))
	for _, name := range []string{ada.UID, "zoë", "zoe\u0308"} {
		if found, err := here.Resolve(t.Context(), name); err != nil || found.UID != ada.UID || found.Name != "zoë" {
			t.Errorf("%q is %v, %v", name, found, err)
		}
	}
	m.refused(errorOf(here.Resolve(t.Context(), "ada")), protocol.NotFound)
	m.refused(errorOf(here.Rename(t.Context(), "", "zoë", "bob")), protocol.Conflict)
	m.must(errorOf(here.Rename(t.Context(), "", "zoë", "Zoë")))
	if all, err := there.List(t.Context()); err != nil || len(all) != 2 || all[0].Name != "Bob" || all[1].Name != "Zoë" {
		t.Errorf("the agents are %v, %v", all, err)
	}
}

func TestOneOfManyRacersGetsAName(t *testing.T) {
	m := newMachine(t)
	var racers sync.WaitGroup
	var winners atomic.Int32
	for i := range 9 {
		racers.Go(func() {
			if _, err := m.channel(fmt.Sprint(i)).Create(t.Context(), "", []string{"ada", "Ada", "ａｄａ"}[i%3], "codex", ""); err == nil {
				winners.Add(1)
			} else {
				m.refused(err, protocol.Conflict)
			}
		})
	}
	if racers.Wait(); winners.Load() != 1 {
		t.Errorf("%d got the name", winners.Load())
	}
}

func TestBadNamesAreRefusedAndNearOnesOnlyOffered(t *testing.T) {
	m := newMachine(t)
	r := m.channel("a")
	ada := m.create(r, "adam")
	for _, name := range []string{"", " ", "-x", "..", "a/b", "a b", "a\n", "a\u202e", "a\xff", strings.Repeat("x", 65), ada.UID, strings.ToUpper(ada.UID)} {
		m.refused(errorOf(r.Create(t.Context(), "", name, "codex", "")), protocol.BadArgument)
		m.refused(errorOf(r.Rename(t.Context(), "", "adam", name)), protocol.BadArgument)
	}
	_, err := r.Delete(t.Context(), "", "adma")
	if m.refused(err, protocol.NotFound); !slices.Equal(protocol.AsRefusal(err).Candidates, []string{"adam"}) {
		t.Errorf("it offered %v", protocol.AsRefusal(err).Candidates)
	}
	m.must(errorOf(r.Resolve(t.Context(), "adam")))
}

func TestAWriteThatIsSentAgainGivesTheSameAnswerAndChangesNothing(t *testing.T) {
	m := newMachine(t)
	twice := func(between func(), write func(*Store, protocol.WriteKey) (any, error)) {
		t.Helper()
		key := protocol.NewWriteKey(time.Now())
		first, err := write(m.channel("a"), key)
		m.must(err)
		between()
		if again, err := write(m.channel("a"), key); err != nil || fmt.Sprint(again) != fmt.Sprint(first) {
			t.Errorf("first %v, then %v, %v", first, again, err)
		}
	}
	nothing := func() {}
	twice(nothing, func(r *Store, key protocol.WriteKey) (any, error) {
		return r.Create(t.Context(), key, "ada", "codex", "")
	})
	twice(nothing, func(r *Store, key protocol.WriteKey) (any, error) { return r.Rename(t.Context(), key, "ada", "bob") })
	twice(nothing, func(r *Store, key protocol.WriteKey) (any, error) {
		return r.EditBundle(t.Context(), key, "bob", func(b *protocol.Bundle) { b.Instructions += "more" })
	})
	remove := func(r *Store, key protocol.WriteKey) (any, error) { return r.Delete(t.Context(), key, "bob") }
	twice(func() { m.create(m.channel("b"), "bob") }, remove)
	twice(nothing, remove) // the second bob was spared
}

func (m *machine) issue(r *Store, uid, run string) string {
	m.Helper()
	token, err := r.Issue(m.Context(), Grant{UID: uid, Run: run, Project: "/src/app"})
	m.must(err)
	return token
}

func (m *machine) proves(r *Store, token, want string) {
	m.Helper()
	agent, grant, err := r.Verify(m.Context(), token)
	if want == "" {
		m.refused(err, protocol.Forbidden)
	} else if got := agent.Name + " " + grant.Run + " " + grant.Project; err != nil || got != want {
		m.Errorf("the token proves %q, %v; want %q", got, err, want)
	}
}

func TestATokenHoldsEverywhereUntilItIsRevoked(t *testing.T) {
	m := newMachine(t)
	here, there := m.channel("a"), m.channel("b")
	ada, bob := m.create(here, "ada"), m.create(here, "bob")
	first, second, bobs := m.issue(here, ada.UID, "1"), m.issue(here, ada.UID, "1/2"), m.issue(here, bob.UID, "1")
	m.proves(there, first, "ada 1 /src/app")
	for _, wrong := range []string{"", ada.UID, "ada", hash(first), first[1:], first + "0"} {
		m.proves(there, wrong, "")
	}

	m.must(here.Revoke(t.Context(), ada.UID, "1"))
	m.must(here.Revoke(t.Context(), ada.UID, "1"))
	m.proves(there, first, "")
	m.proves(there, second, "ada 1/2 /src/app")

	m.must(errorOf(here.Delete(t.Context(), "", "ada")))
	m.create(here, "ada")
	m.proves(there, second, "")
	m.proves(m.channel("a"), bobs, "bob 1 /src/app")
	m.refused(errorOf(here.Issue(t.Context(), Grant{UID: ada.UID, Project: "/src/app"})), protocol.NotFound)
	if left := fmt.Sprint(m.records(m.shared(), agentsZone), m.records(here.cfg.Channel, bindingsZone)); strings.Contains(left, ada.UID) {
		t.Errorf("something is left of the agent in %s", left)
	}
	if zones, err := m.shared().Zones(t.Context(), "agent-uid:"+ada.UID); err != nil || len(zones) > 0 {
		t.Errorf("its zones are left: %v, %v", zones, err)
	}
}

func TestOnlyTheHashOfATokenIsStored(t *testing.T) {
	m := newMachine(t)
	r := m.channel("a")
	token := m.issue(r, m.create(r, "ada").UID, "1")
	secret, err := hex.DecodeString(token)
	m.must(err)
	file, err := os.ReadFile(filepath.Join(m.dir, "store.db"))
	m.must(err)
	if len(secret) != 256/8 || bytes.Contains(file, secret) || bytes.Contains(file, []byte(token)) || !bytes.Contains(file, []byte(hash(token))) {
		t.Error("the store does not hold just the hash of 256 bits")
	}
}

func TestAKnownTokenWaitsForNoOtherWriter(t *testing.T) {
	m := newMachine(t)
	r := m.channel("a")
	token := m.issue(r, m.create(r, "ada").UID, "1")
	m.proves(r, token, "ada 1 /src/app")
	m.put("notes", "one", "text")
	m.must(m.shared().Update(t.Context(), []store.Zone{"notes"}, func(store.Tx) error {
		m.proves(r, token, "ada 1 /src/app")
		return nil
	}))
}

func TestAFaultIsNeverTakenForAbsence(t *testing.T) {
	m := newMachine(t)
	off := New(Config{Shared: store.Off{}, Channel: store.Off{}})
	_, _, err := off.Verify(t.Context(), "token")
	m.refused(err, protocol.StoreUnavailable)
	m.refused(errorOf(off.Resolve(t.Context(), "ada")), protocol.StoreUnavailable)

	r := m.channel("a")
	m.create(r, "bob")
	m.put(agentsZone, rowPrefix+m.create(r, "ada").UID, "{")
	m.refused(errorOf(r.Resolve(t.Context(), "ada")), protocol.StoreUnavailable)
	m.must(errorOf(r.Resolve(t.Context(), "bob")))
}

func BenchmarkVerify(b *testing.B) {
	m := newMachine(b)
	r := m.channel("a")
	token := m.issue(r, m.create(r, "ada").UID, "1")
	for b.Loop() {
		if _, _, err := r.Verify(b.Context(), token); err != nil {
			b.Fatal(err)
		}
	}
}
