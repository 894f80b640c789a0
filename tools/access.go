package tools

import (
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/registry"
)

// Admits reports whether a caller of that trust level may call the tool. It decides both
// what is listed and what is run.
func (t Tool) Admits(trust protocol.Trust) bool {
	switch trust {
	case protocol.AsUser:
		return true
	case protocol.AsAgent, protocol.AsAnonymous:
		return t.Everyday || t.ForAgents || t.ForHooks
	default:
		return (t.Everyday || t.ForHooks) && t.CodeOnly
	}
}

// authorize refuses a caller that may not use the tool, or not from where it is.
func (t Tool) authorize(req request) error {
	if limit := req.Caller.Tools; limit != nil && !t.ForHooks && !slices.Contains(limit, t.Name) {
		return protocol.Refuse(protocol.Forbidden, "%s is not among the tools of this agent's role, which are: %s", t.Name, strings.Join(limit, ", "))
	}
	switch admitted := t.Admits(req.Caller.Trust); {
	case !admitted && req.Caller.Trust == protocol.AsAgent:
		return protocol.Refuse(protocol.Forbidden, "%s is only for the user's own client, and this call carries an agent's token; ask the user", t.Name)
	case !admitted && req.Caller.Trust == protocol.AsAnonymous:
		return protocol.Refuse(protocol.Forbidden, "%s is only for the user's own client, and this process was launched by roost; ask the user", t.Name)
	case !admitted:
		return protocol.Refuse(protocol.Forbidden, "%s is refused, since this process was launched as an agent but has no token, which leaves it only the tools that read code; "+
			"have the client pass %s on to roost", t.Name, protocol.AgentTokenVariable)
	case t.Name == protocol.ServiceCall && req.Caller.Tools == nil:
		return protocol.Refuse(protocol.Forbidden, "service_call is for the run of an organization's instance, whose credential it uses; start one with agent_launch")
	case t.CodeOnly:
		return nil // such a tool reaches nothing but through request.view, which checks
	}
	return req.CheckWorkspace(req.Caller)
}

// CheckWorkspace refuses a caller that is confined to a project, and works outside it.
func (e *Env) CheckWorkspace(caller protocol.Caller) error {
	if caller.Project == "" {
		return nil
	}
	_, err := request{e, caller}.view("")
	if err != nil && protocol.AsRefusal(err).Code == protocol.Forbidden {
		return err
	}
	return nil
}

// confine refuses a view that is outside the caller's project.
func (r request) confine(view *graph.View) error {
	project, checkout := r.Caller.Project, view.Location()
	if project == "" || registry.Within(checkout.Root, project) || checkout.Main == project {
		return nil
	}
	return protocol.Refuse(protocol.Forbidden, "%s is outside this agent's project, which is %s and its worktrees; work there, or ask the user for a launch in the other", checkout.Root, project)
}

// viewToEdit is [request.view] for a tool that writes to the checkout. A run may do that only if
// it was allowed to edit, and only in the checkout that it was launched in.
func (r request) viewToEdit(workspace string) (*graph.View, error) {
	view, err := r.view(workspace)
	switch editable := r.Caller.Editable; {
	case err != nil || r.Caller.Trust == protocol.AsUser:
		return view, err
	case editable == "":
		return nil, protocol.Refuse(protocol.Forbidden, "this run may not edit files; ask the user to give its bundle or its role %q", protocol.PermitEdit)
	case view.Root() != editable:
		return nil, protocol.Refuse(protocol.Forbidden, "this run may edit only its own checkout, which is %s and not %s", editable, view.Root())
	}
	return view, nil
}
