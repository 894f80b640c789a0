// Package gitcopy gives a container a git directory of its own, in place of the one that
// every worktree of a repository shares.
//
// The copy has the repository's refs, its configuration without credentials and the checkout's
// index, and borrows the repository's objects read-only. So whatever git does in it, such as prune,
// gc or branch -D, changes nothing outside. [Copy.Sync] brings back the objects, the
// checkout's own branch, HEAD and index, and new branches and tags. Commits on any other
// branch are kept under a new name, and no deletion is brought back.
//
// What is in a copy is untrusted: git never runs on it, no link leads out of it, and each
// object is checked against its name. A Copy is not safe for concurrent use.
package gitcopy

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
)

// Objects is where a container must see the repository's own objects.
const Objects = "/run/roost/objects"

// A Copy is a checkout's git directory, as one run has it. Its fields are on disk beside
// it, so that the next owner can save what a killed one left.
type Copy struct {
	Checkout registry.Location `json:"checkout"`
	// Dir is to be mounted at the checkout's CommonDir.
	Dir string `json:"dir"`
	// KeptPrefix starts the name of each branch that saves commits which have no other place.
	KeptPrefix string `json:"kept_prefix"`
	// Own has the refs that the run may move: its checkout's branch, and those that it made.
	Own map[string]bool `json:"own"`
	// Refs, Head and Index are as the last sync left them inside. Index is a checksum.
	Refs  map[string]string `json:"refs"`
	Head  string            `json:"head"`
	Index string            `json:"index"`
}

func stateFile(runFolder string) string { return filepath.Join(runFolder, "git.json") }

// New makes a copy in a run's folder, which the container must not be able to write to.
func New(ctx context.Context, checkout registry.Location, runFolder, runID string) (*Copy, error) {
	c := &Copy{Checkout: checkout, Dir: filepath.Join(runFolder, "git"), KeptPrefix: "roost/" + runID + "-kept/", Own: map[string]bool{}}
	files := map[string]string{"objects/info/alternates": Objects + "\n", "HEAD": "ref: refs/heads/main\n"}
	if own := c.own("."); own != "." {
		files[c.own("commondir")], files[c.own("gitdir")] = "../..\n", filepath.Join(checkout.Root, ".git")+"\n"
	}
	// A split index needs the shared one, until git next writes it.
	shared, _ := fs.Glob(os.DirFS(checkout.CommonDir), c.own("sharedindex.*"))
	for _, name := range append(shared, "shallow") {
		if text, err := readRegular(os.OpenFile, filepath.Join(checkout.CommonDir, name)); err == nil {
			files[name] = string(text)
		}
	}
	for _, name := range []string{"config", c.own("config.worktree")} {
		if text, err := readRegular(os.OpenFile, filepath.Join(checkout.CommonDir, name)); err == nil {
			files[name] = withoutCredentials(string(text))
		}
	}
	for name, text := range files {
		path := filepath.Join(c.Dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			return nil, err
		}
	}
	if err := os.Mkdir(filepath.Join(c.Dir, "refs"), 0o700); err != nil {
		return nil, err
	}
	config := filepath.Join(c.Dir, "config")
	_, _ = c.git(ctx, "config", "--file", config, "--unset-all", "extensions.refStorage") // it fails if there is none
	if _, err := c.git(ctx, "config", "--file", config, "--replace-all", "core.splitIndex", "false"); err != nil {
		return nil, err
	}
	_, err := c.Sync(ctx)
	return c, err
}

// Recover syncs the copy in the folder of a run that has ended, if it has one.
func Recover(ctx context.Context, runFolder string) (notices []string, err error) {
	data, err := os.ReadFile(stateFile(runFolder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var c Copy
	if err = errors.Join(err, json.Unmarshal(data, &c)); err != nil {
		return nil, err
	}
	return c.Sync(ctx)
}

// Sync brings the run's work to the repository, and then the repository's refs to the copy.
// It is for when no git is at work inside. The notices say what was not applied as it was.
func (c *Copy) Sync(ctx context.Context) (notices []string, err error) {
	inside, err := os.OpenRoot(c.Dir)
	if err != nil {
		return nil, err
	}
	defer inside.Close()
	if c.Head != "" { // otherwise the copy is new
		if err := c.importObjects(ctx, inside); err != nil {
			return nil, err
		}
	}
	before, _ := c.git(ctx, "rev-parse", "--verify", "HEAD") // "" before the first commit
	if notices, err = c.syncRefs(ctx, inside); err == nil {
		after, _ := c.git(ctx, "rev-parse", "--verify", "HEAD")
		err = c.syncIndex(inside, after != before)
	}
	state, _ := json.Marshal(c) // strings always encode
	return notices, errors.Join(err, renameio.WriteFile(stateFile(filepath.Dir(c.Dir)), state, 0o600))
}

// own returns the path in the copy of one of the checkout's own files, such as its HEAD.
func (c *Copy) own(name string) string {
	return filepath.Join(".", strings.TrimPrefix(c.Checkout.GitDir, c.Checkout.CommonDir), name)
}

// git runs a command on the real repository.
func (c *Copy) git(ctx context.Context, args ...string) (string, error) {
	out, err := git.Run(ctx, c.Checkout, c.Checkout.Root, args...)
	return strings.TrimSpace(out), err
}
