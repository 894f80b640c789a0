package tools

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch"
	"github.com/roost/roost/state/org"
	"github.com/roost/roost/state/org/chart"
	"github.com/roost/roost/state/org/role"
)

// anInstance is embedded in the arguments of each tool that works on one.
type anInstance struct {
	anOrg
	Instance string `json:"instance" arg:"required" doc:"One of its own instances, or a copy."`
}

type orgResolveArguments struct {
	anInstance
	Project   string `json:"project" doc:"The project to work in. By default, the one whose root holds the workspace."`
	Workspace string `json:"workspace" doc:"Folder to work in, if not the connection's own."`
}

func orgResolveTool() Tool {
	return Tool{
		Name:        "org_resolve",
		Description: "Show the model, limits and services that a launch of an instance would get, or its refusal. It calls no service.",
		Example:     "roost org resolve acme coder --project web",
		handler:     handle(orgResolve, resolutionText),
	}
}

func orgResolve(ctx context.Context, req request, args orgResolveArguments) (protocol.Resolution, error) {
	ref := org.InstanceRef{Org: args.Org, Instance: args.Instance, Workplace: chart.Workplace{Project: args.Project}}
	wanted := launch.Request{Environ: req.Caller.Environ}
	// One may ask about a project from anywhere.
	if args.Project == "" || args.Workspace != "" {
		if folder, err := registry.Folder(req.folder(args.Workspace)); err == nil {
			checkout := registry.Around(folder, req.Home)
			if ref.Workplace = chart.WorkplaceOf(args.Project, folder, checkout); !registry.TooBroad(checkout.Root, req.Home) {
				wanted.Workspace, wanted.Checkout = folder, checkout
			}
		} else if args.Workspace != "" {
			return protocol.Resolution{}, protocol.Refuse(protocol.NoWorkspace, "workspace is not a folder")
		}
	}
	resolution, err := req.Orgs.Resolve(ctx, ref)
	if err != nil {
		return resolution, err
	}
	if _, err := req.Runs.CheckProvider(resolution.Provider, resolution.Limits.Tools, wanted); err != nil {
		return protocol.Resolution{}, req.Orgs.RedactPaths(err)
	}
	known := role.ProgramTools()
	for _, tool := range All() {
		if tool.Everyday || tool.ForAgents {
			known = append(known, tool.Name)
		}
	}
	resolution.UnknownTools = slices.DeleteFunc(slices.Clone(resolution.Limits.Tools), func(name string) bool { return slices.Contains(known, name) })
	return resolution, nil
}

func resolutionText(r protocol.Resolution) string {
	var b strings.Builder
	fmt.Fprintf(&b, "definition: %s\nproject: %s\nprovider: %s\nmodel: %s\n", r.Definition, cmp.Or(r.Project, "none"), r.Provider, cmp.Or(r.Model, "its default"))
	fmt.Fprintf(&b, "tools: %s\nauthority: %s\n", listed(r.Limits.Tools), listed(r.Limits.Authority))
	for _, name := range slices.Sorted(maps.Keys(r.Services)) {
		fmt.Fprintf(&b, "service %s: %s\n", name, listed(r.Services[name]))
	}
	if len(r.UnknownTools) > 0 {
		fmt.Fprintf(&b, "these name no tool, and allow nothing: %s; a program's own are %s\n", listed(r.UnknownTools), listed(role.ProgramTools()))
	}
	return b.String()
}
