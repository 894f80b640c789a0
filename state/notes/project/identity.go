// Package project tells which project a checkout belongs to.
//
// A project's [Key] is its remote, or without one its repository on this machine.
// Keys change, as when a remote is added or a folder moves. So a checkout that writes leaves
// signs: hashes of its folder's inode and of its first commit. When a known sign turns up
// under a new key, that key inherits a copy of the old key's notes, as they were when the
// checkout left. From then on the two share nothing. A clone of a template thus goes its own
// way, and a renamed repository gathers the notes of each clone that follows the rename.
//
// Only hashes are stored, so no URL or credential is. Everything here is safe for
// concurrent use.
package project

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
)

const (
	gitTimeout = 10 * time.Second
	// maxClones bounds a chain of clones of clones, which can be a ring.
	maxClones = 8
)

// A Key names a project.
type Key string

// An identity is what a checkout says of itself.
type identity struct {
	key Key
	// hosted is set if the key is that of a remote on a server.
	hosted bool
	// repositories are the checkout's own, then those on this machine that it is a
	// clone of.
	repositories []repository
}

type repository struct {
	loc registry.Location
	// stamp changes whenever the rest might.
	stamp string
	// configured is when git's configuration last changed, in Unix nanoseconds, or 0 without git.
	configured int64
	// signs know the repository again, the surest first. origin is the sign that its
	// folder had before `git init`.
	signs  []string
	origin string
	// unborn is set for a repository that has neither a remote nor a commit.
	unborn bool
}

// identify reads the identity of the checkout at loc. It runs git.
func identify(ctx context.Context, loc registry.Location) (*identity, error) {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	id := &identity{}
	for id.key == "" {
		r := repository{loc: loc, stamp: stamp(loc), signs: []string{folderSign(home(loc))}, origin: folderSign(loc.Main)}
		if config, err := os.Stat(filepath.Join(loc.CommonDir, "config")); loc.GitDir != "" && err == nil {
			r.configured = config.ModTime().UnixNano()
		}
		remote, err := remoteOf(ctx, loc)
		if err != nil {
			return nil, err
		}
		switch address, local := parseRemote(remote); {
		case remote == "" || len(id.repositories) == maxClones:
			id.key = Key(hash("local", home(loc), r.signs[0]))
			if root := rootCommit(ctx, loc); root != "" {
				r.signs = append(r.signs, hash("history", root, loc.CommonDir))
			} else {
				r.unborn = loc.GitDir != ""
			}
		case !local:
			id.key, id.hosted = Key(hash("remote", address)), true
		default:
			if !filepath.IsAbs(address) {
				address = filepath.Join(loc.Main, address)
			}
			var found bool
			if loc, found = repositoryAt(address); !found {
				id.key = Key(hash("missing", filepath.Clean(address)))
			}
		}
		id.repositories = append(id.repositories, r)
	}
	return id, nil
}

// current reports whether identify would give the same key again, for the price of a
// few system calls. For a writer it also notices a first commit, which adds a sign.
func (id *identity) current(writing bool) bool {
	return !slices.ContainsFunc(id.repositories, func(r repository) bool {
		return r.stamp != stamp(r.loc) || writing && r.unborn && mayHaveBranch(r.loc)
	})
}

// mayHaveBranch cannot see into packed refs or a reftable, so takes either for a branch.
func mayHaveBranch(loc registry.Location) bool {
	for _, packed := range []string{"packed-refs", "reftable"} {
		if _, err := os.Stat(filepath.Join(loc.CommonDir, packed)); err == nil {
			return true
		}
	}
	branches, _ := os.ReadDir(filepath.Join(loc.CommonDir, "refs", "heads"))
	return len(branches) > 0
}

// home returns the folder that all checkouts of a repository share.
func home(loc registry.Location) string {
	if loc.GitDir == "" {
		return loc.Root
	}
	return loc.CommonDir
}

func stamp(loc registry.Location) string {
	inode, born := birth(home(loc))
	var size, changed int64
	if config, err := os.Stat(filepath.Join(loc.CommonDir, "config")); loc.GitDir != "" && err == nil {
		// Git replaces the file, so a new inode shows a change within one tick of the clock.
		replaced, _ := birth(filepath.Join(loc.CommonDir, "config"))
		size, changed = config.Size(), config.ModTime().UnixNano()^int64(replaced)
	}
	return fmt.Sprint(inode, born, size, changed)
}

// folderSign survives a move, and differs for a copy. An inode alone would not do,
// since the next folder made gets that of the last one deleted.
func folderSign(dir string) string {
	inode, born := birth(dir)
	if born != 0 {
		return hash("folder", fmt.Sprint(inode, born))
	}
	// Git writes this file once, as it makes the repository.
	if description, err := os.Stat(filepath.Join(dir, "description")); err == nil {
		return hash("folder", fmt.Sprint(inode, description.ModTime().UnixNano()))
	}
	return hash("folder", fmt.Sprint(inode), dir)
}

func remoteOf(ctx context.Context, loc registry.Location) (string, error) {
	if loc.GitDir == "" {
		return "", nil
	}
	listing, err := git.Run(ctx, loc, loc.Root, "remote", "-v")
	if err != nil && !errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("cannot tell which project %s is: %w", loc.Root, err)
	}
	return chooseRemote(listing), nil
}

// rootCommit returns the first commit of the main checkout, if it has one.
func rootCommit(ctx context.Context, loc registry.Location) string {
	if loc.GitDir == "" {
		return ""
	}
	loc.GitDir = loc.CommonDir
	// Before the first commit this fails, and the folder's sign serves alone.
	root, _ := git.Run(ctx, loc, loc.Root, "rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")
	return strings.TrimSpace(root)
}

// repositoryAt finds the repository, bare or not, that git would fetch from a path.
func repositoryAt(path string) (registry.Location, bool) {
	for _, dir := range []string{path, path + ".git"} {
		dir, err := registry.Canonical(dir)
		if err != nil {
			continue
		}
		if loc, ok := registry.Checkout(strings.TrimSuffix(dir, string(filepath.Separator)+".git")); ok {
			return loc, true
		}
		if _, err := os.Stat(filepath.Join(dir, "objects")); err == nil {
			return registry.Location{Root: dir, Main: dir, GitDir: dir, CommonDir: dir}, true
		}
	}
	return registry.Location{}, false
}

func hash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}
