package tools

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/notes/exchange"
)

func exportTool() Tool {
	return Tool{
		Name:        "export",
		Description: "Write notes to a folder as Markdown, with their history. import reads them back.",
		Example:     "roost export ../notes --scope project",
		Writes:      true,
		Retries:     true,
		handler:     handle(runExport, exportedText),
	}
}

type exportArguments struct {
	Dir   string         `json:"dir" arg:"required" path:"true" doc:"The folder, which is made if need be."`
	Scope protocol.Scope `json:"scope" enum:"project,agent,user" doc:"Only this scope."`
	forAgent
}

func runExport(ctx context.Context, req request, args exportArguments) (protocol.Exported, error) {
	c, err := req.noteAdmin(ctx, args.forAgent)
	if err != nil {
		return protocol.Exported{}, err
	}
	dir, err := req.absolute(args.Dir)
	if err != nil {
		return protocol.Exported{}, err
	}
	return exchange.Export(ctx, req.Notes, c, dir, args.Scope)
}

// absolute reads a relative path from the caller's workspace.
func (r request) absolute(path string) (string, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Caller.Workspace, path)
	}
	if !filepath.IsAbs(path) {
		return "", protocol.Refuse(protocol.NoWorkspace, "no workspace is known for %.200q to start from; give an absolute path", path)
	}
	return filepath.Clean(path), nil
}

func exportedText(e protocol.Exported) string {
	text := fmt.Sprintf("wrote %s to %s", count(e.Notes, "note"), e.Dir)
	if e.Removed > 0 {
		text += fmt.Sprintf("; removed %s of forgotten or retitled notes", count(e.Removed, "file"))
	}
	return text + "\n"
}
