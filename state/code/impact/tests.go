package impact

import (
	"fmt"
	"path"
	"slices"

	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph"
)

// KnownTests counts the tests that no guess leads to, which come first.
func (r *Affected) KnownTests() int {
	if i := slices.IndexFunc(r.Tests, func(s *Step) bool { return s.Guessed }); i >= 0 {
		return i
	}
	return len(r.Tests)
}

// requesters returns the tests that may reach a step by a request, if it is the first handler of its kind.
func (r *Affected) requesters(step *Step) ([]graph.Dependent, error) {
	ext := path.Ext(step.File.Path)
	if r.requested[ext] || !step.File.IsCode() || !filetype.HandlesRequests(step.File.Path) || filetype.IsTest(step.File.Path) {
		return nil, nil
	}
	r.requested[ext] = true
	return r.snapshot.Requesters(step.Symbol)
}

// Commands returns the shell commands that run some of the tests, or with wide the whole
// files or packages that have them, and the ids of the tests that none of them runs.
func (r *Affected) Commands(tests []*Step, wide bool) (commands, omitted []string, err error) {
	causes := map[graph.Symbol]graph.Symbol{}
	for _, test := range tests {
		causes[test.Symbol] = test.origin().Symbol
	}
	commands, left, err := r.snapshot.TestCommands(causes, wide)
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
