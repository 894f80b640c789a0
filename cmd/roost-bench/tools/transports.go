package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/lsp"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/protocol"
)

// A transport calls a tool over stdio, HTTP, the shell or LSP, and returns the answer in
// its usual form there. A refusal is an error.
type transport func(tool string, arguments mcp.Object) (string, error)

type transports [4]transport

// The places of two of the transports.
const stdio, shell = 0, 2

func transportNames() [4]string { return [...]string{"stdio", "HTTP", "shell", "LSP"} }

// openTransports connects as the agent whose token is given, or with none as the user.
func (f *fixture) openTransports(ctx context.Context, token string) (transports, error) {
	bridge, server, credential := f.roost.Serve(f.Sandbox), f.roost.ServeLSP(f.Sandbox), f.bearer
	if token != "" {
		pair := protocol.AgentTokenVariable + "=" + token
		bridge.Env, server.Env = append(bridge.Env, pair), append(server.Env, pair)
		credential = [2]string{protocol.AgentTokenHeader, token}
	}
	client, bridgeErr := contestant.Connect(ctx, f.Sandbox, bridge)
	editor, editorErr := lsp.Start(ctx, f.Sandbox, server, nil)
	return transports{
		func(tool string, arguments mcp.Object) (string, error) {
			return textOf(client.Call(mcp.Call{Tool: tool, Arguments: arguments}))
		},
		func(tool string, arguments mcp.Object) (string, error) {
			request := mcp.Object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": mcp.Call{Tool: tool, Arguments: arguments}}
			reply, err := f.post(ctx, protocol.MCPPath, request, credential)
			if err != nil {
				return "", err
			}
			return textOf(mcp.ReadReply(reply))
		},
		func(tool string, arguments mcp.Object) (string, error) {
			command := bridge
			command.Args = commandLine(f.roost.Binary, tool, arguments)
			out, err := command.Output(ctx)
			if _, exited := errors.AsType[*exec.ExitError](err); exited && tool == "check" && len(out) > 0 {
				err = nil // as it does when it has found a problem
			}
			return string(out), err
		},
		func(tool string, arguments mcp.Object) (string, error) {
			result, err := editor.Execute(ctx, "roost."+tool, arguments)
			return string(result), err
		},
	}, errors.Join(bridgeErr, editorErr)
}

// hookTransports has the shell alone, which is the one way to a hook.
func (f *fixture) hookTransports(ctx context.Context, client string) transports {
	return transports{shell: func(_ string, event mcp.Object) (string, error) {
		command := f.roost.Serve(f.Sandbox)
		command.Args = append(command.Args, "hook", client)
		command.Input, _ = json.Marshal(event) // it holds only plain values
		out, err := command.Output(ctx)
		return string(out), err
	}}
}

func textOf(result mcp.Result, err error) (string, error) {
	if err == nil && result.Refused {
		err = errors.New(result.Text)
	}
	return result.Text, err
}

func commandLine(program, tool string, arguments mcp.Object) []string {
	line := append([]string{program}, strings.SplitN(tool, "_", 2)...)
	for name, value := range arguments {
		values, isList := value.([]string)
		if !isList {
			values = []string{fmt.Sprint(value)}
		}
		for _, value := range values {
			line = append(line, "--"+strings.ReplaceAll(name, "_", "-")+"="+value)
		}
	}
	return line
}

// post sends JSON to the owner, on a connection that stays open.
func (f *fixture) post(ctx context.Context, path string, value any, headers ...[2]string) ([]byte, error) {
	body, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, f.owner.BaseURL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	request.Header.Set(protocol.WorkspaceHeader, url.PathEscape(f.Checkout))
	for _, header := range headers {
		request.Header.Set(header[0], header[1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s: %s", path, response.Status, body)
	}
	return body, err
}
