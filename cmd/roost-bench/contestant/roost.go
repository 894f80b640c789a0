package contestant

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"

	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

var (
	// Unresolved uses are indented, and so are not read as answers. A row without a path
	// is in the file of the row above.
	roostRow     = regexp.MustCompile(`(?m)^(|\S*?[^\s\d]\S*?):(\d+)`)
	roostSettled = regexp.MustCompile(`^.* symbols, (settled|working)`)
)

// Roost is roost, reached through its bridge.
type Roost struct{ Binary string }

// Name implements Server.
func (Roost) Name() string { return RoostName }

// Reads implements Server.
func (Roost) Reads(sample.Language) bool { return true }

// Serve implements Server.
func (r Roost) Serve(sandbox work.Sandbox) process.Command {
	return sandbox.Command([]string{r.Binary}, "ROOST_HOME="+roostHome(sandbox))
}

// ServeJSON is Serve with structured results.
func (r Roost) ServeJSON(sandbox work.Sandbox) process.Command {
	command := r.Serve(sandbox)
	command.Args = append(command.Args, "--json")
	return command
}

// ServeLSP is the command that an editor launches.
func (r Roost) ServeLSP(sandbox work.Sandbox) process.Command {
	command := r.Serve(sandbox)
	command.Args = append(command.Args, "lsp")
	return command
}

// IndexPath implements Server.
func (Roost) IndexPath(sandbox work.Sandbox) string {
	return filepath.Join(roostHome(sandbox), "channels", "default", "index.db")
}

// Lookup implements Server.
func (Roost) Lookup(_ work.Sandbox, d sample.Definition) Request {
	return roostRequest("search", mcp.Object{"query": d.Name, "mode": "symbol"})
}

// Callers implements Server.
func (Roost) Callers(_ work.Sandbox, d sample.Definition) Request {
	return roostRequest("trace", mcp.Object{"symbol": d.ID(), "relation": protocol.Callers})
}

// AllCallers implements Server.
func (r Roost) AllCallers(sandbox work.Sandbox, d sample.Definition) Request {
	return r.Callers(sandbox, d).withLongPage()
}

// Locate implements Locator. A page of the default size seldom has fewer than five files.
func (Roost) Locate(query string) Request { return roostRequest("search", mcp.Object{"query": query}) }

// Brief implements Locator.
func (Roost) Brief(task string) Request { return roostRequest("orient", mcp.Object{"task": task}) }

// Search asks for the lines that match.
func (Roost) Search(text sample.Text) Request {
	mode := "text"
	if text.Regex {
		mode = "regex"
	}
	return roostRequest("search", mcp.Object{"query": text.Pattern, "mode": mode})
}

// Settled implements Settler.
func (Roost) Settled(client *mcp.Client) (bool, error) {
	result, err := client.Call(mcp.Call{Tool: "status"})
	if err != nil {
		return false, err
	}
	m := roostSettled.FindStringSubmatch(result.Text)
	if m == nil {
		return false, fmt.Errorf("status does not say whether roost has settled: %s", result.Text)
	}
	return m[1] == "settled", nil
}

func roostHome(sandbox work.Sandbox) string { return filepath.Join(sandbox.Home, ".roost") }

func roostRequest(tool string, arguments mcp.Object) Request {
	return Request{mcp.Call{Tool: tool, Arguments: arguments}, func(text string) []sample.Site {
		sites := sitesIn(roostRow, text)
		for i := 1; i < len(sites); i++ {
			sites[i].Path = cmp.Or(sites[i].Path, sites[i-1].Path)
		}
		return sites
	}}
}
