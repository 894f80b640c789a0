package content_test

import (
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"reflect"
	"sync"
	"testing"

	"github.com/roost/roost/state/code/cache"
	"github.com/roost/roost/state/code/graph/content"
	"github.com/roost/roost/state/code/graph/graphtest"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/infra/bug"
)

// A run is one process's store on a folder.
type run struct {
	*content.Store
	parses int
	close  func()
}

func start(t *testing.T, dir string, budget int) *run {
	r, log := new(run), slog.New(slog.DiscardHandler)
	language := graphtest.Language{Hook: func(_, src string) {
		if r.parses++; src == "panic" {
			panic("in a parser")
		}
	}}
	index := cache.Open(filepath.Join(dir, "index.db"), log)
	r.Store = content.NewStore(content.Config{Languages: []lang.Language{language}, Cache: index, Budget: budget, Dir: dir, Log: log})
	r.close = sync.OnceFunc(func() {
		if err := errors.Join(r.Close(), index.Close()); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(r.close)
	return r
}

func TestEqualTextsShareABlobUntilTheLastRelease(t *testing.T) {
	r := start(t, t.TempDir(), 0)
	acquire := func(path string) *content.Blob { return r.Acquire(path, []byte("f g\n"), 0, content.Edited) }
	a, b := acquire("a.toy"), acquire("b.toy")
	if a != b || r.parses != 1 || len(r.Names(0, content.Edited).Defining("f")) != 1 {
		t.Errorf("%p and %p after %d parses", a, b, r.parses)
	}
	if plain := r.Acquire("a.txt", []byte("f g\n"), content.Plain, content.Edited); plain == a || plain.Facts != nil {
		t.Error("plain text shares the blob of source")
	}
	r.Release(a, true)
	if len(r.Names(0, content.Edited).Defining("f")) != 1 {
		t.Error("the name left the index while a file has it")
	}
	r.Release(b, true)
	if len(r.Names(0, content.Edited).Defining("f")) != 0 {
		t.Error("the name stays in the index")
	}
	if acquire("a.toy"); r.parses != 1 {
		t.Error("a text that came back was parsed again")
	}
}

func TestWhatTheNextRunParsesAgain(t *testing.T) {
	bug.Expect(t, "in a parser")
	for name, c := range map[string]struct {
		text   string
		from   content.Origin
		budget int
		again  bool
	}{
		"saved":            {"f g\n", content.Edited, 0, false},
		"spilled":          {"f g\n", content.InBulk, 1, false},
		"unsaved":          {"f g\n", content.Unsaved, 0, true},
		"a panic":          {"panic", content.Edited, 0, true},
		"a panic, spilled": {"panic", content.InBulk, 1, true},
	} {
		dir := t.TempDir()
		first := start(t, dir, c.budget)
		first.Acquire("a.toy", []byte(c.text), 0, c.from)
		first.close()
		next := start(t, dir, c.budget)
		b := next.Acquire("a.toy", []byte(c.text), 0, c.from)
		if whole := b.Fault == "" && len(next.Names(0, content.Edited).Defining("f")) == 1; (next.parses > 0) != c.again || whole == (c.text == "panic") {
			t.Errorf("%s: %d parses, and the fault %q", name, next.parses, b.Fault)
		}
	}
}

func TestTextsStayWithinTheBudget(t *testing.T) {
	r := start(t, t.TempDir(), 6)
	a, b := r.Acquire("a", []byte("aaaa"), content.Plain, content.Edited), r.Acquire("b", []byte("bbbb"), content.Plain, content.Edited)
	held := func() string {
		first, _ := a.Text()
		second, _ := b.Text()
		return string(first) + string(second)
	}
	if held() != "aaaa" {
		t.Errorf("at first it holds %q", held())
	}
	if r.KeepText(b, []byte("bbbb")); held() != "bbbb" {
		t.Errorf("after a query it holds %q", held())
	}
}

// populated is a language whose one definition has a value in every field.
type populated struct{ graphtest.Language }

func (populated) Extract([]byte) (*lang.Facts, error) {
	var def lang.Def
	for field, value := range reflect.ValueOf(&def).Elem().Fields() {
		switch {
		case value.Kind() == reflect.String:
			value.SetString(field.Name)
		case value.Kind() == reflect.Bool:
			value.SetBool(true)
		case value.CanUint():
			value.SetUint(1)
		default:
			return nil, fmt.Errorf("the field %s is a %v; definitions are spilled, so decoding must not allocate for it", field.Name, field.Type)
		}
	}
	return &lang.Facts{Defs: []lang.Def{def}}, nil
}

// Package spill reports a bug, which fails the test, for a pointer that leads to the heap.
func TestSpilledDefinitionsCannotPointIntoTheHeap(t *testing.T) {
	dir, log := t.TempDir(), slog.New(slog.DiscardHandler)
	index := cache.Open(filepath.Join(dir, "index.db"), log)
	defer index.Close()
	store := content.NewStore(content.Config{Languages: []lang.Language{populated{}}, Cache: index, Budget: 1, Dir: dir, Log: log})
	defer store.Close()
	b := store.Acquire("a.toy", []byte("text"), 0, content.InBulk)
	if want, _ := (populated{}).Extract(nil); b.Fault != "" || !reflect.DeepEqual(b.Facts.Defs, want.Defs) {
		t.Errorf("got %+v, with the fault %q", b.Facts, b.Fault)
	}
}
