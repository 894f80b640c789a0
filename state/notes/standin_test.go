package notes_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/infra/store/bolt"
	"github.com/roost/roost/state/notes"
)

// unloadable is a store that does not give a project's notes from the start of their feed.
type unloadable struct{ *bolt.Store }

func (u unloadable) Changes(ctx context.Context, zone store.Zone, after store.Cursor) (store.Batch, error) {
	if strings.HasPrefix(string(zone), "notes:project:") && after == (store.Cursor{}) {
		return store.Batch{}, errors.New("the notes were loaded")
	}
	return u.Store.Changes(ctx, zone, after)
}

// uncached is a store that has no folder for a saved index.
type uncached struct{ store.Store }

// withManyNotes returns a fixture whose store has enough notes for their index to be saved.
func withManyNotes(t *testing.T) fixture {
	d := newFixture(t, shop)
	records := make([]notes.Record, 2000)
	for i := range records {
		text := fmt.Sprintf("common word%d word%d, number %d", i%7, i%311, i)
		records[i] = notes.Record{ID: notes.IDOf(text), Scope: protocol.ProjectScope, Versions: []*notes.Version{{Text: text, Saved: time.Unix(int64(1e9+i), 0)}}}
	}
	must(d.notes.Merge(t.Context(), d.caller(), records))(t)
	return d
}

// saveIndex has an owner search by words and end, and returns the file that it leaves.
func (d fixture) saveIndex() string {
	d.Helper()
	owner := d.otherOwner()
	owner.recall(notes.Query{Words: "common", Limit: 1})
	owner.notes.Close()
	files := must(filepath.Glob(d.storePath() + ".cache/*"))(d)
	if len(files) != 1 {
		d.Fatalf("the saved indexes are %q", files)
	}
	return files[0]
}

// answersAsLoaded asserts that an owner's first answer is that of one which loads every note.
func (d fixture) answersAsLoaded(q notes.Query) {
	d.Helper()
	loaded := d.on(uncached{bolt.New(d.storePath())})
	got, want := must(d.notes.Recall(d.Context(), d.caller(), q))(d), must(loaded.notes.Recall(d.Context(), loaded.caller(), q))(d)
	if !reflect.DeepEqual(got, want) || len(want.Notes) == 0 {
		d.Errorf("%+v gave\n%+v, want\n%+v", q, got, want)
	}
}

func TestTheFirstRecallNeedsOnlyTheSavedIndexAndTheChangesSince(t *testing.T) {
	d := withManyNotes(t)
	d.remember("flush before closing", "DB.Close")
	d.as("acme/ada").remember("closing, as acme sees it")
	edited, forgotten := d.remember("closing is slow"), d.remember("closing is wrong")
	d.remember("closing comes last")
	d.saveIndex()
	d.save(notes.Draft{ID: edited, Version: 1, Text: "opening is slow"})
	must(d.notes.Forget(t.Context(), d.caller(), forgotten, 0))(t)
	d.remember("closing twice is harmless")
	d.write(editedDB)

	cold := func() fixture { return d.on(unloadable{bolt.New(d.storePath())}) }
	cold().answersAsLoaded(notes.Query{Words: "closing", Limit: 10, WholeDiffs: true})
	cold().answersAsLoaded(notes.Query{Words: "word3 word14 slow", Offset: 2, Limit: 10})
	cold().as("other/bob").answersAsLoaded(notes.Query{Words: "closing", Limit: 10})
}

func TestASavedIndexThatDoesNotFitIsNotUsed(t *testing.T) {
	d := withManyNotes(t)
	backup := must(os.ReadFile(d.storePath()))(t)
	d.remember("lost with the restore")
	d.remember("also lost")
	path := d.saveIndex()
	check(t, errors.Join(os.WriteFile(d.storePath(), backup, 0o600), os.Remove(d.storePath()+".lock")))
	d = d.otherOwner()
	d.remember("written after the restore")
	d.remember("also written")
	first := d.otherOwner()
	first.want(first.recall(notes.Query{Words: "restore"}), "written after the restore")
	first.notes.Close()

	saved := must(os.ReadFile(path))(t)
	check(t, os.WriteFile(path, saved[:len(saved)/2], 0o600))
	d.want(d.otherOwner().recall(notes.Query{Words: "restore"}), "written after the restore")
}

func TestAPurgeRemovesTheSavedIndex(t *testing.T) {
	d := withManyNotes(t)
	path := d.saveIndex()
	must(d.notes.Purge(t.Context(), d.caller(), notes.IDOf("common word0 word0, number 0"), false))(t)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the saved index is left: %v", err)
	}
}
