package routing

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// everything is a limit that leaves no row out.
const everything = 10_000

func askRoost(ctx context.Context, sandbox work.Sandbox, binary string, truth *table) (*table, error) {
	client, err := contestant.Connect(ctx, sandbox, contestant.Roost{Binary: binary}.ServeJSON(sandbox))
	if err != nil {
		return nil, err
	}
	var listed protocol.Routes
	if err := client.Decode(mcp.Call{Tool: "routes"}, &listed); err != nil {
		return nil, err
	}
	t, traced := newTable(), map[string]bool{}
	for _, r := range listed.Routes {
		t.Routes = append(t.Routes, route{r.Method, r.Pattern, handler(r.Handler), r.Path})
		symbol := r.Handler
		if r.Inline {
			symbol = r.Method + " " + r.Pattern
		}
		var trace protocol.Trace
		if !traced[symbol] && client.Decode(mcp.Call{Tool: "trace", Arguments: mcp.Object{"symbol": symbol, "limit": everything}}, &trace) == nil { // a refusal ties nothing
			for _, e := range slices.DeleteFunc(trace.Edges, func(e protocol.Edge) bool { return e.Route == "" }) {
				site := fmt.Sprint(e.Path, ":", e.Line)
				t.Requests[site] = append(t.Requests[site], handler(r.Handler))
			}
		}
		traced[symbol] = true
	}
	for h := range truth.Tests {
		var impact protocol.Impact
		if err := client.Decode(mcp.Call{Tool: "impact", Arguments: mcp.Object{"symbol": h, "limit": everything}}, &impact); err != nil {
			return nil, err
		}
		t.Tests[h] = nil
		for _, test := range impact.Tests {
			t.Tests[h] = append(t.Tests[h], test.ID)
		}
	}
	return t, nil
}

//go:embed codegraph.js
var codegraphScript string

func askCodegraph(ctx context.Context, folder *work.Folder, sandbox work.Sandbox) (*table, error) {
	t := newTable()
	binary, err := folder.Codegraph(ctx)
	if err != nil {
		return t, err
	}
	out, err := contestant.Codegraph{Binary: binary}.Query(ctx, sandbox, codegraphScript)
	if err != nil {
		return t, err
	}
	return t, json.Unmarshal(out, t)
}
