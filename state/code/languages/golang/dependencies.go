package golang

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	gomodule "golang.org/x/mod/module"
)

// Dependencies says where the packages outside a checkout are. Either may be empty.
// They are only ever read: nothing is downloaded and the go command is not run.
type Dependencies struct {
	// Std is the standard library's source, GOROOT/src.
	Std string
	// ModuleCache is GOMODCACHE.
	ModuleCache string
}

// FindDependencies looks where the go command would, for a user with the given home.
func FindDependencies(home string) Dependencies {
	config, _ := os.UserConfigDir()
	written, _ := os.ReadFile(cmp.Or(os.Getenv("GOENV"), filepath.Join(config, "go", "env")))
	setting := func(name string) string {
		_, rest, _ := strings.Cut("\n"+string(written), "\n"+name+"=")
		value, _, _ := strings.Cut(rest, "\n")
		return cmp.Or(os.Getenv(name), strings.TrimSpace(value))
	}
	gopath := append(filepath.SplitList(setting("GOPATH")), filepath.Join(home, "go"))[0]
	found := Dependencies{ModuleCache: cmp.Or(setting("GOMODCACHE"), filepath.Join(gopath, "pkg", "mod"))}

	command, _ := exec.LookPath("go")
	command, _ = filepath.EvalSymlinks(command)
	installed := filepath.Dir(filepath.Dir(command))
	for _, root := range []string{setting("GOROOT"), installed, filepath.Join(installed, "libexec"), "/usr/local/go", "/usr/lib/go"} {
		if _, err := os.Stat(filepath.Join(root, "src", "runtime")); err == nil && filepath.IsAbs(root) {
			found.Std = filepath.Join(root, "src")
			break
		}
	}
	return found
}

// dependencies keeps the headers of the files that have been read from outside.
type dependencies struct {
	Dependencies
	mu       sync.Mutex
	listings map[string]listing
}

type listing struct {
	modified time.Time
	sources  []*source
}

// sources returns the Go files in a directory, tests apart. Each is parsed only if
// a build may have it.
func (d *dependencies) sources(dir string) []*source {
	info, err := os.Stat(dir)
	if err != nil {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if known, ok := d.listings[dir]; ok && known.modified.Equal(info.ModTime()) {
		return known.sources
	}
	entries, _ := os.ReadDir(dir)
	var sources []*source
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			sources = append(sources, newSource(name, nil, func() *header { return readHeader(filepath.Join(dir, name)) }))
		}
	}
	if d.listings == nil {
		d.listings = map[string]listing{}
	}
	d.listings[dir] = listing{info.ModTime(), sources}
	return sources
}

// readHeader returns the header of a file, which is empty if it cannot be had.
func readHeader(path string) *header {
	src, _ := os.ReadFile(path)
	facts, err := extract(src)
	if err != nil {
		return &header{}
	}
	return decodeHeader(facts.Private)
}

// moduleDir returns where the module cache keeps a version, and whether all of it
// is there.
func (d *dependencies) moduleDir(m gomodule.Version) (dir string, present bool) {
	path, pathErr := gomodule.EscapePath(m.Path)
	version, versionErr := gomodule.EscapeVersion(m.Version)
	if d.ModuleCache == "" || pathErr != nil || versionErr != nil {
		return "", false
	}
	dir = filepath.Join(d.ModuleCache, path+"@"+version)
	if _, err := os.Stat(dir); err != nil {
		return dir, false
	}
	_, err := os.Stat(filepath.Join(d.ModuleCache, "cache", "download", path, "@v", version+".partial"))
	return dir, err != nil
}
