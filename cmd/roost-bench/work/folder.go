// Package work keeps what the benchmarks need in one folder: the programs under test,
// the corpora and scratch space. What is pinned is made once and found again by later
// runs. One run at a time may open a folder, and any number may share it.
package work

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/verdict"
)

// A Folder is an open work folder.
type Folder struct {
	Go  Toolchain
	Log *slog.Logger
	// Targets has those that the run has missed. The run fails if there is one.
	Targets verdict.Sheet
	// own is the part of dir that no other run uses.
	dir, own string
	release  func() error
}

// Toolchain is the part of `go env` that a contestant loses when it gets its own HOME.
type Toolchain struct {
	GOROOT, GOMODCACHE, GOCACHE, GOVERSION string
}

// Open makes the folder if need be, and locks it until Close.
func Open(ctx context.Context, dir string, log *slog.Logger) (*Folder, error) {
	f, err := find(ctx, dir, log)
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(f.dir, "lock"))
	f.own, f.release = f.dir, lock.Unlock
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = fmt.Errorf("another run is using %s; wait for it, or choose another --work", f.dir)
	}
	return f, err
}

func find(ctx context.Context, dir string, log *slog.Logger) (*Folder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, err
	}
	// Servers answer with resolved paths.
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	f := &Folder{Log: log, dir: dir}
	env, err := process.Command{Args: []string{"go", "env", "-json"}}.Output(ctx)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(env, &f.Go); err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	return f, nil
}

// Close releases the folder.
func (f *Folder) Close() error { return f.release() }

// once gives the folder of that name, which fill makes if no earlier run has. A folder
// gets its name only when it is whole, so an interrupted run leaves nothing to trip on.
func (f *Folder) once(name string, fill func(dir string) error) (string, error) {
	dir := filepath.Join(f.dir, name)
	if f.Has(name) {
		return dir, nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o750); err != nil {
		return "", err
	}
	making := flock.New(dir + ".lock")
	if err := making.Lock(); err != nil {
		return "", err
	}
	defer making.Close()
	if f.Has(name) {
		return dir, nil
	}
	f.Log.Info("preparing", "what", name)
	partial, err := f.empty(name + ".partial")
	if err != nil {
		return "", err
	}
	if err := fill(partial); err != nil {
		return "", fmt.Errorf("preparing %s: %w", name, err)
	}
	return dir, os.Rename(partial, dir)
}

func (f *Folder) empty(name string) (string, error) {
	dir := filepath.Join(f.own, name)
	return dir, errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o750))
}
