package launch

import (
	"context"
	"errors"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

// Terminal opens a run for an agent's interactive program, which the caller starts.
// The run lasts as long as the process pid, through any number of owners.
func (rs *Runs) Terminal(ctx context.Context, req Request, pid int64) (protocol.TerminalPlan, error) {
	if req.Agent == "" || !registry.Alive(pid) {
		return protocol.TerminalPlan{}, protocol.Refuse(protocol.BadArgument, "a run in a terminal needs an agent and the pid of a process on this machine")
	}
	p, err := rs.prepare(ctx, req, pid)
	if err != nil {
		return protocol.TerminalPlan{}, err
	}
	// The terminal's own variables of an agent's are scrubbed, so these decide.
	rs.metrics.observe(p.ID, p.AgentUID, p.plan.Env)
	if err := rs.add(p.run, func() { rs.watch(p.run) }); err != nil {
		rs.abandon(p.run)
		return protocol.TerminalPlan{}, err
	}
	return protocol.TerminalPlan{RunID: p.ID, Command: p.plan.Args, Env: p.plan.Env, Lock: p.terminalLock(), Notices: p.notices()}, nil
}

// watch releases a run in a terminal when it is stopped or its process is gone. That
// process is no child of the owner's, so no event announces its end.
func (rs *Runs) watch(r *run) {
	tick := time.NewTicker(pollEvery)
	defer tick.Stop()
	for registry.Alive(r.PID) && r.life.Err() == nil {
		select {
		case <-tick.C:
		case <-r.life.Done():
		}
	}
	if !errors.Is(context.Cause(r.life), errOwnerEnded) {
		r.endTerminal()
		rs.releaseOrLog(r)
		r.finish(nil)
	}
}

// notices returns the events of a run that has had no process, which are all roost's own.
func (r *run) notices() (texts []string) {
	for _, event := range r.view().Events {
		texts = append(texts, event.Text)
	}
	return texts
}

// terminalLock is [protocol.TerminalPlan.Lock].
func (r *record) terminalLock() string { return filepath.Join(r.Folder, "terminal.lock") }

// endTerminal has `roost run` end its program, and waits for that.
func (r *record) endTerminal() {
	lock := flock.New(r.terminalLock())
	defer lock.Close()
	if free, err := lock.TryLock(); free || err != nil {
		return
	}
	// A suspended process acts on no signal until it runs again.
	_, _ = syscall.Kill(int(r.PID), syscall.SIGTERM), syscall.Kill(int(r.PID), syscall.SIGCONT)
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	_, _ = lock.TryLockContext(ctx, 5*time.Millisecond) // its token is revoked either way
}
