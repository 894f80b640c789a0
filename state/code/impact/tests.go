package impact

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path"
	"slices"

	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// KnownTests counts the tests that no guess leads to, which come first.
func (r *Affected) KnownTests() int {
	if i := slices.IndexFunc(r.Tests, func(s *Step) bool { return s.Guessed }); i >= 0 {
		return i
	}
	return len(r.Tests)
}

// sortGuessedTests brings forward the guessed tests that are named after a known step's file.
func (r *Affected) sortGuessedTests() {
	guessed, ranks := r.Tests[r.KnownTests():], map[*graph.File]int{}
	for _, test := range guessed {
		ranks[test.File] = cmp.Or(r.subjects[filetype.Subject(test.File.Path)], math.MaxInt)
	}
	slices.SortStableFunc(guessed, func(a, b *Step) int { return cmp.Compare(ranks[a.File], ranks[b.File]) })
}

// A requestKind is a sort of guess at the tests that send requests, which a walk makes once.
type requestKind struct {
	extension string
	unplaced  bool
}

// requesters returns the tests that may reach a step by a request, besides those among its dependents. Where its routes
// lead on, those are the tests whose requests could not be placed. Otherwise they are all that send any.
func (r *Affected) requesters(ctx context.Context, step *Step, next []graph.Dependent) ([]graph.Dependent, error) {
	file, host := step.File.Path, step
	for host != nil && filetype.IsTemplate(host.File.Path) && !r.snapshot.KnowsTests(host.File) {
		host = host.on
	}
	if host == nil || !host.File.IsCode() || filetype.IsTest(file) {
		return nil, nil
	}
	served, err := r.snapshot.Routes().Served(ctx, step.Symbol)
	isRouted := served != nil || slices.ContainsFunc(next, func(d graph.Dependent) bool { return d.Route != nil || d.Unaffected })
	if err != nil || !isRouted && host == step && !filetype.HandlesRequests(file) {
		return nil, err
	}
	kind := requestKind{extension: path.Ext(host.File.Path)}
	if kind.unplaced, err = r.snapshot.PlacesRequests(ctx, host.File); err != nil {
		return nil, err
	}
	leadsOn := isRouted || slices.ContainsFunc(next, func(d graph.Dependent) bool { return d.Symbol != step.Symbol && !d.File.IsTest() })
	if kind.unplaced = kind.unplaced && (leadsOn || step.Guessed) && (step.Def != nil || !step.changed() || filetype.IsTemplate(file)); r.requested[kind] {
		return nil, nil
	}
	r.requested[kind] = true
	return r.snapshot.Requesters(ctx, step.Symbol, host.File, kind.unplaced)
}

// Commands returns the shell commands that run some of the tests, and the ids of those that none runs.
func (r *Affected) Commands(tests []*Step, breadth lang.Breadth) (commands, omitted []string, err error) {
	causes := map[graph.Symbol]graph.Symbol{}
	for _, test := range tests {
		causes[test.Symbol] = test.origin().Symbol
	}
	commands, left, err := r.snapshot.TestCommands(causes, breadth)
	for _, test := range left {
		omitted = append(omitted, test.ID())
	}
	return commands, omitted, err
}

// origin returns the first step of the chain.
func (s *Step) origin() *Step {
	for s.on != nil {
		s = s.on
	}
	return s
}

// Ends returns the ids of the known dependents, or changes, that nothing names, other than
// tests, programs and request handlers. What runs them does so by a way that the graph lacks.
func (r *Affected) Ends() (ids []string) {
	for _, end := range r.ends {
		if end.File.IsCode() && !end.File.IsTest() && !filetype.HandlesRequests(end.File.Path) {
			ids = append(ids, end.ID())
		}
	}
	return ids
}

// Doubt says why there may be tests besides those that were found, or is empty.
func (r *Affected) Doubt() string {
	for _, end := range r.ends {
		switch f := end.File; {
		case f.IsCode() && !r.snapshot.KnowsTests(f):
			return fmt.Sprintf("roost cannot tell the tests of %s's language", path.Base(f.Path))
		case len(r.Tests) == 0 && f.IsCode() && f.IsTest():
			return fmt.Sprintf("it reaches %s, in which roost knows no test", f.Path)
		}
	}
	switch {
	case len(r.Tests) > 0:
		return ""
	case slices.ContainsFunc(r.snapshot.Files(), (*graph.File).IsTest):
		return "no test is known to reach it, but one may through a request, a framework, data or a subprocess"
	}
	return "no test is known to reach it, and no file is named like a test"
}
