package attach

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/state/landing"
)

// land makes the merge of a call of land in this process, which is the user's, so that the repository's
// hooks and signing apply. A dry run gives the plan, and the call itself then has the owner clear up.
func (l *Link) land(ctx context.Context, call mcpserver.Call, notify func([]byte)) ([]byte, error) {
	var arguments map[string]any
	if json.Unmarshal(call.Params.Arguments, &arguments) != nil || arguments == nil || arguments["dry_run"] != nil && arguments["dry_run"] != false {
		return l.relay(ctx, call, "", notify) // it merges nothing
	}
	arguments["dry_run"] = true
	encoded, _ := json.Marshal(arguments) // it was just decoded
	cfg := l.finder.Config
	cfg.Format = protocol.JSON
	planner := NewLink(cfg, l.finder.dir)
	defer planner.Close()
	var landed protocol.Landed
	commit, err := landing.Land(ctx, landing.AsUser, func() (plan protocol.LandPlan, err error) {
		landed = protocol.Landed{Plan: &plan}
		err = planner.decode(ctx, mcpserver.NewCall(call.Tool, encoded, mcpserver.KeepNews), notify, &landed)
		return plan, err
	})
	if err != nil {
		return nil, err
	}
	landed.Commit, landed.Plan = commit, nil
	encoded, _ = json.Marshal(landed) // plain data always encodes
	reply, err := l.relay(ctx, call, headerLines([][2]string{{protocol.MergedHeader, url.PathEscape(string(encoded))}}), notify)
	if err != nil {
		refusal := protocol.AsRefusal(err)
		return nil, protocol.Refuse(refusal.Code, "it has landed as %s, but its worktree may be left for discard: %s", commit, refusal.Message)
	}
	return reply, nil
}

// decode makes a call whose result is JSON, and returns its refusal as an error.
func (l *Link) decode(ctx context.Context, call mcpserver.Call, notify func([]byte), result any) error {
	reply, err := l.relay(ctx, call, "", notify)
	if err != nil {
		return err
	}
	outcome, err := mcpserver.ReadReply(reply)
	if err != nil {
		return err
	}
	if outcome.Refused {
		refusal := new(protocol.Refusal)
		return errors.Join(json.Unmarshal(outcome.Structured, refusal), refusal)
	}
	return json.Unmarshal(outcome.Structured, result)
}
