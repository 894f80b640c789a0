package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/chains"
	"github.com/roost/roost/state/code/graph"
)

// A page has usualChains chains unless the caller sets a limit. They have at most longestChain
// calls unless it sets a depth.
const usualChains, longestChain = 5, 50

func (t tracer) addChains(ctx context.Context, from graph.Symbol) error {
	to, err := t.Find(t.args.To)
	if err != nil {
		return err
	}
	found, err := chains.Between(ctx, t.Snapshot, from, to, cmp.Or(t.args.Depth, longestChain), t.args.Tests.Keeps)
	if err != nil {
		return err
	}
	t.result.To, t.result.Total, t.result.Searched, t.result.Paths = to.ID(), found.Total, found.Searched, [][]protocol.Edge{}
	if found.Total == 0 {
		return t.addUnresolved(found.Unresolved)
	}
	skip, left := t.args.Offset, t.args.budget(t.args.page)
	for chain := range found.All() {
		if len(t.result.Paths) == t.args.size(usualChains) || left < 0 || t.args.Offset >= found.Total || ctx.Err() != nil {
			break
		}
		if skip--; skip >= 0 {
			continue
		}
		edges, err := describeEdges(t.Snapshot, chain, t.args.Context)
		if err != nil {
			return err
		}
		for i := range edges { // they were found from the callee's side
			edges[i].ID, edges[i].Of = chain[i].Of.ID(), edges[i].ID
			left -= hitSizes()(edgeHit(edges[i]))
		}
		t.result.Paths = append(t.result.Paths, edges)
	}
	return ctx.Err()
}

// writeChains writes each chain as the names along it, and then the sites that no earlier
// chain had.
func writeChains(b *strings.Builder, t protocol.Trace) {
	fmt.Fprintf(b, "shortest chains of calls from %s to %s: %d\n", t.Symbol, t.To, t.Total)
	written := map[protocol.Edge]bool{}
	for _, chain := range t.Paths {
		b.WriteString(nameIn(chain[0].Path, chain[0].Of))
		for _, e := range chain {
			b.WriteString(" → " + e.ID[strings.LastIndexByte(e.ID, '#')+1:])
		}
		b.WriteByte('\n')
		for i, r := range edgeRows(chain) {
			if r.ID = chain[i].Of; !written[chain[i]] {
				written[chain[i]] = true
				writeRows(b, []row{r}, "  ")
			}
		}
	}
	writeRest(b, t.Offset, len(t.Paths), t.Total)
	if t.Searched > 0 {
		fmt.Fprintf(b, "there may be one of more than %s, which was not looked for\n", count(t.Searched, "call"))
	}
}
