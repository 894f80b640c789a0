package files

import (
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/wake"
)

// answerTimeout is how long a barrier waits for git's monitor, which gives up on its cookie after a second.
const answerTimeout = 2 * time.Second

// A monitor is the source that asks git's file monitor. It learns of changes only when it asks.
type monitor struct {
	root     string
	activity wake.Signal
	stopping sync.WaitGroup

	// asking is held during a question, and asked counts those that have begun.
	asking chan struct{}
	asked  atomic.Int64

	mu sync.Mutex
	suspects
	backoff
	daemon  *git.Monitor // nil while it is off
	started time.Time
	reason  string
	late    int
}

func newMonitor(root string, activity wake.Signal) *monitor {
	return &monitor{root: root, activity: activity, asking: make(chan struct{}, 1), reason: "git's file monitor is starting"}
}

func (m *monitor) restart(ctx context.Context) {
	m.mu.Lock()
	due := m.daemon == nil && m.due()
	m.mu.Unlock()
	if !due {
		return
	}
	started := time.Now()
	daemon, err := startDaemon(ctx, m.root)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.attempted(); err != nil {
		m.reason = "git's file monitor cannot be used: " + err.Error()
		if time.Since(started) >= gitTimeout {
			m.nextStart = time.Now().Add(longestPause) // or call after call would wait for it
		}
		return
	}
	m.daemon, m.started, m.reason, m.late, m.lost = daemon, started, "", 0, true
}

func startDaemon(ctx context.Context, root string) (*git.Monitor, error) {
	if reason := unwatchable(root); reason != "" {
		return nil, errors.New(reason)
	}
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	daemon, err := git.StartMonitor(ctx, root)
	if err == nil && !inOrder(root, daemon.Cookies(root)) {
		daemon.Stop()
		return nil, errors.New("the checkout and the temporary folder are on different volumes")
	}
	return daemon, err
}

// barrier shares one question among all who came while the last was under way.
func (m *monitor) barrier(ctx context.Context, meanwhile func()) (bool, error) {
	before := m.asked.Load()
	meanwhile()
	select {
	case m.asking <- struct{}{}:
	case <-ctx.Done():
		return false, ctx.Err()
	}
	if m.asked.CompareAndSwap(before, before+1) {
		m.ask(context.WithoutCancel(ctx)) // others rely on the answer
	}
	<-m.asking
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.daemon == nil || m.pending(), nil
}

func (m *monitor) ask(ctx context.Context) {
	m.mu.Lock()
	daemon := m.daemon
	m.mu.Unlock()
	if daemon == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	paths, complete, err := daemon.Changes(ctx)

	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case daemon != m.daemon:
		m.lost = true
	case err != nil:
		m.fail("git's file monitor does not answer")
	case !complete:
		m.lost = true
		if m.late++; m.late >= maxLate {
			m.fail("git's file monitor keeps losing events")
		}
	default:
		m.late = 0
		for _, rel := range paths {
			m.insert(rel)
		}
	}
}

func (m *monitor) take() (touched map[string]bool, all bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	touched, all = m.drain()
	return touched, all || m.daemon == nil
}

func (m *monitor) suspect(rel string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.insert(rel)
	m.activity.Raise()
}

// add gives up a daemon that may not be following dir.
func (m *monitor) add(dir string) {
	m.mu.Lock()
	daemon, started := m.daemon, m.started
	m.mu.Unlock()
	if daemon == nil {
		return
	}
	reason := unwatchable(dir)
	moved := reason == "" && monitorMissesMoves && changedSince(dir, started)
	m.mu.Lock()
	defer m.mu.Unlock()
	if moved {
		m.fail("git's file monitor is starting again, for a folder that may have moved")
		m.backoff = backoff{}
	} else if reason != "" {
		m.fail(reason)
	}
}

// changedSince reports whether a folder may have been made, moved or given other entries since then.
func changedSince(dir string, then time.Time) bool {
	info, err := os.Lstat(dir)
	return err == nil && stampOf(info).mayFollow(then)
}

func (*monitor) remove(string) {}

// fail stops the daemon until [monitor.restart].
func (m *monitor) fail(reason string) {
	if m.daemon == nil {
		return
	}
	if time.Since(m.started) > longestPause {
		m.backoff = backoff{}
	}
	m.stopping.Go(m.daemon.Stop)
	m.daemon, m.reason = nil, reason
}

func (m *monitor) failure() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.reason
}

func (m *monitor) close() {
	m.mu.Lock()
	m.fail("closed")
	m.mu.Unlock()
	m.stopping.Wait()
}
