package peers_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
)

func TestDiffHasEveryFileThatDiffersFromTheBase(t *testing.T) {
	main, a, _ := twoBranches(t)
	a.edit("db/db.go", "return 1", "return 2")
	a.git("mv", "app/app.go", "app/start.go")
	a.commit()
	main.edit("db/db.go", "It is small", "It is large")
	main.commit()
	a.check(os.Remove(a.path("README.md")))
	a.check(os.WriteFile(a.path("logo.png"), []byte("\x89PNG\x00"), 0o600))
	a.check(os.Symlink("db", a.path("link")))
	a.write("-- long.txt --\n" + strings.Repeat("-- and so on\n", 10_000))
	lists(a, a.result(`diff {"limit": 10}`).Value.(protocol.Diff).Files, func(p protocol.Patch) string {
		return strings.Join(strings.Fields(fmt.Sprint(p.Path, " ", p.Change, " ", p.Was, " +", p.Added, " ", p.Omitted)), " ")
	}, "README.md removed +0", "app/start.go moved app/app.go +0", "db/db.go +1", "link +0 it is a link, a submodule or too large to compare",
		"logo.png added +0 it is binary", "long.txt added +10000 the rest is too long to show")
	lists(a, a.result("diff").Value.(protocol.Diff).Commits, func(c protocol.Commit) string { return c.Hash }, a.git("rev-parse", "HEAD"))
	a.says("diff", "6 files changed", "-func Count() int { return 1 }\n+func Count() int { return 2 }\n")
	main.says("worktrees", "b on b in ")
}
