package briefing

import (
	"cmp"
	"math"
	"slices"

	"github.com/roost/roost/state/code/excerpt"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph"
)

const (
	// Source comes from the mostFiles likeliest files, and from mostMatched more that have a line of
	// the regular expression.
	mostFiles, mostMatched = 5, 4
	// evenness flattens the files' chances: a change seldom stays within its likeliest file.
	evenness = 1.1
	// matchedShare of all chance goes to the files with a match, since the agent that wrote the regular
	// expression knows something that the ranking does not.
	matchedShare = 0.35
	// A template of the best symbol gains templateShare of the chance of that symbol's file.
	templateShare = 0.4
)

// A sheet is a file that may have source in the briefing.
type sheet struct {
	*graph.File
	// chance is that of the file being one to change.
	chance float32
	text   graph.Text
	choice excerpt.Choice
	shown  []excerpt.Span
}

// sheets returns the files that may have source, best first. A generated one may only if it is the best.
func (b *Briefing) sheets() ([]*sheet, error) {
	findings := b.relevance.Findings
	if len(findings) == 0 {
		return nil, nil
	}
	var all []*sheet
	var sum, matchedSum float32
	for _, f := range findings {
		isWritten := !filetype.IsGenerated(f.File.Path, nil) && !filetype.IsBundled(f.File.Path)
		if (isWritten || all == nil) && !slices.ContainsFunc(all, func(s *sheet) bool { return s.File == f.File }) {
			s := &sheet{File: f.File, chance: float32(math.Exp(float64(f.Score-findings[0].Score) / evenness))}
			all, sum, matchedSum = append(all, s), sum+s.chance, matchedSum+b.matchedOdds(s)
		}
	}
	templates, err := b.templatesOf(findings[0].Symbol)
	if err != nil {
		return nil, err
	}
	others := slices.Clone(all[min(len(all), mostFiles):])
	slices.SortStableFunc(others, func(x, y *sheet) int { return cmp.Compare(b.matchedOdds(y), b.matchedOdds(x)) })
	var kept []*sheet
	for i, s := range all {
		matched := b.matchedOdds(s)
		if i >= mostFiles && (matched == 0 || slices.Index(others, s) >= mostMatched) {
			continue
		}
		if s.chance /= sum; matchedSum > 0 {
			s.chance += matchedShare * (matched/matchedSum - s.chance)
		}
		if slices.Contains(templates, s.File) {
			s.chance += templateShare * all[0].chance
		}
		if err := b.read(s); err != nil {
			return nil, err
		}
		kept = append(kept, s)
	}
	return kept, nil
}

// matchedOdds returns a file's claim on [matchedShare], by the ranking and by how rare its matches are.
// The sheet's chance must still be relative to the best file's.
func (b *Briefing) matchedOdds(s *sheet) float32 {
	const anyRank = 0.15
	worth := b.relevance.MatchWorth(s.File)
	if worth == 0 || filetype.IsProse(s.Path) || filetype.IsTranslation(s.Path) || filetype.IsMigration(s.Path) || s.Secondary() {
		return 0
	}
	return worth * worth * (anyRank + float32(math.Sqrt(float64(s.chance))))
}

// read gives a sheet its text, and each line its chance.
func (b *Briefing) read(s *sheet) (err error) {
	if s.text, err = b.snapshot.Text(s.File); err != nil {
		return err
	}
	chances := b.relevance.Chances(s.File, s.text)
	for i := range chances {
		chances[i] *= s.chance
	}
	s.choice = excerpt.NewChoice(s.File, s.text, chances)
	return nil
}
