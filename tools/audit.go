package tools

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
)

type auditArguments struct {
	Org string `json:"org" arg:"positional" doc:"Only this organization's entries."`
	page
}

func auditTool() Tool {
	return Tool{
		Name:        "audit",
		Description: "List organizations' bindings, launches, service calls, changes to notes, messages and refusals, newest first.",
		Example:     "roost audit acme",
		handler:     handle(audit, auditText),
	}
}

func audit(ctx context.Context, req request, args auditArguments) (protocol.Audit, error) {
	log, err := req.Orgs.Audit(ctx, args.Org, args.Offset, args.size(100))
	log.Entries = fit(args.page, log.Entries, func(e protocol.AuditEntry) int { return len(auditRow(e)) })
	return log, err
}

func auditText(log protocol.Audit) string {
	if log.Total == 0 {
		return "the audit log has no such entries"
	}
	var b strings.Builder
	for _, entry := range log.Entries {
		fmt.Fprintln(&b, auditRow(entry))
	}
	writeRest(&b, log.Offset, len(log.Entries), log.Total)
	return b.String()
}

func auditRow(e protocol.AuditEntry) string {
	words := []string{time.UnixMilli(e.AtMS).UTC().Format(time.RFC3339), string(e.Action), protocol.InstanceName(e.Org, e.Instance), e.RunID, e.Service, e.Detail}
	if e.Refusal != nil {
		words = append(words, "refused:", e.Refusal.Error())
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}
