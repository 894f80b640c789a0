package registry_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

const (
	byRuntime  = protocol.PassRuntimeRoot
	byCoverage = protocol.PassIngestCoverage
)

func TestBothPassesRejectTheSameOwners(t *testing.T) {
	for name, flaw := range map[string]fields{
		"another channel":          {"channel": "dev"},
		"a dead process":           {"pid": deadPID(t)},
		"pid zero":                 {"pid": 0},
		"a negative pid":           {"pid": -1},
		"a pid that wraps to ours": {"pid": 1<<32 + os.Getpid()},
		"a pid of 2^31":            {"pid": 1 << 31},
		"a pid past 64 bits":       {"pid": 1e30},
		"a heartbeat 30 s old":     {"last_heartbeat_ms": newFixture(t).Now().Add(-30 * time.Second).UnixMilli()},
		"read-only":                {"mode": "read_only"},
		"no port":                  {"bind": nil, "port": nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			repo := f.dir("repo")
			flawed := f.owner(flaw, repo)
			f.refuses(repo, flawed, protocol.NoOwner)

			// The control is neither outranked nor made ambiguous by it.
			healthy := f.owner(nil, repo)
			f.finds(repo, flawed, healthy, byCoverage)
			f.finds(repo, healthy, healthy, byRuntime)
		})
	}
}

func TestAHeartbeatJustUnderTheLimitCounts(t *testing.T) {
	f := newFixture(t)
	repo := f.dir("repo")
	owner := f.owner(fields{"last_heartbeat_ms": f.Now().UnixMilli() - 29_999, "channel": "default", "unknown": []int{1}}, repo)
	f.finds(repo, "", owner, byCoverage)
}

func TestOtherWritersFieldsAreIgnored(t *testing.T) {
	f := newFixture(t)
	repo := f.dir("repo")
	owner := f.owner(fields{"version": 3, "store": fields{"a": 1}, "auto_started": "no"}, repo)
	f.owner(fields{"version": 3, "channel": 7}, repo)
	f.finds(repo, "", owner, byCoverage)
}

func TestTheCallerRootIsTheOneThatIsCovered(t *testing.T) {
	f := newFixture(t)
	f.repo("repo")
	part := f.dir("repo/part")
	if found := f.finds(part, "", f.owner(nil, part), byCoverage); found.CallerRoot != part {
		t.Errorf("the caller root is %s, want %s", found.CallerRoot, part)
	}
}

func TestMalformedEntriesAreSkipped(t *testing.T) {
	f := newFixture(t)
	repo := f.dir("repo")
	healthy := f.owner(nil, repo)
	for name, content := range map[string]string{"cut": `{"instance_id": "x", "pi`, "empty": "", "array": "[]", "null": "null", "typed": `{"pid": "one"}`} {
		f.write(filepath.Join(f.Dir, "instances", name+".json"), []byte(content))
	}
	f.dir("registry/instances/folder.json")
	must(t, syscall.Mkfifo(filepath.Join(f.Dir, "instances", "pipe.json"), 0o600))

	f.finds(repo, "", healthy, byCoverage)
	if entries, err := f.List(); err != nil || len(entries) != 1 {
		t.Errorf("listed %v, %v; want the healthy entry alone", entries, err)
	}
}

func TestTheOwnRuntimeRootWinsOverCoverage(t *testing.T) {
	f := newFixture(t)
	repo := f.repo("repo")
	covering := f.owner(nil, repo)
	f.finds(repo, "", covering, byCoverage)

	own := f.owner(fields{"runtime_root": filepath.Join(repo, ".roost")})
	f.finds(f.dir("repo/sub"), "", own, byRuntime)

	link := filepath.Join(f.root, "link")
	must(t, os.Symlink(string(covering), link))
	f.finds(repo, registry.Runtime(link), covering, byRuntime)
}

func TestCoverageComparesCanonicalComponents(t *testing.T) {
	f := newFixture(t)
	repo, link := f.dir("src/repo"), filepath.Join(f.root, "link")
	must(t, os.Symlink(repo, link))
	t.Chdir(f.dir("relative"))
	owner := f.owner(nil, filepath.Join(f.root, "missing", ".."+string(filepath.Separator)+"missing"), ".", "", link+"/")

	if found := f.finds(f.dir("src/repo/a/b"), "", owner, byCoverage); found.DeclaredRoot != repo {
		t.Errorf("declared root %s, want %s", found.DeclaredRoot, repo)
	}
	f.finds(link, "", owner, byCoverage)
	for _, outside := range []string{"src/repo-scratch", "src", "relative"} {
		f.refuses(f.dir(outside), "", protocol.NoOwner)
	}
}

func TestRootsAreReadBesideTheGraphSource(t *testing.T) {
	f := newFixture(t)
	repo := f.dir("repo")
	f.finds(repo, "", f.owner(fields{"graph_source": filepath.Join(f.dir("elsewhere"), "index.db")}, repo), byCoverage)
}

func TestAWorktreeCountsAsItsMainRepositoryAndAsItself(t *testing.T) {
	f := newFixture(t)
	repo, worktree := f.repo("repo"), filepath.Join(f.root, "beside")
	f.git(repo, "worktree", "add", worktree)
	main := f.owner(nil, repo)
	f.finds(worktree, "", main, byCoverage)
	f.finds(f.dir("beside/sub"), "", main, byCoverage)

	f.write(filepath.Join(worktree, ".git"), []byte("gitdir: ../repo/.git/worktrees/beside\r\n"))
	f.finds(worktree, "", main, byCoverage)
	must(t, os.Remove(filepath.Join(repo, ".git/worktrees/beside/commondir")))
	f.finds(worktree, "", main, byCoverage)

	f.owner(nil, worktree)
	f.refuses(worktree, "", protocol.AmbiguousOwner)
	f.finds(repo, "", main, byCoverage)
}

func TestAWorktreeOfABareRepositoryCountsAsIt(t *testing.T) {
	f := newFixture(t)
	bare, worktree := filepath.Join(f.root, "bare.git"), filepath.Join(f.root, "tree")
	f.git(f.root, "clone", "--bare", f.repo("origin"), bare)
	f.git(bare, "worktree", "add", worktree)
	f.finds(worktree, "", f.owner(nil, bare), byCoverage)
}

func TestASubmoduleIsNoWorktree(t *testing.T) {
	f := newFixture(t)
	repo := f.repo("repo")
	f.git(repo, "submodule", "add", f.repo("library"), "sub")
	owner := f.owner(nil, repo)
	f.finds(filepath.Join(repo, "sub"), "", owner, byCoverage) // it lies inside

	moved := f.dir("moved")
	f.write(filepath.Join(moved, ".git"), []byte("gitdir: "+filepath.Join(repo, ".git/modules/sub")))
	f.refuses(moved, "", protocol.NoOwner)
}

func TestTwoCoveringOwnersAreRefusedWithBothURLs(t *testing.T) {
	f := newFixture(t)
	repo := f.dir("src/repo")
	f.owner(fields{"last_heartbeat_ms": f.Now().UnixMilli() - 20_000}, f.dir("src"))
	nearerAndFresher := f.owner(nil, repo, f.dir("src"))
	mentions(t, f.refuses(repo, "", protocol.AmbiguousOwner), "http://127.0.0.1:1001", "http://127.0.0.1:1002", "--attach")
	f.finds(repo, nearerAndFresher, nearerAndFresher, byRuntime)
}

func TestNoOwnerStatesBothFactsAndTheNextStep(t *testing.T) {
	f := newFixture(t)
	repo := f.repo("repo")
	f.owner(nil, f.dir("other"))
	mentions(t, f.refuses(f.dir("repo/sub"), "", protocol.NoOwner), "runtime root "+repo+"/.roost,", "caller root "+repo+";", "roost --serve")
	if _, err := os.Stat(filepath.Join(repo, ".roost")); err == nil {
		t.Error("discovery created the client's runtime root")
	}
}

func TestOnlyAnOwnerThatHoldsItsLockIsLate(t *testing.T) {
	f := newFixture(t)
	repo := f.dir("repo")
	sleeper := f.owner(fields{"last_heartbeat_ms": 0}, repo)
	if _, late := f.Late(f.client(repo, "")); late {
		t.Error("an owner without its lock is late")
	}
	lock, err := sleeper.Own(t.Context())
	must(t, err)
	defer lock.Release()
	if entry, late := f.Late(f.client(repo, "")); !late || entry.Runtime() != sleeper {
		t.Error("an owner with its lock is not late")
	}
	if _, late := f.Late(f.client(f.dir("other"), "")); late {
		t.Error("an owner is late for a folder that it does not cover")
	}
}

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q does not mention %q", text, part)
		}
	}
}
