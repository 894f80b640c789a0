// Package contestant knows how to launch roost and each of its peers, how to put a
// question to it, and how to read the lines that its answer cites. Each is run as its
// own documentation says, with default settings, apart from telemetry and update checks.
package contestant

import (
	"context"
	"regexp"
	"strconv"

	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// The contestants' names.
const (
	RoostName     = "roost"
	CodegraphName = "codegraph"
	GoplsName     = "gopls"
	RipgrepName   = "ripgrep"
	ZoektName     = "zoekt"
)

// A Server is a contestant that answers questions about code over MCP.
type Server interface {
	Name() string
	Reads(sample.Language) bool
	// Serve is the command that a client launches.
	Serve(work.Sandbox) process.Command
	// IndexPath is the file or folder that holds the index.
	IndexPath(work.Sandbox) string
	Lookup(work.Sandbox, sample.Definition) Request
	Callers(work.Sandbox, sample.Definition) Request
	// AllCallers is Callers with a page of [sample.LongPage] rows.
	AllCallers(work.Sandbox, sample.Definition) Request
}

// A Locator is a Server that can be asked in words which code something is about. The
// sites of its answer come best first.
type Locator interface {
	Server
	Locate(query string) Request
	// Brief is the one call that returns the code for a task.
	Brief(task string) Request
}

// An Indexer is a Server that needs a command run in each checkout before it can answer.
type Indexer interface {
	Index(work.Sandbox) process.Command
}

// A Settler is a Server that indexes in the background, and says when it has finished.
type Settler interface {
	Settled(*mcp.Client) (bool, error)
}

// A Preparer is a Server that needs files around a checkout which a user would have already.
type Preparer interface {
	Prepare(work.Sandbox) error
}

// A Sharer is a Server whose clients share a daemon only if one is started for them.
type Sharer interface {
	Share(context.Context, work.Sandbox) (Connector, error)
}

// A Connector opens a session about the sandbox's checkout, which ends with the context.
type Connector func(context.Context, work.Sandbox) (*mcp.Client, error)

// A Request is a call, and the way to read the sites out of its default text result.
type Request struct {
	mcp.Call
	Cited func(text string) []sample.Site
}

// withLongPage sets the argument that roost and codegraph both have for that.
func (r Request) withLongPage() Request {
	r.Arguments["limit"] = sample.LongPage
	return r
}

// Connect launches an MCP server in the sandbox and opens a session, which ends with ctx.
func Connect(ctx context.Context, sandbox work.Sandbox, server process.Command) (*mcp.Client, error) {
	stream, err := server.Start(ctx, sandbox.Stderr)
	if err != nil {
		return nil, err
	}
	return mcp.Connect(stream, sandbox.Checkout)
}

// sitesIn reads each match of rows, whose groups are a path and a line, as a site. A row
// with no line gives line 0.
func sitesIn(rows *regexp.Regexp, text string) []sample.Site {
	var sites []sample.Site
	for _, m := range rows.FindAllStringSubmatch(text, -1) {
		line, _ := strconv.Atoi(m[2])
		sites = append(sites, sample.Site{Path: m[1], Line: line})
	}
	return sites
}
