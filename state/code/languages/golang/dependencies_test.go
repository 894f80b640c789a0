//go:build unix

package golang

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// withoutDescriptors runs work while the process can open no file.
func withoutDescriptors(t *testing.T, work func()) {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max}); err != nil {
		t.Fatal(err)
	}
	work()
	if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		t.Fatal(err)
	}
}

func TestAFailedReadOfADependencyIsNotRemembered(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "p.go"), []byte("package p\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	l := &language{dependencies: new(dependencies)}
	resolver := newResolver(l, nil)
	if l.dependencies.sources(filepath.Join(dir, "absent")); resolver.Expiry()() {
		t.Error("a folder that does not exist outdated the resolver")
	}
	withoutDescriptors(t, func() { l.dependencies.sources(dir) })
	sources := l.dependencies.sources(dir)
	if len(sources) != 1 {
		t.Fatalf("the second listing has %d files", len(sources))
	}
	withoutDescriptors(t, func() { sources[0].header() })
	if pkg := l.dependencies.sources(dir)[0].header().pkg; pkg != "p" {
		t.Errorf("the second read found package %q", pkg)
	}
	if !resolver.Expiry()() || newResolver(l, nil).Expiry()() {
		t.Error("only the resolver from before the failures should be outdated")
	}
}
