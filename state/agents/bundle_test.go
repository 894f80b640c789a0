package agents

import (
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

// unmet makes the agent ada, whom no channel has met, and returns her UID.
func (m *machine) unmet() string {
	uid := uuid.NewString()
	m.must(m.shared().Update(m.Context(), []store.Zone{agentsZone}, func(tx store.Tx) error {
		return putRow(tx, row{Agent: protocol.Agent{UID: uid, Name: "ada"}, Provider: "codex"})
	}))
	return uid
}

func (m *machine) bundle(channel string) protocol.Bundle {
	m.Helper()
	bundle, err := m.channel(channel).Bundle(m.Context(), "ada")
	m.must(err)
	return bundle
}

func (m *machine) sidecar(uid string) string {
	return m.records(m.shared(), store.Zone("agent-uid:"+uid+":bundle"))[sidecarKey]
}

// only asserts that id is the one bundle in the shared store, and the recorded one.
func (m *machine) only(uid, id string) {
	m.Helper()
	if visible := m.records(m.shared(), bundlesZone(uid)); len(visible) != 1 || visible[id] == "" || m.sidecar(uid) != `{"memory_id":"`+id+`"}` {
		m.Errorf("want only %s; the sidecar is %s, and the bundles are %v", id, m.sidecar(uid), visible)
	}
}

func TestTwentyFreshChannelsLeaveOneVisibleBundle(t *testing.T) {
	for _, first := range []string{"shared", "isolated"} {
		t.Run(first, func(t *testing.T) {
			m := newMachine(t)
			ada := m.create(m.channel(first), "ada")
			visible := m.bundle("0")
			if (visible.ID == ada.BundleID) != (first == "shared") || visible.Provider != "codex" || visible.Model != "small" {
				t.Errorf("%s made %s, and the next channel has %+v", first, ada.BundleID, visible)
			}
			for i := range 20 {
				if got := m.bundle(fmt.Sprint([]string{"fresh", "isolated"}[i%2], i)); got.ID != visible.ID {
					t.Errorf("channel %d has %s, not %s", i, got.ID, visible.ID)
				}
			}
			if m.bundle(first).ID != ada.BundleID {
				t.Error("the first channel lost its binding")
			}
			m.only(ada.UID, visible.ID)
		})
	}
}

func TestAnIsolatedChannelsBundleIsItsOwn(t *testing.T) {
	m := newMachine(t)
	ada := m.create(m.channel("isolated"), "ada")
	m.must(errorOf(m.channel("isolated").EditBundle(t.Context(), "", "ada", func(b *protocol.Bundle) { b.Instructions = "private" })))
	if visible := m.records(m.shared(), bundlesZone(ada.UID)); len(visible) > 0 || !strings.Contains(m.sidecar(ada.UID), ada.BundleID) {
		t.Errorf("the shared store has %v, and the sidecar %s", visible, m.sidecar(ada.UID))
	}
	for _, other := range []string{"isolated too", "shared"} {
		if got := m.bundle(other); got.ID == ada.BundleID || got.Instructions != "" || !strings.Contains(m.sidecar(ada.UID), got.ID) {
			t.Errorf("%s has %+v, and the sidecar is %s", other, got, m.sidecar(ada.UID))
		}
	}
	if m.bundle("isolated").Instructions != "private" {
		t.Error("the edit was lost")
	}
}

func TestALoserIsToldTheWinnerAndLeavesNoOrphan(t *testing.T) {
	for _, loser := range []string{"shared", "isolated"} {
		t.Run(loser, func(t *testing.T) {
			m := newMachine(t)
			uid, cfg := m.unmet(), m.config(loser)
			var winner protocol.Bundle
			// The winner gets in after the loser has read the sidecar, and before it claims.
			cfg.Shared = hooked{cfg.Shared, func() error { winner = m.bundle("winner"); return nil }}
			got, err := New(cfg).Bundle(t.Context(), "ada")
			if err != nil || winner.ID == "" || got.ID != winner.ID || m.records(cfg.Channel, bindingsZone)[uid] != winner.ID {
				t.Errorf("the loser has %q, %v, and the winner %q", got.ID, err, winner.ID)
			}
			if own := m.records(cfg.Channel, bundlesZone(uid)); len(own) > 0 {
				t.Errorf("the loser kept %v", own)
			}
			m.only(uid, winner.ID)
		})
	}
}

func TestConcurrentChannelsEditOneBundle(t *testing.T) {
	m := newMachine(t)
	uid := m.unmet()
	var channels sync.WaitGroup
	for i := range 12 {
		channels.Go(func() {
			if _, err := m.channel(fmt.Sprint(i)).EditBundle(t.Context(), "", "ada", func(b *protocol.Bundle) { b.Skills = append(b.Skills, fmt.Sprint(i)) }); err != nil {
				t.Error(err)
			}
		})
	}
	channels.Wait()
	got := m.bundle("0")
	if m.only(uid, got.ID); len(got.Skills) != 12 {
		t.Errorf("the edits that lasted are %v", got.Skills)
	}
}

func TestASidecarThatLeadsNowhereIsRewrittenWithItsOtherFields(t *testing.T) {
	for _, recorded := range []string{`"memory_id":"",`, `"memory_id":null,`, `"memory_id":"gone",`, ``} {
		t.Run(recorded, func(t *testing.T) {
			m := newMachine(t)
			const later = `"later":{"n":12345678901234567890}`
			uid := m.unmet()
			m.put(sidecarZone(uid), sidecarKey, "{"+recorded+later+"}")
			if want := "{" + later + `,"memory_id":"` + m.bundle("a").ID + `"}`; m.sidecar(uid) != want {
				t.Errorf("got %s, want %s", m.sidecar(uid), want)
			}
		})
	}
}

func TestAnUnreadableSidecarIsAnErrorAndStays(t *testing.T) {
	m := newMachine(t)
	uid := m.unmet()
	for _, unreadable := range []string{"", "{", "[]", `{"memory_id":7}`} {
		m.put(sidecarZone(uid), sidecarKey, unreadable)
		m.refused(errorOf(m.channel("a").Bundle(t.Context(), "ada")), protocol.StoreUnavailable)
		m.refused(errorOf(m.claim(uid, func(string) (bool, error) { return false, nil })), protocol.StoreUnavailable)
		if m.sidecar(uid) != unreadable || len(m.records(m.shared(), bundlesZone(uid))) > 0 {
			t.Errorf("%q became %q", unreadable, m.sidecar(uid))
		}
	}
}

func (m *machine) claim(uid string, find func(string) (bool, error)) (string, error) {
	return store.Once(m.Context(), m.shared(), "", []store.Zone{sidecarZone(uid)}, func(tx store.Tx) (string, error) { return claim(tx, uid, "mine", find) })
}

func TestALookupThatFailsDisplacesNothing(t *testing.T) {
	m := newMachine(t)
	ada := m.create(m.channel("a"), "ada")
	if winner, err := m.claim(ada.UID, func(string) (bool, error) { return false, errors.New("fault") }); winner != ada.BundleID || err != nil {
		t.Errorf("the winner is %q, %v", winner, err)
	}
	m.put(bundlesZone(ada.UID), ada.BundleID, "{")
	for _, channel := range []string{"a", "fresh", "isolated"} {
		m.refused(errorOf(m.channel(channel).BundleToRun(t.Context(), "ada")), protocol.StoreUnavailable)
	}
	m.only(ada.UID, ada.BundleID)
}

func TestAMalformedUIDHasNoSidecar(t *testing.T) {
	m := newMachine(t)
	good := uuid.NewString()
	for _, uid := range []string{"", "ada", good + ":bundle", strings.ToUpper(good), "{" + good + "}"} {
		m.put(sidecarZone(uid), sidecarKey, `{"memory_id":"planted"}`)
		m.must(m.shared().View(t.Context(), []store.Zone{sidecarZone(uid)}, func(r store.Reader) error {
			_, id, err := readSidecar(r, uid)
			if id != "" {
				t.Errorf("%q has the bundle %q", uid, id)
			}
			return err
		}))
		m.refused(errorOf(m.claim(uid, nil)), protocol.BadArgument)
	}
}

func TestAnAgentRunsThoughItsSidecarCannotBeWritten(t *testing.T) {
	m := newMachine(t)
	var log strings.Builder
	uid, cfg := m.unmet(), m.config("a")
	cfg.Shared, cfg.Log = hooked{cfg.Shared, diskFull}, slog.New(slog.NewTextHandler(&log, nil))
	if got, err := New(cfg).BundleToRun(t.Context(), "ada"); err != nil || got.Provider != "codex" || !strings.Contains(log.String(), "the disk is full") {
		t.Errorf("got %+v, %v, and the log %q", got, err, &log)
	}
	m.refused(errorOf(New(cfg).Bundle(t.Context(), "ada")), protocol.StoreUnavailable)

	cfg = m.config("a")
	cfg.Channel = hooked{cfg.Channel, diskFull}
	got, err := New(cfg).Bundle(t.Context(), "ada") // a binding is only a short cut to a shared bundle
	m.must(err)
	m.only(uid, got.ID)
}

func TestAReadOnlyChannelRecordsNothing(t *testing.T) {
	m := newMachine(t)
	uid, cfg := m.unmet(), m.config("a")
	cfg.ReadOnly = true
	if got, err := New(cfg).Bundle(t.Context(), "ada"); err != nil || got.Provider != "codex" || m.sidecar(uid) != "" {
		t.Errorf("got %+v, %v, and the sidecar %q", got, err, m.sidecar(uid))
	}
}

func TestABadEditIsRefusedWhole(t *testing.T) {
	m := newMachine(t)
	r := m.channel("a")
	m.create(r, "ada")
	before := m.bundle("a")
	for _, test := range []struct {
		edit func(*protocol.Bundle)
		want protocol.Code
	}{
		{func(b *protocol.Bundle) { b.Provider = " " }, protocol.BadArgument},
		{func(b *protocol.Bundle) { b.Model = "--yolo" }, protocol.BadArgument},
		{func(b *protocol.Bundle) { b.Skills = []string{"fine", ""} }, protocol.BadArgument},
		{func(b *protocol.Bundle) { b.Instructions = "a\x00" }, protocol.BadArgument},
		{func(b *protocol.Bundle) { b.Instructions = strings.Repeat("x", largestBundle) }, protocol.TooLarge},
	} {
		m.refused(errorOf(r.EditBundle(t.Context(), "", "ada", test.edit)), test.want)
	}
	if after := m.bundle("b"); !reflect.DeepEqual(after, before) {
		t.Errorf("%+v became %+v", before, after)
	}
}
