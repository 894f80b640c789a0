package launch

import (
	"context"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/launch/dialect"
	"github.com/roost/roost/state/launch/process"
	"github.com/roost/roost/state/launch/provider"
)

// An instance is what a run's record says of the organization's agent that it is.
type instance struct {
	Org      string `json:"org,omitempty"`
	Instance string `json:"instance,omitempty"`
	// OrgProject is the project that its launch named, if any.
	OrgProject string `json:"org_project,omitempty"`
	// Tools are all that it may use. It is nil for a run that is no instance.
	Tools []string `json:"tools,omitzero"`
}

// prepareInstance calls [org.Gate.Prepare] for an instance, and returns its identity. Its
// role decides the program, model and permissions, and its own bundle adds only instructions, files and skills.
func (rs *Runs) prepareInstance(ctx context.Context, p *preparedRun, req Request) (agent protocol.Agent, as instance, err error) {
	ref := *req.Instance
	if p.ticket, err = rs.cfg.Orgs.Prepare(ctx, ref); err != nil {
		return agent, as, err
	}
	role := p.ticket.Role
	// The provider comes first, so that a launch that cannot work leaves no identity behind.
	if p.provider, err = rs.CheckProvider(role.Definition.Provider, role.Tools(), req); err != nil {
		return agent, as, err
	}
	if p.provider.Path != provider.Container {
		if _, err := process.Find(p.provider.Command[0], slices.Concat(rs.callerEnv(req), p.provider.Environ())); err != nil {
			return agent, as, p.explain(err)
		}
	}
	if agent, err = rs.cfg.Agents.EnsureInstance(ctx, ref.Org, ref.Instance, role.Definition.Provider); err != nil {
		return agent, as, err
	}
	p.bundle, err = rs.cfg.Agents.BundleToRun(ctx, agent.UID)
	p.bundle.Provider, p.bundle.Model, p.bundle.Permissions = role.Definition.Provider, role.ModelID(), role.Permissions()
	p.bundle.Instructions = role.Definition.Instructions + "\n\n" + p.bundle.Instructions
	return agent, instance{ref.Org, ref.Instance, ref.Project, role.Tools()}, err
}

// CheckProvider returns a provider, unless it cannot keep the request's run to these tools. The
// request's folders are "" where they are not known. It starts and writes nothing.
func (rs *Runs) CheckProvider(name string, tools []string, req Request) (provider.Provider, error) {
	p, err := rs.provider(name)
	if err == nil {
		_, err = dialect.Translate(dialect.Setup{
			Provider: p, Workspace: req.Workspace, Checkout: req.Checkout.Root, Home: rs.cfg.Home, HostEnv: rs.callerEnv(req), Tools: append([]string{}, tools...),
		})
	}
	return p, err
}

// refuseInstance keeps an instance's identity from being launched without its limits.
func refuseInstance(agent protocol.Agent) error {
	if !agent.IsInstance() {
		return nil
	}
	name, org, _ := strings.Cut(agent.Name, "@")
	return protocol.Refuse(protocol.Forbidden, "%s belongs to an organization, and runs only under its limits: roost agent launch --org %s --instance %s", agent.Name, org, name)
}
