package folders

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
)

func TestASharedFolderIsNeitherWrittenNorCaptured(t *testing.T) {
	m := holding(t, texts{"x.md": "x"})
	check(os.Symlink(m.at("a"), m.at("link")))
	m.mentions(m.otherChannel().launch(m.bob, "link"), "another agent claims it too")
	m.write("a", texts{"new.md": "whose?"})
	m.revise(m.ada, "x.md", "record's")
	m.launch(m.ada, "a")
	m.launch(m.bob, "a")

	m.expect("the folder", m.read("a"), texts{"x.md": "x", "new.md": "whose?"})
	m.expect("ada's record", m.record(m.ada), texts{"x.md": "record's"})
	m.expect("bob's record", m.record(m.bob), texts{})
	if claims := m.list(m.bob).Folders; len(claims) != 1 || *claims[0].Dir != m.at("a") || claims[0].Others != 1 || claims[0].State != protocol.Shared {
		t.Errorf("bob claims %+v", claims)
	}
}

func TestFoldersInsideEachOtherAreShared(t *testing.T) {
	m := holding(t, texts{"x.md": "x"})
	m.launch(m.bob, "a/b")
	m.write("a/b", texts{"y.md": "bob's"})
	m.mentions(m.launch(m.ada, "a"), "another agent claims")
	m.confirmed(m.Release, m.bob, 0)
	m.launch(m.ada, "a")
	m.expectBoth(texts{"x.md": "x"})
}

func TestAClaimThatTheStoreMissedStillCounts(t *testing.T) {
	m := holding(t, texts{"x.md": "x"})
	other := m.otherChannel()
	other.down.Store(true)
	// Bob arrives, and writes, between two of ada's passes.
	m.write("a", texts{"x.md": "edited"})
	m.once("after committing", func() {
		check(other.lockDir(keyOf(m.at("a"))).announceLaunch(m.bob))
		m.write("a", texts{"bob.md": "bob's"})
	})
	m.launch(m.ada, "a")
	m.expect("ada's record", m.record(m.ada), texts{"x.md": "edited"})

	m.launch(m.ada, "b")
	m.mentions(other.launch(m.bob, "b"), "could not be synced", "the disk is full")
	m.write("b", texts{"bob.md": "bob's"})
	m.mentions(m.launch(m.ada, "b"), "another agent claims it too")
	m.expect("ada's record", m.record(m.ada), texts{"x.md": "edited"})
}

func TestFilesFromBeforeTheFirstClaimWaitForAdoption(t *testing.T) {
	m := holding(t, texts{"x.md": "x"})
	m.write("b", texts{"mine.md": "the user's"})
	m.mentions(m.launch(m.ada, "b"), "nobody has adopted")
	m.expect("the folder", m.read("b"), texts{"mine.md": "the user's"})
	m.expect("the record", m.record(m.ada), texts{"x.md": "x"})
	if list := m.list(m.ada); list.Folders[1].State != protocol.Shared || list.Folders[1].Others != 0 || len(list.Adoptable) != 1 {
		t.Errorf("ada has %+v", list)
	}

	m.confirmed(m.Adopt, m.ada, 0)
	m.expect("the folder", m.read("b"), texts{"mine.md": "the user's", "x.md": "x"})
	m.expect("the record", m.record(m.ada), m.read("b"))
}

func TestAFolderThatIsExclusiveAgainLosesItsStrays(t *testing.T) {
	m := holding(t, texts{"same.md": "same", "stale.md": "old", "edited.md": "ada's", "deleted.md": "kept"})
	m.launch(m.bob, "a")
	m.write("a", texts{"sub/bob.md": "bob's", "edited.md": "whose?"})
	m.delete("a/deleted.md")
	m.revise(m.ada, "stale.md", "new")
	m.confirmed(m.Release, m.bob, 0)

	m.mentions(m.launch(m.ada, "a"), "set aside (2)")
	m.expectBoth(texts{"same.md": "same", "stale.md": "new", "edited.md": "ada's", "deleted.md": "kept"})
	for _, uid := range []string{m.ada, m.bob} {
		if offered := m.list(uid).Adoptable; len(offered) != 1 || offered[0].Files != 2 || offered[0].SetAsideFrom != m.at("a") {
			t.Fatalf("offered: %+v", offered)
		}
	}
	m.confirmed(m.Adopt, m.bob, 0)
	m.expect("bob's record", m.record(m.bob), texts{"sub/bob.md": "bob's", "edited.md": "whose?"})
}

func TestARunThatOutlastsItsClaimKeepsTheFolderShared(t *testing.T) {
	m := holding(t, texts{"x.md": "x"})
	other := m.otherChannel()
	other.launch(m.bob, "a")
	stop := other.Follow(m.bob, m.at("a"))
	m.confirmed(m.Release, m.bob, 0)
	m.mentions(m.launch(m.ada, "a"), "still running")
	m.write("a", texts{"bob.md": "bob's"})
	stop()
	m.launch(m.ada, "a")
	m.expectBoth(texts{"x.md": "x"})
}

func TestClaimsEndWithTheirAgent(t *testing.T) {
	for name, dropped := range map[string]bool{"dropped": true, "left behind": false} {
		t.Run(name, func(t *testing.T) {
			m := holding(t, texts{"x.md": "x"})
			m.launch(m.bob, "a")
			m.write("a", texts{"bob.md": "bob's"})
			must(m.cfg.Agents.Delete(t.Context(), "", "bob"))
			if dropped {
				m.Drop(t.Context(), m.bob)
				m.Follow(m.ada, m.at("a"))() // which claims nothing
			} else {
				m.launch(m.ada, "a")
			}
			m.expectBoth(texts{"x.md": "x"})
		})
	}
}

func TestAPathThatIsNotUTF8IsNotRecorded(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("its file systems have no such paths")
	}
	m := holding(t, texts{"x.md": "x"})
	m.launch(m.ada, "\xff")
	if claims := m.list(m.ada).Folders; len(claims) != 2 || claims[0].Dir != nil || !m.confirmed(m.Release, m.ada, 0).Changed {
		t.Errorf("ada claims %+v", claims)
	}
	if text := must(os.ReadFile(m.at("\xff/x.md"))); string(text) != "x" {
		t.Errorf("the folder has %q", text)
	}
}

func TestWhichFolderALaunchGets(t *testing.T) {
	m := newMachine(t)
	private, claude := m.at("home/.local/share/roost/memory/"+m.ada), "/projects/"+claudeSlug(m.at("repo"))+"/memory"
	m.write("moved", texts{"settings.json": "\uFEFF" + `{"autoMemoryDirectory": "~/kept"}` + " \r\n"})
	m.write("repo/tree", texts{"x": ""})
	check(os.Symlink(m.at("elsewhere"), m.at("repo/link")))
	check(os.Symlink("missing/../loop", m.at("repo/loop")))
	both := func(dir string) location { return location{dir: dir, seen: dir} }
	for name, c := range map[string]struct {
		Launch
		want    location
		refusal string
	}{
		"none":             {},
		"workspace":        {Launch: Launch{MemoryDir: "{workspace}/m"}, want: both(m.at("repo/tree/m"))},
		"repo":             {Launch: Launch{MemoryDir: "{repo}/m"}, want: both(m.at("repo/m"))},
		"home":             {Launch: Launch{MemoryDir: "{home}/m"}, want: both(m.at("home/m"))},
		"link":             {Launch: Launch{MemoryDir: "../link/m"}, want: location{dir: m.at("elsewhere/m"), seen: m.at("repo/link/m")}},
		"nameable":         {Launch: Launch{MemoryDir: "~/m", Nameable: true}, want: location{private, private, m.at("home/m")}},
		"claude":           {Launch: Launch{Claude: true}, want: location{private, private, m.at("home/.claude") + claude}},
		"claude, usual":    {Launch: Launch{Claude: true, Choice: protocol.UsualMemory, ClaudeConfig: m.at("work")}, want: both(m.at("work") + claude)},
		"claude, moved":    {Launch: Launch{Claude: true, Choice: protocol.UsualMemory, ClaudeConfig: m.at("moved")}, want: both(m.at("home/kept"))},
		"container":        {Launch: Launch{MemoryDir: "{home}/m", ContainerHome: "/run/home"}, want: location{private, "/run/home/m", m.at("home/m")}},
		"container's link": {Launch: Launch{MemoryDir: "{repo}/link", ContainerHome: "/run/home"}, refusal: "symlink"},
		"loop":             {Launch: Launch{MemoryDir: "{repo}/loop"}, refusal: "too many"},
		"too broad":        {Launch: Launch{MemoryDir: "{repo}"}, refusal: "holds the workspace"},
		"roost's":          {Launch: Launch{MemoryDir: m.at("roost/secrets")}, refusal: "roost's own files"},
	} {
		c.Agent, c.Workspace, c.Repo = m.ada, m.at("repo/tree"), m.at("repo")
		if got, err := m.locate(c.Launch); got != c.want || (err != nil) != (c.refusal != "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s: got %+v and %v, want %+v", name, got, err, c.want)
		}
	}
}

func TestClaudesSlug(t *testing.T) {
	if got := claudeSlug("/src/my_app.v2/e\u0301😀"); got != "-src-my-app-v2----" {
		t.Error(got)
	}
}
