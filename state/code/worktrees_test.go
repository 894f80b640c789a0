package code_test

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestViewsOfRemovedWorktreesDoNotPileUp(t *testing.T) {
	p := newRepository(t, "-- a.py --\ndef f(): pass\n")
	for n := range 4 {
		dir := filepath.Join(filepath.Dir(p.root), fmt.Sprint("task", n))
		p.git("worktree", "add", "-q", "--detach", dir)
		p.at(dir).settle()
		if open := p.workspaces.OpenViews(); open != 1 {
			t.Fatalf("%d views are open after %d worktrees have gone", open, n)
		}
		p.git("worktree", "remove", dir)
	}
}
