package folders

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/notes"
)

func TestEachRowOfTheTable(t *testing.T) {
	for name, row := range map[string]struct {
		change  func(machine)
		want    texts
		history []string
	}{
		"changed in the record":  {func(m machine) { m.revise(m.ada, "x.md", "r") }, texts{"x.md": "r", "y.md": "y"}, []string{"x", "r"}},
		"changed in the folder":  {func(m machine) { m.write("a", texts{"x.md": "f"}) }, texts{"x.md": "f", "y.md": "y"}, []string{"x", "f"}},
		"changed alike in both":  {func(m machine) { m.write("a", texts{"x.md": "f"}); m.revise(m.ada, "x.md", "f") }, texts{"x.md": "f", "y.md": "y"}, []string{"x", "f"}},
		"deleted in the record":  {func(m machine) { m.forget(m.ada, "x.md") }, texts{"y.md": "y"}, []string{"x"}},
		"deleted in the folder":  {func(m machine) { m.delete("a/x.md") }, texts{"y.md": "y"}, []string{"x"}},
		"the folder's edit wins": {func(m machine) { m.forget(m.ada, "x.md"); m.write("a", texts{"x.md": "f"}) }, texts{"x.md": "f", "y.md": "y"}, []string{"x", "f"}},
		"the record's edit wins": {func(m machine) { m.delete("a/x.md"); m.revise(m.ada, "x.md", "r") }, texts{"x.md": "r", "y.md": "y"}, []string{"x", "r"}},
		"missing":                {func(m machine) { m.delete("a") }, texts{"x.md": "x", "y.md": "y"}, []string{"x"}},
		"emptied":                {func(m machine) { m.delete("a/x.md"); m.delete("a/y.md") }, texts{"x.md": "x", "y.md": "y"}, []string{"x"}},
		"emptied and used again": {func(m machine) { m.delete("a"); m.write("a", texts{"z.md": "z"}) }, texts{"x.md": "x", "y.md": "y", "z.md": "z"}, []string{"x"}},
		"all moved":              {func(m machine) { m.delete("a"); m.write("a", texts{"x.md/in": "x"}) }, texts{"x.md/in": "x"}, []string{"x"}},
	} {
		t.Run(name, func(t *testing.T) {
			m := holding(t, texts{"x.md": "x", "y.md": "y"})
			row.change(m)
			m.launch(m.ada, "a")
			m.expectBoth(row.want)
			if history := m.history(m.ada, "x.md"); !slices.Equal(history, row.history) {
				t.Errorf("the history is %q, want %q", history, row.history)
			}
		})
	}
}

// expectConflict checks that x.md has one text and another lies beside it, on both sides.
func (m machine) expectConflict(stays, beside string) (name string) {
	m.Helper()
	files := m.read("a")
	for candidate, text := range files {
		if regexp.MustCompile(`^x__conflict_[0-9a-f]{8}\.md$`).MatchString(candidate) && text == beside {
			name = candidate
		}
	}
	if files["x.md"] != stays || name == "" {
		m.Errorf("the folder has %q", files)
	}
	m.expect("the record", m.record(m.ada), files)
	return name
}

func TestAChangeInBothKeepsBoth(t *testing.T) {
	m := holding(t, texts{"x.md": "x", indexFile: "old"})
	m.write("a", texts{"x.md": "folder's", indexFile: "new"})
	m.revise(m.ada, "x.md", "record's")
	m.launch(m.ada, "a")
	beside := m.expectConflict("folder's", "record's")
	if files := m.read("a"); len(files) != 3 {
		t.Errorf("the folder has %q", files)
	}
	m.mentions(m.read("a")[indexFile], "new\n", "("+beside+")")
}

func TestFilesComeBackByteForByte(t *testing.T) {
	files := texts{
		"empty.md": "", "same.md": "twice", "deep/er/same.md": "twice", "blank": " \n", ".hidden": "h", "a b\n日本.md": "\ufeffcrlf\r\n\r\n",
		"latin1.md": "caf\xe9\x00\xff", "largest.md": strings.Repeat("x", notes.LargestFile),
	}
	m := holding(t, files)
	m.otherChannel().launch(m.ada, "b")
	m.expect("the next folder", m.read("b"), files)
}

func TestWhatCannotBeANoteIsLeftAloneAndReported(t *testing.T) {
	m := holding(t, texts{"grows.md": "small", "link.md": "was a file", "dir/in.md": "in", "y.md": "y"})
	m.write("outside", texts{"secret": "secret"})
	m.delete("a/link.md")
	m.delete("a/dir")
	check(os.Symlink(m.at("outside/secret"), m.at("a/link.md")))
	check(os.Symlink(m.at("outside"), m.at("a/dir")))
	check(syscall.Mkfifo(m.at("a/pipe"), privateFile))
	huge := strings.Repeat("x", notes.LargestFile+1)
	m.write("a", texts{"grows.md": huge, ".git/config": "git's"})
	for _, name := range []string{"grows.md", "link.md", "dir/in.md"} {
		m.revise(m.ada, name, "new")
	}

	m.mentions(m.launch(m.ada, "a"), `"grows.md" is left alone, since it is over 1 MiB`, `"link.md" is left alone, since it is a symlink`, `"pipe"`)
	m.expect("the folder", m.read("a"), texts{"grows.md": huge, ".git/config": "git's", "y.md": "y"})
	m.expect("the links' target", m.read("outside"), texts{"secret": "secret"})
	m.expect("the record", m.record(m.ada), texts{"grows.md": "new", "link.md": "new", "dir/in.md": "new", "y.md": "y"})
	if skipped := m.list(m.ada).Folders[0].Skipped; len(skipped) != 4 {
		t.Errorf("memory_folders reports %v", skipped)
	}
}

func TestAFolderThatBecomesALinkIsNotFollowed(t *testing.T) {
	m := holding(t, texts{"x.md": "x"})
	m.write("outside", texts{"secret": "secret"})
	m.delete("a")
	check(os.Symlink(m.at("outside"), m.at("a")))
	m.Follow(m.ada, m.at("a"))()
	m.expect("the link's target", m.read("outside"), texts{"secret": "secret"})
	m.expect("the record", m.record(m.ada), texts{"x.md": "x"})
}

func TestNotesAndFilesAreOneRecord(t *testing.T) {
	m := holding(t, texts{"build.md": "The linker needs cgo."})
	ada := notes.Caller{Agent: m.ada}
	saved := must(m.cfg.Notes.Remember(t.Context(), ada, notes.Draft{Text: "Use tabs.", Title: "Style", Scope: protocol.AgentScope}))
	must(m.cfg.Notes.Remember(t.Context(), ada, notes.Draft{Text: "Everyone's.", Scope: protocol.UserScope}))
	m.launch(m.ada, "a")
	name := "note_" + saved.ID + ".md"
	m.expectBoth(texts{"build.md": "The linker needs cgo.", name: "Use tabs."})

	m.write("a", texts{name: "Use spaces."})
	m.launch(m.ada, "a")
	if last := must(m.cfg.Notes.History(t.Context(), ada, saved.ID))[0]; last.Text != "Use spaces." || last.Title != "Style" || last.Verified {
		t.Errorf("the note is now %+v", last)
	}
}

func TestAWriteInTheInstantOfASwapIsKept(t *testing.T) {
	for _, step := range []string{"before moving aside", "after moving aside"} {
		t.Run("replaced, "+step, func(t *testing.T) {
			m := holding(t, texts{"x.md": "x"})
			m.revise(m.ada, "x.md", "record's")
			m.once(step, func() { m.write("a", texts{"x.md": "instant"}) })
			m.launch(m.ada, "a")
			m.expectConflict("instant", "record's")
		})
		t.Run("deleted, "+step, func(t *testing.T) {
			m := holding(t, texts{"x.md": "x"})
			m.forget(m.ada, "x.md")
			m.once(step, func() { m.write("a", texts{"x.md": "instant"}) })
			m.launch(m.ada, "a")
			m.expectBoth(texts{"x.md": "instant"})
		})
	}
	t.Run("just before a crash", func(t *testing.T) {
		m := holding(t, texts{"x.md": "x"})
		m.revise(m.ada, "x.md", "record's")
		m.once("before moving aside", func() { m.write("a", texts{"x.md": "instant"}) })
		m.crashing(2, func() { must(m.sync(t.Context(), m.ada, m.at("a"))) })
		if _, there := m.read("a")["x.md"]; there {
			t.Fatal("the crash did not come while the file was aside")
		}
		m.otherChannel().launch(m.ada, "a")
		m.expectConflict("instant", "record's")
	})
	t.Run("through an open file, while another takes its path", func(t *testing.T) {
		m := holding(t, texts{"x.md": "x"})
		m.forget(m.ada, "x.md")
		open := must(os.OpenFile(m.at("a/x.md"), os.O_WRONLY|os.O_APPEND, 0))
		defer open.Close()
		m.once("after moving aside", func() {
			must(open.WriteString(" and more"))
			m.write("a", texts{"x.md": "newcomer"})
		})
		m.launch(m.ada, "a")
		m.expectConflict("newcomer", "x and more")
	})
}

func TestACrashAtAnyStepChangesNothingInTheEnd(t *testing.T) {
	for name, change := range map[string]func(machine){
		"every kind of change": func(m machine) {
			m.write("a", texts{"1": "folder's", "2": "folder's"})
			m.revise(m.ada, "2", "record's")
			m.revise(m.ada, "3", "record's")
			m.forget(m.ada, "4")
			m.delete("a/5")
		},
		"a refill": func(m machine) { m.delete("a") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var want texts
			for step, crashed := 0, true; crashed; step++ {
				m := machineIn(t)
				m.launch(m.ada, "a")
				m.write("a", texts{"1": "1", "2": "2", "3": "3", "4": "4", "5": "5"})
				m.launch(m.ada, "a")
				change(m)
				crashed = m.crashing(step, func() { must(m.sync(t.Context(), m.ada, m.at("a"))) }) || step == 0
				if m.otherChannel().launch(m.ada, "a"); step == 0 {
					want = m.read("a")
				} else if !crashed && step < 10 {
					t.Errorf("the sync had only %d steps", step)
				}
				m.expectBoth(want)
			}
		})
	}
}

func TestManyFilesTakeSeveralTransactions(t *testing.T) {
	files := texts{}
	for i := range 2*batchFiles + 1 {
		files[fmt.Sprintf("%d.md", i)] = fmt.Sprint(i)
	}
	m := holding(t, files)
	m.launch(m.ada, "b")
	if !maps.Equal(m.read("b"), files) {
		t.Errorf("%d of %d files arrived", len(m.read("b")), len(files))
	}
}

func TestALaunchWaitsOneSecondAtMost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := machineIn(t)
		m.launch(m.ada, "a")
		m.write("a", texts{"x.md": "x"})
		unlock := must(m.lockDir(keyOf(m.at("a"))).lock(t.Context()))
		start := time.Now()
		entered := m.Enter(t.Context(), Launch{Agent: m.ada, Workspace: m.at("repo"), MemoryDir: m.at("a")})
		if waited := time.Since(start); waited != time.Second || entered.Dir != m.at("a") {
			t.Errorf("it waited %v for %+v", waited, entered)
		}
		unlock()
		m.tasks.Wait()
		m.expectBoth(texts{"x.md": "x"})
	})
}

func TestARunIsSyncedWhenQuietAndAtItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := machineIn(t)
		m.launch(m.ada, "a")
		stop := m.Follow(m.ada, m.at("a"))
		for i := range 5 {
			m.write("a", texts{"x.md": strings.Repeat("x", i+1)})
			time.Sleep(1900 * time.Millisecond)
		}
		m.expect("the record of a busy run", m.record(m.ada), texts{})
		time.Sleep(time.Second)
		m.expectBoth(texts{"x.md": "xxxxx"})

		m.revise(m.ada, "x.md", "record's")
		time.Sleep(2900 * time.Millisecond)
		m.expectBoth(texts{"x.md": "record's"})

		m.write("a", texts{"x.md": "last"})
		stop()
		m.expectBoth(texts{"x.md": "last"})
	})
}

func TestALaunchBringsWhatARunElsewhereHasJustWritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := machineIn(t)
		m.launch(m.ada, "a")
		defer m.Follow(m.ada, m.at("a"))()
		m.write("a", texts{"x.md": "x"})
		other := m.otherChannel()
		other.launch(m.ada, "b")
		m.expect("the next folder", m.read("b"), texts{"x.md": "x"})

		defer must(m.lockDir(keyOf(m.at("a"))).lock(t.Context()))()
		if notices := other.launch(m.ada, "c"); notices != "" {
			t.Errorf("a busy folder held up another: %s", notices)
		}
		m.expect("the folder beside a busy one", m.read("c"), texts{"x.md": "x"})
	})
}

func TestAFileWithASecretStaysOutOfTheRecord(t *testing.T) {
	leaky := "Deploys:\ntoken ghp_" + strings.Repeat("a1", 18)
	m := holding(t, texts{"x.md": "x"})
	m.write("a", texts{"x.md": leaky, "new.md": leaky, "y.md": "y"})
	notices := m.launch(m.ada, "a")
	m.mentions(notices, `"x.md" is left alone, since line 2 of it has a GitHub token`, `"new.md"`)
	m.expect("the folder", m.read("a"), texts{"x.md": leaky, "new.md": leaky, "y.md": "y"})
	m.expect("the record", m.record(m.ada), texts{"x.md": "x", "y.md": "y"})
	m.write("a", texts{"x.md": "mended", "new.md": "too"})
	m.launch(m.ada, "a")
	m.expectBoth(texts{"x.md": "mended", "new.md": "too", "y.md": "y"})

	m.write("b", texts{"leaky.md": leaky, "old.md": "old"})
	m.launch(m.bob, "b")
	m.confirmed(m.Adopt, m.bob, 0)
	m.write("b", texts{"later.md": "later"})
	m.launch(m.bob, "b")
	m.expect("the record after an adoption", m.record(m.bob), texts{"old.md": "old", "later.md": "later"})
}
