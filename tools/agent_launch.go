package tools

import (
	"context"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch"
	"github.com/roost/roost/state/org"
	"github.com/roost/roost/state/org/chart"
)

type agentLaunchArguments struct {
	Agent     string `json:"agent" arg:"positional" doc:"The agent's name or uid."`
	Provider  string `json:"provider" doc:"Instead of an agent: a provider to run with no identity and no bundle. It gets the everyday tools, in its project."`
	Org       string `json:"org" doc:"Instead of an agent: the organization whose instance to run."`
	Instance  string `json:"instance" doc:"With org: one of its own instances, or a copy."`
	Project   string `json:"project" doc:"With org: the project, if the workspace is in none."`
	Prompt    string `json:"prompt" long:"true" doc:"The first turn. Without one the run waits for agent_prompt."`
	Worktree  bool   `json:"worktree" doc:"Work in a new git worktree, on a new branch."`
	Base      string `json:"base" doc:"The branch, tag or commit at which that starts, if not HEAD. It implies worktree."`
	Branch    string `json:"branch" doc:"The new branch's name, if not roost/ and the run's id. It implies worktree."`
	Workspace string `json:"workspace" doc:"Folder to work in, if not the connection's own."`
}

func agentLaunchTool() Tool {
	return Tool{
		Name:        protocol.AgentLaunch,
		Description: "Start an agent's program headless, with its identity and its bundle. Follow the run with agent_output, and end it with agent_stop.",
		Example:     `roost agent launch ada --worktree --prompt "Fix the failing test."`,
		Writes:      true,
		Outward:     true,
		handler:     handle(agentLaunch, runText),
	}
}

func agentLaunch(ctx context.Context, req request, args agentLaunchArguments) (protocol.Run, error) {
	chosen := slices.DeleteFunc([]string{args.Agent, args.Provider, args.Org}, func(name string) bool { return name == "" })
	if len(chosen) != 1 {
		return protocol.Run{}, protocol.Refuse(protocol.BadArgument, `agent_launch needs "agent" or "provider", and not both, or else "org"; an agent's provider is in its bundle`)
	}
	if (args.Org == "") != (args.Instance == "") || args.Org == "" && args.Project != "" {
		return protocol.Run{}, protocol.Refuse(protocol.BadArgument, `"org" and "instance" go together, and "project" only with them`)
	}
	what, err := req.launchRequest(args)
	if err != nil && args.Org != "" {
		return protocol.Run{}, req.Orgs.Refused(ctx, org.InstanceRef{Org: args.Org, Instance: args.Instance}, withoutFolder(err))
	} else if err != nil {
		return protocol.Run{}, err
	}
	if args.Org != "" {
		what.Instance = &org.InstanceRef{Org: args.Org, Instance: args.Instance, Workplace: chart.WorkplaceOf(args.Project, what.Workspace, what.Checkout)}
	}
	run, err := req.Runs.Launch(ctx, what, args.Prompt)
	return lastTurn(run), err
}

// withoutFolder rewords the refusal of a workspace for an organization, whose refusals and
// audit log hold no path of the host.
func withoutFolder(err error) error {
	switch code := protocol.AsRefusal(err).Code; code {
	case protocol.NoWorkspace:
		return protocol.Refuse(code, "the workspace is missing, or is not a project; pass workspace, the absolute path of a project's folder")
	case protocol.Forbidden:
		return protocol.Refuse(code, "the workspace is outside the declared roots and their worktrees; declare it with `roost ingest`")
	default:
		return err
	}
}

// Terminal opens a run for `roost run`. It is no tool, since its result holds a token.
func Terminal(ctx context.Context, env *Env, caller protocol.Caller, asked protocol.TerminalRequest) (protocol.TerminalPlan, error) {
	what, err := request{Env: env, Caller: caller}.launchRequest(agentLaunchArguments{Agent: asked.Agent})
	if err != nil {
		return protocol.TerminalPlan{}, err
	}
	return env.Runs.Terminal(ctx, what, asked.PID)
}

// launchRequest admits only a workspace that the code tools would show.
func (r request) launchRequest(args agentLaunchArguments) (launch.Request, error) {
	view, err := r.view(args.Workspace)
	if err != nil {
		return launch.Request{}, err
	}
	workspace, err := registry.Folder(r.folder(args.Workspace))
	if err != nil {
		return launch.Request{}, protocol.Refuse(protocol.NoWorkspace, "%v; pass workspace, the folder to work in", err)
	}
	return launch.Request{
		Agent: args.Agent, Provider: args.Provider, Workspace: workspace, Checkout: view.Location(), Environ: r.Caller.Environ,
		Worktree: args.Worktree || args.Base != "" || args.Branch != "", Base: args.Base, Branch: args.Branch,
	}, nil
}
