package notes_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes"
)

const settings = "-- conf.yaml --\nhost: example.org\n-- ops.md --\n# Login\n\nAsk.\n\n# Deploy\n\nPush.\n"

// shows returns all that recall and export give of the notes.
func (d fixture) shows() string {
	shown := fmt.Sprint(d.recall(notes.Query{}), d.recall(notes.Query{WholeDiffs: true}))
	out := d
	out.dir = d.TempDir()
	d.export(out)
	out.rewrite(func(text string) string {
		shown += text
		return text
	})
	return shown
}

func (d fixture) stored() string { return string(must(os.ReadFile(d.storePath()))(d)) }

func TestOfAFileThatIsNoCodeNothingUncommittedIsKept(t *testing.T) {
	for _, repository := range []bool{true, false} {
		t.Run(fmt.Sprint("git ", repository), func(t *testing.T) {
			d := newFixture(t, settings)
			if repository {
				d.commit()
			}
			confirmed := d.remember("confirmed later", "conf.yaml")
			d.write(strings.NewReplacer("example.org", "example.org\npassword: hunter2", "Ask.", "Use hunter2.").Replace(settings))
			d.writeFile("local.env", "PASSWORD=hunter2\n")
			if repository {
				d.git("add .")
			}
			ids := []string{confirmed, d.remember("see `conf.yaml`"), d.remember("named", "local.env"), d.remember("section", "ops.md#login")}
			d.remember("confirmed later")
			in := d.at("in")
			in.writeFile("x.md", "imported, about `conf.yaml`")
			d.imports(in.dir, "1 0 0 0")
			for _, id := range ids {
				if n := d.note(id); n.Freshness != protocol.Fresh {
					t.Errorf("got %+v", n)
				}
			}

			d.write(settings + "-- local.env --\nPASSWORD=\n")
			for _, id := range ids {
				if n := d.note(id); n.Freshness != protocol.Changed {
					t.Errorf("got %+v", n)
				}
			}
			if strings.Contains(d.shows()+d.stored(), "hunter2") {
				t.Error("the password was kept")
			}
		})
	}
}

func TestOfAMentionedSourceFileNothingUncommittedIsKept(t *testing.T) {
	d := newFixture(t, "-- run.sh --\necho one\n").commit()
	d.writeFile("env.sh", "export PASSWORD=hunter2\n")
	id := d.remember("source `env.sh` before `run.sh`")
	d.write("-- env.sh --\nexport PASSWORD=\n-- run.sh --\necho two\n")
	if shown := d.shows(); strings.Contains(shown+d.stored(), "hunter2") || !strings.Contains(shown, "-echo one") || d.note(id).Anchors[0].Freshness != protocol.Changed {
		t.Errorf("got %s", shown)
	}
}

func TestWhatIsCommittedStillGivesADiff(t *testing.T) {
	d := newFixture(t, settings).commit()
	d.write(strings.NewReplacer("Ask.", "Use hunter2.", "example.org\n", "example.org\r\n").Replace(settings))
	file, section := d.remember("file", "conf.yaml"), d.remember("section", "ops.md#deploy")
	d.write(strings.NewReplacer("example.org", "example.com", "Push.", "Pull.").Replace(settings))
	if got := d.note(file).Anchors[0].Diff + d.note(section).Anchors[0].Diff; got != "-host: example.org\n+host: example.com\n-Push.\n+Pull.\n" {
		t.Errorf("got %q", got)
	}
}

func TestAnUncommittedFileIsFollowedThroughARename(t *testing.T) {
	d := newFixture(t, settings)
	id := d.remember("file", "conf.yaml")
	check(t, os.Rename(filepath.Join(d.dir, "conf.yaml"), filepath.Join(d.dir, "app.yaml")))
	if n := d.note(id); n.Freshness != protocol.Fresh || n.Anchors[0].ID != "app.yaml" {
		t.Errorf("got %+v", n)
	}
}

func TestAKeyInCodeIsNotKept(t *testing.T) {
	key := "ghp_" + strings.Repeat("a1", 18)
	d := newFixture(t, "-- a.py --\ndef login():\n    return '"+key+"'\n")
	if d.remember("see `login`"); strings.Contains(d.stored(), key) {
		t.Error("the key was kept")
	}
}

func TestWhatTheFirstReleaseKeptIsShownOnlyIfItWasCommitted(t *testing.T) {
	d := newFixture(t, settings).commit()
	zone := store.Zone("notes:project:" + must(d.notes.Project(t.Context(), d.caller().View.Location()))(t))
	in := d.at("in")
	for id, text := range map[string]string{"naaaaaaaaaaa": "host: example.org\n", "nbbbbbbbbbbb": "password: hunter2\n"} {
		anchors := must(json.Marshal([]map[string]any{{"path": "conf.yaml", "kind": "file", "file": "0", "code": text, "clues": []string{strings.TrimSpace(text)}}}))(t)
		check(t, d.store.Update(t.Context(), []store.Zone{zone}, func(tx store.Tx) error {
			return tx.Put(zone, id, fmt.Appendf(nil, `{"version": 1, "text": %q, "anchors": %s}`, id, anchors))
		}))
		in.writeFile(id+".md", fmt.Sprintf("---\nroost: 1\nid: %s\nanchors: %s\n---\n%[1]s", id, anchors))
	}
	d.writeFile("conf.yaml", "host: example.com\n")
	d.commit()
	imported := d.emptyStore()
	imported.imports(in.dir, "2 0 0 0")
	for _, from := range []fixture{d, imported} {
		if shown := from.shows(); strings.Contains(shown, "hunter2") || !strings.Contains(shown, "-host: example.org") || from.note("nbbbbbbbbbbb").Freshness != protocol.Changed {
			t.Errorf("got %s", shown)
		}
	}
}
