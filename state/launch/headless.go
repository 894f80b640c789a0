package launch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch/acp"
	"github.com/roost/roost/state/launch/appserver"
	"github.com/roost/roost/state/launch/container"
	"github.com/roost/roost/state/launch/driver"
	"github.com/roost/roost/state/launch/persistent"
	"github.com/roost/roost/state/launch/process"
	"github.com/roost/roost/state/launch/provider"
	"github.com/roost/roost/state/launch/subprocess"
	"github.com/roost/roost/state/org"
)

const (
	// crashWindow is how long a launch waits to see whether its program dies at once, as
	// one does that is given a wrong flag.
	crashWindow = 200 * time.Millisecond
	// longestStderr is how much of it a refusal quotes.
	longestStderr = 1500
)

// Launch starts a headless run, and gives it the prompt unless that is empty. The run
// outlasts ctx.
func (rs *Runs) Launch(ctx context.Context, req Request, prompt string) (_ protocol.Run, err error) {
	defer func() {
		if err != nil && req.Instance != nil {
			err = rs.cfg.Orgs.Refused(ctx, *req.Instance, err)
		}
	}()
	p, err := rs.prepare(ctx, req, 0)
	if err != nil {
		return protocol.Run{}, err
	}
	d, job, err := rs.job(p)
	if err != nil {
		err = p.explain(err)
	} else if prompt != "" {
		err = p.enqueue(turn{text: prompt})
	}
	if err == nil && p.ticket != nil {
		err = p.ticket.Bind(ctx, org.Run{ID: p.ID, AgentUID: p.AgentUID, Ended: p.life.Done()})
	}
	if err == nil {
		rs.metrics.open(p.ID, p.AgentUID)
		err = rs.add(p.run, func() { rs.supervise(p, d, job) })
	}
	if err != nil {
		rs.abandon(p.run)
		return protocol.Run{}, err
	}

	// A program that has a process per turn may have none to start yet.
	waiting := func() bool { return p.state() == protocol.Idle }
	p.await(ctx, stepTimeout, func() bool { return p.started || p.Final != "" || waiting() })
	p.await(ctx, crashWindow, func() bool { return p.Final != "" || waiting() && (prompt != "" || !p.started) })
	return p.outcome()
}

func driverFor(path provider.Path) driver.Driver {
	return map[provider.Path]driver.Driver{
		provider.Persistent: persistent.Driver{},
		provider.Subprocess: subprocess.Driver{},
		provider.ACP:        acp.Driver{},
		provider.AppServer:  appserver.Driver{},
	}[path]
}

// job returns a run's driver and what to give it.
func (rs *Runs) job(p *preparedRun) (d driver.Driver, job driver.Job, err error) {
	job = driver.Job{
		Command: process.Command{Args: p.plan.Args, Dir: p.Workspace},
		Server:  p.server, Permissions: p.bundle.Permissions, Memory: p.memory.Seen, Preamble: p.plan.Preamble,
		Prompts: p.prompts, Emit: p.emit, Session: p.Session, Remember: p.remember,
		Start: func(ctx context.Context, command process.Command) (*process.Process, error) {
			started, err := process.Start(ctx, command)
			if err != nil {
				return nil, err
			}
			rs.metrics.spawned(ctx, p.provider.Path, p.ID, p.AgentUID, command.Env)
			p.update(func() { p.started = true })
			return started, nil
		},
	}
	d = driverFor(p.provider.Speaks())
	if !p.inContainer() {
		job.Command.Env = slices.Concat(p.inherited, []string{"PWD=" + p.Workspace}, p.plan.Env)
		job.Command.Args[0], err = process.Find(job.Command.Args[0], job.Command.Env)
		return d, job, err
	}

	job.Remember = func(string) {} // the program keeps its sessions in a home folder that goes with it
	job.Command.Env = slices.Concat(git.Committer(p.life, p.checkout), p.inherited, p.plan.Env)
	var private []string
	for _, dir := range []string{rs.cfg.RoostHome, rs.cfg.Self.RuntimeRoot} {
		if dir, err := registry.Canonical(dir); err == nil {
			private = append(private, dir)
		}
	}
	d, err = container.New(p.life, container.Config{
		ContainerOptions: p.provider.ContainerOptions, Inner: d, RunID: p.ID,
		Checkout: p.checkout, Folder: p.Folder, Program: rs.cfg.Program, Private: private, HostEnv: p.callerEnv,
		Memory: p.memory.Dir, MemoryInside: p.memory.Seen,
	})
	return d, job, err
}

// supervise drives a run to its end. It releases the run before it marks it as ended, so
// whoever sees that state finds the token revoked.
func (rs *Runs) supervise(p *preparedRun, d driver.Driver, job driver.Job) {
	defer rs.cfg.Hold()()
	err := rs.drive(p, d, job)
	var failure *protocol.Refusal
	exit, exited := err.(*process.Exit) //nolint:errorlint // a wrapped one follows another fault
	switch cause := context.Cause(p.life); {
	case errors.Is(cause, errOwnerEnded):
		rs.removeFolder(p.run)
		p.interrupt()
		return
	case cause != nil:
	case exited && exit.Success && !p.busy():
		p.emit(protocol.EventNotice, "the program exited between turns")
	default:
		failure = p.explain(err)
	}
	rs.releaseOrLog(p.run)
	if failure == nil {
		p.update(func() { p.CanResume = false })
	} else if p.hasWorktree() {
		failure.Message += fmt.Sprintf("\nits work is kept in %s, on the branch %s", p.Worktree.Dir, p.Worktree.Branch)
	}
	p.finish(failure)
}

// drive runs the driver, with the run's socket open if it has one.
func (rs *Runs) drive(p *preparedRun, d driver.Driver, job driver.Job) error {
	if rs.usesSocket(p) {
		listener, err := new(net.ListenConfig).Listen(p.life, "unix", p.socket())
		if err != nil {
			return err
		}
		defer rs.cfg.Serve(listener, p.scope())()
	}
	return d.Run(p.life, job)
}

// explain returns the refusal for the error that ended a run.
func (p *preparedRun) explain(err error) *protocol.Refusal {
	exit, crashed := errors.AsType[*process.Exit](err)
	if !crashed {
		return protocol.Refuse(protocol.LaunchFailed, "the provider %s did not start: %v; install what is missing, or see to its entry in providers.json", p.provider.Name, err)
	}
	message := p.transcript.redact(fmt.Sprintf("the provider %s failed in the run %s: %.1000v", p.Provider, p.ID, err))
	if stderr := strings.TrimSpace(p.transcript.redact(exit.Stderr)); stderr != "" {
		message += "; its stderr ends:\n" + strings.ToValidUTF8(stderr[max(0, len(stderr)-longestStderr):], "")
	}
	return &protocol.Refusal{Code: protocol.RunFailed, Message: message}
}
