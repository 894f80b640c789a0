package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/notes"
)

// org returns the organization of a caller that is an instance, and else "". For one that
// has lost its token, its run tells. Failing that it gets a name that no organization has.
func (r request) org() string {
	if !r.byInstance() || r.Caller.Agent.IsInstance() {
		return protocol.OrgOf(r.Caller.Agent.Name)
	}
	for _, run := range r.Runs.List() {
		if run.ID == r.Caller.Run {
			return cmp.Or(protocol.OrgOf(run.Agent), "@")
		}
	}
	return "@"
}

// recordActivity audits an instance's call that writes a note or a message, or that reached
// for what is another organization's. The entry has ids, and no text or path.
func (t Tool) recordActivity(ctx context.Context, req request, arguments json.RawMessage, result Result, outcome error) {
	if req.Orgs == nil || !req.Caller.Agent.IsInstance() {
		return
	}
	_, crossed := errors.AsType[protocol.OtherOrg](outcome)
	action, writes := map[string]protocol.AuditAction{"remember": protocol.AuditRemember, "forget": protocol.AuditForget, "send": protocol.AuditMessage}[t.Name]
	var details []string
	if !writes && !crossed {
		return
	} else if !writes {
		action, details = protocol.AuditRead, []string{t.Name}
	}
	var named ofNote
	switch value := result.Value.(type) {
	case protocol.Saved:
		details = append(details, value.ID)
	case protocol.Sent:
		details = append(details, value.ID)
	default:
		if json.Unmarshal(arguments, &named) == nil && notes.IsID(named.ID) {
			details = append(details, named.ID)
		}
	}
	if crossed {
		details = append(details, "(of another organization)")
	}
	req.Orgs.RecordActivity(ctx, req.Caller, action, strings.Join(details, " "), outcome)
}
