package folders

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

// A Launch is what decides which memory folder a program will use.
type Launch struct {
	// Agent is the UID.
	Agent string
	// Workspace is where the program works, and Repo the main checkout. Both are canonical.
	Workspace, Repo string
	// Choice is the bundle's.
	Choice protocol.MemoryChoice
	// MemoryDir is the provider's memory_dir.
	MemoryDir string
	// Claude is set for Claude Code, and Nameable for another program that lets the
	// launcher name its folder.
	Claude, Nameable bool
	// ClaudeConfig is the program's CLAUDE_CONFIG_DIR.
	ClaudeConfig string
	// ContainerHome is the program's home folder if it runs in a container, which lasts
	// only as long as the run.
	ContainerHome string
}

// A location is a program's memory folder: dir is its path on the host, and seen its path for the
// program. If it is the agent's private folder, offered is the usual one, which may be adopted.
type location struct{ dir, seen, offered string }

// locate chooses a launch's folder, and makes it. A program that keeps no memory has none.
func (sy *Syncer) locate(l Launch) (at location, err error) {
	usual := l.usual(sy.cfg.Home)
	private := sy.privateFolder(l.Agent)
	enclosed, wanted := l.ContainerHome != "", l.Choice != protocol.UsualMemory || usual == ""
	if at.dir, at.seen = usual, usual; enclosed && l.MemoryDir != "" {
		at.seen = l.usual(l.ContainerHome)
	}
	switch {
	case wanted && (l.Claude || l.Nameable):
		at = location{dir: private, seen: private, offered: usual}
	case wanted && at.seen != usual:
		at.dir, at.offered = private, usual
	case usual == "":
		return location{}, nil
	}

	written := at.dir
	if at.dir, err = sy.canonical(written, l); err != nil {
		return location{}, err
	}
	if enclosed && at.dir != written && (registry.Within(written, l.Workspace) || registry.Within(written, l.Repo)) {
		return location{}, fmt.Errorf("%q leads through a symlink, which the container could have made", written)
	}
	if at.offered != "" {
		at.offered, _ = sy.canonical(at.offered, l) // one that is unfit is not offered
	}
	// A container cannot start without what it mounts. Otherwise the sync reports this.
	if err := os.MkdirAll(at.dir, privateDir); err != nil && enclosed {
		return location{}, err
	}
	return at, nil
}

// privateFolder is mounted in containers, so it lies outside roost's home, which none may see.
func (sy *Syncer) privateFolder(uid string) string {
	return filepath.Join(sy.cfg.Home, ".local", "share", "roost", "memory", uid)
}

// usual returns the folder that the program uses unless it is told otherwise, or "".
func (l Launch) usual(home string) string {
	if l.MemoryDir == "" && l.Claude {
		return claudeFolder(l, home)
	} else if l.MemoryDir == "" {
		return ""
	}
	return l.absolute(strings.NewReplacer("{workspace}", l.Workspace, "{repo}", l.Repo, "{home}", home).Replace(l.MemoryDir), home)
}

func (l Launch) absolute(path, home string) string {
	if path = registry.Expand(path, home); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(l.Workspace, path)
}

// canonical refuses a folder that is sure to hold more than memory.
func (sy *Syncer) canonical(dir string, l Launch) (string, error) {
	dir, err := registry.Resolve(dir)
	if err != nil {
		return "", err
	}
	roostHome, err := registry.Resolve(sy.cfg.RoostHome)
	if err != nil {
		return "", err
	}
	if registry.Within(sy.cfg.Home, dir) || registry.Within(l.Workspace, dir) || registry.Within(roostHome, dir) || registry.Within(dir, roostHome) {
		return "", fmt.Errorf("%q holds the workspace, your home folder or roost's own files; give the provider a memory_dir of its own", dir)
	}
	return dir, nil
}
