package org

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/org/service"
)

// callLimit is how long a service has to answer an agent.
const callLimit = 25 * time.Second

// A lease is a run's right to call its services. It ends with this owner, although the
// run's token does not.
type lease struct {
	*Ticket
	run Run
}

// A Call is what an agent asks of a service.
type Call struct {
	Service, Method, Path, Body string
	// Offset is where in a long reply to go on.
	Offset int
}

// Call makes a request with the credential of the caller's run.
func (g *Gate) Call(ctx context.Context, caller protocol.Caller, call Call) (protocol.ServiceReply, error) {
	if !caller.Agent.IsInstance() {
		return protocol.ServiceReply{}, protocol.Refuse(protocol.Forbidden, "service_call is for the run of an organization's instance, whose credential it uses; start one with agent_launch")
	}
	instance, org, _ := strings.Cut(caller.Agent.Name, "@")
	entry := protocol.AuditEntry{Action: protocol.AuditCall, Org: org, Instance: instance, RunID: caller.Run}
	reply, err := g.call(ctx, caller, call, &entry)
	g.record(ctx, entry, err)
	return reply, g.RedactPaths(err)
}

// call fills in the entry as far as it gets.
func (g *Gate) call(ctx context.Context, caller protocol.Caller, call Call, entry *protocol.AuditEntry) (none protocol.ServiceReply, err error) {
	g.mu.Lock()
	l := g.leases[caller.Run]
	g.mu.Unlock()
	if l == nil || l.run.AgentUID != caller.Agent.UID {
		return none, protocol.Refuse(protocol.Forbidden, "this run has ended, or is of an earlier owner or another channel, so it has no credential here; launch the agent again")
	}
	scopes, granted := l.Role.Definition.Services[call.Service]
	if !granted {
		return none, protocol.Refuse(protocol.Forbidden, "this run has no credential for that service; it has: %s", cmp.Or(strings.Join(l.Role.Services(), ", "), "none"))
	}
	entry.Service = call.Service
	held, err := l.credential(ctx, call.Service)
	if err != nil {
		return none, err
	}
	req, err := service.ParseRequest(held.Kind, call.Method, call.Path, call.Body)
	if err != nil {
		return none, err
	}
	if req.Offset = call.Offset; call.Offset < 0 || call.Offset > service.LargestOffset || call.Offset > 0 && req.Method != http.MethodGet {
		return none, protocol.Refuse(protocol.BadArgument, "offset goes only with GET, since the request is sent again, and is from 0 to %d", service.LargestOffset)
	}
	if strings.HasPrefix(req.Path, "/repos/") { // any other might be a path on the host
		entry.Detail = fmt.Sprintf("%.300s", held.Secret.Scrub(req.Method+" "+req.Path))
	}
	if err := service.Permit(held.Kind, req, scopes, l.Role.Limits.Authority); err != nil {
		return none, err
	}
	if req.Method != http.MethodGet {
		sending := *entry
		sending.Action = protocol.AuditSend
		if err := g.log.Add(ctx, sending, nil); err != nil {
			return none, err
		}
	}

	waiting, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	reply, err := held.Fetch(waiting, req)
	if _, lost := l.credential(context.WithoutCancel(ctx), call.Service); lost != nil {
		return none, prefixRefusal("the result is withheld, and the request may have taken effect: ", lost)
	} else if err != nil && req.Method != http.MethodGet {
		return none, prefixRefusal("the request may have taken effect: ", err)
	} else if err != nil {
		return none, err
	}
	entry.Detail += fmt.Sprintf(": %d", reply.Status)
	return reply.ServiceReply, nil
}

// credential returns the run's credential for a service, if the run is alive and that is
// still the one with which it was launched.
func (l *lease) credential(ctx context.Context, name string) (credential, error) {
	select {
	case <-l.run.Ended:
		return credential{}, protocol.Refuse(protocol.Forbidden, "this run has ended")
	default:
	}
	held, err := l.current(ctx, name)
	if err == nil && held.Generation != l.generations[name] {
		err = protocol.Refuse(protocol.CredentialRevoked, "the credential was revoked or replaced after this run was launched")
	}
	return held, prefixRefusal("for "+name+", ", err)
}

// current returns the instance's credential as it is now, which is zero if it was revoked.
// An instance that its organization's file would no longer launch there has none.
func (l *lease) current(ctx context.Context, name string) (credential, error) {
	c, err := l.gate.chart(l.ref.Org)
	if err != nil {
		// The cause may name other organizations.
		return credential{}, protocol.Refuse(protocol.CredentialInvalid, "the organization's file is gone or broken; ask the user")
	}
	if _, err := c.Resolve(l.Instance, l.ref.Workplace); err != nil {
		return credential{}, protocol.Refuse(protocol.CredentialRevoked, "the organization's files no longer let this agent work here; ask the user")
	}
	if l.Own {
		return l.gate.own(c.File, l.Instance, name)
	}
	bindings, err := l.gate.vault.Of(ctx, l.ref.holder())
	if b, bound := bindings[name]; err == nil && bound && b.Revocation == "" {
		return l.gate.bound(c.File, b)
	}
	return credential{}, err
}
