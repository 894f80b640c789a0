package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
)

func instancesTool() Tool {
	return Tool{
		Name:        "instances",
		Description: "List the owners in the registry, and why any of them is no candidate for this channel.",
		Example:     "roost instances",
		handler:     handle(instances, instancesText),
	}
}

func instances(_ context.Context, req request, _ struct{}) (protocol.Instances, error) {
	entries, err := req.Registry.List()
	listed := make([]protocol.ListedInstance, len(entries))
	for i, entry := range entries {
		listed[i] = protocol.ListedInstance{Instance: entry.Instance, URL: entry.BaseURL(), Unfit: req.Registry.WhyUnusable(entry, req.Self.Channel)}
	}
	return protocol.Instances{Instances: listed}, err
}

func instancesText(result protocol.Instances) string {
	var rows []string
	for _, i := range result.Instances {
		origin := "served by hand"
		if i.AutoStarted {
			origin = "started by roost"
		}
		row := fmt.Sprintf("%s pid %d, channel %s, %s, runtime root %s", cmp.Or(i.URL, "(no port)"), i.PID, i.Channel, origin, i.RuntimeRoot)
		if i.Unfit != "" {
			row += "; no candidate: " + i.Unfit
		}
		rows = append(rows, row)
	}
	return cmp.Or(strings.Join(rows, "\n"), "no owners are registered")
}
