package folders

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes"
)

func TestAChoiceNamesARowOfALivingList(t *testing.T) {
	m := holding(t, nil)
	list := m.list(m.ada).ListID
	release := func(c Selector) error {
		_, err := m.Release(t.Context(), "", c)
		return err
	}
	m.refused(release(Selector{m.ada, "list_unknown", 0}), protocol.UnknownList)
	m.refused(release(Selector{m.bob, list, 0}), protocol.UnknownList)
	m.refused(release(Selector{m.ada, list, 1}), protocol.BadChoice)
	m.refused(release(Selector{m.ada, list, -1}), protocol.BadChoice)
	_, err := m.Adopt(t.Context(), "", Selector{m.ada, list, 0})
	m.refused(err, protocol.BadChoice)

	m.ahead.Store(int64(29 * time.Minute))
	request := must(m.Release(t.Context(), "", Selector{m.ada, list, 0}))
	m.ahead.Store(int64(30 * time.Minute))
	m.refused(release(Selector{m.ada, list, 0}), protocol.UnknownList)
	_, err = m.approve(request)
	m.refused(err, protocol.UnknownList)

	if len(m.list(m.ada).Folders) != 1 {
		t.Error("the claim is gone")
	}
	check(m.cfg.Store.View(t.Context(), []store.Zone{listsZone}, func(r store.Reader) error {
		if must(r.Get(listsZone, list)) != nil {
			t.Error("the expired list is still stored")
		}
		return nil
	}))
}

func TestAReleaseEndsOneClaimOnceApproved(t *testing.T) {
	m := holding(t, texts{"x.md": "x"})
	m.launch(m.bob, "a")
	choice := Selector{m.bob, m.list(m.bob).ListID, 0}
	first, second := must(m.Release(t.Context(), "", choice)), must(m.Release(t.Context(), "", choice))
	m.mentions(fmt.Sprint(first.Facts), "bob", m.at("a"), "ada alone")
	if m.list(m.ada).Folders[0].Others != 1 {
		t.Error("filing released the claim")
	}

	if other := m.otherChannel(); !must(other.approve(first)).Changed || must(other.approve(second)).Changed {
		t.Error("only the first should find a claim")
	}
	if hers := m.list(m.ada).Folders; len(m.list(m.bob).Folders) != 0 || len(hers) != 1 || hers[0].Others != 0 {
		t.Errorf("ada claims %+v", hers)
	}
	if m.launch(m.bob, "a"); len(m.list(m.bob).Folders) != 1 {
		t.Error("a launch must renew the claim")
	}
}

func TestAReleaseHoldsOnlyForTheClaimantsThatWereShown(t *testing.T) {
	m := holding(t, nil)
	request := must(m.Release(t.Context(), "", Selector{m.ada, m.list(m.ada).ListID, 0}))
	m.launch(m.bob, "a")
	_, err := m.approve(request)
	m.refused(err, protocol.Conflict)
}

func TestAnAgentReturnsToAFolderThatHoldsOnlyItsOwn(t *testing.T) {
	m := holding(t, texts{"x.md": "old"})
	m.confirmed(m.Release, m.ada, 0)
	m.revise(m.ada, "x.md", "new")
	m.launch(m.ada, "a")
	m.expectBoth(texts{"x.md": "new"})
}

// offering gives ada a private folder, and the user's files in the usual one.
func (m machine) offering(files texts) {
	m.write("usual", files)
	entered := m.Enter(m.Context(), Launch{Agent: m.ada, Workspace: m.at("repo"), MemoryDir: m.at("usual"), Nameable: true})
	m.tasks.Wait()
	m.mentions(entered.Dir, m.ada)
}

func TestAnAdoptionCopiesWhatWasListed(t *testing.T) {
	m := holding(t, texts{"x.md": "ada's", "same.md": "same"})
	usual := texts{"x.md": "the user's", "same.md": "same", "new.md": "new"}
	m.offering(usual)
	list := m.list(m.ada)
	if want := (protocol.AdoptableFolder{Dir: m.at("usual"), Files: 2}); len(list.Adoptable) != 1 || list.Adoptable[0] != want {
		t.Fatalf("offered: %+v", list.Adoptable)
	}
	request := must(m.Adopt(t.Context(), "", Selector{m.ada, list.ListID, 0}))
	usual["new.md"] = "NEW"
	m.write("usual", usual)
	_, err := m.approve(request)
	m.refused(err, protocol.Conflict)
	m.expectBoth(texts{"x.md": "ada's", "same.md": "same"})

	m.confirmed(m.Adopt, m.ada, 0)
	m.launch(m.ada, "a")
	m.mentions(m.read("a")[indexFile], m.expectConflict("ada's", "the user's"))
	m.expect("the adopted folder", m.read("usual"), usual)
	if m.read("a")["new.md"] != "NEW" || len(m.list(m.ada).Adoptable) != 0 {
		t.Errorf("ada has %q, and is offered %+v", m.read("a"), m.list(m.ada).Adoptable)
	}
}

func TestAPurgeRemovesEveryCopy(t *testing.T) {
	m := holding(t, texts{"x.md": "secret 1", "y.md": "y"})
	m.offering(texts{"x.md": "secret 1"})
	for _, dir := range []string{"released", "shared", "taken", "theirs"} {
		m.launch(m.ada, dir)
	}
	m.confirmed(m.Release, m.ada, 2)
	m.launch(m.bob, "shared")
	m.launch(m.bob, "theirs")
	m.write("theirs", texts{"x.md": "bob's"})
	m.launch(m.bob, "taken")
	m.confirmed(m.Release, m.ada, 3)
	m.launch(m.bob, "taken") // which sets ada's files aside
	m.write("a", texts{"x.md": "secret 2"})
	m.revise(m.ada, "x.md", "secret 3")
	m.launch(m.ada, "a")
	beside := m.expectConflict("secret 2", "secret 3")
	m.write("a", texts{"x.md": "secret 4, not yet captured"})

	purged := must(m.Purge(t.Context(), notes.Caller{Agent: m.ada}, notes.FileID(m.ada, "x.md"), false))
	m.launch(m.ada, "a")
	left := texts{}
	for name, text := range m.read(".") {
		if strings.Contains(text, "secret ") {
			left[name] = text
		}
	}
	m.expect("the machine", left, texts{"usual/x.md": "secret 1"})
	if len(purged.Removed) != 6 || len(purged.Left) != 2 || m.read("theirs")["x.md"] != "bob's" || m.history(m.ada, beside) != nil || m.read("a")["y.md"] != "y" {
		t.Errorf("purged: %+v", purged)
	}
	m.mentions(fmt.Sprint(purged.Left), m.at("usual/x.md"), m.at("theirs/x.md"))
}

func TestAnAdoptionNamesTheFoldersOtherClaimants(t *testing.T) {
	m := holding(t, texts{"x.md": "ada's"})
	m.launch(m.bob, "a")
	facts := must(m.Adopt(t.Context(), "", Selector{m.bob, m.list(m.bob).ListID, 0})).Facts
	m.mentions(facts[len(facts)-1].Value, "ada, who may have written")
}
