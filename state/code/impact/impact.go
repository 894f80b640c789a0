// Package impact follows a change outward through the code graph, to all that depends
// on it and to the tests among that.
//
// It walks breadth first, in an order that depends on the snapshot alone. Guesses
// multiply, since every use of a name like save may be any save. So they wait
// until all that is known is found. Then they are counted, and serve to select tests,
// where too many is better than too few.
//
// Where a language's links do not fit in memory, each file that is asked about is read
// from the disk, and a kernel's would take minutes. There the walk has an allowance.
//
// The package keeps no state, and reads one snapshot per walk.
package impact

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/changes"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/occurrence"
)

// unlimited is the depth of a walk that goes on while it finds anything.
const unlimited = -1

// nearWidth is how many symbols a walk of limited depth follows at each step.
const nearWidth = 24

// allowance is how many files' links a walk may read from the disk.
const allowance = 2000

// fewGuesses is how many guessed users a changed definition may have for them to be listed.
// Where a name is that rare, they probably do mean the definition.
const fewGuesses = 5

// manyGuesses is the most files that may have a guessed use of a name before it is a common one.
const manyGuesses = 10

// A stage is the weakest kind of step that a walk takes.
type stage uint8

const (
	known stage = iota
	guessing
	// guessingWildly is for the uses of a common name, of which few can mean any one definition.
	guessingWildly
)

// An Affected is what depends on a change: what is known, nearest first, and then guesses.
type Affected struct {
	Affected, Tests []*Step
	// Guessed counts the other dependents, which only guesses reach.
	Guessed int
	// Unfollowed counts the symbols whose dependents were not looked for, for want of allowance.
	Unfollowed int

	snapshot *graph.Snapshot
	seen     map[graph.Symbol]bool
	frontier []*Step
	// followed are the known steps, and what changed.
	followed []*Step
	// ends are the known steps that nothing names, other than tests and programs.
	ends []*Step
	// waiting has the steps of each later stage, which starts when the frontier runs out.
	waiting [guessingWildly + 1][]*Step
	stage   stage
	spent   int // of the allowance
	// requested has the guesses at requests that the walk has made.
	requested map[requestKind]bool
	// unaffected are the symbols that have been listed and not followed, which another way may still reach.
	unaffected map[graph.Symbol]bool
	// subjects numbers the [filetype.Subject] of the known steps from 1, nearest first.
	subjects map[string]int
}

// A Step is one dependent, and how the walk came to it.
type Step struct {
	graph.Dependent
	// on is what it depends on directly. It is nil for what changed.
	on *Step
	// lost is the id of a removed definition that it depends on instead.
	lost     string
	dangling bool
	// broken is set by [Affected.MarkBroken].
	broken bool
	// contract is set for a change that its implementations may have to follow.
	contract bool
	// rare is set for a guess that is one of few.
	rare bool
}

func newReach(s *graph.Snapshot) *Affected {
	return &Affected{snapshot: s, seen: map[graph.Symbol]bool{}, requested: map[requestKind]bool{}, unaffected: map[graph.Symbol]bool{}, subjects: map[string]int{}}
}

// OfSymbols returns all that depends on some symbols. A type stands for its members too, and a
// file for all that is in it.
func OfSymbols(ctx context.Context, s *graph.Snapshot, symbols []graph.Symbol) (*Affected, error) {
	return within(ctx, s, symbols, unlimited)
}

// Near is a quick part of [OfSymbols]: the direct dependents, and a step more if no test is among those.
// Its tests include the methods of a suite, which another test runs. The exact come first, and
// of those the ones that are named after a symbol's file.
func Near(ctx context.Context, s *graph.Snapshot, symbols []graph.Symbol) (r *Affected, err error) {
	for depth := 1; depth <= 2 && (r == nil || len(r.Tests) == 0); depth++ {
		if r, err = within(ctx, s, symbols, depth); err != nil {
			return nil, err
		}
		for _, step := range r.Affected {
			if step.Def != nil && step.Def.Kind == lang.Method && strings.HasPrefix(step.Def.Name, "Test") && step.File.IsTest() {
				r.Tests = append(r.Tests, step)
			}
		}
	}
	distance := func(test *Step) (n int) {
		if test.Likely {
			n += 2
		}
		if filetype.Subject(test.File.Path) != filetype.Subject(test.origin().File.Path) {
			n++
		}
		return n
	}
	slices.SortStableFunc(r.Tests, func(a, b *Step) int { return distance(a) - distance(b) })
	return r, nil
}

func within(ctx context.Context, s *graph.Snapshot, symbols []graph.Symbol, depth int) (*Affected, error) {
	r := newReach(s)
	for _, symbol := range symbols {
		r.start(symbol, true)
	}
	for _, symbol := range symbols {
		for _, member := range members(s, symbol) {
			r.start(member, true)
		}
	}
	return r, r.walk(ctx, depth)
}

func members(s *graph.Snapshot, of graph.Symbol) []graph.Symbol {
	if of.File.Facts == nil || of.Def != nil && !of.Def.Kind.IsType() {
		return nil
	}
	files, prefix := []*graph.File{of.File}, ""
	if of.Def != nil {
		files, prefix = s.Mentioning(of.File.Path, of.Def.Name), of.Def.Qualified+"."
	}
	var found []graph.Symbol
	for _, f := range files {
		for i, def := range f.Facts.Defs {
			if strings.HasPrefix(def.Qualified, prefix) && s.SameModule(f, of.File.Path) {
				found = append(found, graph.Symbol{File: f, Def: &f.Facts.Defs[i]})
			}
		}
	}
	return found
}

// OfChanges returns all that depends on a checkout's changes.
func OfChanges(ctx context.Context, s *graph.Snapshot, set *changes.Set) (*Affected, error) {
	r := newReach(s)
	for _, c := range set.Changes {
		if symbol, ok := c.Symbol(s); ok && c.Kind != protocol.Moved {
			r.start(symbol, c.Kind == protocol.SignatureChanged)
		}
	}
	for _, c := range set.Changes {
		if c.Kind == protocol.Removed && c.Qualified != "" {
			if err := r.startRemoved(ctx, c); err != nil {
				return nil, err
			}
		}
	}
	return r, r.walk(ctx, unlimited)
}

func (r *Affected) start(symbol graph.Symbol, contract bool) {
	step := &Step{Dependent: graph.Dependent{Symbol: symbol}, contract: contract}
	if symbol.Def != nil {
		step.At = int(symbol.Def.At)
	}
	r.add(step)
}

func (r *Affected) add(step *Step) {
	if step.Unaffected && !r.unaffected[step.Symbol] && !r.seen[step.Symbol] {
		r.unaffected[step.Symbol] = true
		r.record(step, lang.ByName)
	} else if !step.Unaffected && !r.seen[step.Symbol] {
		r.seen[step.Symbol], r.frontier = true, append(r.frontier, step)
	}
}

// startRemoved adds the uses that a removal leaves dangling, and the type that has
// lost a member, since another may be inherited in its place.
func (r *Affected) startRemoved(ctx context.Context, c changes.Change) error {
	name, _, _ := strings.Cut(c.Qualified[strings.LastIndexByte(c.Qualified, '.')+1:], "~")
	strays, err := r.snapshot.UnresolvedUses(ctx, c.Path, name)
	if err != nil {
		return err
	}
	listed := map[graph.Symbol]bool{}
	for _, stray := range strays {
		user := stray.File.Holder(stray.At)
		if listed[user] {
			continue
		}
		// A member's name alone may as well be another type's.
		step := &Step{Dependent: graph.Dependent{Symbol: user, At: stray.At, Likely: name != c.Qualified}, lost: c.ID(), dangling: true}
		listed[user], r.Affected = true, append(r.Affected, step)
		r.add(step)
	}
	if owner, ok := r.snapshot.Owner(c.Path, c.Qualified); ok {
		r.waiting[guessing] = append(r.waiting[guessing], &Step{Dependent: graph.Dependent{Symbol: owner, At: int(owner.Def.At), Likely: true, Guessed: true, Assumed: true}, lost: c.ID()})
	}
	return nil
}

func (r *Affected) walk(ctx context.Context, depth int) error {
	for distance := 0; len(r.frontier) > 0 || depth == unlimited && r.nextStage(); distance++ {
		steps := r.frontier
		r.frontier = nil
		entries, next := make([]lang.Entry, len(steps)), make([][]graph.Dependent, len(steps))
		followed := make([]bool, len(steps))
		for i, step := range steps {
			followed[i] = (depth == unlimited || distance < depth && i < nearWidth) && r.afford(step)
		}
		err := graph.Parallel(ctx, len(steps), func() func(int) error {
			return func(i int) (err error) {
				if entries[i], err = r.snapshot.Entry(steps[i].Symbol); err == nil && followed[i] {
					next[i], err = r.dependents(ctx, steps[i])
				}
				return err
			}
		})
		if err != nil {
			return err
		}
		for i, step := range steps {
			r.record(step, entries[i])
			if r.stage == known {
				r.followed = append(r.followed, step)
			}
			names := func(d graph.Dependent) bool { return !d.Assumed && d.Symbol != step.Symbol }
			if r.stage == known && followed[i] && entries[i] != lang.Test && entries[i] != lang.Program && !slices.ContainsFunc(next[i], names) {
				r.ends = append(r.ends, step)
			}
			if depth == unlimited && followed[i] {
				requesters, err := r.requesters(ctx, step, next[i])
				if err != nil {
					return err
				}
				next[i] = append(next[i], requesters...)
			}
		}
		r.advance(steps, next)
	}
	r.sortGuessedTests()
	return nil
}

// record lists or counts a step.
func (r *Affected) record(step *Step, entry lang.Entry) {
	switch {
	case entry == lang.Test:
		r.Tests = append(r.Tests, step)
	case step.loadsTests(), r.unaffected[step.Symbol] && !step.Unaffected:
	case r.stage > known && !step.rare:
		r.Guessed++
	case !step.changed() && !step.dangling:
		r.Affected = append(r.Affected, step)
	}
	if r.stage == known {
		subject := filetype.Subject(step.File.Path)
		r.subjects[subject] = cmp.Or(r.subjects[subject], len(r.subjects)+1)
	}
}

// nextStage makes the guesses that have waited the frontier, and reports whether there are any.
func (r *Affected) nextStage() bool {
	for len(r.frontier) == 0 && r.stage < guessingWildly {
		r.stage++
		r.admit(r.waiting[r.stage])
	}
	return len(r.frontier) > 0
}

func (r *Affected) admit(guesses []*Step) {
	direct := map[*Step][]*Step{}
	for _, guess := range guesses {
		if guess.on != nil && guess.on.changed() && r.stage == guessing && !guess.Assumed && !r.seen[guess.Symbol] {
			direct[guess.on] = append(direct[guess.on], guess)
		}
		r.add(guess)
	}
	for _, guesses := range direct {
		for _, guess := range guesses {
			guess.rare = len(guesses) <= fewGuesses
		}
	}
}

// isStray reports whether d is a guess that is not worth following. Only tests use the helpers of
// tests. In another language's code a name of one word is most often that language's own, and
// a guess upon a guess would lead from a server through all of its front end.
func (r *Affected) isStray(d graph.Dependent, on *Step) bool {
	if !d.Guessed || d.Assumed {
		return false
	}
	if on.File.IsCode() && !on.changed() && on.File.IsTest() && !d.File.IsTest() {
		return true
	}
	return r.snapshot.KnowsTests(d.File) && r.snapshot.TreeOf(d.File) != r.snapshot.TreeOf(on.File) &&
		(on.Guessed || on.Def != nil && !occurrence.Compound(on.Def.Name))
}

// afford reports whether a step is to be followed, and charges for it. One that is too
// dear leaves the allowance to those after it, but what changed may overdraw it.
func (r *Affected) afford(step *Step) bool {
	cost := r.snapshot.Reads(step.Symbol)
	if cost > 0 && (r.spent >= allowance || r.spent+cost > allowance && !step.changed()) {
		r.Unfollowed++
		return false
	}
	r.spent += cost
	return true
}

func (r *Affected) dependents(ctx context.Context, of *Step) ([]graph.Dependent, error) {
	found, err := r.snapshot.Dependents(ctx, of.Symbol)
	if err == nil && of.changed() {
		var senders []graph.Dependent
		senders, err = r.snapshot.InlineSenders(ctx, of.Symbol)
		found = append(found, senders...)
	}
	if err != nil || !of.contract {
		return found, err
	}
	implementers, err := r.snapshot.Implementers(ctx, of.Symbol)
	return append(found, implementers...), err
}

func (s *Step) changed() bool { return s.on == nil && s.lost == "" }

// loadsTests reports whether the step only leads from another file to the tests of its own.
func (s *Step) loadsTests() bool {
	return s.Def == nil && s.on != nil && (s.on.Def == nil || s.Assumed) && s.File.IsTest()
}

// advance makes the next frontier, in which what is certain comes first.
func (r *Affected) advance(steps []*Step, next [][]graph.Dependent) {
	for _, likely := range []bool{false, true} {
		for i, on := range steps {
			common := isCommon(next[i])
			for _, d := range next[i] {
				if r.isStray(d, on) {
					if on.changed() && !likely {
						r.Guessed++
					}
					continue
				}
				stage := known
				if d.Guessed && common && !d.Assumed {
					stage = guessingWildly
				} else if d.Guessed {
					stage = guessing
				}
				d.Likely, d.Guessed = d.Likely || on.Likely, d.Guessed || on.Guessed
				switch {
				case d.Likely != likely || r.seen[d.Symbol] || on.spares(d):
				case stage > r.stage:
					r.waiting[stage] = append(r.waiting[stage], &Step{Dependent: d, on: on})
				default:
					r.add(&Step{Dependent: d, on: on})
				}
			}
		}
	}
}

// isCommon reports whether many files are among some dependents just for having a name.
func isCommon(dependents []graph.Dependent) bool {
	files := map[*graph.File]bool{}
	for _, d := range dependents {
		if d.Guessed && !d.Assumed {
			if files[d.File] = true; len(files) > manyGuesses {
				return true
			}
		}
	}
	return false
}

// spares reports whether d is a method of a type that did not change itself. Whoever
// calls it has a value of the type, and is reached through the code that made that.
func (s *Step) spares(d graph.Dependent) bool {
	return !s.changed() && s.Def != nil && d.Def != nil && s.Def.Kind.IsType() &&
		d.Def.Kind == lang.Method && d.Def.Qualified == s.Def.Qualified+"."+d.Def.Name
}

// Describe returns some of the steps as a tool shows them.
func (r *Affected) Describe(steps []*Step) ([]protocol.Dependent, error) {
	described := make([]protocol.Dependent, len(steps))
	for i, step := range steps {
		site, err := r.snapshot.Hit(step.File, step.At)
		if err != nil {
			return nil, err
		}
		described[i] = protocol.Dependent{
			ID: step.ID(), Path: site.Path, Line: site.Line, Text: site.Text, Chain: step.chain(), Certainty: protocol.Exact, Via: step.Via,
			Guessed: step.Guessed, Dangling: step.dangling, Broken: step.broken,
		}
		if step.Route != nil {
			described[i].Route = step.Route.String()
		}
		if step.Likely {
			described[i].Certainty = protocol.Likely
		}
	}
	return described, nil
}

func (s *Step) chain() []string {
	chain := []string{}
	for ; s.on != nil; s = s.on {
		chain = append(chain, s.on.ID())
	}
	if s.lost != "" {
		chain = append(chain, s.lost)
	}
	return chain
}
