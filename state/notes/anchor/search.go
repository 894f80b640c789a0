package anchor

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/trigram"
)

const (
	maxRivals = 128
	// Code of fewer tokens than this, such as a field, is too common for its likeness
	// to say much. It is followed through a rename only within its file.
	distinctive = 10
)

// A search looks for one anchor's code.
type search struct {
	*Anchor
	finder *Finder
	tokens []string // of the anchor's code
	digest string   // of those tokens
}

func (f *Finder) search(a *Anchor, tokens []string) search {
	return search{a, f, tokens, cmp.Or(a.Digest, digest(tokens))}
}

// A test accepts or rejects a symbol. Its errors are the snapshot's.
type test func(graph.Symbol) (bool, error)

// run prefers what has the anchor's id, then the same code elsewhere or under a new
// name, then a new namesake that resembles it. Between equals it does not guess.
func (s search) run(home graph.Symbol) (Finding, error) {
	// Adding or removing one of a file's definitions of a name renumbers the others.
	for _, symbol := range append([]graph.Symbol{home}, s.finder.namedInFile(s.Anchor)...) {
		if symbol.File == nil {
			continue
		}
		if same, err := s.isSame(symbol); same || err != nil {
			return Finding{Target: Target{Symbol: symbol}, Freshness: protocol.Fresh}, err
		}
	}
	if home.File != nil {
		return s.changed(home)
	}
	namesakes := among(s.finder.named(s.Anchor))
	found, err := s.nearest(namesakes, s.isSame)
	if err == nil && found == nil {
		var renamed candidates
		if renamed, err = s.renamed(); err == nil {
			found, err = s.nearest(renamed, s.isRenamed)
		}
	}
	if err != nil {
		return Finding{}, err
	}
	if len(found) == 1 {
		return Finding{Target: Target{Symbol: found[0]}, Freshness: protocol.Fresh}, nil
	}
	if found, _ = s.nearest(namesakes, func(graph.Symbol) (bool, error) { return true, nil }); len(found) == 1 {
		code, err := codeOf(s.finder.Snapshot, found[0])
		if err != nil {
			return Finding{}, err
		}
		if s.sharesFolder(found[0].File) || resembles(s.Code, code) {
			return s.changed(found[0])
		}
	}
	return Finding{Freshness: protocol.Gone}, nil
}

// nearest returns the candidates that pass a test and are no rivals: those in the anchor's
// file, or else in its folder, or else anywhere. It stops at two, which is already too many.
func (s search) nearest(from candidates, passes test) (found []graph.Symbol, err error) {
	inFolder := func(f *graph.File) bool { return s.sharesFolder(f) && s.inReach(f) }
	for _, near := range []func(*graph.File) bool{func(f *graph.File) bool { return f.Path == s.Path }, inFolder, s.inReach} {
		for symbol := range from(near) {
			if ok, err := passes(symbol); err != nil {
				return nil, err
			} else if ok && symbol.ID() != s.ID() && !s.isRival(symbol) {
				if found = append(found, symbol); len(found) == 2 {
					break
				}
			}
		}
		if found != nil {
			break
		}
	}
	return found, nil
}

// renamed returns the candidates for the anchor's code under another name. Each file's
// trigram filter rules it out unread unless it has the clues.
func (s search) renamed() (candidates, error) {
	if s.Digest != "" {
		return among(s.identicalFiles()), nil
	}
	elsewhere := len(s.tokens) >= distinctive || s.Name == ""
	return s.finder.words(s.Anchor).find(stableWords(s.Code, s.tokens, s.Name), func(f *graph.File) bool {
		return (elsewhere && s.mayHaveCode(f) || f.Path == s.Path) && f.Unread() == nil && s.inReach(f)
	})
}

// identicalFiles returns the files with exactly the bytes of an anchor that is a whole file.
func (s search) identicalFiles() (found []graph.Symbol) {
	hash, _ := strconv.ParseUint(s.File, 16, 64)
	for i := 0; s.Name == "" && i < len(s.finder.Files()); i++ {
		if f := s.finder.Files()[i]; f.Hash.Lo == hash && f.Unread() == nil {
			found = append(found, graph.Symbol{File: f})
		}
	}
	return found
}

// mayBeCalled reports whether one rename could have given the code a name. A short
// member that turns up in another type is taken for it only if its own type has gone.
func (s search) mayBeCalled(facts *lang.Facts, qualified string) bool {
	before, after := nameParts(s.Name), nameParts(qualified)
	if len(s.tokens) >= distinctive || len(before) != len(after) {
		return len(before) == len(after)
	}
	own := len(before) - 1
	return slices.Equal(before[:own], after[:own]) || before[own] == after[own] && facts.Def(strings.Join(before[:own], ".")) == nil
}

// isSame reports whether a symbol has the anchor's code.
func (s search) isSame(symbol graph.Symbol) (bool, error) {
	sum, err := s.finder.digestOf(symbol, s.Path)
	return err == nil && sum == s.digest && kindOf(symbol) == s.Kind, err
}

// isRenamed reports whether a symbol has the anchor's code, apart from its name.
func (s search) isRenamed(symbol graph.Symbol) (bool, error) {
	if symbol.Def == nil {
		return s.isSame(symbol)
	}
	if kindOf(symbol) != s.Kind || !s.mayBeCalled(symbol.File.Facts, symbol.Def.Qualified) {
		return false, nil
	}
	tokens, err := s.finder.tokensOf(symbol, s.Path)
	before, after := nameParts(s.Name), nameParts(symbol.Def.Qualified)
	return err == nil && slices.EqualFunc(s.tokens, tokens, func(old, now string) bool {
		part := slices.Index(before, old)
		return old == now || part >= 0 && after[part] == now
	}), err
}

// resembles reports whether after still has half of the lines of before.
func resembles(before, after string) bool {
	kept, all := 0, 0
	for line := range strings.Lines(before) {
		if line = strings.TrimSpace(line); len(line) > 1 {
			if all++; strings.Contains(after, line) {
				kept++
			}
		}
	}
	return kept > 0 && 2*kept >= all
}

// noteRivals sets Rivals and Crowded in an anchor that is being made.
func (s search) noteRivals() error {
	renamed, err := s.renamed()
	if err != nil {
		return err
	}
	rivals := slices.Collect(among(s.finder.named(s.Anchor))(s.inReach))
	for symbol := range renamed(s.inReach) {
		if twin, err := s.isRenamed(symbol); err != nil {
			return err
		} else if twin {
			rivals = append(rivals, symbol)
		}
	}
	rivals = slices.DeleteFunc(rivals, func(symbol graph.Symbol) bool { return symbol.ID() == s.ID() })
	a := s.Anchor
	a.Crowded = len(rivals) > maxRivals
	for symbol := range among(rivals)(a.inReach) {
		a.Rivals = append(a.Rivals, rivalKey(symbol))
	}
	slices.Sort(a.Rivals)
	a.Rivals = slices.Compact(a.Rivals)
	return nil
}

func rivalKey(symbol graph.Symbol) uint32 { return uint32(xxh3.HashString(symbol.ID())) }

func (a *Anchor) isRival(symbol graph.Symbol) bool {
	_, found := slices.BinarySearch(a.Rivals, rivalKey(symbol))
	return found
}

func (a *Anchor) sharesFolder(f *graph.File) bool {
	folder, _ := path.Split(a.Path)
	name, ok := strings.CutPrefix(f.Path, folder)
	return ok && !strings.Contains(name, "/")
}

func (a *Anchor) inReach(f *graph.File) bool {
	return path.Ext(f.Path) == path.Ext(a.Path) && (!a.Crowded || a.sharesFolder(f))
}

// filters are the trigrams of an anchor's name and of its clues.
type filters struct{ name, clues trigram.Query }

func (a *Anchor) compiled() *filters {
	a.compile.Do(func() {
		a.filters.name = trigram.QueryOf(a.ownName())
		for _, clue := range a.Clues {
			a.filters.clues = append(a.filters.clues, trigram.QueryOf(clue)...)
		}
	})
	return &a.filters
}

func (a *Anchor) mayHaveName(f *graph.File) bool {
	if a.Name == "" {
		return path.Base(f.Path) == path.Base(a.Path)
	}
	return f.MayHave(a.compiled().name)
}

func (a *Anchor) mayHaveCode(f *graph.File) bool {
	if a.Digest != "" {
		return a.Name == "" && hex(f.Hash) == a.File
	}
	return len(a.Clues) > 0 && f.MayHave(a.compiled().clues)
}
