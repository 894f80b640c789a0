// Package infer is what the resolvers of languages that have no compiler at hand share:
// bounded evaluation, the record of a file's inputs, the index of re-exports, and class
// hierarchies.
//
// Such a resolver gives each file an evaluator of its own, which reaches other files only
// through a [Lookup]. So links cannot depend on what was resolved before, even where a
// cycle or a limit cuts evaluation short, and the lookups are a complete record of their
// inputs. For "from m import f; f()", the evaluator looks up the module m, a [Record] notes
// that lookup, and a [Linker] gives both sites of f the target m.py#f. After an edit the
// links are kept if [StillAnswers] finds the same m.py, with the same declarations.
//
// A [Solver], a [Record] and a [Linker] belong to one goroutine. A [Memo], a [Hierarchy],
// [Wildcards] and [Origins] are safe for concurrent use.
package infer

import "math"

// The limits of evaluation. Beyond them a value is unknown. They count steps and not
// time, so that they fall in the same place on every run.
const (
	maxDepth     = 400
	stepsPerSite = 20_000 // the most that is ever in hand
	refillSteps  = 500    // what each site adds
)

// A Solver computes results of type S that may depend on each other, and on themselves.
type Solver[S any] struct {
	depth, steps int
	// Limited says that a limit has been reached, so that some result may be incomplete.
	Limited bool
	// cycle is the depth of the outermost result that has met itself. Those computed
	// under it are provisional, since they saw only part of its value.
	cycle       int
	provisional []*Result[S]
}

// A Result is the outcome of one task. Its zero value is not yet computed.
type Result[S any] struct {
	// Values are what a task that meets itself sees, so it may fill them as it goes.
	Values S
	depth  int // while it is being computed
	done   bool
}

// NewSolver returns a solver with all its steps in hand.
func NewSolver[S any]() Solver[S] { return Solver[S]{steps: stepsPerSite, cycle: math.MaxInt} }

// Refill grants the steps for one more site.
func (s *Solver[S]) Refill() { s.steps = min(max(s.steps, 0)+refillSteps, stepsPerSite) }

// Exhausted spends a step, and reports whether a limit has been reached.
func (s *Solver[S]) Exhausted() bool {
	s.steps--
	exhausted := s.steps < 0 || s.depth >= maxDepth
	s.Limited = s.Limited || exhausted
	return exhausted
}

// Descend counts a level of recursion that does not go through Solve, until Ascend.
func (s *Solver[S]) Descend() { s.depth++ }

// Ascend undoes Descend.
func (s *Solver[S]) Ascend() { s.depth-- }

// Solve computes r once. It reports false if a limit stood in the way.
func (s *Solver[S]) Solve(r *Result[S], compute func() S) (S, bool) {
	var none S
	switch {
	case r.done:
		return r.Values, true
	case r.depth > 0:
		s.cycle = min(s.cycle, r.depth)
		return r.Values, true
	case s.Exhausted():
		return none, false
	}
	s.depth++
	r.depth, r.Values = s.depth, none
	r.Values = compute()
	r.depth, r.done = 0, true
	if s.cycle < s.depth {
		s.provisional = append(s.provisional, r)
	} else if s.cycle == s.depth {
		for _, p := range s.provisional {
			p.done = false
		}
		s.cycle, s.provisional = math.MaxInt, s.provisional[:0]
	}
	s.depth--
	return r.Values, true
}
