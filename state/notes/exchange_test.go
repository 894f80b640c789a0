package notes_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store/bolt"
	"github.com/roost/roost/state/notes"
	"github.com/roost/roost/state/notes/exchange"
)

func (d fixture) export(to fixture) protocol.Exported {
	d.Helper()
	return must(exchange.Export(d.Context(), d.notes, d.caller(), to.dir, ""))(d)
}

// imports asserts how many notes an import adds, updates and leaves, and its problems.
func (d fixture) imports(path, want string) []protocol.Skipped {
	d.Helper()
	r := must(exchange.Import(d.Context(), d.notes, d.caller(), path, ""))(d)
	if got := fmt.Sprint(r.Added, r.Updated, r.Unchanged, len(r.Problems)); got != want {
		d.Errorf("got %+v, want %s", r, want)
	}
	return r.Problems
}

func (d fixture) emptyStore() fixture { return d.on(bolt.New(filepath.Join(d.TempDir(), "store.db"))) }

func (d fixture) rewrite(change func(string) string) {
	for _, entry := range must(os.ReadDir(d.dir))(d) {
		d.writeFile(entry.Name(), change(string(must(os.ReadFile(filepath.Join(d.dir, entry.Name())))(d))))
	}
}

// savings are the ways in which editors write one text.
func savings(t *testing.T) []func(string) string {
	return []func(string) string{
		func(text string) string { return text },
		func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		func(text string) string { return strings.TrimRight(text, "\n") },
		func(text string) string {
			return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))(t)
		},
	}
}

func TestAnExportReadsBackWhole(t *testing.T) {
	d := newFixture(t, shop)
	id := d.save(notes.Draft{Text: "first", Title: "a: b # c", About: []string{"DB.Close", "db"}}).ID
	d.save(notes.Draft{Text: "---\nroost: 1\n---\n日本語 `stop`", ID: id, Version: 1})
	d.save(notes.Draft{Text: "\n  exact\r\ntext \n", Scope: protocol.UserScope})
	d.write(editedDB)
	for i, save := range savings(t) {
		out, copied := d.at(fmt.Sprint("out", i)), d.emptyStore()
		d.export(out)
		out.rewrite(save)
		copied.imports(out.dir, "2 0 0 0")
		copied.imports(out.dir, "0 0 2 0")
		d.imports(out.dir, "0 0 2 0")
		if got, want := append(copied.recall(notes.Query{}), copied.history(id)...), append(d.recall(notes.Query{}), d.history(id)...); !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	}
}

func TestAnyTextSurvivesAnExport(t *testing.T) {
	d := newFixture(t, "")
	text := rapid.OneOf(rapid.String(), rapid.StringMatching(`(---|\n|\r| |\t|: |"|\\|#|\x00|\x{85}|\x{2028}|\x{FEFF}|a){1,12}`)).
		Filter(func(s string) bool { return notes.Plain(strings.TrimSpace(s)) != "" })
	for seed := range 150 {
		d.save(notes.Draft{Text: text.Example(seed), Title: text.Example(seed + 1000)})
	}
	out, copied := d.at("out"), d.emptyStore()
	copied.imports(out.dir, fmt.Sprint(d.export(out).Notes, 0, 0, 0))
	for _, want := range d.recall(notes.Query{}) {
		if got := copied.note(want.ID); !reflect.DeepEqual(got, want) {
			t.Errorf("got  %#v\nwant %#v", got, want)
		}
	}
}

func TestAnEditedExportIsANewVersionAndAnOldOneIsNot(t *testing.T) {
	d := newFixture(t, "").as("ada")
	out, id := d.at("out"), d.remember("one")
	d.export(out)
	d.save(notes.Draft{Text: "two", ID: id, Version: 1})
	d.imports(out.dir, "0 0 1 0")
	out.rewrite(func(text string) string { return text + "and more\n" })
	d.imports(out.dir, "0 1 0 0")
	d.imports(out.dir, "0 0 1 0")
	d.want(d.history(id), "one\nand more", "two", "one")
	if d.note(id).Verified {
		t.Error("a file proved its author")
	}
}

func TestDroppedNotesStayDropped(t *testing.T) {
	d := newFixture(t, "")
	out := d.at("out")
	forgotten, purged, retitled := d.remember("forgotten"), d.remember("purged"), d.remember("retitled")
	d.export(out)
	must(d.notes.Forget(t.Context(), d.caller(), forgotten, 0))(t)
	must(d.notes.Purge(t.Context(), d.caller(), purged, false))(t)
	d.imports(out.dir, "0 0 2 1")
	d.sees("retitled")

	d.save(notes.Draft{Text: "retitled", Title: "../../New Title/..", ID: retitled, Version: 1})
	out.writeFile("mine-naaaaaaaaaaa.md", "not roost's")
	d.export(out)
	if got, want := fmt.Sprint(must(os.ReadDir(out.dir))(t)), "[- mine-naaaaaaaaaaa.md - new-title-"+retitled+".md]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestExportFollowsNoLinkOutOfItsFolder(t *testing.T) {
	d := newFixture(t, "-- precious --\nkept\n")
	out := d.at("out")
	check(t, os.Symlink(filepath.Join(d.dir, "precious"), filepath.Join(out.dir, d.remember("x")+".md")))
	d.export(out)
	if got := string(must(os.ReadFile(filepath.Join(d.dir, "precious")))(t)); got != "kept\n" {
		t.Errorf("got %q", got)
	}
}

const otherPrograms = `
-- MEMORY.md --
# Memory index
- [Closing](closing.md)
-- closing.md --
---
name: "Closing order"
description: Rule: flush first
type: feedback
---

Call ` + "`DB.Close`" + ` last.
-- plain.md --
Café 日本語
-- memory.jsonl --
{"type":"entity","name":"Ada","entityType":"person","observations":["likes Go","hates YAML"]}
{"type":"relation","from":"Ada","to":"Shop","relationType":"works_at"}

{"type":"relation","from":"Bob","to":"Ada","relationType":"knows"}
-- picture.txt --
not a note
`

func TestOtherProgramsFilesImportHoweverTheyWereSaved(t *testing.T) {
	d := newFixture(t, shop)
	want := map[string]string{
		"Memory index":  "# Memory index\n- [Closing](closing.md)",
		"Closing order": "Rule: flush first\n\nCall `DB.Close` last.\n\ntype: feedback",
		"plain":         "Café 日本語",
		"Ada":           "Ada (person)\n- likes Go\n- hates YAML\n- works_at Shop",
		"Bob":           "Bob\n- knows Ada",
	}
	for i, save := range savings(t) {
		memory, fresh := d.at(fmt.Sprint("memory", i)), d.emptyStore()
		memory.write(otherPrograms)
		memory.rewrite(save)
		fresh.imports(memory.dir, "5 0 0 0")
		fresh.imports(filepath.Join(memory.dir, "memory.jsonl"), "0 0 2 0")
		got := map[string]string{}
		for _, n := range fresh.recall(notes.Query{}) {
			got[n.Title] = n.Text
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %q", got)
		}
		fresh.want(fresh.shown("DB.Close"), want["Closing order"])
		fresh.imports(d.at("memory0").dir, "0 0 5 0")
		if i > 0 {
			memory.writeFile("plain.md", "edited")
			fresh.imports(memory.dir, "0 1 4 0")
		}
	}
}

func TestABadFileIsReportedAndTheRestImported(t *testing.T) {
	d := newFixture(t, "")
	in := d.at("in")
	d.refused(failure(exchange.Import(t.Context(), d.notes, d.caller(), in.dir, "")), protocol.BadArgument, "no notes")
	d.refused(failure(exchange.Import(t.Context(), d.notes, d.caller(), in.dir+"/none", "")), protocol.NotFound)
	files := map[string][2]string{
		"empty.md":    {"", "empty"},
		"large.md":    {strings.Repeat("x", 1<<20+1), "1 MiB"},
		"latin.md":    {"caf\xe9", "UTF-8"},
		"newer.md":    {"---\nroost: 2\n---\nx", "format 2"},
		"path.md":     {"---\nroost: 1\nid: ../../x\n---\nx", "id"},
		"yaml.md":     {"---\nroost: 1\nid: [\n---\nx", "line"},
		"anchor.md":   {"---\nroost: 1\nid: naaaaaaaaaaa\nanchors: [null]\n---\nx", "anchor"},
		"private.md":  {"---\nroost: 1\nid: nbbbbbbbbbbb\nscope: agent\n---\nx", "token"},
		"lines.jsonl": {`{"type":"entity","name":"good"}` + "\n{cut", "line 2"},
	}
	for name, file := range files {
		in.writeFile(name, file[0])
	}
	for _, problem := range d.imports(in.dir, "2 0 0 9") {
		if !strings.Contains(problem.Reason, files[problem.Path][1]) {
			t.Errorf("%+v does not mention %q", problem, files[problem.Path][1])
		}
	}
}

func TestAPurgedSecretStaysOutWhenItsFileChanges(t *testing.T) {
	d := newFixture(t, "")
	in := d.at("in")
	const secret = `{"type":"entity","name":"Key","observations":["hunter2"]}` + "\n"
	in.writeFile("memory.jsonl", secret)
	d.imports(in.dir, "1 0 0 0")
	must(d.notes.Purge(t.Context(), d.caller(), d.recall(notes.Query{})[0].ID, false))(t)
	in.writeFile("memory.jsonl", secret+`{"type":"entity","name":"Other"}`)
	check(t, os.Chtimes(filepath.Join(in.dir, "memory.jsonl"), time.Time{}, time.Now().Add(time.Hour)))
	d.imports(in.dir, "1 0 0 1")
	d.sees("Other")
}

func TestANoteWithASecretIsRefusedOnEveryWayIn(t *testing.T) {
	d, key := newFixture(t, ""), "ghp_"+strings.Repeat("a1", 18)
	id := d.remember("harmless")
	d.refused(failure(d.try(notes.Draft{Text: "one\n" + key})), protocol.BadArgument, "line 2 of the text has a GitHub token")
	d.refused(failure(d.try(notes.Draft{Text: "x", Title: key})), protocol.BadArgument, "the title")
	d.refused(failure(d.try(notes.Draft{Text: key, ID: id, Version: 1})), protocol.BadArgument, "line 1")

	in := d.at("in")
	in.writeFile("plain.md", "\n---\nname: x\n---\n"+key)
	in.writeFile("exported.md", "---\nroost: 1\nid: naaaaaaaaaaa\nhistory:\n  - text: "+key+"\n---\nmended since")
	in.writeFile("memory.jsonl", `{"type":"entity","name":"Good"}`+"\n\n\n\n"+`{"type":"entity","name":"Bad","observations":["`+key+`"]}`)
	for _, problem := range d.imports(in.dir, "1 0 0 3") {
		if !strings.Contains(problem.Reason, "line 5 of the file") || strings.Contains(problem.Reason, key) {
			t.Errorf("got %+v", problem)
		}
	}
	if strings.Contains(string(must(os.ReadFile(d.storePath()))(t)), key) {
		t.Error("the store has the key")
	}
}
