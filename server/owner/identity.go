package owner

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch"
	"github.com/roost/roost/state/launch/process"
	"github.com/roost/roost/state/peers"
)

// A requester is a caller, with what else its transport said of it.
type requester struct {
	protocol.Caller
	format protocol.Format
	// editor marks the registration of an editor.
	editor bool
	// credentials are as the caller gave them, until a token replaces them with what it proves.
	credentials protocol.Credentials
}

// identify settles the requester's trust level. Credentials only ever take rights away from
// the user, and a token that cannot be checked gives none.
func (o *Owner) identify(ctx context.Context, from *requester) error {
	if from.Trust = from.credentials.Claim(); from.Trust != protocol.AsAgent {
		if scope, open := o.env.Runs.Scope(from.credentials.Run); open {
			o.identifyByRun(from, scope)
		} else if from.Trust == protocol.AsAnonymous {
			return protocol.Refuse(protocol.Forbidden, "this process belongs to the run %.40q, which has ended or is another owner's; launch it again, or in a shell of your own unset %s", from.credentials.Run, protocol.RunVariable)
		} else {
			from.Tools = scope.Tools
		}
		return nil
	}
	agent, grant, err := o.env.Agents.Verify(ctx, from.credentials.Token)
	if err != nil {
		return err
	}
	from.Agent, from.credentials = agent, protocol.Credentials{UID: agent.UID, Run: grant.Run}
	from.Run, from.Tools, from.Editable = grant.Run, grant.Tools, grant.Editable
	o.env.Runs.Confirm(grant.Run)
	o.confine(from, grant.Project, grant.Workspace)
	return nil
}

// identifyByRun gives a requester that has no token the limits of its run, so that losing a
// token lifts none.
func (o *Owner) identifyByRun(from *requester, scope launch.Scope) {
	if from.Trust, from.Run = protocol.AsUnproven, scope.RunID; scope.AgentUID == "" {
		from.Trust = protocol.AsAnonymous
	}
	from.Tools, from.credentials = scope.Tools, protocol.Credentials{UID: scope.AgentUID, Run: scope.RunID}
	from.Editable = scope.Editable
	o.confine(from, scope.Project, scope.Workspace)
}

// join counts a requester as connected until leave is called.
func (o *Owner) join(from requester) (leave func()) {
	uncount := o.env.Runs.Register(launch.Client{AgentUID: from.credentials.UID, RunID: from.credentials.Run, Confirmed: from.Trust == protocol.AsAgent})
	if from.Trust == protocol.AsUnproven || o.env.CheckWorkspace(from.Caller) != nil {
		return uncount
	}
	unlist := o.env.Peers.Join(peers.Client{ID: from.ClientID, Agent: from.Agent, Run: from.Run, Workspace: from.Workspace, Editor: from.editor})
	return func() {
		unlist()
		uncount()
	}
}

// mcpHandler returns the MCP handler that lists the tools which such a caller may use.
func (o *Owner) mcpHandler(trust protocol.Trust) mcpserver.Handler {
	f := o.cfg.MCP
	f.Trust = trust
	return f
}

// confine keeps a requester to a project, and puts one that names no folder in workspace.
func (o *Owner) confine(from *requester, project, workspace string) {
	from.Project = project
	if from.Workspace == "" || registry.TooBroad(from.Workspace, o.cfg.Home) {
		from.Workspace = cmp.Or(workspace, project)
	}
}

// parseRequester reads what a request says of its sender.
func parseRequester(header http.Header, format protocol.Format) (from requester, err error) {
	from.format = cmp.Or(protocol.Format(header.Get(protocol.BridgeHeader)), format)
	from.credentials = protocol.Credentials{
		Token: strings.TrimSpace(header.Get(protocol.AgentTokenHeader)),
		UID:   headerText(header, protocol.AgentUIDHeader), Run: headerText(header, protocol.RunHeader),
	}
	from.Client = cmp.Or(headerText(header, protocol.ClientHeader), header.Get("User-Agent"))
	from.ClientID = header.Get(protocol.ClientIDHeader)
	if merged := headerText(header, protocol.MergedHeader); merged != "" && json.Unmarshal([]byte(merged), &from.Merged) != nil {
		return requester{}, protocol.Refuse(protocol.BadArgument, "the header %s must hold a result of land", protocol.MergedHeader)
	}
	from.WriteKey = protocol.WriteKey(header.Get(protocol.WriteKeyHeader))
	if from.WriteKey != "" {
		if _, ok := from.WriteKey.Time(); !ok {
			return requester{}, protocol.Refuse(protocol.BadArgument, "the header %s must hold the Unix time as 12 hex digits, a dash, and 16 to 64 random characters", protocol.WriteKeyHeader)
		}
	}
	if encoded := header.Get(protocol.EnvironHeader); encoded != "" {
		environ, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			return requester{}, protocol.Refuse(protocol.BadArgument, "the header %s must hold base64", protocol.EnvironHeader)
		}
		from.Environ = process.DecodeEnv(environ)
	}
	if from.Workspace, err = headerPath(header, protocol.WorkspaceHeader); err != nil {
		return requester{}, err
	}
	from.RuntimeRoot, err = headerPath(header, protocol.RuntimeRootHeader)
	return from, err
}

// headerText takes a value that is not percent-encoded as it is.
func headerText(header http.Header, name string) string {
	text := header.Get(name)
	if decoded, err := url.PathUnescape(text); err == nil {
		text = decoded
	}
	return strings.TrimSpace(text)
}

func headerPath(header http.Header, name string) (string, error) {
	path, err := url.PathUnescape(header.Get(name))
	if err != nil || path != "" && !filepath.IsAbs(path) {
		return "", protocol.Refuse(protocol.BadArgument, "the header %s must hold an absolute path, percent-encoded", name)
	}
	return path, nil
}
