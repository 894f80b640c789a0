package org

import (
	"context"
	"strings"

	"github.com/roost/roost/protocol"
)

// RecordActivity adds to the audit log what an instance did, or was refused, with notes,
// messages or worktrees. For any other caller it does nothing.
func (g *Gate) RecordActivity(ctx context.Context, caller protocol.Caller, action protocol.AuditAction, detail string, outcome error) {
	instance, org, isInstance := strings.Cut(caller.Agent.Name, "@")
	if !isInstance {
		return
	}
	if outcome != nil { // a refusal's message may quote a note, or name a folder
		outcome = protocol.Refuse(protocol.AsRefusal(outcome).Code, "only the instance was told why")
	}
	g.record(ctx, protocol.AuditEntry{Action: action, Org: org, Instance: instance, RunID: caller.Run, Detail: detail}, outcome)
}
