// Package agreement compares roost's references and callers in Go with gopls's references.
//
// The two are compared by path and line. They mean different things by design in a few
// cases around interfaces, so each site that only one gives is put to go/types, which
// either proves roost right or leaves the site counted against it.
package agreement

import (
	"context"
	"fmt"
	"io"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/lsp"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// Options choose what is compared.
type Options struct {
	// Modules are given as path@version.
	Modules []string
	// Roost is the binary to measure, or "" to build one.
	Roost string
	Seed  uint64
	// Definitions is the size of the sample, which the modules share equally.
	Definitions int
}

// A result is the two comparisons for one module.
type result struct {
	module      string
	definitions int
	tallies     map[protocol.Relation]*tally
}

// Run writes a Markdown report to out.
func Run(ctx context.Context, folder *work.Folder, options Options, out io.Writer) error {
	gopls, err := folder.Gopls(ctx)
	if err != nil {
		return err
	}
	roost, err := folder.Roost(ctx, options.Roost)
	if err != nil {
		return err
	}
	var results []result
	left := options.Definitions
	for i, module := range options.Modules {
		repository, err := folder.Module(ctx, module)
		if err != nil {
			return err
		}
		folder.Log.Info("comparing", "module", module)
		r := result{module: module, tallies: map[protocol.Relation]*tally{protocol.References: {}, protocol.Callers: {}}}
		err = folder.WithSandbox(ctx, repository, func(ctx context.Context, sandbox work.Sandbox) error {
			s, err := open(ctx, sandbox, contestant.Roost{Binary: roost}, contestant.Gopls{Binary: gopls})
			if err != nil {
				return err
			}
			definitions := sample.Shuffled(s.program.definitions(), options.Seed)
			r.definitions = max(0, min(len(definitions), left/(len(options.Modules)-i)))
			return s.compare(ctx, definitions[:r.definitions], r)
		})
		if err != nil {
			return fmt.Errorf("%s: %w", module, err)
		}
		results, left = append(results, r), left-r.definitions
	}
	_, err = io.WriteString(out, report(results))
	return err
}

// A session has the three views of one checkout.
type session struct {
	program *program
	roost   *mcp.Client
	gopls   *lsp.Client
}

func open(ctx context.Context, sandbox work.Sandbox, roost contestant.Roost, gopls contestant.Gopls) (s session, err error) {
	if s.program, err = load(ctx, sandbox.Checkout, sandbox.Env()); err != nil {
		return s, err
	}
	if s.roost, err = contestant.Connect(ctx, sandbox, roost.ServeJSON(sandbox)); err != nil {
		return s, err
	}
	s.gopls, err = lsp.Start(ctx, sandbox, gopls.ServeLSP(sandbox), nil)
	return s, err
}

func (s session) compare(ctx context.Context, definitions []definition, r result) error {
	for _, d := range definitions {
		expected, err := s.references(ctx, d)
		if err != nil {
			return fmt.Errorf("gopls on %s: %w", d.ID(), err)
		}
		for relation, t := range r.tallies {
			sites, err := s.trace(d, relation)
			if err != nil {
				return err
			}
			j := judge{s.program, d, relation}
			t.add(d.ID(), sites, expected, j.onlyRoost, j.onlyGopls)
		}
	}
	return nil
}

func (s session) trace(d definition, relation protocol.Relation) (sites []sample.Site, err error) {
	edges, err := contestant.Trace(s.roost, d.ID(), relation)
	for _, edge := range edges {
		sites = append(sites, sample.Site{Path: edge.Path, Line: edge.Line})
	}
	return sites, err
}
