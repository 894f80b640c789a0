package accuracy

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// The targets of [Coverage], as shares.
const (
	mostSilent  = 0.02
	leastLinked = 0.92
)

// CoverageOptions say what [Coverage] measures.
type CoverageOptions struct {
	Roost        string
	Repositories []string
	Seed         uint64
	Functions    int
	// Codegraph measures the peer too, and Reveal lists each line that roost has no edge near.
	Codegraph, Reveal bool
}

// A tally counts one tool's answers.
type tally struct {
	answers, silent int
	lines, linked   int
}

// An answer has the files in which a tool found edges, and those in which it says that there may be more.
type answer struct{ edges, unresolved map[string]bool }

// add counts an answer, and returns the uses in files for which it has no edge.
func (t *tally) add(f rareFunction, a answer) (unlinked []sample.Site) {
	unlinked = slices.DeleteFunc(slices.Clone(f.uses), func(use sample.Site) bool { return a.edges[use.Path] })
	t.answers, t.lines, t.linked = t.answers+1, t.lines+len(f.uses), t.linked+len(f.uses)-len(unlinked)
	if slices.ContainsFunc(unlinked, func(use sample.Site) bool { return a.leavesOut(f, use) }) {
		t.silent++
	}
	return unlinked
}

// leavesOut reports whether nothing in an answer leads to the file of a use. Every answer names the definition's.
func (a answer) leavesOut(f rareFunction, use sample.Site) bool {
	return !a.edges[use.Path] && !a.unresolved[use.Path] && use.Path != f.definition.Path
}

func (t tally) shares() (silent, linked float64) {
	return float64(t.silent) / float64(t.answers), float64(t.linked) / float64(t.lines)
}

func (t tally) plus(u tally) tally {
	return tally{t.answers + u.answers, t.silent + u.silent, t.lines + u.lines, t.linked + u.linked}
}

// Coverage compares the references of functions with rare names to a search for the whole
// word. Its targets are for all the repositories together.
func Coverage(ctx context.Context, folder *work.Folder, options CoverageOptions, out io.Writer) (err error) {
	if options.Roost, err = folder.Roost(ctx, options.Roost); err != nil {
		return err
	}
	rows := [][]string{{"Repository", "Functions", "Using lines", "Silent: roost", "codegraph", "In files with edges: roost", "codegraph"}}
	row := func(name string, roost, peer tally) {
		silent, linked := roost.shares()
		peerSilent, peerLinked := peer.shares()
		rows = append(rows, []string{
			name, fmt.Sprint(roost.answers), fmt.Sprint(roost.lines),
			markdown.Percentage(silent), markdown.Percentage(peerSilent), markdown.Percentage(linked), markdown.Percentage(peerLinked),
		})
	}
	var allRoost, allPeer tally
	for _, given := range options.Repositories {
		repository, err := folder.Corpus(ctx, given)
		if err != nil {
			return err
		}
		roost, peer, err := cover(ctx, folder, repository, options, out)
		if err != nil {
			return fmt.Errorf("%s: %w", given, err)
		}
		row(filepath.Base(repository), roost, peer)
		allRoost, allPeer = allRoost.plus(roost), allPeer.plus(peer)
	}
	row("all", allRoost, allPeer)
	silent, linked := allRoost.shares()
	folder.Targets.Judge(silent <= mostSilent, "at most %s silent", markdown.Percentage(mostSilent))
	folder.Targets.Judge(linked >= leastLinked, "at least %s in files with edges", markdown.Percentage(leastLinked))
	_, err = fmt.Fprint(out, markdown.Table(rows))
	return err
}

func cover(ctx context.Context, folder *work.Folder, repository string, options CoverageOptions, out io.Writer) (roost, peer tally, err error) {
	var functions []rareFunction
	err = folder.WithSandbox(ctx, repository, func(ctx context.Context, sandbox work.Sandbox) error {
		if functions, err = drawRare(ctx, sandbox, options.Seed, options.Functions); err != nil {
			return err
		}
		client, err := contestant.Connect(ctx, sandbox, contestant.Roost{Binary: options.Roost}.ServeJSON(sandbox))
		if err != nil {
			return err
		}
		for _, f := range functions {
			a, err := roostReferences(client, f)
			if err != nil {
				return err
			}
			for _, use := range roost.add(f, a) {
				if options.Reveal {
					fmt.Fprintf(out, "%s: %s:%d silent=%t defined at %s:%d\n", f.name, use.Path, use.Line, a.leavesOut(f, use), f.definition.Path, f.definition.Line)
				}
			}
		}
		return nil
	})
	if err != nil || !options.Codegraph {
		return roost, peer, err
	}
	index, err := indexWithCodegraph(ctx, folder, repository)
	for _, f := range functions {
		a := answer{edges: map[string]bool{}}
		for _, node := range index[f.definition.Path] {
			for _, caller := range node.Callers {
				a.edges[caller.Path] = a.edges[caller.Path] || lastName(node.Name) == f.name
			}
		}
		peer.add(f, a)
	}
	return roost, peer, err
}

// roostReferences gives an empty answer if roost does not know the function, or takes its line for another's.
func roostReferences(client *mcp.Client, f rareFunction) (answer, error) {
	a := answer{map[string]bool{}, map[string]bool{}}
	result, err := client.Call(mcp.Call{Tool: "trace", Arguments: mcp.Object{
		"symbol": fmt.Sprintf("%s:%d", f.definition.Path, f.definition.Line), "relation": protocol.References, "limit": 1000,
	}})
	if err != nil || result.Refused {
		return a, err
	}
	var trace protocol.Trace
	if err := json.Unmarshal(result.Structured, &trace); err != nil || lastName(trace.Symbol) != f.name {
		return a, err
	}
	for _, edge := range trace.Edges {
		a.edges[edge.Path] = true
	}
	for _, site := range trace.UnresolvedSites {
		a.unresolved[site.Path] = true
	}
	return a, nil
}
