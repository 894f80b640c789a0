package launch

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/agents"
	"github.com/roost/roost/state/folders"
	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch/dialect"
	"github.com/roost/roost/state/launch/driver"
	"github.com/roost/roost/state/launch/provider"
	"github.com/roost/roost/state/launch/worktree"
	"github.com/roost/roost/state/org"
)

// A Request says what to launch, and where.
type Request struct {
	// Agent is a name or a UID. Without one, Provider is run for no agent.
	Agent, Provider string
	// Instance, if it is not nil, is an organization's agent to run instead.
	Instance *org.InstanceRef
	// Workspace is a canonical folder in Checkout.
	Workspace string
	Checkout  registry.Location
	// Worktree asks for a new worktree of that checkout to work in instead. Base is the revision
	// that it starts from, and Branch the name of its new branch. Either may be "".
	Worktree     bool
	Base, Branch string
	// Environ is the caller's environment, or nil if it gave none.
	Environ []string

	// earlier is the run to resume, or nil.
	earlier *run
}

// A preparedRun is a run that has all it needs but a process.
type preparedRun struct {
	*run
	bundle   protocol.Bundle
	provider provider.Provider
	checkout registry.Location
	server   driver.Server
	memory   folders.RunFolder
	// callerEnv is where a container's engine and the user's settings are looked for, and
	// inherited the part of it that the program gets.
	callerEnv, inherited []string
	// ticket is nil for a run that is no instance.
	ticket *org.Ticket
	// plan has the provider's own command and variables too.
	plan dialect.Plan
}

// prepare makes all that a run needs, or nothing. The pid is that of its `roost run`,
// or 0 for a headless run.
func (rs *Runs) prepare(ctx context.Context, req Request, pid int64) (*preparedRun, error) {
	p := &preparedRun{bundle: protocol.Bundle{Provider: req.Provider}, checkout: req.Checkout}
	var agent protocol.Agent
	var as instance
	var err error
	if req.Instance != nil {
		agent, as, err = rs.prepareInstance(ctx, p, req)
	} else if req.Agent != "" {
		agent, err = rs.cfg.Agents.Resolve(ctx, req.Agent)
		if err = cmp.Or(err, refuseInstance(agent)); err == nil {
			p.bundle, err = rs.cfg.Agents.BundleToRun(ctx, agent.UID)
		}
	}
	if err == nil && req.Instance == nil {
		p.provider, err = rs.provider(p.bundle.Provider)
	}
	if err != nil {
		return nil, err
	}
	if pid != 0 && len(p.provider.Interactive) == 0 {
		return nil, protocol.Refuse(protocol.BadArgument, `the provider %s runs in a container, which has no terminal; use agent_launch, or give it an "interactive" command`, p.provider.Name)
	}

	rs.prune()
	rec := record{
		ID: protocol.RunPrefix + strings.ToLower(rand.Text()[:12]), Started: rs.cfg.Now(), PID: pid,
		Agent: agent.Name, AgentUID: agent.UID, Provider: p.provider.Name, Workspace: req.Workspace, Asked: req.Workspace, Project: req.Checkout.Main, instance: as,
		PerTurn: p.provider.Speaks() == provider.Subprocess,
	}
	if req.earlier == nil {
		p.run = rs.newRun(rec)
	} else if p.run, err = rs.succeed(ctx, req.earlier, rec, p.provider); err != nil {
		return nil, err
	}
	p.CanResume = !p.inTerminal()
	p.callerEnv, p.inherited = rs.callerEnv(req), rs.inherited(req, p.provider, p.inContainer())
	rs.reportUnconfirmed(ctx, p)
	if err := rs.provision(ctx, p, req); err != nil {
		rs.abandon(p.run)
		return nil, err
	}
	return p, nil
}

// reportUnconfirmed says what the run lacks of its bundle, and how to confirm that.
func (rs *Runs) reportUnconfirmed(ctx context.Context, p *preparedRun) {
	if len(p.bundle.Unconfirmed) == 0 {
		return
	}
	var parts []string
	for _, part := range p.bundle.Unconfirmed {
		parts = append(parts, fmt.Sprintf("%s %q", part.Label, part.Value))
	}
	remedy := "set them yourself with bundle_set"
	if request, err := rs.cfg.Agents.AskConsent(ctx, p.AgentUID); err == nil {
		remedy = "run `roost confirm " + request.ID + "` in a terminal"
	}
	p.emit(protocol.EventNotice, fmt.Sprintf("this run goes without what another host has set in its bundle: %s; to allow them, %s, and launch again", strings.Join(parts, ", "), remedy))
}

func (rs *Runs) provider(name string) (provider.Provider, error) {
	return provider.Find(name, filepath.Join(rs.cfg.RoostHome, "providers.json"), rs.cfg.Home)
}

// abandon undoes a preparedRun that will get no process. One that was to resume another can
// be tried again.
func (rs *Runs) abandon(r *run) {
	resumed := !r.Resumed.IsZero()
	r.update(func() { r.CanResume = resumed })
	r.finish(nil)
	if rs.releaseOrLog(r); resumed {
		rs.shelve(r)
	} else if r.released.Load() {
		rs.forget(r)
	}
}

// provision makes the run's folder, its worktree, its token and its files.
func (rs *Runs) provision(ctx context.Context, p *preparedRun, req Request) (err error) {
	// The folder is not in roost's home, which a container must see nothing of, and
	// where the path of a socket might be too long.
	temp, err := registry.Canonical(os.TempDir())
	if err == nil {
		p.Folder, err = os.MkdirTemp(temp, folderPrefix)
	}
	if err != nil {
		return protocol.Refuse(protocol.LaunchFailed, "the run's folder cannot be made: %v; check TMPDIR", err)
	}
	setup := dialect.Setup{
		Provider: p.provider, Terminal: p.inTerminal(), Folder: p.Folder, Home: rs.cfg.Home, HostEnv: p.callerEnv,
		Model: p.bundle.Model, Permissions: p.bundle.Permissions, Tools: p.Tools,
	}
	if len(p.bundle.Skills) > 0 {
		setup.Skills = filepath.Join(p.Folder, "skills")
	}
	if setup.Instructions, err = (instructionBuilder{req.Workspace, req.Checkout.Root, rs.cfg.Home, setup.Skills}).build(p.bundle); err != nil {
		return err
	}
	if req.Worktree {
		if err := rs.addWorktree(ctx, p, req); err != nil {
			return protocol.Refuse(protocol.BadArgument, "no worktree can be made: %v", err)
		}
	} else if p.Worktree == nil && p.checkout.GitDir != "" {
		if p.Checkout = p.checkout; p.Head == "" {
			p.Head, _ = git.History{Location: p.checkout, Dir: p.checkout.Root}.Head(ctx) // without one its work is not shown
		}
	}
	// In a terminal the user answers for each edit, unless a role has decided.
	if p.inTerminal() && p.Tools == nil || slices.Contains(p.bundle.Permissions, protocol.PermitEdit) {
		p.Editable = p.checkout.Root
	}
	rs.attachMemory(ctx, p)
	setup.Memory = p.memory.Seen
	// The record comes first, so that no token or fence exists that a later owner cannot find.
	if err := p.save(); err != nil {
		return err
	}
	if p.ticket != nil {
		if err := p.ticket.Admit(ctx, p.ID); err != nil {
			return err
		}
	}
	if p.AgentUID != "" {
		grant := agents.Grant{UID: p.AgentUID, Run: p.ID, Project: req.Checkout.Main, Workspace: p.Workspace, Tools: p.Tools, Editable: p.Editable}
		if p.transcript.token, err = rs.cfg.Agents.Issue(ctx, grant); err != nil {
			return err
		}
	}

	var connection []string
	p.server, connection = rs.connect(p)
	setup.Workspace, setup.Checkout, setup.Server = p.Workspace, p.checkout.Root, p.server
	if p.plan, err = dialect.Translate(setup); err != nil {
		return err
	}
	p.plan.Env = slices.Concat(connection, p.plan.Env, p.provider.Environ())
	if p.inTerminal() {
		p.plan.Args = slices.Concat(p.provider.Interactive, p.plan.Args)
	} else {
		p.plan.Args = slices.Concat(p.provider.Command, p.plan.Args)
	}
	if p.plan.Notice != "" {
		p.emit(protocol.EventNotice, p.plan.Notice)
	}
	return writeFiles(p.plan)
}

// addWorktree moves the run into a new worktree. That is outside roost's home folder,
// which no tool shows and no container sees, and outside the repository.
func (rs *Runs) addWorktree(ctx context.Context, p *preparedRun, req Request) error {
	rs.worktrees.Lock()
	defer rs.worktrees.Unlock()
	// A git that is cut short leaves half a worktree.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stepTimeout)
	defer cancel()
	w, err := worktree.Add(ctx, p.checkout, filepath.Join(rs.cfg.Home, ".local", "share", "roost", "worktrees"), p.ID, req.Base, req.Branch)
	if err != nil {
		return err
	}
	p.Worktree = &w
	if p.Workspace, err = registry.Folder(w.Dir + strings.TrimPrefix(p.Workspace, p.checkout.Root)); err != nil || !registry.Within(p.Workspace, w.Dir) {
		p.Workspace = w.Dir // the subfolder was never committed
	}
	p.checkout = registry.Around(w.Dir, rs.cfg.Home)
	return nil
}

func writeFiles(plan dialect.Plan) error {
	for path, content := range plan.Files {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return err
		}
	}
	for path, target := range plan.Links {
		if err := os.Symlink(target, path); err != nil {
			return err
		}
	}
	return nil
}
