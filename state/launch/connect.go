package launch

import (
	"path/filepath"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/launch/container"
	"github.com/roost/roost/state/launch/driver"
	"github.com/roost/roost/state/launch/provider"
)

func (p *preparedRun) inContainer() bool {
	return p.provider.Path == provider.Container && !p.inTerminal()
}

// usesSocket reports whether a run reaches its owner by a socket of its own: from a container,
// or because the owner has no port. A run in a terminal was asked for at the port.
func (rs *Runs) usesSocket(p *preparedRun) bool {
	return p.inContainer() || rs.cfg.Self.Address() == ""
}

func (p *preparedRun) socket() string { return filepath.Join(p.Folder, "socket") }

// connect returns the bridge that a run's program is to start, and the variables by
// which that finds the owner and says who it is.
func (rs *Runs) connect(p *preparedRun) (server driver.Server, env []string) {
	server = driver.Server{Command: rs.cfg.Program, Args: []string{"--workspace", p.Workspace}}
	env = []string{protocol.RunVariable + "=" + p.ID}
	if p.AgentUID != "" {
		env = append(env, protocol.AgentUIDVariable+"="+p.AgentUID, protocol.AgentTokenVariable+"="+p.transcript.token)
	}
	if p.Tools != nil {
		env = append(env, protocol.ToolsVariable+"="+strings.Join(p.Tools, ","))
	}
	if p.inContainer() {
		server.Command = container.Roost
	}
	if rs.usesSocket(p) {
		env = append(env, protocol.SocketVariable+"="+p.socket())
	} else {
		env = append(env, "ROOST_HOME="+rs.cfg.RoostHome, "ROOST_CHANNEL="+rs.cfg.Self.Channel, "ROOST_REGISTRY_DIR="+rs.cfg.RegistryDir,
			"ROOST_RUNTIME_DIR="+rs.cfg.Self.RuntimeRoot)
		if p.inTerminal() {
			// Its bridge may be the one that starts the next owner.
			env = append(env, rs.cfg.Self.Environ()...)
		} else {
			// The run ends with this owner, and must not start another on its way out.
			server.Args = append(server.Args, "--attach", "auto")
		}
	}
	for _, pair := range env {
		name, _, _ := strings.Cut(pair, "=")
		server.Variables = append(server.Variables, name)
	}
	return server, env
}
