package briefing

import (
	"cmp"
	"slices"

	"github.com/roost/roost/state/code/excerpt"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/search"
)

const (
	// Source comes from the first [mostFiles], and from mostOthers more.
	mostOthers = 7
	// A template of the best symbol gains templateShare of the chance of that symbol's file.
	templateShare = 0.3
)

// A sheet is a file that may have source in the briefing.
type sheet struct {
	search.Suspect
	text   graph.Text
	choice excerpt.Choice
	shown  []excerpt.Span
}

// sheets returns the files that may have source, best first. One that nobody edits may only if it is the best.
func (b *Briefing) sheets() (sheets []*sheet, err error) {
	if len(b.suspects) == 0 {
		return nil, nil
	}
	templates, err := b.templatesOf(b.relevance.Findings[0].Symbol)
	if err != nil {
		return nil, err
	}
	others := slices.Clone(b.suspects[min(len(b.suspects), mostFiles):])
	slices.SortStableFunc(others, func(x, y search.Suspect) int { return cmp.Compare(y.Chance, x.Chance) })
	others = slices.DeleteFunc(others[:min(len(others), mostOthers)], func(s search.Suspect) bool { return s.Chance < leastChance })
	for i, suspect := range slices.Concat(b.suspects[:min(len(b.suspects), mostFiles)], others) {
		if i > 0 && (filetype.IsBuilt(suspect.Path, nil) || filetype.IsTranslation(suspect.Path)) {
			continue
		}
		if slices.Contains(templates, suspect.File) {
			suspect.Chance += (1 - suspect.Chance) * templateShare * b.suspects[0].Chance
		}
		s := &sheet{Suspect: suspect}
		if err := b.read(s); err != nil {
			return nil, err
		}
		sheets = append(sheets, s)
	}
	return sheets, nil
}

// read gives a sheet its text, and each line its chance.
func (b *Briefing) read(s *sheet) (err error) {
	if s.text, err = b.snapshot.Text(s.File); err != nil {
		return err
	}
	chances := b.relevance.Chances(s.File, s.text)
	for i := range chances {
		chances[i] *= s.Chance
	}
	s.choice = excerpt.NewChoice(s.File, s.text, chances)
	return nil
}
