package golang

import (
	"cmp"
	"errors"
	"go/version"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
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
	// failures counts the reads that failed for a passing reason, such as a lack of
	// descriptors. Each one outdates every listing and every resolver.
	failures atomic.Int64

	mu       sync.Mutex
	listings map[string]listing

	readVersion sync.Once
	stdVersion  string
}

// isOlderThan reports whether the standard library here may lack what a version of Go has.
// The go command would download that version.
func (d *dependencies) isOlderThan(needed string) bool {
	return version.Compare(version.Lang(d.standardVersion()), version.Lang(needed)) < 0
}

func (d *dependencies) standardVersion() string {
	d.readVersion.Do(func() {
		if d.Std != "" {
			d.stdVersion, _, _ = strings.Cut(string(d.read(filepath.Join(d.Std, "..", "VERSION"))), "\n")
		}
	})
	return d.stdVersion
}

type listing struct {
	modified time.Time
	failures int64
	sources  []*source
}

// sources returns the Go files in a directory, tests apart. Each is parsed only if
// a build may have it.
func (d *dependencies) sources(dir string) []*source {
	info, err := os.Stat(dir)
	if d.failed(err) {
		return nil
	}
	failures := d.failures.Load()
	d.mu.Lock()
	defer d.mu.Unlock()
	if known, ok := d.listings[dir]; ok && known.modified.Equal(info.ModTime()) && known.failures == failures {
		return known.sources
	}
	entries, err := os.ReadDir(dir)
	if d.failed(err) {
		return nil
	}
	var sources []*source
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			sources = append(sources, newSource(name, nil, func() *header { return extractHeader(withoutBodies(d.read(filepath.Join(dir, name)))) }))
		}
	}
	if d.listings == nil {
		d.listings = map[string]listing{}
	}
	d.listings[dir] = listing{info.ModTime(), failures, sources}
	return sources
}

func (d *dependencies) clear() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.listings = nil
}

// read returns the bytes of a file, or none if it cannot be read.
func (d *dependencies) read(path string) []byte {
	data, err := os.ReadFile(path)
	if d.failed(err) {
		return nil
	}
	return data
}

// failed reports whether err is not nil, and counts it unless it would be the same next time.
func (d *dependencies) failed(err error) bool {
	lasting := []error{fs.ErrNotExist, fs.ErrPermission, syscall.ENOTDIR, syscall.EISDIR, syscall.ELOOP, syscall.ENAMETOOLONG, syscall.EINVAL}
	if err != nil && !slices.ContainsFunc(lasting, func(kind error) bool { return errors.Is(err, kind) }) {
		d.failures.Add(1)
	}
	return err != nil
}

// extractHeader returns the header of a file, which is empty if it cannot be parsed.
func extractHeader(src []byte) *header {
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
