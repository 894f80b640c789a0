package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/notes/exchange"
)

func importTool() Tool {
	return Tool{
		Name: "import",
		Description: "Read notes from an export, a folder of Markdown such as Claude Code's memory, or server-memory's JSON lines file. " +
			"It removes nothing, and importing again makes no duplicates.",
		Example: "roost import ../notes",
		Writes:  true,
		Retries: true,
		handler: handle(runImport, importedText),
	}
}

type importArguments struct {
	Path  string         `json:"path" arg:"required" path:"true" doc:"A folder or a file."`
	Scope protocol.Scope `json:"scope" enum:"project,agent,user" doc:"The scope of notes that name none. By default project."`
	forAgent
}

func runImport(ctx context.Context, req request, args importArguments) (protocol.Imported, error) {
	c, err := req.noteAdmin(ctx, args.forAgent)
	if err == nil && args.Agent != "" {
		_, err = req.Agents.Resolve(ctx, args.Agent) // a deleted agent gets no more notes
	}
	if err != nil {
		return protocol.Imported{}, err
	}
	path, err := req.absolute(args.Path)
	if err != nil {
		return protocol.Imported{}, err
	}
	return exchange.Import(ctx, req.Notes, c, path, args.Scope)
}

func importedText(imported protocol.Imported) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s added, %d updated, %d already here\n", count(imported.Added, "note"), imported.Updated, imported.Unchanged)
	shown := fit(page{}, imported.Problems, func(p protocol.Skipped) int { return len(p.Path) + len(p.Reason) })
	for _, problem := range shown {
		fmt.Fprintf(&b, "%s: %s\n", oneLine(problem.Path), problem.Reason)
	}
	if rest := len(imported.Problems) - len(shown); rest > 0 {
		fmt.Fprintf(&b, "%s; --json lists all\n", count(rest, "more problem"))
	}
	return b.String()
}
