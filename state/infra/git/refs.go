package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/state/infra/registry"
)

// symbolic returns the name under prefix that a symbolic ref's file points to, or "".
func symbolic(file, prefix string) string {
	name, ok := strings.CutPrefix(registry.GitFile(file), "ref: "+prefix)
	if !ok || !filepath.IsLocal(name) || name == ".invalid" { // the stub beside a reftable
		return ""
	}
	return name
}

// Branch returns the branch that is checked out, or "" for a detached HEAD.
func (h History) Branch(ctx context.Context) (string, error) {
	ref, err := h.query(ctx, "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(strings.Join(ref, ""), localRefs), err
}

// OwnRefs returns the files, absent ones included, of which one changes whenever the
// checkout moves to another branch or commit, unless one of [History.SharedRefs] does.
func (h History) OwnRefs() []string {
	head := filepath.Join(h.GitDir, "HEAD")
	refs := []string{head, filepath.Join(h.GitDir, "MERGE_HEAD"), filepath.Join(h.GitDir, launchFile)}
	for _, branch := range []string{symbolic(head, localRefs), h.launchedFrom()} {
		if branch != "" {
			refs = append(refs, filepath.Join(h.CommonDir, localRefs, branch))
		}
	}
	if _, err := os.Stat(filepath.Join(h.GitDir, "reftable")); err == nil {
		refs = append(refs, filepath.Join(h.GitDir, "reftable", "tables.list"))
	}
	return refs
}

// AllRefs returns the files of which one changes whenever a worktree of the repository comes or
// goes, or any of them moves to another branch or commit.
func (h History) AllRefs() []string {
	refs := append(h.SharedRefs(), h.WorktreeList())
	gitDirs := []string{h.CommonDir}
	entries, _ := os.ReadDir(h.WorktreeList()) // absent until there is a second checkout
	for _, entry := range entries {
		gitDirs = append(gitDirs, filepath.Join(h.WorktreeList(), entry.Name()))
	}
	for _, h.GitDir = range gitDirs {
		refs = append(refs, h.OwnRefs()...)
	}
	return refs
}

// SharedRefs returns the files of which one changes whenever the main branch may have.
func (h History) SharedRefs() []string {
	refs := []string{"HEAD", "config", "packed-refs", "shallow", "reftable/tables.list", remoteRefs}
	prefixes := []string{localRefs}
	names := append([]string{symbolic(filepath.Join(h.CommonDir, "HEAD"), localRefs)}, usualMainNames...)
	remotes, _ := os.ReadDir(filepath.Join(h.CommonDir, remoteRefs)) // absent until there is a remote
	for _, remote := range remotes {
		prefix := remoteRefs + remote.Name() + "/"
		refs, prefixes = append(refs, prefix+"HEAD"), append(prefixes, prefix)
		names = append(names, symbolic(filepath.Join(h.CommonDir, prefix, "HEAD"), prefix))
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		for _, prefix := range prefixes {
			if name != "" {
				refs = append(refs, prefix+name)
			}
		}
	}
	for i, ref := range refs {
		refs[i] = filepath.Join(h.CommonDir, ref)
	}
	return refs
}

// Unfilled reports whether git has yet to write the files of a new worktree.
func (h History) Unfilled() bool {
	_, err := os.Stat(filepath.Join(h.GitDir, "index"))
	return err != nil
}

// Busy reports whether git may be rewriting the checkout's files, which then belong
// to no one commit. An old lock was left by a crash.
func (h History) Busy() bool {
	const longest = 10 * time.Second
	lock, err := os.Stat(filepath.Join(h.GitDir, "index.lock"))
	return err == nil && time.Since(lock.ModTime()).Abs() < longest
}

// WorktreeList returns the folder that changes when a worktree is added or removed.
func (h History) WorktreeList() string { return filepath.Join(h.CommonDir, "worktrees") }

// Worktrees returns the roots of the repository's checkouts, the main one first.
// whole is false if some worktree that git lists is not to be found.
func (h History) Worktrees() (roots []string, whole bool) {
	add := func(dir string) bool {
		root, _ := registry.Canonical(dir)
		loc, ok := registry.Checkout(root)
		if ok = ok && root != "" && loc.CommonDir == h.CommonDir; ok {
			roots = append(roots, root)
		}
		return ok
	}
	add(h.Main)
	whole = true
	entries, _ := os.ReadDir(h.WorktreeList()) // absent until there is a second checkout
	for _, entry := range entries {
		own := filepath.Join(h.WorktreeList(), entry.Name())
		dotGit := registry.GitFile(filepath.Join(own, "gitdir"))
		if !filepath.IsAbs(dotGit) {
			dotGit = filepath.Join(own, dotGit)
		}
		whole = add(filepath.Dir(dotGit)) && whole
	}
	return roots, whole
}
