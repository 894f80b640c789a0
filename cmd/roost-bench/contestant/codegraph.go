package contestant

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"

	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// codegraphRow matches a search's `path:line` and a caller's `- name (kind) - path:line`.
var codegraphRow = regexp.MustCompile(`(?m)^(?:- .* - )?(\S+):(\d+)`)

// Codegraph is the npm package @colbymchenry/codegraph.
type Codegraph struct{ Binary string }

// Name implements Server.
func (Codegraph) Name() string { return CodegraphName }

// Reads implements Server.
func (Codegraph) Reads(sample.Language) bool { return true }

// Index implements Indexer.
func (c Codegraph) Index(sandbox work.Sandbox) process.Command {
	return c.command(sandbox, "init", "-y", sandbox.Checkout)
}

// Query indexes the checkout, and returns what a script for Node prints of the index.
func (c Codegraph) Query(ctx context.Context, sandbox work.Sandbox, script string) ([]byte, error) {
	// The Node that it brings has SQLite built in.
	nodes, _ := filepath.Glob(filepath.Join(c.Binary, "../../@colbymchenry/codegraph-*/node"))
	if len(nodes) == 0 {
		return nil, fmt.Errorf("%s has no Node beside it", c.Binary)
	}
	if _, err := c.Index(sandbox).Output(ctx); err != nil {
		return nil, err
	}
	return sandbox.Command([]string{nodes[0], "-e", script}).Output(ctx)
}

// Serve implements Server.
func (c Codegraph) Serve(sandbox work.Sandbox) process.Command {
	return c.command(sandbox, "serve", "--mcp")
}

// IndexPath implements Server.
func (Codegraph) IndexPath(sandbox work.Sandbox) string {
	return filepath.Join(sandbox.Checkout, ".codegraph")
}

// Lookup implements Server.
func (Codegraph) Lookup(_ work.Sandbox, d sample.Definition) Request {
	return codegraphRequest("codegraph_search", mcp.Object{"query": d.Name})
}

// Callers implements Server.
func (Codegraph) Callers(_ work.Sandbox, d sample.Definition) Request {
	return codegraphRequest("codegraph_callers", mcp.Object{"symbol": d.Qualified(), "file": d.Path})
}

// AllCallers implements Server.
func (c Codegraph) AllCallers(sandbox work.Sandbox, d sample.Definition) Request {
	return c.Callers(sandbox, d).withLongPage()
}

// Locate implements Locator. The answer shows the source of some files, and lists more.
func (Codegraph) Locate(query string) Request {
	files := regexp.MustCompile("(?m)^(?:\\*\\*`|- )([^\\s`:]+)(?:`\\*\\*|: )()")
	return Request{mcp.Call{Tool: "codegraph_explore", Arguments: mcp.Object{"query": query}}, func(text string) []sample.Site {
		return sitesIn(files, text)
	}}
}

// Brief implements Locator.
func (c Codegraph) Brief(task string) Request { return c.Locate(task) }

func (c Codegraph) command(sandbox work.Sandbox, args ...string) process.Command {
	return sandbox.Command(append([]string{c.Binary}, args...),
		"DO_NOT_TRACK=1", "CODEGRAPH_TELEMETRY=0", "CODEGRAPH_NO_UPDATE_CHECK=1", "CODEGRAPH_NO_DOWNLOAD=1",
		"CODEGRAPH_MCP_TOOLS=explore,search,callers")
}

func codegraphRequest(tool string, arguments mcp.Object) Request {
	return Request{mcp.Call{Tool: tool, Arguments: arguments}, func(text string) []sample.Site {
		return sitesIn(codegraphRow, text)
	}}
}
