package tools

import (
	"context"
	"fmt"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

func discoverTool() Tool {
	return Tool{
		Name:        "discover",
		Description: "Say which owner serves this workspace, and why.",
		Example:     "roost discover",
		handler:     handle(discover, discoveryText),
	}
}

func discover(_ context.Context, req request, _ struct{}) (protocol.Discovery, error) {
	client, err := registry.NewClient(req.Self.Channel, registry.Runtime(req.Caller.RuntimeRoot), req.Caller.Workspace, req.Home)
	if err != nil {
		return protocol.Discovery{}, err
	}
	found, err := req.Registry.Discover(client)
	if err != nil {
		return protocol.Discovery{}, err
	}
	return protocol.Discovery{
		BaseURL: found.BaseURL(), RuntimeRoot: found.RuntimeRoot, Pass: found.Pass, DeclaredRoot: found.DeclaredRoot, CallerRoot: found.CallerRoot,
	}, nil
}

func discoveryText(d protocol.Discovery) string {
	why := "it holds this client's own runtime root"
	if d.Pass == protocol.PassIngestCoverage {
		why = fmt.Sprintf("its declared root %s covers the caller root %s", d.DeclaredRoot, d.CallerRoot)
	}
	return fmt.Sprintf("%s\nruntime root %s\n%s: %s", d.BaseURL, d.RuntimeRoot, d.Pass, why)
}
