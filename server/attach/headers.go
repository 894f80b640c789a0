package attach

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch/process"
)

// bearer returns the owner's Authorization header. An agent's token needs none.
func (f *finder) bearer(entry registry.Entry) (string, error) {
	if f.Credentials.Token != "" {
		return "", nil
	}
	token, err := registry.ReadToken(cmp.Or(f.TokenFile, entry.Runtime().TokenFile()))
	return "Bearer " + token, err
}

// headers returns the lines that every request to one owner has.
func (f *finder) headers(host, bearer string) string {
	workspace := f.dir
	if f.Attach != "" && f.Attach != Auto && registry.TooBroad(f.dir, f.Home) {
		workspace = "" // the owner that was named may have a workspace of its own
	}
	uid, run := f.Credentials.UID, f.Credentials.Run
	if f.Credentials.Token != "" {
		uid, run = "", "" // the token tells both, and each header costs every call
	}
	return headerLines([][2]string{
		{"Host", host},
		{"Authorization", bearer},
		{"Accept", "application/json, text/event-stream"},
		{protocol.BridgeHeader, string(f.Format)},
		{protocol.WorkspaceHeader, url.PathEscape(workspace)},
		{protocol.RuntimeRootHeader, url.PathEscape(string(f.OwnRuntime))},
		{protocol.ClientIDHeader, f.clientID},
		{protocol.AgentTokenHeader, url.PathEscape(f.Credentials.Token)},
		{protocol.AgentUIDHeader, url.PathEscape(uid)},
		{protocol.RunHeader, url.PathEscape(run)},
	})
}

// callHeaders returns the lines of one call, for all of its attempts.
func callHeaders(call mcpserver.Call) string {
	var key protocol.WriteKey
	if call.Tool.Retries {
		key = protocol.NewWriteKey(time.Now())
	}
	var environ string
	if call.Tool.Name == protocol.AgentLaunch || call.Tool.Name == protocol.AgentPrompt {
		environ = environHeader()
	}
	return environ + headerLines([][2]string{
		{protocol.ClientHeader, url.PathEscape(protocol.ClientName(call.Client))},
		{protocol.WriteKeyHeader, string(key)},
	})
}

// environHeader returns the line that gives this process's environment to a run.
func environHeader() string {
	return headerLines([][2]string{{protocol.EnvironHeader, base64.StdEncoding.EncodeToString(process.EncodeEnv(os.Environ()))}})
}

// headerLines leaves out the headers that have no value.
func headerLines(headers [][2]string) string {
	var lines strings.Builder
	for _, header := range headers {
		if header[1] != "" {
			lines.WriteString(header[0] + ": " + header[1] + "\r\n")
		}
	}
	return lines.String()
}
