package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/sourcegraph/jsonrpc2"
	wire "go.lsp.dev/protocol"
)

// commandPrefix keeps the tools' names apart from the commands of an editor's other servers.
const commandPrefix = "roost."

func (s *session) commands() (names []string) {
	for _, tool := range s.cfg.Handler.Tools {
		if tool.Admits(s.cfg.Handler.Trust) {
			names = append(names, commandPrefix+tool.Name)
		}
	}
	return names
}

// execute runs a tool and returns its JSON form. It shows the text form too, since editors
// throw away the result of a command that a person has chosen.
func (s *session) execute(ctx context.Context, params wire.ExecuteCommandParams) (wire.LSPAny, error) {
	name := strings.TrimPrefix(params.Command, commandPrefix)
	if _, ok := s.cfg.Handler.Tool(name); !ok {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: fmt.Sprintf("unknown command %.80q; the commands are %s", params.Command, strings.Join(s.commands(), ", "))}
	}
	if len(params.Arguments) > 1 {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: "a command takes one argument, the object of its tool's arguments"}
	}
	raw := json.RawMessage("{}")
	if len(params.Arguments) == 1 && string(params.Arguments[0]) != "[]" { // which is how Lua writes an empty table
		raw = json.RawMessage(params.Arguments[0])
	}
	var where struct{ Workspace string }
	if json.Unmarshal(raw, &where) == nil && filepath.IsAbs(where.Workspace) { // the tool says what is wrong with any other
		where.Workspace = canonical(where.Workspace)
	}
	f, err := s.folderOf(where.Workspace)
	if err != nil {
		return nil, err
	}
	outcome, err := f.call(ctx, name, raw)
	if err != nil {
		return nil, err
	}
	s.show(wire.MessageTypeInfo, strings.TrimSpace(outcome.Text))
	return wire.LSPAny(outcome.Structured), nil
}
