package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/excerpt"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/history"
)

const (
	maxDepth = 10
	// A page has usualEdges edges unless the caller sets a limit.
	usualEdges = 50
	// It has usualSites unresolved uses.
	usualSites = 10
	// Only the first few of the side lists are shown.
	shownUnresolved = 5
	shownNames      = 30
)

func traceTool() Tool {
	return Tool{
		Name: "trace",
		Description: "Follow the code graph from a symbol: each site with its code and the definition at the other end. Set context to edit them without a view. " +
			"Rows are exact unless marked likely. Uses that could not be placed are counted as unresolved, so none means none.",
		Example:  "roost trace DB.Close --relation callers",
		Everyday: true,
		CodeOnly: true,
		handler:  handle(runTrace, traceText),
	}
}

type traceArguments struct {
	Symbol   string            `json:"symbol" arg:"required" doc:"Name, Type.Name, path#Name, path:line or GET /url. For importers also a file, folder or module."`
	Relation protocol.Relation `json:"relation" enum:"callers,callees,references,implementations,importers,history" doc:"callers by default, or references for what is never called, such as a field; history gives its commits."`
	To       string            `json:"to" doc:"Another symbol: gives the shortest chains of calls to it."`
	Depth    int               `json:"depth" doc:"Steps to follow, up to 10."`
	sites
	page
	inWorkspace
}

func runTrace(ctx context.Context, req request, args traceArguments) (result protocol.Trace, err error) {
	switch {
	case args.Depth > maxDepth:
		return result, protocol.Refuse(protocol.BadArgument, "depth is %d, and the limit is %d", args.Depth, maxDepth)
	case args.To != "" && args.Relation != "" && args.Relation != protocol.Callees:
		return result, protocol.Refuse(protocol.BadArgument, "to follows the calls that lead from symbol to it, so leave out relation %s", args.Relation)
	case args.To != "":
		args.Relation = protocol.Callees
	}
	chosen := args.Relation != ""
	args.Relation = cmp.Or(args.Relation, protocol.Callers)
	view, err := req.view(args.Workspace)
	if err = cmp.Or(err, args.check()); err != nil {
		return result, err
	}
	err = req.buffers().Query(ctx, view, func(s *graph.Snapshot) error {
		find := s.Find
		if args.Relation == protocol.Importers {
			find = s.FindModule
		}
		symbol, err := find(args.Symbol)
		result = protocol.Trace{Relation: args.Relation, Edges: []protocol.Edge{}, Offset: args.Offset}
		t := tracer{s, args, &result}
		if dir := t.folderOfHistory(); dir != "" && isNotFound(err) {
			result.Symbol = dir
			return t.addCommits(func(limit int) (protocol.CommitLog, error) { return history.OfFolder(ctx, view, dir, limit) })
		} else if isNotFound(err) && args.Relation != protocol.Importers {
			return t.addDependencyUses(ctx, req.dependencies(s, args.Workspace), err)
		} else if err != nil {
			return err
		}
		switch result.Symbol = symbol.ID(); {
		case args.To != "":
			return t.addChains(ctx, symbol)
		case args.Relation == protocol.Commits:
			return t.addCommits(func(limit int) (protocol.CommitLog, error) { return history.OfSymbol(ctx, view, s, symbol, limit) })
		}
		if err := t.addEdges(ctx, symbol); err != nil {
			return err
		}
		if !chosen && result.OtherReferences > 0 && symbol.Def != nil && !symbol.Def.Kind.Callable() {
			t.args.Relation, result.Relation, result.OtherReferences = protocol.References, protocol.References, 0
			if err := t.addEdges(ctx, symbol); err != nil {
				return err
			}
		}
		if err := t.addUsers(ctx, req, view, symbol); err != nil {
			return err
		}
		return t.addCrossings(ctx, req, view, symbol)
	})
	return result, err
}

// A tracer fills in the result of one trace.
type tracer struct {
	*graph.Snapshot
	args   traceArguments
	result *protocol.Trace
}

func (t tracer) addEdges(ctx context.Context, symbol graph.Symbol) error {
	trace, err := t.follow(ctx, symbol)
	if err != nil {
		return err
	}
	if t.result.Serves, err = describeRoutes(t.Snapshot, first(trace.Served, shownUnresolved)); err != nil {
		return err
	}
	t.result.ServesTotal = len(trace.Served)
	if t.args.Relation == protocol.Importers && symbol.File.IsCode() {
		t.result.Symbol = t.Module(symbol.File)
	}
	return t.addTrace(trace)
}

func (t tracer) follow(ctx context.Context, symbol graph.Symbol) (*graph.Trace, error) {
	if route, err := t.Serving(ctx, t.args.Symbol); err != nil {
		return nil, err
	} else if route != nil {
		return t.TraceRoute(ctx, route, t.args.Relation, max(t.args.Depth, 1))
	}
	return t.Trace(ctx, symbol, t.args.Relation, max(t.args.Depth, 1))
}

func (t tracer) addTrace(trace *graph.Trace) (err error) {
	args, result := t.args, t.result
	edges := slices.DeleteFunc(trace.Edges, func(e graph.Edge) bool {
		if args.Relation == protocol.Callees && e.Other().Def != nil {
			return !args.Tests.Keeps(e.Other().File, int(e.Other().Def.At))
		}
		return !args.Tests.Keeps(e.File, e.At)
	})
	result.Total, result.Unparsed = len(edges), first(trace.Unparsed, shownUnresolved)
	if len(trace.Edges) == 0 {
		result.OtherReferences = trace.Mentions
	}
	result.External, result.ExternalTotal = first(trace.External, shownNames), len(trace.External)
	if result.Edges, err = describeEdges(t.Snapshot, window(args.page, edges, usualEdges), args.Context); err != nil {
		return err
	}
	t.fitEdges()
	result.LeftOut = leftOut(nil, countFiles(edges[min(args.Offset, len(edges)):][len(result.Edges):], func(e graph.Edge) *graph.File { return e.File }))
	return t.addUnresolved(trace.Unresolved)
}

func (t tracer) fitEdges() {
	size := hitSizes()
	t.result.Edges = within(t.args.budget(t.args.page), t.result.Edges, func(e protocol.Edge) int { return size(edgeHit(e)) + len(e.Via) + len(e.Route) + len(e.Of) })
}

// countFiles counts the sites in each of their first files.
func countFiles[T any](sites []T, fileOf func(T) *graph.File) (files []protocol.FileCount) {
	const most = 100
	index := map[*graph.File]int{}
	for _, site := range sites {
		f := fileOf(site)
		if i, ok := index[f]; ok {
			files[i].Count++
		} else if len(files) < most {
			index[f], files = len(files), append(files, protocol.FileCount{Path: f.Path, Count: 1})
		}
	}
	return files
}

func (t tracer) addUnresolved(sites []graph.Position) error {
	sites = slices.DeleteFunc(sites, func(p graph.Position) bool { return !t.args.Tests.Keeps(p.File, p.At) })
	t.result.Unresolved = len(sites)
	var hits []protocol.Hit
	for _, site := range first(sites, t.args.size(usualSites)) {
		hit, err := describeSite(t.Snapshot, site, t.args.Context)
		if err != nil {
			return err
		}
		hits = append(hits, hit)
	}
	t.result.UnresolvedSites = within(t.args.budget(t.args.page)/4, hits, hitSizes())
	t.result.UnresolvedLeftOut = leftOut(nil, countFiles(sites[len(t.result.UnresolvedSites):], func(p graph.Position) *graph.File { return p.File }))
	return nil
}

// describeSite returns the row of a site, with context lines on each side.
func describeSite(s *graph.Snapshot, site graph.Position, context int) (protocol.Hit, error) {
	text, err := s.Text(site.File)
	if err != nil {
		return protocol.Hit{}, err
	}
	hit := site.File.Around(site.At).Hit(text, site.At)
	if context > 0 {
		hit.Passage = excerpt.Around(text, site.At, hit.Line, context, context)
	}
	return hit, nil
}

func describeEdges(s *graph.Snapshot, edges []graph.Edge, context int) ([]protocol.Edge, error) {
	described := make([]protocol.Edge, len(edges))
	for i, e := range edges {
		site, err := describeSite(s, e.Position, context)
		if err != nil {
			return nil, err
		}
		described[i] = protocol.Edge{
			ID: e.Other().ID(), Path: site.Path, Line: site.Line, Text: site.Text, Passage: site.Passage, Certainty: protocol.Exact, Via: e.Via, Value: e.Value,
		}
		if e.Likely {
			described[i].Certainty = protocol.Likely
		}
		if e.Route != nil {
			described[i].Route = e.Route.String()
		}
		if e.Depth > 1 {
			described[i].Depth, described[i].Of = e.Depth, e.Of.ID()
		}
	}
	return described, nil
}

func edgeHit(e protocol.Edge) protocol.Hit {
	return placed(protocol.Hit{Path: e.Path, Line: e.Line, ID: e.ID, Text: e.Text, Folded: protocol.Folded{Passage: e.Passage}, Workspace: e.Workspace})
}

func edgeRows(edges []protocol.Edge) []row {
	rows := make([]row, len(edges))
	for i, e := range edges {
		var marks []string
		if e.Certainty == protocol.Likely {
			marks = append(marks, "likely")
		}
		if e.Value {
			marks = append(marks, "as a value")
		}
		if e.Route != "" {
			marks = append(marks, e.Route)
		}
		if e.Via != "" {
			marks = append(marks, "via "+e.Via)
		}
		if e.Depth > 1 {
			marks = append(marks, fmt.Sprintf("step %d, from %s", e.Depth, e.Of))
		}
		rows[i] = row{edgeHit(e), marks}
	}
	return rows
}

func traceText(t protocol.Trace) string {
	var b strings.Builder
	switch {
	case t.To != "":
		writeChains(&b, t)
	case t.Relation == protocol.Commits:
		writeCommits(&b, t)
	default:
		fmt.Fprintf(&b, "%s of %s: %d\n", t.Relation, t.Symbol, t.Total)
		writeServed(&b, t)
		writeRows(&b, edgeRows(t.Edges), "")
		writeRest(&b, t.Offset, len(t.Edges), t.Total)
		writeLeftOut(&b, t.LeftOut, t.Total-t.Offset-len(t.Edges))
	}
	if t.OtherReferences > 0 {
		fmt.Fprintf(&b, "named but not called: %d; relation=references lists them\n", t.OtherReferences)
	}
	writeWorkspaces(&b, t.Workspaces, t.Unsearched)
	if len(t.External) > 0 {
		b.WriteString("outside the checkout: " + someOf(t.External, t.ExternalTotal) + "\n")
	}
	if t.Unresolved > 0 {
		fmt.Fprintf(&b, "unresolved: %s that could not be placed", count(t.Unresolved, "use"))
		if len(t.UnresolvedSites) < t.Unresolved {
			fmt.Fprintf(&b, "; a higher limit lists more than these %d", len(t.UnresolvedSites))
		}
		b.WriteByte('\n')
		writeRows(&b, hitRows(t.UnresolvedSites), "  ")
		writeLeftOut(&b, t.UnresolvedLeftOut, t.Unresolved-len(t.UnresolvedSites))
	}
	if len(t.Unparsed) > 0 {
		fmt.Fprintf(&b, "partial: some files could not be parsed whole, such as %s; status says why\n", strings.Join(t.Unparsed, ", "))
	}
	return b.String()
}
