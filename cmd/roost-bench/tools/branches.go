package tools

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/protocol"
)

// startSmallProject makes a repository with three worktrees. The one named ours renames a
// function, which the second has edited and the third has begun to call.
const startSmallProject = `set -e
mkdir "$0" && cd "$0" && git init -q && git config user.name bench && git config user.email bench@example.invalid
printf 'def lend():\n    return 1\n' >library.py && git add . && git commit -qm Start
for name in ours editing calling; do git worktree add -qb $name ../$name; done
printf 'def loan():\n    return 1\n' >../ours/library.py
printf 'def lend(days=7):\n    return 1\n' >../editing/library.py
printf 'from library import lend\n\ndef borrow():\n    return lend()\n' >../calling/reader.py`

// commitText prints a commit after HEAD in which a path has a file's text. No ref leads to it,
// and the checkout's index is left alone.
const commitText = `set -e
export GIT_INDEX_FILE="$1.index"
git read-tree HEAD && git update-index --add --cacheinfo "100644,$(git hash-object -w "$1"),$0"
git -c user.name=bench -c user.email=bench@example.invalid commit-tree -p HEAD -m Theirs "$(git write-tree)"`

func (f *fixture) shell(ctx context.Context, script string, args ...string) string {
	out, err := f.Command(append([]string{"sh", "-c", script}, args...)).Output(ctx)
	f.fail(err)
	return strings.TrimSpace(string(out))
}

// mergeProbes are about the changes of others: commits beside the checkout's change, and the small project's worktrees.
func (f *fixture) mergeProbes(ctx context.Context) []probe {
	s := f.subject
	theirs := func(text string) func() mcp.Object {
		// Each commit is new, so that no cache has the answer.
		return func() mcp.Object {
			blank := strings.Repeat("\n", f.serial%500+1)
			return mcp.Object{"with": f.shell(ctx, commitText, s.Path, f.write(f.unique("theirs"), blank+text))}
		}
	}
	ours := filepath.Join(f.Home, "ours")
	return []probe{
		{tool: "check", variant: "with a commit that merges", arguments: theirs(f.original), shows: "problem"},
		{tool: "check", variant: "with a commit in conflict", arguments: theirs(f.original + fmt.Sprintf(callerForm(s.Path), "added_by_them", s.Name)), shows: string(protocol.ConflictProblem)},
		{tool: "check", variant: "with a peer, in a project of a few files", arguments: with("with", "calling", "workspace", ours), shows: "reader.py"},
		{tool: "peers", variant: "in conflict, in a project of a few files", arguments: with("workspace", ours), shows: "conflict"},
		{tool: "impact", variant: "that breaks a peer, in a project of a few files", arguments: with("workspace", ours), shows: "breaks"},
	}
}
