package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
)

func bundleGetTool() Tool {
	return Tool{
		Name:        "bundle_get",
		Description: "Show an agent's bundle: what each launch applies to its program.",
		Example:     "roost bundle get ada",
		handler:     handle(bundleGet, bundleText),
	}
}

func bundleGet(ctx context.Context, req request, args anAgent) (protocol.Bundle, error) {
	bundle, err := req.Agents.Bundle(ctx, args.Agent)
	if err != nil {
		return bundle, err
	}
	return req.underRole(ctx, args.Agent, bundle)
}

// underRole returns an agent's bundle as a launch applies it. For an instance, the role decides part of that.
func (r request) underRole(ctx context.Context, name string, bundle protocol.Bundle) (protocol.Bundle, error) {
	agent, err := r.Agents.Resolve(ctx, name)
	if err != nil || !agent.IsInstance() {
		return bundle, err
	}
	instance, org, _ := strings.Cut(agent.Name, "@")
	role, fault := r.Orgs.Role(org, instance)
	bundle.Provider, bundle.Model = cmp.Or(role.Definition.Provider, bundle.Provider), role.ModelID()
	bundle.Permissions = append([]protocol.Permission{}, role.Permissions()...)
	bundle.Role = &protocol.BundleRole{Definition: role.Name, Tools: role.Tools(), Instructions: role.Definition.Instructions}
	if fault != nil {
		bundle.Role.Fault = protocol.AsRefusal(fault).Message
	}
	return bundle, nil
}

func bundleText(bundle protocol.Bundle) string {
	var b strings.Builder
	fmt.Fprintf(&b, "bundle %s\nprovider: %s\nmodel: %s\n", cmp.Or(bundle.ID, "not yet recorded"), bundle.Provider, cmp.Or(bundle.Model, "the program's default"))
	if role := bundle.Role; role != nil && role.Fault != "" {
		fmt.Fprintln(&b, "role: none, since", role.Fault)
	} else if role != nil {
		fmt.Fprintf(&b, "role: %s, which decides the provider, model and permissions\ntools: %s\n", role.Definition, listed(role.Tools))
	}
	if bundle.Memory != "" {
		fmt.Fprintln(&b, "memory:", bundle.Memory)
	}
	for _, permission := range bundle.Permissions {
		fmt.Fprintln(&b, "permission:", permission)
	}
	for _, path := range bundle.ContextFiles {
		fmt.Fprintln(&b, "context file:", path)
	}
	for _, path := range bundle.Skills {
		fmt.Fprintln(&b, "skill:", path)
	}
	for _, part := range bundle.Unconfirmed {
		fmt.Fprintf(&b, "set on another host, and left out here until confirmed: %s %s\n", part.Label, part.Value)
	}
	if text := bundle.Instructions; len(text) > budget {
		fmt.Fprintf(&b, "instructions:\n%s\n%s more; --json gives them all\n", strings.ToValidUTF8(text[:budget], ""), count(len(text)-budget, "byte"))
	} else if text != "" {
		fmt.Fprintf(&b, "instructions:\n%s\n", text)
	}
	return b.String()
}
