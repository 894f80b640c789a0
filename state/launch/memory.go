package launch

import (
	"cmp"
	"context"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/folders"
	"github.com/roost/roost/state/launch/container"
	"github.com/roost/roost/state/launch/process"
	"github.com/roost/roost/state/launch/provider"
)

// attachMemory claims and syncs the memory folder of an agent's program. It cannot fail.
func (rs *Runs) attachMemory(ctx context.Context, p *preparedRun) {
	if p.AgentUID == "" {
		return
	}
	launch := folders.Launch{
		Agent: p.AgentUID, Workspace: p.Workspace, Repo: p.checkout.Main, Choice: p.bundle.Memory,
		MemoryDir: p.provider.MemoryDir, Claude: p.provider.Dialect == provider.Claude, Nameable: p.provider.MemoryEnv != "",
		ClaudeConfig: cmp.Or(p.provider.Env[protocol.ClaudeConfigVariable], process.Getenv(p.callerEnv, protocol.ClaudeConfigVariable)),
	}
	if p.inContainer() {
		launch.ContainerHome = container.Home(p.Folder)
	}
	p.memory = rs.cfg.Folders.Enter(ctx, launch)
	for _, notice := range p.memory.Notices {
		p.emit(protocol.EventNotice, notice)
	}
	p.Memory = p.memory.Dir
	rs.followMemory(p.run)
}

// followMemory keeps a run's memory folder, if it has one, synced until detachMemory is called.
func (rs *Runs) followMemory(r *run) {
	if r.Memory != "" {
		r.detachMemory = rs.cfg.Folders.Follow(r.AgentUID, r.Memory)
	}
}
