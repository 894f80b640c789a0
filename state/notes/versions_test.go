package notes_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes"
)

func TestEveryEditIsAVersion(t *testing.T) {
	d := newFixture(t, "")
	id := d.save(notes.Draft{Text: "one", Title: "Count"}).ID
	d.otherOwner().save(notes.Draft{Text: "two", ID: id, Version: 1})
	d.refused(failure(d.try(notes.Draft{Text: "late", ID: id, Version: 1})), protocol.Conflict, "version 2", "> two")
	d.want(d.history(id), "two", "one")
	if n := d.note(id); n.Version != 2 || n.Title != "Count" {
		t.Errorf("got %+v", n)
	}
}

func TestANoteIsItsTextAndNotItsTitle(t *testing.T) {
	d := newFixture(t, "")
	first, second := d.save(notes.Draft{Text: "a\nb", Title: "Same"}), d.save(notes.Draft{Text: "c", Title: "Same"})
	again := d.otherOwner().save(notes.Draft{Text: "a\r\nb\r\n"})
	if first.ID == second.ID || again.ID != first.ID || again.Version != 1 || !again.Unchanged {
		t.Errorf("got %+v, %+v and %+v", first, second, again)
	}
	d.save(notes.Draft{Text: "d", ID: second.ID, Version: 1})
	d.remember("c")
	d.sees("c", "d", "a\nb")
}

func TestForgettingIsUndone(t *testing.T) {
	d := newFixture(t, shop)
	ctx, c := t.Context(), d.caller()
	id := d.remember("one", "stop")
	d.save(notes.Draft{Text: "two", ID: id, Version: 1})
	must(d.notes.Forget(ctx, c, id, 0))(t)
	if again := must(d.notes.Forget(ctx, c, id, 0))(t); !again.Unchanged || !d.history(id)[0].Forgotten {
		t.Errorf("got %+v and %+v", again, d.history(id))
	}
	d.sees()
	d.want(d.shown("stop"))
	d.refused(failure(d.notes.Recall(ctx, c, notes.Query{ID: id})), protocol.NotFound, "memory_restore")
	d.refused(failure(d.try(notes.Draft{Text: "x", ID: id, Version: 3})), protocol.Conflict, "forgotten")
	d.refused(failure(d.notes.Restore(ctx, c, id, 3)), protocol.NotFound, "no version 3")

	must(d.notes.Restore(ctx, c, id, 0))(t)
	d.want(d.shown("stop"), "two")
	must(d.notes.Restore(ctx, c, id, 1))(t)
	d.want(d.history(id), "one", "two", "", "two", "one")
}

func TestPurgeLeavesNothingOnDisk(t *testing.T) {
	d := newFixture(t, "")
	other := d.otherOwner()
	d.remember("harmless")
	id := d.save(notes.Draft{Text: strings.Repeat("hunter2 ", 2000), Title: "hunter2"}).ID
	d.save(notes.Draft{Text: "hunter2, shorter", ID: id, Version: 1})
	other.want(other.recall(notes.Query{Words: "hunter2"}), "hunter2, shorter")
	must(d.notes.Forget(t.Context(), d.caller(), id, 0))(t)
	must(d.notes.Purge(t.Context(), d.caller(), id, false))(t)

	other.sees("harmless")
	d.refused(failure(d.notes.History(t.Context(), d.caller(), id)), protocol.NotFound)
	if stored := must(os.ReadFile(d.storePath()))(t); bytes.Contains(stored, []byte("hunter2")) || !bytes.Contains(stored, []byte("harmless")) {
		t.Error("the file must have the other note, and nothing of this one")
	}
}

func TestARetriedEditIsMadeOnce(t *testing.T) {
	d := newFixture(t, "")
	id, c := d.remember("one"), d.caller()
	c.Key = protocol.NewWriteKey(time.Now())
	for range 2 {
		if saved := must(d.notes.Remember(t.Context(), c, notes.Draft{Text: "two", ID: id, Version: 1}))(t); saved.Version != 2 {
			t.Errorf("got %+v", saved)
		}
	}
}

func TestBadDraftsAreRefused(t *testing.T) {
	d := newFixture(t, shop)
	largest := strings.Repeat("x", 1<<20)
	id := d.remember(largest)
	for code, drafts := range map[protocol.Code][]notes.Draft{
		protocol.BadArgument: {{}, {Text: " \n"}, {Text: "x", ID: id}, {Text: "x", Version: 1}, {Text: "x", ID: id, Version: 1, Scope: protocol.UserScope}},
		protocol.TooLarge:    {{Text: largest + "x"}, {Text: "x", Title: largest}, {Text: "x", About: make([]string, 65)}},
		protocol.NotFound:    {{Text: "x", ID: "naaaaaaaaaaa", Version: 1}, {Text: "x", ID: largest, Version: 1}},
	} {
		for _, draft := range drafts {
			d.refused(failure(d.try(draft)), code)
		}
	}
	d.sees(largest)
}

// A fullStore has room for some more records.
type fullStore struct {
	store.Store
	room int
}

type fullTx struct {
	store.Tx
	room int
}

func (s fullStore) Update(ctx context.Context, zones []store.Zone, write func(store.Tx) error) error {
	return s.Store.Update(ctx, zones, func(tx store.Tx) error { return write(&fullTx{tx, s.room}) })
}

func (tx *fullTx) Put(zone store.Zone, key string, value []byte) error {
	if tx.room--; tx.room < 0 {
		return store.Unavailable("%v", syscall.ENOSPC)
	}
	return tx.Tx.Put(zone, key, value)
}

func TestAWriteThatFailsAtAnyStepChangesNothing(t *testing.T) {
	d := newFixture(t, "")
	id := d.remember("one")
	for room := range 3 {
		full := d.on(fullStore{d.otherOwner().store, room})
		d.refused(failure(full.try(notes.Draft{Text: fmt.Sprint(room), ID: id, Version: 1})), protocol.StoreUnavailable, "no space")
		full.sees("one")
		d.want(d.history(id), "one")
	}
}

func TestAForgottenNoteThatIsSavedAgainKeepsItsAnchors(t *testing.T) {
	d := newFixture(t, shop)
	id := d.remember("flushes", "DB.Close")
	must(d.notes.Forget(t.Context(), d.caller(), id, 0))(t)
	d.write(editedDB)
	d.remember("flushes")
	if n := d.note(id); n.Freshness != protocol.Fresh {
		t.Errorf("got %+v", n)
	}
	d.want(d.shown("DB.Close"), "flushes")
}

func TestAForgottenTextThatIsSavedOnOtherCodeIsANewNote(t *testing.T) {
	d := newFixture(t, shop)
	id := d.remember("is slow", "DB.Close")
	must(d.notes.Forget(t.Context(), d.caller(), id, 0))(t)
	if saved := d.save(notes.Draft{Text: "is slow", About: []string{"DB.Close"}}); saved.ID != id || !saved.Restored {
		t.Errorf("on the same code it gave %+v", saved)
	}
	must(d.notes.Forget(t.Context(), d.caller(), id, 0))(t)
	if saved := d.save(notes.Draft{Text: "is slow", About: []string{"Unrelated"}}); saved.ID == id || saved.Restored || len(saved.Anchors) != 1 {
		t.Errorf("on other code it gave %+v", saved)
	}
	d.want(d.shown("DB.Close"))
}

func TestOnlyTheVersionThatWasReadIsForgottenAndItCanBeFoundAgain(t *testing.T) {
	d := newFixture(t, shop)
	id := d.remember("flushes the log", "DB.Close")
	d.save(notes.Draft{ID: id, Version: 1, Text: "flushes the journal"})
	d.refused(failure(d.notes.Forget(t.Context(), d.caller(), id, 1)), protocol.Conflict, "version 2")
	must(d.notes.Forget(t.Context(), d.caller(), id, 2))(t)
	must(d.notes.Forget(t.Context(), d.caller(), d.remember("an aside"), 0))(t)
	d.remember("a journal that stays")
	forgotten := func(words string) []protocol.Note {
		return must(d.notes.Forgotten(t.Context(), d.caller(), notes.Query{Words: words, Limit: 10}))(t).Notes
	}
	d.want(forgotten(""), "an aside", "flushes the journal")
	d.want(forgotten("journal"), "flushes the journal")
}

func TestAByteOrderMarkAloneIsAnEmptyText(t *testing.T) {
	d := newFixture(t, "")
	d.refused(failure(d.try(notes.Draft{Text: "\uFEFF\r\n"})), protocol.BadArgument, "empty")
}
