package soak

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/protocol"
)

// everything is a limit that leaves no row out.
const everything = 1000

// question asks what an agent would after an edit, and checks the answers against the files.
func (s *soak) question(c *checkout) error {
	d := pick(s.edits, languages())
	target := d.targetName(s.edits.IntN(targets))
	if err := s.expectCallers(c, d, target); err != nil {
		return err
	}
	var hits protocol.Hits
	err := s.answer(c, "search", mcp.Object{"query": target, "mode": "text", "limit": everything}, &hits, target, func() (sites []string) {
		for _, hit := range hits.Hits {
			sites = append(sites, site(hit.Path, hit.Line))
		}
		return sites
	})
	if err != nil {
		return err
	}
	// These have no truth that is as easily had, but what they keep counts too.
	other := pick(s.edits, []mcp.Call{
		{Tool: "view", Arguments: mcp.Object{"target": target}},
		{Tool: "search", Arguments: mcp.Object{"query": "complete the flags of a command"}},
		{Tool: "orient", Arguments: mcp.Object{"task": "change " + target}},
		{Tool: "recall", Arguments: mcp.Object{"about": []string{target}}},
		{Tool: "impact"},
		{Tool: "peers"},
	})
	return s.tally.answered(otherCalls, c.ask(other.Tool, other.Arguments, new(any)))
}

func (s *soak) expectCallers(c *checkout, d language, target string) error {
	var trace protocol.Trace
	return s.answer(c, "trace", mcp.Object{"symbol": d.hub() + "#" + target, "limit": everything}, &trace, "hub."+target+"(", func() (sites []string) {
		for _, edge := range trace.Edges {
			sites = append(sites, site(edge.Path, edge.Line))
		}
		return sites
	})
}

// answer makes a call whose result should cite just the lines that have a text.
func (s *soak) answer(c *checkout, tool string, arguments mcp.Object, result any, text string, cited func() []string) error {
	if err := c.ask(tool, arguments, result); err != nil {
		return s.tally.answered(rightAnswers, err)
	}
	want, err := c.lines(text)
	got := slices.Sorted(slices.Values(cited()))
	s.tally.check(rightAnswers, slices.Equal(got, want), "%s %v in %s gave %v, not %v", tool, arguments, c.name, got, want)
	return err
}

// compare puts the same questions about every definition to the owner and to one with an empty home.
func (s *soak) compare(ctx context.Context, c *checkout) error {
	sandbox := c.Sandbox
	sandbox.Home = filepath.Join(filepath.Dir(sandbox.Home), "home-"+c.name)
	if err := os.Mkdir(sandbox.Home, 0o700); err != nil {
		return err
	}
	fresh, err := s.connect(ctx, sandbox)
	if err != nil {
		return err
	}
	var counts [2][2]int
	for i, each := range []*client{c.client, fresh} {
		err := process.Poll(ctx, func() (bool, error) {
			var status protocol.Status
			err := each.ask("status", nil, &status)
			counts[i] = [2]int{status.Files, status.Symbols}
			return status.Settled, err
		})
		if err != nil {
			return err
		}
	}
	s.tally.check(sameGraph, counts[0] == counts[1], "%s has %v files and symbols, and afresh %v", c.name, counts[0], counts[1])
	return fs.WalkDir(os.DirFS(c.Checkout), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !slices.ContainsFunc(languages(), func(d language) bool { return strings.HasSuffix(path, "."+d.extension) }) {
			return err
		}
		outline, err := same[protocol.Definitions](s.tally, c, fresh, "editor_outline", mcp.Object{"path": path})
		for i := 0; i < len(outline.Definitions) && err == nil; i++ {
			arguments := mcp.Object{"symbol": outline.Definitions[i].ID, "relation": protocol.References, "limit": everything}
			_, err = same[protocol.Trace](s.tally, c, fresh, "trace", arguments)
		}
		return err
	})
}

// same checks that a fresh owner's client gets the result that the checkout's own does.
func same[Result any](t *tally, c *checkout, fresh *client, tool string, arguments mcp.Object) (Result, error) {
	var got, want Result
	err := errors.Join(c.ask(tool, arguments, &got), fresh.ask(tool, arguments, &want))
	t.check(sameGraph, reflect.DeepEqual(got, want), "%s %v in %s gave %v, and afresh %v", tool, arguments, c.name, got, want)
	return want, err
}
