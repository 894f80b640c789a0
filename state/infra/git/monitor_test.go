package git

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/roost/roost/state/infra/programtest"
	"github.com/roost/roost/state/infra/registry"
)

func TestAMonitorSaysWhenItHasLostEventsAndEndsWithItsInput(t *testing.T) {
	programtest.UseMonitoringGit(t)
	root, _ := registry.Canonical(t.TempDir())
	m, err := StartMonitor(t.Context(), root)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Stop()
	if err := os.WriteFile(filepath.Join(root, "a"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if paths, complete, err := m.Changes(t.Context()); err != nil || !complete || !slices.Contains(paths, "a") {
		t.Errorf("after a write: %q, %v, %v", paths, complete, err)
	}

	before := m.token
	m.token = "flush" // the daemon's command to act as if it had lost events
	_, _, _ = m.Changes(t.Context())
	m.token = before
	if _, complete, err := m.Changes(t.Context()); err != nil || complete {
		t.Errorf("after a loss: %v, %v", complete, err)
	}

	_ = m.input.Close() // as when roost is killed
	_ = m.guard.Wait()
	if _, err := os.Stat(m.gitDir); err == nil {
		t.Error("its folder is left behind")
	}
}

func TestStopEndsAMonitorWhoseGuardWasKilled(t *testing.T) {
	programtest.UseMonitoringGit(t)
	root, _ := registry.Canonical(t.TempDir())
	m, err := StartMonitor(t.Context(), root)
	if err != nil {
		t.Fatal(err)
	}
	// The daemon holds this open for as long as it lives.
	conn, err := new(net.Dialer).DialContext(t.Context(), "unix", filepath.Join(m.gitDir, "fsmonitor--daemon.ipc"))
	if err != nil {
		m.Stop()
		t.Fatal(err)
	}
	defer conn.Close()
	_ = m.guard.Process.Kill()
	m.Stop()
	_ = conn.SetDeadline(time.Now().Add(10 * time.Second))
	if _, err := conn.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the daemon lives on")
	}
}
