// Package rename works out the edits that give a definition and all its uses a new name.
//
// It first gathers the definition's family: all that must keep one name, such as a method and
// its overrides. It then edits the sites that link to the family, and tries the result on an
// overlay. There every site must mean what it meant before. One that does not is given its other
// spelling and tried again, which is how aliases and derived names are settled without a rule
// for each. If that does not help, or the result has a new problem, the rename is refused.
//
// Nothing here writes. A [Plan] is immutable, and everything is safe for concurrent use.
package rename

import (
	"context"
	"fmt"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// A Plan is a rename that has passed its trial.
type Plan struct {
	// Symbol is the definition that was asked for, and Family those that are renamed with it.
	Symbol graph.Symbol
	Family []graph.Symbol
	// Files are sorted by path.
	Files []File
	// Left are the mentions of the old name that stay, though they may mean the definition.
	// The likeliest come first.
	Left []graph.Position
}

// A File is the part of a plan that concerns one file.
type File struct {
	*graph.File
	// Edits are in order, and do not overlap.
	Edits []Edit
	// NewPath is where the file will be, which is Path unless it is named after the definition.
	NewPath string
}

// An Edit replaces the bytes from Start to End.
type Edit struct {
	Start, End int
	Text       string
	// at is the offset of the site or the name that the edit is for.
	at int
}

// Apply returns what the edits make of the file's text.
func (f File) Apply(text []byte) (edited []byte) {
	from := 0
	for _, e := range f.Edits {
		edited, from = append(append(edited, text[from:e.Start]...), e.Text...), e.End
	}
	return append(edited, text[from:]...)
}

// A spot is an offset in a file as it was before the rename.
type spot struct {
	path string
	at   int
}

func spotOf(s graph.Symbol) spot { return spot{s.File.Path, int(s.Def.At)} }

// A planner is the work on one rename.
type planner struct {
	*graph.Snapshot
	rules    rules
	symbol   graph.Symbol
	old, new string
	// sources are the files of code that have either name, sorted by path.
	sources []*source
	byPath  map[string]*source
	// family is keyed by where each member is named.
	family map[spot]graph.Symbol
	// tied has each namesake that is tied to another, in the family or not.
	tied map[graph.Symbol]bool
	// owners are the types that have or inherit one of the family.
	owners map[graph.Symbol]bool
	edits  map[spot]Edit
	moves  map[string]string
	// otherKeywords are the arguments that give something else by the old name.
	otherKeywords map[spot]bool
	// closers are the edits of closing tags, which follow from the others.
	closers []spot
	// doubted is set if some use of the old name is unresolved or a library's.
	doubted bool
}

// Check refuses a symbol that no name could replace. [Make] does so too.
func Check(s *graph.Snapshot, symbol graph.Symbol) error {
	if symbol.Def == nil || !symbol.File.IsCode() {
		return protocol.Refuse(protocol.BadArgument, "%s is no definition in code, so it cannot be renamed; view lists those that a file has", symbol.ID())
	}
	if rulesOf(s, symbol.File).isFixed(symbol.Def) {
		return protocol.Refuse(protocol.BadArgument, "%s is called by its name from the language or its library, so it must keep that name", symbol.ID())
	}
	return nil
}

// Make returns the plan that calls a symbol to. It refuses one that is not safe.
func Make(ctx context.Context, s *graph.Snapshot, symbol graph.Symbol, to string) (*Plan, error) {
	return makePlan(ctx, s, symbol, to, func(*planner) error { return nil })
}

// ByName is [Make] for a symbol as a caller names it. The name may fit several definitions, such
// as a class and its constructors, if they are all renamed together.
func ByName(ctx context.Context, s *graph.Snapshot, name, to string) (*Plan, error) {
	symbol, err := s.Find(name)
	if err == nil {
		return Make(ctx, s, symbol, to)
	}
	ambiguity := protocol.AsRefusal(err)
	if ambiguity.Code != protocol.Ambiguous || len(ambiguity.Candidates) == 0 {
		return nil, err
	}
	if symbol, err = s.Find(ambiguity.Candidates[0]); err != nil || Check(s, symbol) != nil {
		return nil, ambiguity
	}
	return makePlan(ctx, s, symbol, to, func(p *planner) error {
		for other := range s.Defining(p.old) {
			fits, _ := s.Answers(other, name)
			if (fits && other.File.IsCode() || slices.Contains(ambiguity.Candidates, other.ID())) && p.family[spotOf(other)].Def == nil {
				return ambiguity
			}
		}
		return nil
	})
}

// makePlan calls accept once the family is known.
func makePlan(ctx context.Context, s *graph.Snapshot, symbol graph.Symbol, to string, accept func(*planner) error) (*Plan, error) {
	if err := Check(s, symbol); err != nil {
		return nil, err
	}
	p := &planner{
		Snapshot: s, rules: rulesOf(s, symbol.File), symbol: symbol, old: symbol.Def.Name, new: to,
		byPath: map[string]*source{}, edits: map[spot]Edit{}, moves: map[string]string{}, otherKeywords: map[spot]bool{},
	}
	if to == p.old {
		return nil, protocol.Refuse(protocol.BadArgument, "%s has that name already", symbol.ID())
	}
	if !p.rules.allows(symbol.Def, to) {
		return nil, protocol.Refuse(protocol.BadArgument, "%.80q is no valid name for %s; give one identifier that is not reserved", to, symbol.ID())
	}
	accepted := func(context.Context) error { return accept(p) }
	for _, step := range []func(context.Context) error{p.read, p.gather, accepted, p.checkFamily, p.draft, p.try, p.editTemplates} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	left, err := p.left()
	return &Plan{Symbol: symbol, Family: p.members(), Files: p.files(), Left: left}, err
}

// refuse says why the rename is not safe, at an offset of a file.
func (p *planner) refuse(code protocol.Code, at spot, format string, args ...any) error {
	hit, err := p.Hit(p.File(at.path), at.at)
	if err != nil {
		return err
	}
	return protocol.Refuse(code, "%s is not renamed to %s, and nothing was written: %s\n%s:%d: %s", p.symbol.ID(), p.new, fmt.Sprintf(format, args...), hit.Path, hit.Line, hit.Text)
}

func isData(d *lang.Def) bool {
	return d.Kind == lang.Var || d.Kind == lang.Const || d.Kind == lang.Field
}

func isMember(d *lang.Def) bool { return d.Kind == lang.Method || d.Kind == lang.Field }
