package registry_test

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

func TestOnlyProvablyDeadOwnersAreCleared(t *testing.T) {
	f := newFixture(t)
	late, lockless, reusedPID := f.owner(fields{"last_heartbeat_ms": 0}), f.owner(nil), f.owner(nil)
	f.owner(fields{"pid": deadPID(t)})
	held, err := late.Own(t.Context())
	must(t, err)
	defer held.Release()
	freed, err := reusedPID.Own(t.Context())
	must(t, err)
	freed.Release()

	must(t, f.Clear(registry.Entry.Dead))
	entries, err := f.List()
	must(t, err)
	var left []registry.Runtime
	for _, entry := range entries {
		left = append(left, entry.Runtime())
	}
	if want := []registry.Runtime{late, lockless}; !slices.Equal(left, want) {
		t.Errorf("left %v, want %v", left, want)
	}
}

func TestAZombieIsDead(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells")
	}
	cmd := exec.CommandContext(t.Context(), "true")
	must(t, cmd.Start())
	eventually(t, "the unreaped process counts as dead", func() bool { return !registry.Alive(int64(cmd.Process.Pid)) })
	must(t, cmd.Wait())
}

func TestOneOfManyRivalsOwnsARuntimeRoot(t *testing.T) {
	root := registry.Runtime(t.TempDir())
	var (
		owners atomic.Int32
		rivals sync.WaitGroup
	)
	for range 16 {
		rivals.Go(func() {
			root.Held() // a probe must not make a rival give up
			if lock, err := root.Own(t.Context()); err == nil {
				owners.Add(1)
				t.Cleanup(lock.Release)
			} else if !errors.Is(err, registry.ErrHeld) {
				t.Error(err)
			}
		})
	}
	rivals.Wait()
	if owners.Load() != 1 {
		t.Errorf("%d owners", owners.Load())
	}
}

func TestTheTokenIsPrivateAndLasts(t *testing.T) {
	root := registry.Runtime(t.TempDir())
	token, err := root.Token()
	must(t, err)
	info, err := os.Stat(root.TokenFile())
	must(t, err)
	again, _ := root.Token()
	other, _ := registry.Runtime(t.TempDir()).Token()
	if len(token) != 64 || info.Mode().Perm() != 0o600 || again != token || other == token {
		t.Errorf("token %q with mode %v, then %q, and elsewhere %q", token, info.Mode(), again, other)
	}
}

func TestAnUnsafeTokenFileIsRefused(t *testing.T) {
	for why, spoil := range map[string]func(file string) error{
		"is a symlink": func(file string) error { return errors.Join(os.Rename(file, file+"2"), os.Symlink(file+"2", file)) },
		"mode 0640":    func(file string) error { return os.Chmod(file, 0o640) },
		"mode 0604":    func(file string) error { return os.Chmod(file, 0o604) },
		"64 hex":       func(file string) error { return os.Truncate(file, 0) },
	} {
		root := registry.Runtime(t.TempDir())
		_, err := root.Token()
		must(t, errors.Join(err, spoil(root.TokenFile())))
		if _, err = root.Token(); err == nil || protocol.AsRefusal(err).Code != protocol.Forbidden {
			t.Fatalf("%s: got %v", why, err)
		}
		mentions(t, err.Error(), why, root.TokenFile())
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(time.Millisecond) {
		if time.Since(start) > 10*time.Second {
			t.Fatalf("never true: %s", what)
		}
	}
}
