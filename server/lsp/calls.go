package lsp

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	wire "go.lsp.dev/protocol"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
)

// arguments are those of the tools that the server calls by itself.
type arguments struct {
	Workspace string            `json:"workspace,omitempty"`
	Path      string            `json:"path,omitempty"`
	Line      int               `json:"line,omitempty"`
	Column    int               `json:"column,omitempty"`
	Symbol    string            `json:"symbol,omitempty"`
	To        string            `json:"to,omitempty"`
	Query     string            `json:"query,omitempty"`
	About     []string          `json:"about,omitempty"`
	Relation  protocol.Relation `json:"relation,omitempty"`
	Explain   bool              `json:"explain,omitempty"`
}

func (a arguments) encode() []byte {
	encoded, _ := json.Marshal(a) // plain data always encodes
	return encoded
}

// call runs a tool at the folder's owner. A refusal is an error.
func (f *folder) call(ctx context.Context, name string, arguments json.RawMessage) (mcpserver.Outcome, error) {
	tool, ok := f.session.cfg.Handler.Tool(name)
	if !ok {
		return mcpserver.Outcome{}, protocol.Refuse(protocol.NotFound, "there is no tool %.80q", name)
	}
	call := mcpserver.NewCall(tool, arguments)
	call.Client = f.session.client.name()
	reply, err := f.link.Call(ctx, call, func([]byte) {})
	if ctx.Err() != nil {
		return mcpserver.Outcome{}, ctx.Err()
	} else if err != nil {
		return mcpserver.Outcome{}, err
	}
	outcome, err := mcpserver.ReadReply(reply)
	if err != nil || !outcome.Refused {
		return outcome, err
	}
	refusal := new(protocol.Refusal)
	if err := json.Unmarshal(outcome.Structured, refusal); err != nil {
		return outcome, err
	}
	return outcome, refusal
}

// ask returns a tool's result, and shows the messages that came with it.
func ask[R any](ctx context.Context, f *folder, tool string, args arguments) (result R, err error) {
	outcome, err := f.call(ctx, tool, args.encode())
	if err != nil {
		return result, err
	}
	var extra struct{ News []string }
	if bytes.Contains(outcome.Structured, []byte(`"news":[`)) && json.Unmarshal(outcome.Structured, &extra) == nil {
		for _, line := range extra.News {
			f.session.show(wire.MessageTypeInfo, line)
		}
	}
	return result, json.Unmarshal(outcome.Structured, &result)
}

// askAbout is ask for a tool that takes a file. Where roost knows nothing of the file or
// the position, the result is empty: an editor asks about all that it has open, and may have
// another server that does know.
func askAbout[R any](ctx context.Context, s *session, about file, tool string, args arguments) (result R, err error) {
	if about.path == "" {
		return result, nil
	}
	f, err := s.folderOf(about.path)
	if err == nil {
		args.Path, args.Workspace = about.path, about.dir()
		result, err = ask[R](ctx, f, tool, args)
	}
	if err != nil && slices.Contains([]protocol.Code{protocol.NotFound, protocol.Forbidden, protocol.NoWorkspace}, protocol.AsRefusal(err).Code) {
		return result, nil
	}
	return result, err
}
