package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
)

type statusArguments struct {
	Path string `json:"path" doc:"A file: say why it is or is not in the graph."`
	inWorkspace
	page
}

func statusTool() Tool {
	return Tool{
		Name:        "status",
		Description: "Show what is indexed in this checkout, which files were skipped and why, and which owner answers.",
		Example:     "roost status",
		Everyday:    true,
		CodeOnly:    true,
		handler:     handle(status, statusText),
	}
}

func status(ctx context.Context, req request, args statusArguments) (protocol.Status, error) {
	var problem string
	if !req.byInstance() { // it may name the user's other projects
		problem = req.Roots.Sync().Problem()
	}
	view, err := req.view(args.Workspace)
	if err != nil && problem != "" {
		refusal := protocol.AsRefusal(err)
		err = protocol.Refuse(refusal.Code, "%s. Note that %s", refusal.Message, problem)
	}
	if err != nil {
		return protocol.Status{}, err
	}
	index, err := view.Status(ctx, args.Offset, args.size(0))
	var covered protocol.Coverage
	if err == nil {
		covered, err = coverage(ctx, view, args.Path)
	}
	self := req.Self
	var agent *string
	if req.Caller.Trust == protocol.AsAgent {
		agent = &req.Caller.Agent.Name
	}
	var storeError string
	if req.StoreFault != nil {
		if fault := req.StoreFault(); fault != nil {
			storeError = protocol.AsRefusal(fault).Message
		}
	}
	if req.byInstance() {
		index.Workspace, index.WatchReason, self.RuntimeRoot = req.shown(view.Root()), req.redactPaths(index.WatchReason), ""
		covered.Reason = req.redactPaths(covered.Reason)
		if self.Store.IsTeam() {
			self.Store = "postgres://"
		}
		if storeError != "" {
			storeError = "the team's store is out of reach"
		}
	}
	return protocol.Status{
		IndexStatus: index, Coverage: covered, RootsError: problem, StoreError: storeError,
		Agent: agent, AgentUID: req.Caller.Agent.UID, Unproven: req.Caller.Trust == protocol.AsUnproven,
		Owner: protocol.Owner{
			PID: self.PID, BaseURL: self.BaseURL(), RuntimeRoot: self.RuntimeRoot, Channel: self.Channel,
			Mode: self.Mode, Version: self.Version, Storage: self.Storage,
		},
	}, err
}

func statusText(s protocol.Status) string {
	if s.Path != "" {
		return s.Path + ": " + s.Reason
	}
	state := "settled"
	if !s.Settled {
		state = "working: " + cmp.Or(s.Progress, "indexing")
	}
	watch := "watch: " + string(s.Watch)
	if s.WatchReason != "" {
		watch += ", because " + s.WatchReason
	}
	rows := []string{
		fmt.Sprintf("%s: %d files, %d symbols, %s", s.Workspace, s.Files, s.Symbols, state),
		watch,
		fmt.Sprintf("owner: %s, pid %d, channel %s, %s, roost %s", cmp.Or(s.Owner.BaseURL, "stdio"), s.Owner.PID, s.Owner.Channel, s.Owner.Mode, s.Owner.Version),
	}
	if s.Agent != nil {
		rows = append(rows, fmt.Sprintf("agent: %s, uid %s", *s.Agent, s.AgentUID))
	} else if s.Unproven {
		rows = append(rows, "agent: unknown, since no token reached roost; only the code tools work")
	}
	if s.Owner.Store == protocol.StoreOff {
		rows = append(rows, "store: off; only the code tools work")
	}
	if s.Owner.Store.IsTeam() {
		rows = append(rows, "store: "+string(s.Owner.Store))
	}
	if s.StoreError != "" {
		rows = append(rows, "problem: "+oneLine(s.StoreError))
	}
	if s.RootsError != "" {
		rows = append(rows, "problem: "+s.RootsError)
	}
	if s.NoGraphTotal > 0 {
		rows = append(rows, noGraphText(s.Coverage))
	}
	for _, skipped := range s.Skipped {
		rows = append(rows, fmt.Sprintf("skipped %s: %s", skipped.Path, skipped.Reason))
	}
	if len(s.Skipped) < s.SkippedTotal {
		rows = append(rows, fmt.Sprintf("%d of %d skipped files shown; use offset and limit for the rest", len(s.Skipped), s.SkippedTotal))
	}
	return strings.Join(rows, "\n")
}
