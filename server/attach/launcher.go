package attach

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/infra/store/postgres"
	"github.com/roost/roost/state/launch/process"
)

// largestLog is the size past which an owner's log is set aside at the next start.
const largestLog = 1 << 20

// A Launcher starts and stops the owner of one runtime root. Launchers in all
// processes take turns, so sixteen clients at once start one owner.
type Launcher struct {
	Registry registry.Registry
	Channel  string
	Runtime  registry.Runtime
	// Program is the path of roost itself.
	Program string
	// Storage is what an owner is started with.
	protocol.Storage
	// Database is the URL of a team's store. A password in it reaches the owner through a
	// pipe, and is written nowhere.
	Database postgres.URL
}

// withStartLock calls f while it holds the lock for starting and stopping the owner.
func (l Launcher) withStartLock(ctx context.Context, f func(context.Context) (registry.Entry, error)) (registry.Entry, error) {
	// Each step under the lock takes at most OwnerTimeout, and there are at most three.
	ctx, cancel := context.WithTimeout(ctx, 3*OwnerTimeout)
	defer cancel()
	lock, err := l.Runtime.Starting(ctx)
	if err != nil {
		return registry.Entry{}, err
	}
	defer lock.Release()
	return f(ctx)
}

// Start returns the owner, having started it if there was none.
func (l Launcher) Start(ctx context.Context) (registry.Entry, error) {
	if entry, ok := l.Registry.Holder(l.Runtime); ok {
		return entry, nil
	}
	return l.withStartLock(ctx, l.start)
}

func (l Launcher) start(ctx context.Context) (registry.Entry, error) {
	var err error
	if !l.Runtime.Held() {
		err = l.spawn(ctx)
	}
	if entry, ok := l.Registry.Holder(l.Runtime); ok {
		return entry, nil // which may be one that was served by hand in the same instant
	}
	if err != nil {
		return registry.Entry{}, err
	}
	return registry.Entry{}, retryable{l.unlisted()}
}

func (l Launcher) unlisted() error {
	return protocol.Refuse(protocol.NoOwner, "a process holds the runtime root %s but is not in the registry %s; end it, or give every client the same --registry-dir", l.Runtime, l.Registry.Dir)
}

// spawn starts an owner that outlives this process. The owner prints a line when it
// is ready, so the wait ends the moment that it is, or has failed.
func (l Launcher) spawn(ctx context.Context) error {
	log, err := l.openLog()
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(l.Program, "--serve", "--auto-started", //nolint:noctx // it must outlive ctx
		"--channel", l.Channel, "--runtime-dir", string(l.Runtime), "--registry-dir", l.Registry.Dir)
	public, private := l.ownerEnvironment()
	cmd.Dir, cmd.Env, cmd.SysProcAttr = "/", public, detached()
	cmd.Stdin, cmd.Stderr = bytes.NewReader(process.EncodeEnv(private)), log
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return protocol.Refuse(protocol.NoOwner, "could not start an owner: %v; start one with `roost --serve`", err)
	}
	ready := make(chan error, 1)
	go func() {
		_, err := bufio.NewReader(out).ReadString('\n')
		ready <- err
		_ = cmd.Wait() // reaps it; how it ended is in its log
	}()
	select {
	case err = <-ready:
		if err != nil { // on a full disk it could not log why
			return cmp.Or[error](registry.CheckWritable(string(l.Runtime)), protocol.Refuse(protocol.NoOwner, "the owner could not start: %s (from %s)", lastLine(log.Name()), log.Name()))
		}
		return nil
	case <-time.After(OwnerTimeout):
		return protocol.Refuse(protocol.NoOwner, "the owner, pid %d, is not ready after %s; ask again, or see %s", cmd.Process.Pid, OwnerTimeout, log.Name())
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l Launcher) openLog() (*os.File, error) {
	path := l.Runtime.LogFile()
	if info, err := os.Stat(path); err == nil && info.Size() > largestLog {
		if err := os.Rename(path, path+".old"); err != nil {
			return nil, err
		}
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

func lastLine(path string) string {
	data, err := os.ReadFile(path)
	if data = bytes.TrimSpace(data); err != nil || len(data) == 0 {
		return "it gave no reason"
	}
	return strings.TrimPrefix(string(data[bytes.LastIndexByte(data, '\n')+1:]), "roost: ")
}

// ErrNotRunning means that there was no owner to stop.
var ErrNotRunning = errors.New("no owner is running")

// Stop ends the owner, and returns its entry once it is gone.
func (l Launcher) Stop(ctx context.Context) (registry.Entry, error) {
	if _, err := os.Stat(string(l.Runtime)); err != nil {
		return registry.Entry{}, ErrNotRunning // and there is no reason to create the folder
	}
	return l.withStartLock(ctx, func(ctx context.Context) (registry.Entry, error) {
		entry, err := l.running(ctx)
		if err != nil {
			return registry.Entry{}, err
		}
		return entry, l.stop(ctx, entry)
	})
}

// running returns the owner, waiting out one that is on its way in or out. Only a
// held lock proves that the entry's pid is still the owner's, and safe to signal.
func (l Launcher) running(ctx context.Context) (entry registry.Entry, err error) {
	settled := pollUntil(ctx, func() (ok bool) {
		if !l.Runtime.Held() {
			err = ErrNotRunning
			return true
		}
		entry, ok = l.Registry.Holder(l.Runtime)
		return ok
	})
	if !settled {
		return registry.Entry{}, l.unlisted()
	}
	return entry, err
}

func (l Launcher) stop(ctx context.Context, entry registry.Entry) error {
	gone := func() bool {
		if registry.Alive(entry.PID) {
			return false
		}
		_, succeeded := l.Registry.Holder(l.Runtime)
		return succeeded || !l.Runtime.Held()
	}
	for _, end := range []func(pid int64) error{terminate, kill} {
		if err := end(entry.PID); err != nil {
			return fmt.Errorf("stop the owner, pid %d: %w", entry.PID, err)
		}
		if pollUntil(ctx, gone) {
			return l.Registry.Clear(registry.Entry.Dead)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return fmt.Errorf("the owner, pid %d, outlived SIGKILL", entry.PID)
}

// Restart replaces the owner, or starts one, and returns the new one. An owner that
// was served by hand starts itself again, and so keeps its flags and its terminal.
func (l Launcher) Restart(ctx context.Context) (registry.Entry, error) {
	return l.withStartLock(ctx, func(ctx context.Context) (registry.Entry, error) {
		old, err := l.running(ctx)
		switch {
		case errors.Is(err, ErrNotRunning):
			return l.start(ctx)
		case err != nil:
			return registry.Entry{}, err
		case old.AutoStarted && old.Keyed && l.Store == "" && !l.hasPassword(old.Store):
			return registry.Entry{}, protocol.Refuse(protocol.Conflict, "the owner, pid %d, has the password of %s, which its successor would lack; set %s or PGPASSWORD as it was started, or leave the team with --store %s",
				old.PID, old.Store, protocol.StoreVariable, protocol.StoreEmbedded)
		case old.AutoStarted:
			return l.replace(ctx, old)
		case old.Address() == "":
			return registry.Entry{}, protocol.Refuse(protocol.Conflict, "the owner, pid %d, serves one client on stdio; restart that client", old.PID)
		}
		if err := signal(old.PID, RestartSignal); err != nil {
			return registry.Entry{}, fmt.Errorf("restart the owner, pid %d: %w", old.PID, err)
		}
		var entry registry.Entry
		if !pollUntil(ctx, func() (ok bool) { entry, ok = l.Registry.Holder(l.Runtime); return ok && entry.ID != old.ID }) {
			return registry.Entry{}, protocol.Refuse(protocol.NoOwner, "the owner, pid %d, did not come back; see the terminal in which it was served", old.PID)
		}
		return entry, nil
	})
}

func (l Launcher) replace(ctx context.Context, old registry.Entry) (registry.Entry, error) {
	if err := l.stop(ctx, old); err != nil {
		return registry.Entry{}, err
	}
	return l.start(ctx)
}

// upgrade replaces an owner that roost started with this program, if that is the newer
// build. Builds are in one order that every client sees alike, and the lock is held
// from the stop to the start, so an older client can never start its own in between.
// An owner with headless runs stays, since they would end with it.
//
// The password of a team's store counts for more than the build: a client that has it
// replaces an owner that was started without, and one that lacks it replaces none that has.
func (l Launcher) upgrade(ctx context.Context, entry registry.Entry) (registry.Entry, error) {
	outdated := func(e registry.Entry) bool {
		if hasKey := l.hasPassword(e.Store); hasKey != e.Keyed {
			return e.AutoStarted && hasKey
		}
		return e.AutoStarted && BuiltAt(l.Program).UnixMilli() > e.BuiltAtMS
	}
	if !outdated(entry) {
		return entry, nil
	}
	l.Runtime = entry.Runtime()
	return l.withStartLock(ctx, func(ctx context.Context) (registry.Entry, error) {
		if entry, err := l.running(ctx); err == nil && outdated(entry) {
			idle, ok := l.Runtime.WithoutRuns()
			if !ok {
				return entry, nil
			}
			defer idle.Release()
			l.inherit(entry.Storage)
			return l.replace(ctx, entry)
		}
		return l.start(ctx)
	})
}

// BuiltAt returns the time by which builds are ordered: when the program's file was
// written. For a program that is gone it is before every other.
func BuiltAt(program string) time.Time {
	info, err := os.Stat(program)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// pollUntil waits up to [OwnerTimeout] for something that no event announces.
func pollUntil(ctx context.Context, done func() bool) bool {
	for start := time.Now(); !done(); time.Sleep(time.Millisecond + time.Since(start)/20) {
		if ctx.Err() != nil || time.Since(start) > OwnerTimeout {
			return false
		}
	}
	return true
}
