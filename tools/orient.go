package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/briefing"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/impact"
	"github.com/roost/roost/state/code/overview"
	"github.com/roost/roost/state/code/search"
)

// The bytes of the budget for other worktrees, for the lines of grep, and for those in tests.
const peersShare, matchesShare, testMatchesShare = 700, 1700, 600

func orientTool() Tool {
	return Tool{
		Name:        "orient",
		Description: "Call first. With a task, returns the code to change, with its callers, templates, the files that change with it, notes and tests. Without, a map of the project.",
		Example:     "roost orient 'sessions expire too early'",
		Everyday:    true,
		CodeOnly:    true,
		handler:     handle(runOrient, orientationText),
	}
}

type orientArguments struct {
	Task      string `json:"task" long:"true" arg:"positional" doc:"Your task, or a whole bug report."`
	Grep      string `json:"grep" doc:"With task: a regex of your guesses, such as likelyName|ui text|FileName. Its lines come too, and a wrong guess costs little."`
	FilesOnly bool   `json:"files_only" doc:"Name the likely files and lines without their source, in a fifth of the bytes."`
	inWorkspace
}

func runOrient(ctx context.Context, req request, args orientArguments) (result protocol.Orientation, err error) {
	task := strings.TrimSpace(args.Task)
	if task == "" && args.Grep != "" {
		return result, protocol.Refuse(protocol.BadArgument, "grep goes with a task; search with mode regex finds lines alone")
	}
	view, err := req.view(args.Workspace)
	if err != nil {
		return result, err
	}
	lookup := req.lookUpNotes(view)
	err = view.Query(ctx, func(s *graph.Snapshot) (err error) {
		if task != "" {
			result, err = orientTo(ctx, s, briefing.Task{Query: search.Query{Text: task, History: req.history(view)}, Regex: args.Grep, FilesOnly: args.FilesOnly})
		}
		if task == "" || err == nil && len(result.Symbols) == 0 {
			matches, testMatches := result.Matches, result.TestMatches
			result, err = overview.Of(ctx, s)
			result.Unmatched, result.Matches, result.TestMatches = task != "", matches, testMatches
		}
		if err == nil {
			result.Workspace, result.Files = req.shown(view.Root()), len(s.Files())
			result.Annotations, err = annotate(lookup, s, symbolsOf(s, result.Symbols)...)
		}
		return err
	})
	if result.Peers = []protocol.Peer{}; err != nil || req.Peers.Alone(view.Root()) {
		return result, err
	}
	worktrees, err := req.worktrees(ctx, view)
	if err != nil {
		return result, err
	}
	others := slices.DeleteFunc(worktrees.Peers(), func(p protocol.Peer) bool { return p.You })
	if task != "" && !result.Unmatched {
		others = changing(others, result.Symbols)
	}
	for i := range others {
		others[i] = abridge(others[i], 3)
	}
	result.Peers, result.PeersTotal = share(page{}, others, peersShare, peerSize), len(others)
	return result, nil
}

// orientTo returns the briefing for a task, with the nearest tests.
func orientTo(ctx context.Context, s *graph.Snapshot, task briefing.Task) (protocol.Orientation, error) {
	result := protocol.Orientation{Areas: []protocol.Area{}}
	b, err := briefing.For(ctx, s, task)
	if err != nil {
		return result, err
	}
	result.Symbols, result.Related, result.CallersTotal, result.FileLines = b.Rows, b.Related, b.CallersTotal, b.FileLines
	result.Doubtful, result.Latest = b.Doubtful, b.Latest
	bytes, testBytes := matchesShare, testMatchesShare
	if task.FilesOnly {
		bytes, testBytes = bytes/2, 0
	}
	if result.Matches, result.MatchesShown = b.Matches, b.MatchesShown; b.Matches != nil {
		fitMatches(result.Matches, bytes)
	}
	if b.TestMatches.Total > 0 {
		result.TestMatches = &b.TestMatches
		fitMatches(result.TestMatches, testBytes)
	}
	if result.Callers, err = describeEdges(s, b.Callers, 0); err != nil {
		return result, err
	}
	for i, e := range b.Callers {
		result.Callers[i].Of = e.Of.ID()
	}
	defined := slices.DeleteFunc(b.Leaders, func(s graph.Symbol) bool { return s.Def == nil })
	reach, err := impact.Near(ctx, s, defined)
	if err != nil {
		return result, err
	}
	result.TestsTotal = len(reach.Tests)
	result.Tests, err = describeSteps(reach, reach.Tests, page{}, testsShare, withoutCode)
	return result, err
}

// fitMatches keeps the rows of grep if all fit in some bytes. A list that must be cut is worth less,
// so it gets half, and the names of the next few files.
func fitMatches(matches *protocol.Hits, bytes int) {
	const namedFiles = 5
	if len(within(bytes, matches.Hits, hitSizes())) < matches.Total-matches.Generated {
		bytes /= 2
	}
	fitHits(matches, bytes)
	matches.LeftOut = first(matches.LeftOut, namedFiles)
}

// symbolsOf returns the definitions and files that some rows stand for.
func symbolsOf(s *graph.Snapshot, hits []protocol.Hit) (symbols []graph.Symbol) {
	for _, hit := range hits {
		symbol := graph.Symbol{File: s.File(hit.Path)}
		if name := nameIn(hit.Path, hit.ID); name != "" {
			symbol.Def = symbol.File.Facts.Def(name)
		}
		symbols = append(symbols, symbol)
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
	if o.AreasTotal > 0 || len(o.Symbols) == 0 {
		if writeAreas(&b, o); len(o.Symbols) > 0 {
			b.WriteString("most used:\n")
		}
		if writeRows(&b, hitRows(o.Symbols), ""); o.Matches != nil {
			writeMatches(&b, o)
		}
	} else {
		writeBriefing(&b, o)
	}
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
	writeRouteGroups(b, o)
}
