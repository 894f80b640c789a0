package search

import (
	"cmp"
	"slices"

	"github.com/roost/roost/state/code/excerpt"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/rank"
)

// The weights of the evidence that a line must be read to make a change, given that the change is in
// its file. They lie between two logistic regressions: on the lines that the tuning commits of
// docs/benchmarks/ranking.md changed, and on those that a model said it needed for such changes.
const (
	// Any line of a file of usualLines; and for the logarithm of how much longer the file is, and
	// of the length of the innermost definition.
	anyLine, usualLines, fileLength, definitionLength = -1.5, 100, -0.75, -0.17
	// The query's terms within a few dozen lines, beyond the file's mean.
	termsAround = 1.8
	// BM25F of the innermost definition, and what names, quotes and frames say of any around the line.
	innerWords, pointedAt = 1.55, 1.1
	// A change often needs a new import.
	importing = 1
	// A match of the regular expression within a few lines, a rare one within a few dozen, and a rare one
	// in the same function. A file with matches counts less elsewhere, and less again in a function without one.
	matchNear, matchAround, matchWithin, matchElsewhere, otherFunction = 1.6, 0.9, 1.3, -1, -0.6
	// The lines near a match win back this much of what they lost by their file's length.
	matchInLongFile = 0.5
	// A match in the name of the file, and in that of a definition around the line. The second fades over longDefinition lines.
	fileNamed, definitionNamed, longDefinition = 0.9, 2.5, 80
)

// Evidence counts for these shares of itself one line further on.
const termFade, nearFade, aroundFade = 0.95, 0.9, 0.97

// Chances returns, for each line of a file, the chance that the task needs it if it changes the
// file. A huge file has none for its last lines.
func (r *Relevance) Chances(f *graph.File, text graph.Text) []float32 {
	const mostLines, fewestLines = 20_000, 10
	block := excerpt.Lines(text, excerpt.Span{First: 1, Last: mostLines})
	scores, imports := r.ranking.weighLines(block), block.Imports()
	matched := r.ranking.weighMatchedLines(scores, f, imports)
	r.ranking.weighDefinitions(scores, f, text, matched)
	base := anyLine + fileLength*log(float32(max(len(scores), fewestLines))/usualLines) + fileNamed*r.ranking.grep.files[f].naming
	for i, score := range scores {
		if imports[i] {
			score += importing
		}
		scores[i] = 1 / (1 + exp(-base-score))
	}
	return scores
}

// weighLines scores each line by the terms around it.
func (r *ranking) weighLines(block excerpt.Block) []float32 {
	having := make([][]int, len(r.terms))
	var scratch []rank.Term
	for line := range block.Last {
		scratch = r.lineTerms(string(block.Line(line+1)), scratch)
		for _, key := range scratch {
			if i, ok := slices.BinarySearch(r.keys, key); ok {
				having[i] = append(having[i], line)
			}
		}
	}
	around, term := make([]float32, block.Last), make([]float32, block.Last)
	for i, lines := range having {
		if lines == nil {
			continue
		}
		clear(term)
		for _, line := range lines {
			term[line] = r.termWeight(i)
		}
		for line, weight := range spread(term, termFade) {
			around[line] += weight
		}
	}
	scores, mean := make([]float32, block.Last), float32(0)
	addScaled(scores, around, termsAround)
	for _, score := range scores {
		mean += score / float32(len(scores))
	}
	for i := range scores {
		scores[i] -= mean
	}
	return scores
}

// weighMatchedLines adds to each line's score what the matches around it say. It returns the worth
// of each line's own match, which an import does not have.
func (r *ranking) weighMatchedLines(scores []float32, f *graph.File, imports []bool) (matched []float32) {
	near, matched, elsewhere := make([]float32, len(scores)), make([]float32, len(scores)), float32(0)
	for _, line := range r.grep.files[f].lines {
		if i := line.Line - 1; i < len(scores) {
			if near[i] = 1; !imports[i] {
				matched[i], elsewhere = line.worth, matchElsewhere
			}
		}
	}
	addScaled(scores, spread(near, nearFade), matchNear+matchInLongFile*log(max(1, float32(len(scores))/usualLines)))
	addScaled(scores, spread(slices.Clone(matched), aroundFade), matchAround)
	for i := range scores {
		scores[i] += elsewhere
	}
	return matched
}

// weighDefinitions adds to each line's score what the definitions around it say.
func (r *ranking) weighDefinitions(scores []float32, f *graph.File, text graph.Text, matched []float32) {
	c := r.byFile[f]
	if c == nil || !f.IsCode() {
		return
	}
	hasMatch := slices.ContainsFunc(matched, func(worth float32) bool { return worth > 0 })
	words, credits, own := make([]float32, len(scores)), make([]float32, len(scores)), make([]float32, len(scores))
	for doc, lexical := range r.scoreDocs(c, nil)[1:] { // an outer definition comes before those in it
		symbol := graph.Symbol{File: f, Def: &f.Facts.Defs[doc]}
		span := excerpt.Extent(symbol, text)
		if span.Last = min(span.Last, len(scores)); symbol.Def.Kind == lang.Field || span.First > span.Last {
			continue
		}
		var credited signals
		if r.credits[symbol] != nil {
			credited = *r.credits[symbol]
		}
		credited[grepped] = 0
		credit, score := pointedAt*log(1+credited.score(r.weights)), definitionLength*log(float32(span.Last-span.First+1))
		for _, line := range r.grep.files[f].lines {
			if line.in == symbol {
				credit += definitionNamed * line.naming * exp(-float32(span.Last-span.First)/longDefinition)
			}
		}
		if within := slices.Max(matched[span.First-1 : span.Last]); within > 0 && !symbol.Def.Kind.IsType() {
			score += matchWithin * within
		} else if hasMatch && symbol.Def.Kind.Callable() {
			score += otherFunction
		}
		for i := span.First - 1; i < span.Last; i++ {
			words[i], credits[i], own[i] = lexical.words, max(credits[i], credit), score
		}
	}
	addScaled(scores, words, innerWords)
	for i := range scores {
		scores[i] += credits[i] + own[i]
	}
}

// spread raises each value to that of any other, faded by their distance. It returns its argument.
func spread(values []float32, fade float32) []float32 {
	const negligible = 1e-6 // smaller numbers would at last be denormal, and slow
	for i := 1; i < len(values); i++ {
		if values[i-1] > negligible {
			values[i] = max(values[i], fade*values[i-1])
		}
	}
	for i := len(values) - 1; i > 0; i-- {
		if values[i] > negligible {
			values[i-1] = max(values[i-1], fade*values[i])
		}
	}
	return values
}

// addScaled adds values to sums, scaled so that the highest is weight.
func addScaled(sums, values []float32, weight float32) {
	var highest float32
	for _, value := range values {
		highest = max(highest, value)
	}
	for i, value := range values {
		sums[i] += weight * value / cmp.Or(highest, 1)
	}
}
