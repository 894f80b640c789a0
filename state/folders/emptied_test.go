package folders

import (
	"os"
	"testing"
	"time"

	"github.com/roost/roost/state/notes"
)

const oldIndex = "# Memory\n- [x](x.md)\n- [y](y.md)\n"

// outwaitCreationTimes returns once a new file cannot seem as old as any that exists. The file
// system's clock moves in steps of milliseconds.
func (m machine) outwaitCreationTimes() {
	now := func() time.Time {
		m.write("clock", texts{"tick": "tock"})
		return must(os.Stat(m.at("clock/tick"))).ModTime()
	}
	for start := now(); now().Sub(start) < 20*time.Millisecond; {
		time.Sleep(time.Millisecond)
	}
}

// save replaces a file in the folder a with a new one, as many editors do.
func (m machine) save(name, text string) {
	m.write("draft", texts{name: text})
	check(os.Rename(m.at("draft/"+name), m.at("a/"+name)))
}

func TestAFolderThatWasWipedAndWrittenAgainIsRefilled(t *testing.T) {
	for how, wiped := range map[string][]string{"removed": {"a"}, "all but hidden files": {"a/x.md", "a/y.md", "a/empty", "a/" + indexFile}} {
		for what, index := range map[string]string{"another index": "# Memory\n- [z](z.md)\n", "the same index": oldIndex, "an empty index": ""} {
			t.Run(how+", "+what, func(t *testing.T) {
				want := texts{indexFile: oldIndex, "x.md": "x", "y.md": "y", "empty": "", ".gitignore": "*"}
				m := holding(t, want)
				m.outwaitCreationTimes()
				for _, path := range wiped {
					m.delete(path)
				}
				m.write("a", texts{indexFile: index})
				m.otherChannel().launch(m.ada, "a")
				if beside := conflictPath(indexFile, digestOf(oldIndex)); index != oldIndex {
					want[beside], want[indexFile] = oldIndex, m.read("a")[indexFile]
					m.mentions(want[indexFile], index, beside)
				}
				m.expectBoth(want)
			})
		}
	}
}

func TestDeletingAllButOneFileIsNoWipe(t *testing.T) {
	for name, c := range map[string]struct {
		before func(machine)
		index  string
	}{
		"untouched":           {func(machine) {}, oldIndex},
		"rewritten in place":  {func(m machine) { m.write("a", texts{indexFile: "new"}) }, "new"},
		"edited and replaced": {func(m machine) { m.save(indexFile, "- [y](y.md)") }, "- [y](y.md)"},
		"replaced and synced": {func(m machine) { m.save(indexFile, oldIndex); m.launch(m.ada, "a") }, oldIndex},
		"refilled":            {func(m machine) { m.delete("a"); m.launch(m.ada, "a") }, oldIndex},
	} {
		t.Run(name, func(t *testing.T) {
			m := holding(t, texts{indexFile: oldIndex, "x.md": "x"})
			m.outwaitCreationTimes()
			c.before(m)
			m.delete("a/x.md")
			m.launch(m.ada, "a")
			m.expectBoth(texts{indexFile: c.index})
		})
	}
}

func TestReplacingEveryFileIsNoWipe(t *testing.T) {
	m := holding(t, texts{"x.md": "x"})
	m.outwaitCreationTimes()
	m.save("x.md", "new")
	m.launch(m.ada, "a")
	m.expectBoth(texts{"x.md": "new"})
}

func TestAFileOfUnknownCreationIsTakenForTheSame(t *testing.T) {
	index := fileOf(oldIndex)
	index.created = "known"
	synced := map[string]syncState{indexFile: {digest: index.digest}, "x.md": {digest: digestOf("x")}}
	if emptied(snapshot{files: map[string]file{indexFile: index}}, synced, nil) {
		t.Error("a deletion was taken for a wipe")
	}
}

// running launches ada in the folder a, does what her program does, and ends the run.
func (m machine) running(program func()) {
	m.launch(m.ada, "a")
	stop := m.Follow(m.ada, m.at("a"))
	program()
	stop()
}

func TestWhatARunningAgentDeletesStaysDeleted(t *testing.T) {
	for name, c := range map[string]struct {
		program func(machine)
		want    texts
	}{
		"every file":        {func(m machine) { m.delete("a/x.md"); m.delete("a/" + indexFile) }, texts{}},
		"all but new index": {func(m machine) { m.save(indexFile, "new"); m.delete("a/x.md") }, texts{indexFile: "new"}},
		"before its second launch": {func(m machine) {
			m.delete("a/x.md")
			m.delete("a/" + indexFile)
			m.otherChannel().Enter(m.Context(), Launch{Agent: m.ada, Workspace: m.at("repo"), MemoryDir: m.at("a")})
		}, texts{}},
	} {
		t.Run(name, func(t *testing.T) {
			m := holding(t, texts{indexFile: oldIndex, "x.md": "x"})
			m.outwaitCreationTimes()
			m.running(func() { c.program(m) })
			m.launch(m.ada, "a")
			m.expectBoth(c.want)

			must(m.cfg.Notes.Restore(t.Context(), notes.Caller{Agent: m.ada}, notes.FileID(m.ada, "x.md"), 0))
			m.launch(m.ada, "a")
			c.want["x.md"] = "x"
			m.expectBoth(c.want)
		})
	}
}

func TestAFolderThatIsItselfGoneIsRefilledDuringARun(t *testing.T) {
	for name, again := range map[string]texts{"missing": {}, "made again": {"z.md": "z"}} {
		t.Run(name, func(t *testing.T) {
			m := holding(t, texts{"x.md": "x"})
			m.outwaitCreationTimes()
			m.running(func() { m.delete("a"); m.write("a", again) })
			again["x.md"] = "x"
			m.expectBoth(again)
		})
	}
}

func TestAFolderFoundEmptiedIsRefilledThoughTheLaunchsSyncFails(t *testing.T) {
	m := holding(t, texts{"x.md": "x"})
	m.delete("a/x.md")
	m.down.Store(true)
	m.running(func() { m.down.Store(false) })
	m.expectBoth(texts{"x.md": "x"})
}
