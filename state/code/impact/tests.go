package impact

import (
	"cmp"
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

// requesters returns the tests that may reach a step by a request, if it is the first
// handler or template of its kind.
func (r *Affected) requesters(step *Step) ([]graph.Dependent, error) {
	file, host := step.File.Path, step
	for host != nil && filetype.IsTemplate(host.File.Path) && !r.snapshot.KnowsTests(host.File) {
		host = host.on
	}
	if host == nil || !host.File.IsCode() || r.requested[path.Ext(file)] || host == step && !filetype.HandlesRequests(file) || filetype.IsTest(file) {
		return nil, nil
	}
	r.requested[path.Ext(file)] = true
	return r.snapshot.Requesters(step.Symbol, host.File)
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
		if end.File.IsCode() && !filetype.IsTest(end.File.Path) && !filetype.HandlesRequests(end.File.Path) {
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
		case len(r.Tests) == 0 && f.IsCode() && filetype.IsTest(f.Path):
			return fmt.Sprintf("it reaches %s, in which roost knows no test", f.Path)
		}
	}
	isTest := func(f *graph.File) bool { return filetype.IsTest(f.Path) }
	switch {
	case len(r.Tests) > 0:
		return ""
	case slices.ContainsFunc(r.snapshot.Files(), isTest):
		return "no test is known to reach it, but one may through a request, a framework, data or a subprocess"
	}
	return "no test is known to reach it, and no file is named like a test"
}
