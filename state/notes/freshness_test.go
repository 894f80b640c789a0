package notes_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/notes"
)

// TestFreshness runs the cases in testdata/freshness, whose README has their form.
func TestFreshness(t *testing.T) {
	for _, path := range must(filepath.Glob("../../testdata/freshness/*.txtar"))(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive := must(txtar.ParseFile(path))(t)
			states := map[string]*txtar.Archive{"before": {}, "after": {}}
			for _, f := range archive.Files {
				state, name, _ := strings.Cut(f.Name, "/")
				states[state].Files = append(states[state].Files, txtar.File{Name: name, Data: f.Data})
			}
			d := newFixture(t, string(txtar.Format(states["before"]))).commit()
			ids := map[string]string{}
			for line := range strings.Lines(string(archive.Comment)) {
				if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
					ids[strings.TrimSpace(line)] = d.remember(line, words[0])
				}
			}
			d.write(string(txtar.Format(states["after"])))
			for want, id := range ids {
				n := d.note(id)
				a := n.Anchors[0]
				got := strings.TrimSpace(fmt.Sprint(a.ID, " ", n.Freshness))
				if a.Was != "" {
					got = fmt.Sprint(a.Was, " ", n.Freshness, " ", a.ID)
				}
				if got != want {
					t.Errorf("got %q, want %q\n%s", got, want, a.Diff)
				}
				if n.Freshness != protocol.Gone && strings.Contains(a.ID, ".") && !strings.Contains(fmt.Sprint(d.shown(a.ID)), id) {
					t.Errorf("%s does not come with its note", a.ID)
				}
			}
			d.git("checkout .")
			d.git("clean -fd")
			for line, id := range ids {
				if n := d.note(id); n.Freshness != protocol.Fresh || n.Anchors[0].Was != "" {
					t.Errorf("%s: once the edit is undone, got %+v", line, n.Anchors)
				}
			}
		})
	}
}

const editedDB = `
-- db/db.go --
package db

type DB struct{ open bool }

func (d *DB) Close() error { d.open = false; return d.flush() }

func (d *DB) flush() error { return nil }
`

func TestAChangeShowsItsDiffUntilTheNoteIsConfirmed(t *testing.T) {
	d := newFixture(t, shop)
	id, edited := d.remember("flushes", "DB.Close"), d.remember("draft", "DB.Close")
	d.write(editedDB)
	const diff = "-func (d *DB) Close() error { return d.flush() }\n+func (d *DB) Close() error { d.open = false; return d.flush() }\n"
	if n := d.note(id); n.Freshness != protocol.Changed || n.Anchors[0].Diff != diff {
		t.Errorf("got %+v", n)
	}
	if again := d.save(notes.Draft{Text: "flushes"}); again.ID != id || again.Version != 2 {
		t.Errorf("saving again gave %+v", again)
	}
	d.save(notes.Draft{Text: "final", ID: edited, Version: 1})
	for _, id := range []string{id, edited} {
		if n := d.note(id); n.Freshness != protocol.Fresh || n.Anchors[0].ID != "db/db.go#DB.Close" {
			t.Errorf("once confirmed, got %+v", n)
		}
	}
}

func TestEachWorktreeHasItsOwnFreshness(t *testing.T) {
	d := newFixture(t, shop).commit()
	id := d.remember("flushes", "DB.Close")
	d.git("worktree add ../branch")
	branch := d.at("branch")
	branch.write(editedDB)
	if there, here := branch.note(id).Freshness, d.note(id).Freshness; there != protocol.Changed || here != protocol.Fresh {
		t.Errorf("got %s in the worktree and %s in the main checkout", there, here)
	}
}

func TestVeryLongCodeIsJudgedByItsDigest(t *testing.T) {
	d := newFixture(t, "")
	table := "package p\n\nvar table = []int{\n" + strings.Repeat("1234567,\n", 10_000)
	d.writeFile("p.go", table+"}\n")
	id := d.remember("sorted", "table")
	for ending, want := range map[string]protocol.Freshness{"// end\n}\n": protocol.Fresh, "8,\n}\n": protocol.Changed} {
		if d.writeFile("p.go", table+ending); d.note(id).Freshness != want {
			t.Errorf("ending in %q, it is not %s", ending, want)
		}
	}
}

func TestCodeAsPeopleSaveIt(t *testing.T) {
	d := newFixture(t, "")
	const source = "# caf\xe9\ndef naïve():\n    return 'caf\xe9'\n"
	d.writeFile("ünï cödé/日本語.py", source)
	id := d.remember("一応 `naïve`")
	d.writeFile("ünï cödé/日本語.py", "\uFEFF"+strings.ReplaceAll(source, "\n", "\r\n"))
	if n := d.otherOwner().note(id); n.Freshness != protocol.Fresh || n.Anchors[0].ID != "ünï cödé/日本語.py#naïve" {
		t.Errorf("got %+v", n)
	}
}

func TestAnchorsComeFromAboutAndFromBackticks(t *testing.T) {
	d := newFixture(t, shop)
	saved := d.save(notes.Draft{Text: "`stop()` needs `Close`, `nothing`, `go.mod` and `db.DB`.\n```\n`flush`\n```", About: []string{"db/", "DB"}})
	if got := fmt.Sprint(saved.Anchors); got != "[db db/db.go#DB main.go#stop go.mod]" {
		t.Errorf("got %s", got)
	}
	saved = d.save(notes.Draft{ID: saved.ID, Version: 1, Text: "Only `Unrelated`."})
	if got := fmt.Sprint(saved.Anchors); got != "[db db/db.go#DB db/db.go#Unrelated]" {
		t.Errorf("an edit must keep about and read the text again, but got %s", got)
	}
	d.writeFile("other.go", "package main\n\nfunc Unrelated() { println() }\n")
	saved = d.save(notes.Draft{ID: saved.ID, Version: 2, Text: "Still `Unrelated`.", About: []string{}})
	if got := fmt.Sprint(saved.Anchors); got != "[db/db.go#Unrelated]" {
		t.Errorf("a name must keep its meaning beside a new namesake, but got %s", got)
	}
}

func TestBackticksAreReadAsMarkdownHasThem(t *testing.T) {
	d := newFixture(t, shop)
	for text, want := range map[string]string{
		"``stop`` and `` flush ``":              "[main.go#stop db/db.go#DB.flush]",
		"```x``` and\n`stop`":                   "[main.go#stop]",
		"~~~\n`flush`\n~~~\n`stop`":             "[main.go#stop]",
		"````\n```\n`flush`\n```\n````\n`stop`": "[main.go#stop]",
		"`stop(open(a, b))` and `(*DB).flush`":  "[main.go#stop db/db.go#DB.flush]",
		"`stop":                                 "[]",
	} {
		if got := fmt.Sprint(d.save(notes.Draft{Text: text}).Anchors); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestAboutMustNameOneThing(t *testing.T) {
	d := newFixture(t, shop)
	about := func(name string) error { return failure(d.try(notes.Draft{Text: "x", About: []string{name}})) }
	d.refused(about("Close"), protocol.Ambiguous, "db/db.go#DB.Close", "main.go#Tx.Close")
	d.refused(about("flusch"), protocol.NotFound, "db/db.go#DB.flush")
	d.refused(about(" "), protocol.BadArgument)
	d.refused(about("db/db.go:5-7"), protocol.BadArgument, "path:line")
	d.refused(about(os.Getenv("HOME")+"/"), protocol.Forbidden)
	d.sees()
}

func TestCodeOfAnotherProjectIsNotJudged(t *testing.T) {
	d := newFixture(t, shop)
	id := d.save(notes.Draft{Text: "mine", Scope: protocol.UserScope, About: []string{"DB.Close"}}).ID
	other := d.at("other")
	other.write(shop)
	other.save(notes.Draft{Text: "edited elsewhere", ID: id, Version: 1})
	other.want(other.shown("DB.Close"))
	if there, here := other.note(id).Freshness, d.note(id).Freshness; there != protocol.Unanchored || here != protocol.Fresh {
		t.Errorf("got %s in another project and %s in its own", there, here)
	}
}
