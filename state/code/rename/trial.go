package rename

import (
	"context"
	"maps"
	"slices"
	"sort"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/changes"
	"github.com/roost/roost/state/code/check"
	"github.com/roost/roost/state/code/graph"
)

// maxTrials bounds how often a rename is tried. Each may settle sites that depend on those of the last.
const maxTrials = 6

// A trial is the checkout with one draft of the edits.
type trial struct {
	*planner
	after *graph.Snapshot
	// shifts are by the path that a file has afterwards.
	shifts map[string]shift
}

// A shift leads from the offsets of an edited file back to those that it had.
type shift struct {
	File
	// starts has the new offset of each edit.
	starts []int
}

// A fault is a site that no longer means what it did.
type fault struct {
	spot
	// lost and gained each name a definition, or are empty.
	lost, gained string
	// wantsEdit says that the new name may mend it.
	wantsEdit bool
}

// try settles the edits, or refuses them.
func (p *planner) try(ctx context.Context) error {
	var after *graph.Snapshot
	flipped := map[spot]fault{}
	for n := 1; ; n++ {
		p.closeTags()
		t, err := p.newTrial(after)
		if err != nil {
			return err
		}
		faults, err := t.faults(ctx)
		if err != nil {
			return err
		}
		if after = t.after; len(faults) == 0 {
			return t.checkWhole(ctx)
		}
		if n == maxTrials || !p.flip(faults, flipped) {
			return p.refuseFault(faults, flipped)
		}
	}
}

// flip gives faulty sites their other spelling, each once, and reports whether there were any.
// Those that lack an edit go first, since the others may follow from them.
func (p *planner) flip(faults []fault, flipped map[spot]fault) bool {
	known := len(flipped)
	faults = slices.DeleteFunc(slices.Clone(faults), func(f fault) bool { _, done := flipped[f.spot]; return done })
	for _, f := range faults {
		if _, edited := p.edits[f.spot]; !edited && f.wantsEdit {
			if edit, ok := p.respell(p.byPath[f.path].text, f.at); ok {
				p.edits[f.spot], flipped[f.spot] = edit, f
				if shorthand, ok := p.byPath[f.path].shorthands[f.at]; ok {
					p.edits[f.spot] = longhand(shorthand, p.old, p.new)
				}
			}
		}
	}
	if len(flipped) > known {
		return true
	}
	for _, f := range faults {
		if _, edited := p.edits[f.spot]; edited && p.family[f.spot].Def == nil {
			delete(p.edits, f.spot)
			flipped[f.spot] = f
		}
	}
	return len(flipped) > known
}

// refuseFault reports the most telling fault, as it was before its site was flipped.
func (p *planner) refuseFault(faults []fault, flipped map[spot]fault) error {
	for i, f := range faults {
		if first, ok := flipped[f.spot]; ok {
			faults[i] = first
		}
	}
	if i := slices.IndexFunc(faults, func(f fault) bool { return f.gained != "" }); i >= 0 {
		return p.refuse(protocol.Conflict, faults[i].spot, "a name here would be captured, and mean %s; choose another name", faults[i].gained)
	}
	if faults[0].lost == "" {
		return p.refuse(protocol.Conflict, faults[0].spot, "a name here would be left with no definition; edit it by hand first")
	}
	return p.refuse(protocol.Conflict, faults[0].spot, "a name here would no longer mean %s; the new name may be hidden here, or not visible from here", faults[0].lost)
}

// newTrial lays the edits over the checkout. last is the overlay of the trial before, or nil.
func (p *planner) newTrial(last *graph.Snapshot) (*trial, error) {
	t := &trial{planner: p, shifts: map[string]shift{}}
	var files []*graph.File
	for _, f := range p.files() {
		text, err := p.Text(f.File)
		if err != nil {
			return nil, err
		}
		s, growth := shift{File: f}, 0
		for _, e := range f.Edits {
			s.starts = append(s.starts, e.Start+growth)
			growth += len(e.Text) - (e.End - e.Start)
		}
		t.shifts[f.NewPath], files = s, append(files, p.NewFile(f.NewPath, f.Apply(text)))
		if made := files[len(files)-1]; !made.IsCode() {
			return nil, p.refuse(protocol.Conflict, spot{f.Path, 0}, "this file could no longer be parsed")
		}
	}
	t.after = p.With(files, slices.Sorted(maps.Keys(p.moves)), last)
	return t, nil
}

// before returns the spot that an offset of the overlay comes from.
func (t *trial) before(file string, at int) spot {
	s, edited := t.shifts[file]
	if !edited {
		return spot{file, at}
	}
	i := sort.SearchInts(s.starts, at+1) - 1
	if i < 0 {
		return spot{s.Path, at}
	}
	e := s.Edits[i]
	if past := at - s.starts[i] - len(e.Text); past >= 0 {
		return spot{s.Path, e.End + past}
	}
	return spot{s.Path, e.at}
}

// faults compares each site of each source with what it has become.
func (t *trial) faults(ctx context.Context) (faults []fault, _ error) {
	files := make([]*graph.File, len(t.sources))
	for i, s := range t.sources {
		files[i] = t.after.File(t.newPath(s.Path))
	}
	edited, err := readSources(ctx, t.after, files)
	if err != nil {
		return nil, err
	}
	for i, s := range t.sources {
		now := make(map[int][]meaning, len(s.sites))
		for at := range s.sites {
			now[at] = nil
		}
		for at, meanings := range edited[i].sites {
			at = t.before(edited[i].Path, at).at
			now[at] = append(now[at], meanings...)
		}
		known := len(faults)
		for at, meanings := range now {
			if f, faulty := t.compare(spot{s.Path, at}, s.sites[at], meanings); faulty {
				faults = append(faults, f)
			}
		}
		slices.SortFunc(faults[known:], func(a, b fault) int { return a.at - b.at })
	}
	return faults, nil
}

// same reports whether a meaning before the rename and one after it are the same thing.
func (t *trial) same(was, is meaning) bool {
	if was.symbol.Def == nil || is.symbol.Def == nil {
		return was.symbol.Def == is.symbol.Def && was.target.Name == is.target.Name && was.target.Unresolved() == is.target.Unresolved()
	}
	return spotOf(was.symbol) == t.before(is.symbol.File.Path, int(is.symbol.Def.At))
}

// compare judges one site. Guesses that do not concern the family may come and go.
func (t *trial) compare(at spot, was, is []meaning) (f fault, faulty bool) {
	f.spot = at
	_, edited := t.edits[at]
	if !edited && t.isGuess(was) {
		return f, false
	}
	for _, m := range was {
		matters := t.inFamily(m) || !m.target.Unresolved() && (!m.Likely || edited)
		if matters && !slices.ContainsFunc(is, func(now meaning) bool { return t.same(m, now) }) {
			f.lost, f.wantsEdit = m.target.ID(), f.wantsEdit || t.inFamily(m)
		}
	}
	for _, now := range is {
		switch {
		case now.target.Unresolved():
			// It was a local variable that one of the family declared, as a parameter may.
			f.wantsEdit = f.wantsEdit || was == nil && now.target.Name == t.old
		case now.Likely || slices.ContainsFunc(was, func(m meaning) bool { return t.same(m, now) }):
		case now.symbol.Def == nil || !t.isExpansion(now.symbol):
			f.gained = now.target.ID()
		}
	}
	return f, f.lost != "" || f.gained != "" || f.wantsEdit
}

// isExpansion reports whether a definition is the key of what was a shorthand.
func (t *trial) isExpansion(s graph.Symbol) bool {
	at := t.before(s.File.Path, int(s.Def.At))
	if source := t.byPath[at.path]; source != nil {
		_, ok := source.shorthands[at.at]
		return ok
	}
	return false
}

// checkWhole refuses what no single site shows: a new override, and any new problem.
func (t *trial) checkWhole(ctx context.Context) error {
	var renamed []graph.Symbol
	for symbol := range t.after.Defining(t.new) {
		if t.family[t.before(symbol.File.Path, int(symbol.Def.At))].Def != nil {
			renamed = append(renamed, symbol)
		}
	}
	if len(renamed) < len(t.family) {
		return t.refuse(protocol.BadArgument, spotOf(t.symbol), "with that name it would no longer be a definition; choose another")
	}
	ties, err := declaredTies(ctx, t.after, t.rules, renamed[0])
	if err != nil {
		return err
	}
	for _, other := range slices.SortedFunc(maps.Values(ties.from(renamed...)), graph.Symbol.Compare) {
		if !slices.Contains(renamed, other) && !t.isExpansion(other) {
			return t.refuse(protocol.Conflict, t.before(other.File.Path, int(other.Def.At)), "it would override %s, or be overridden by it; choose another name", other.ID())
		}
	}
	pair, err := changes.Between(t.Snapshot, t.after)
	if err != nil {
		return err
	}
	report, err := check.Compare(ctx, pair)
	if err != nil || len(report.Problems) == 0 {
		return err
	}
	first := report.Problems[0]
	return t.refuse(protocol.Conflict, t.before(first.Path, first.At), "it would add a problem: %s", first.Message)
}
