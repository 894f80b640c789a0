package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/impact"
	"github.com/roost/roost/state/code/overview"
	"github.com/roost/roost/state/code/search"
)

const (
	// A task gets taskSymbols definitions. The first testedSymbols have their tests
	// sought, within testDepth steps.
	taskSymbols, testedSymbols, testDepth = 10, 4, 2
	// peersShare is the bytes of the budget for other worktrees.
	peersShare = 700
)

func orientTool() Tool {
	return Tool{
		Name:        "orient",
		Description: "Call first: the project's areas, entry points and central symbols; or for a task, its definitions, tests, notes and who else is there.",
		Example:     "roost orient 'sessions expire too early'",
		Everyday:    true,
		CodeOnly:    true,
		handler:     handle(runOrient, orientationText),
	}
}

type orientArguments struct {
	Task string `json:"task" long:"true" arg:"positional" doc:"Your task, or a whole bug report."`
	inWorkspace
}

func runOrient(ctx context.Context, req request, args orientArguments) (result protocol.Orientation, err error) {
	view, err := req.view(args.Workspace)
	if err != nil {
		return result, err
	}
	glance, task := req.glance(view), strings.TrimSpace(args.Task)
	err = view.Query(ctx, func(s *graph.Snapshot) (err error) {
		if task != "" {
			result, err = orientTo(ctx, s, task)
		}
		if task == "" || err == nil && len(result.Symbols) == 0 {
			result, err = overview.Of(ctx, s)
			result.Unmatched = task != ""
		}
		if err == nil {
			result.Workspace, result.Files = req.shown(view.Root()), len(s.Files())
			result.Annotations, err = annotate(glance, s, symbolsOf(s, result.Symbols)...)
		}
		return err
	})
	if err != nil {
		return result, err
	}
	roll, err := req.roll(ctx, view)
	if err != nil {
		return result, err
	}
	others := slices.DeleteFunc(roll.Peers(), func(p protocol.Peer) bool { return p.You })
	if task != "" && !result.Unmatched {
		others = changing(others, result.Symbols)
	}
	for i := range others {
		others[i] = abridge(others[i], 3)
	}
	result.Peers, result.PeersTotal = share(page{}, others, peersShare, peerSize), len(others)
	return result, nil
}

// orientTo returns the definitions that matter for a task, and their nearest tests.
func orientTo(ctx context.Context, s *graph.Snapshot, task string) (protocol.Orientation, error) {
	result := protocol.Orientation{Areas: []protocol.Area{}}
	hits, err := search.Run(ctx, s, search.Query{Text: task, Mode: search.Auto, Limit: taskSymbols})
	if err != nil {
		return result, err
	}
	symbols := symbolsOf(s, hits.Hits)
	for _, symbol := range symbols {
		text, err := s.Text(symbol.File)
		if err != nil {
			return result, err
		}
		result.Symbols = append(result.Symbols, symbol.Row(int(symbol.Def.Line), symbol.Header(text)))
	}
	reach, err := impact.OfSymbols(ctx, s, first(symbols, testedSymbols), testDepth)
	if err != nil {
		return result, err
	}
	result.TestsTotal = len(reach.Tests)
	result.Tests, err = describeSteps(reach, reach.Tests, page{}, testsShare)
	return result, err
}

// symbolsOf returns the distinct definitions that some hits are, or are in.
func symbolsOf(s *graph.Snapshot, hits []protocol.Hit) (symbols []graph.Symbol) {
	for _, hit := range hits {
		if hit.ID == "" || hit.ID == hit.Path {
			continue
		}
		f := s.File(hit.Path)
		if symbol := (graph.Symbol{File: f, Def: f.Facts.Def(hit.ID[len(hit.Path)+1:])}); !slices.Contains(symbols, symbol) {
			symbols = append(symbols, symbol)
		}
	}
	return symbols
}

// changing returns the worktrees that change some of the hits or their members, each
// with only those changes.
func changing(others []protocol.Peer, hits []protocol.Hit) (found []protocol.Peer) {
	for _, p := range others {
		p.Changing = slices.DeleteFunc(slices.Clone(p.Changing), func(id string) bool {
			return !slices.ContainsFunc(hits, func(h protocol.Hit) bool { return id == h.ID || strings.HasPrefix(id, h.ID+".") })
		})
		if p.ChangingTotal = len(p.Changing); p.ChangingTotal > 0 {
			found = append(found, p)
		}
	}
	return found
}

func orientationText(o protocol.Orientation) string {
	var b strings.Builder
	if o.Unmatched {
		b.WriteString("no definition matches the task, so here is the whole project\n")
	}
	title := "for this task"
	if o.AreasTotal > 0 || len(o.Symbols) == 0 {
		writeAreas(&b, o)
		title = "most used"
	}
	if len(o.Symbols) > 0 {
		b.WriteString(title + ":\n")
	}
	writeRows(&b, hitRows(o.Symbols), "")
	if o.TestsTotal > 0 {
		fmt.Fprintf(&b, "nearest tests: %d; impact gives all of a symbol's, with a command\n", o.TestsTotal)
	}
	writeDependentRows(&b, o.Tests)
	if o.PeersTotal > 0 {
		fmt.Fprintf(&b, "other worktrees: %d; peers lists all\n", o.PeersTotal)
	}
	for _, p := range o.Peers {
		writePeer(&b, p)
	}
	writeAnnotations(&b, o.Annotations, "SYMBOL")
	return b.String()
}

func writeAreas(b *strings.Builder, o protocol.Orientation) {
	b.WriteString(oneLine(strings.TrimSpace(o.Workspace+", "+count(o.Files, "file")+". "+o.Purpose)) + "\n")
	if len(o.Areas) < o.AreasTotal {
		fmt.Fprintf(b, "the largest %d of %d areas:\n", len(o.Areas), o.AreasTotal)
	}
	for _, area := range o.Areas {
		row := area.Path + "/ (" + count(area.Files, "file") + ")"
		if area.Purpose != "" {
			row += " " + area.Purpose
		}
		if area.Main != nil {
			row += " [" + strings.Join(area.Main, ", ") + "]"
		}
		b.WriteString(oneLine(row) + "\n")
	}
	if o.EntryPoints != nil {
		b.WriteString("entry points: " + someOf(o.EntryPoints, o.EntryPointsTotal) + "\n")
	}
}
