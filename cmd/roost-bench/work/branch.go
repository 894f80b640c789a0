package work

import (
	"context"
	"path/filepath"
)

// Branch adds a git worktree on a new branch, and gives the sandbox that has it as its checkout.
func (s Sandbox) Branch(ctx context.Context, name string) (Sandbox, error) {
	main := s.Checkout
	s.Checkout = filepath.Join(filepath.Dir(s.Home), name, "src")
	return s, git(ctx, main, "worktree", "add", "-b", name, s.Checkout)
}
