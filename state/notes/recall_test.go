package notes_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes"
)

func TestRecallRanksByWords(t *testing.T) {
	d := newFixture(t, shop)
	d.save(notes.Draft{Text: "in the title", Title: "Retries"})
	for _, text := range []string{"retrying needs backoff", "retry once", "see maxRetryCount", "Le café", "关闭数据库连接"} {
		d.remember(text)
	}
	d.save(notes.Draft{Text: "backoff everywhere", Scope: protocol.UserScope})
	d.remember("anchored", "DB.flush")
	for words, want := range map[string][]string{
		"the retried backoffs": {"retrying needs backoff", "backoff everywhere", "in the title", "retry once", "see maxRetryCount"},
		"max_retry_count":      {"see maxRetryCount", "in the title", "retry once", "retrying needs backoff"},
		"CAFE":                 {"Le café"},
		"数据库":                  {"关闭数据库连接"},
		"flushing":             {"anchored"},
		"absent":               nil,
		"?":                    nil,
	} {
		d.want(d.recall(notes.Query{Words: words}), want...)
	}
}

func TestAPhraseComesBeforeNearWordsAndThoseBeforeFarOnes(t *testing.T) {
	d := newFixture(t, "")
	texts := []string{"lock order one two three four five six", "order one lock two three four five six", "lock one two three four five six order"}
	for _, text := range texts {
		d.remember(text)
	}
	d.want(d.recall(notes.Query{Words: "lock order"}), texts...)
}

func TestRecallFindsAnotherSpellingAfterTheWordItself(t *testing.T) {
	d := newFixture(t, "")
	for _, text := range []string{"the DB is slow", "the database is slow", "the disk is slow"} {
		d.remember(text)
	}
	d.want(d.recall(notes.Query{Words: "db"}), "the DB is slow", "the database is slow")
	d.want(d.recall(notes.Query{Words: "databases"}), "the database is slow", "the DB is slow")
}

func TestANoteGainsFromThoseSavedTogetherWithIt(t *testing.T) {
	d := newFixture(t, "")
	ada, bob := d.as("ada"), d.as("bob")
	ada.remember("the invoices moved")
	ada.remember("their timeout doubled")
	bob.remember("another timeout halved")
	ada.remember("no word of it")
	d.want(d.recall(notes.Query{Words: "invoice timeout"}), "the invoices moved", "their timeout doubled", "another timeout halved")
}

func TestRecallFollowsEdits(t *testing.T) {
	d := newFixture(t, "")
	d.remember("steady")
	id := d.remember("word0")
	for version := 1; version < 8; version++ {
		text := fmt.Sprint("word", version)
		d.save(notes.Draft{Text: text, ID: id, Version: version})
		d.want(d.recall(notes.Query{Words: "word"}), text)
		d.want(d.recall(notes.Query{Words: fmt.Sprint("steady ", version-1)}), "steady")
	}
}

func TestRecallRanksByNearness(t *testing.T) {
	d := newFixture(t, shop)
	for _, about := range []string{"DB.Close", "db/db.go", "DB.flush", "stop", "db", "Unrelated", "Tx.Close"} {
		d.remember("on "+about, about)
	}
	d.want(d.recall(notes.Query{About: []string{"DB.Close"}}), "on DB.Close", "on db/db.go", "on stop", "on DB.flush", "on db")
	d.want(d.recall(notes.Query{About: []string{"main.go"}}), "on Tx.Close", "on stop")
	d.want(d.recall(notes.Query{About: []string{"Tx"}, Words: "close"}), "on Tx.Close", "on DB.Close")
	d.refused(failure(d.notes.Recall(t.Context(), d.caller(), notes.Query{About: []string{"stopp"}})), protocol.NotFound)

	d.write(editedDB)
	d.want(d.recall(notes.Query{About: []string{"Unrelated"}}), "on Unrelated")
}

func TestFreshNotesComeFirstOnEveryPage(t *testing.T) {
	d := newFixture(t, "-- p.go --\npackage p\nfunc A() {}\nfunc B() {}\nfunc C() {}\n")
	for _, name := range []string{"A", "B", "C"} {
		d.remember("lock "+name, name)
	}
	d.writeFile("p.go", "package p\nfunc A() {}\nfunc B() { A() }\n")
	for offset, want := range []string{"lock A", "lock B", "lock C"} {
		page := must(d.notes.Recall(t.Context(), d.caller(), notes.Query{Words: "lock", Offset: offset, Limit: 1}))(t)
		if d.want(page.Notes, want); page.Total != 3 {
			t.Errorf("the total is %d", page.Total)
		}
	}
	d.want(d.recall(notes.Query{Words: "lock", Offset: 1 << 62}))
	d.sees("lock C", "lock B", "lock A")
}

func TestCodeComesWithItsNotes(t *testing.T) {
	d := newFixture(t, shop)
	d.want(d.shown("DB.Close"))
	for _, about := range []string{"DB.Close", "DB.open", "db/db.go", "db", "stop"} {
		d.otherOwner().remember("on "+about, about)
	}
	d.as("ada").save(notes.Draft{Text: "private", About: []string{"DB.Close"}, Scope: protocol.AgentScope})
	d.want(d.shown("DB.Close"), "on DB.Close", "on db/db.go", "on db")
	d.want(d.shown("DB"), "on DB.open", "on db/db.go", "on db")
	d.want(d.shown("db/db.go"), "on db/db.go", "on DB.open", "on DB.Close", "on db")
	d.want(d.as("ada").shown("DB.Close")[:1], "private")
}

func TestCodeDoesNotWaitForTheStore(t *testing.T) {
	d := newFixture(t, shop)
	d.remember("late", "stop")
	held, release := make(chan struct{}), make(chan struct{})
	go func() {
		_ = d.store.Update(t.Context(), nil, func(store.Tx) error {
			close(held)
			<-release
			return nil
		})
	}()
	<-held
	cold, began := d.otherOwner(), time.Now()
	for range 30 {
		if shown := cold.lookup("stop"); !shown.NotesBehind {
			t.Errorf("got %+v from a locked store", shown)
		}
	}
	if took := time.Since(began); took > store.LockTimeout/2 {
		t.Errorf("30 queries took %v", took)
	}
	close(release)
	d.want(cold.shown("stop"), "late")
	d.want(d.on(store.Off{}).lookup("stop").Notes)
}

func TestQuotedTextCannotStartALine(t *testing.T) {
	if got, want := notes.Quote("a\nnote b\rc\r\nd\u2028e\n"), "> a\n> note b\n> c\n> d\n> e\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestQuotedTextCannotEraseItsMark(t *testing.T) {
	if got, want := notes.Quote("\x1b[1G\b\u009b\tx"), "> \uFFFD[1G\uFFFD\uFFFD\tx\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRecallTakesSoManyNames(t *testing.T) {
	d := newFixture(t, shop)
	d.refused(failure(d.notes.Recall(t.Context(), d.caller(), notes.Query{About: make([]string, 65)})), protocol.TooLarge, "about has 65 names")
}
