package launch

import (
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/launch/process"
	"github.com/roost/roost/state/launch/provider"
)

// Scrub returns an environment without what belongs to the agent or the run that it
// may have come from.
func Scrub(env []string) []string {
	return process.Without(env,
		protocol.AgentVariablePrefix+"*", "ROOST_RUN_*", protocol.SocketVariable,
		// Claude Code leaves these to its children, and one that finds them takes itself
		// for part of that session.
		"CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_PROJECT_DIR")
}

// WithoutStore returns an environment without what may hold the password of a store.
func WithoutStore(env []string, store protocol.StoreKind) []string {
	if store.IsTeam() { // otherwise these are for the user's own databases
		env = process.Without(env, "PGPASSWORD", "PGSSLPASSWORD")
	}
	return process.Without(env, protocol.StoreVariable)
}

// callerEnv returns the environment of whoever asked for a run, or the owner's if they gave
// none. Git's variables are left out, as they would point a program at the caller's checkout.
func (rs *Runs) callerEnv(req Request) []string {
	env := req.Environ
	if env == nil {
		env = rs.cfg.Environ
	}
	return process.Without(WithoutStore(Scrub(env), rs.cfg.Self.Store), "ROOST_RUNTIME_DIR", "PWD", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
}

// inherited returns the part of [Runs.callerEnv] that a request's program gets. That is all
// of it only for a caller that gave its own, and never for an instance, whose credentials
// must pass the gate.
func (rs *Runs) inherited(req Request, p provider.Provider, enclosed bool) []string {
	switch env := rs.callerEnv(req); {
	case enclosed:
		return process.Only(env, append([]string{"LANG", "TZ"}, p.PassEnv...)...)
	case req.Environ == nil || req.Instance != nil:
		return process.Only(env, slices.Concat(process.BasicVariables(), process.ProxyVariables(), p.Dialect.ModelVariables(), p.PassEnv)...)
	default:
		return env
	}
}
