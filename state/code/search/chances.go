package search

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/roost/roost/state/code/excerpt"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/rank"
)

// The weights of the evidence that a line is one to change, given that its file is. They are a
// logistic regression on the tuning commits of docs/benchmarks/ranking.md. Commits come with no
// regular expression, so those of matches are set by judgement.
const (
	// The query's terms: in the line, within a few lines, and within a few dozen.
	termsHere, termsNear, termsAround = 0.7, 1.1, 1.55
	// BM25F of the innermost definition and of those around that, and what names, quotes and frames say of them.
	innerWords, outerWords, pointedAt = 2.3, 0.75, 1.4
	// A line in no definition has none of those, and the first lines of a file often get a new import.
	undefined, opening = 0.65, 0.55
	// What the line is: a comment, or a blank or a brace.
	remark, trivial = -0.7, -3
	// A match of the regular expression close by, and in the same function.
	matchNear, matchWithin = 2.5, 1.5
)

// A term counts for these shares of itself one line further on.
const nearFade, aroundFade, matchFade = 0.8, 0.95, 0.85

// Chances returns, for each line of a file, the chance that it is what the task is about if the
// file is. They sum to 1. A huge file has none for its last lines.
func (r *Relevance) Chances(f *graph.File, text graph.Text) []float32 {
	const mostLines = 20_000
	block := excerpt.Lines(text, excerpt.Span{First: 1, Last: mostLines})
	scores := r.ranking.weighLines(block)
	if len(scores) == 0 {
		return nil
	}
	matched := make([]float32, len(scores))
	for _, match := range r.ranking.matches[f] {
		if match.Line <= len(matched) {
			matched[match.Line-1] = 1
		}
	}
	near := spread(slices.Clone(matched), matchFade)
	r.ranking.weighDefinitions(scores, f, text, matched, near)
	for i := range scores {
		scores[i] += matchNear*near[i] + lineKind(block.Line(i+1))
	}
	best, sum := slices.Max(scores), float32(0)
	for i := range scores {
		scores[i] = float32(math.Exp(float64(scores[i] - best)))
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
	return scores
}

// weighLines scores each line by the terms in it and near it.
func (r *ranking) weighLines(block excerpt.Block) []float32 {
	having, here := make([][]int, len(r.terms)), make([]float32, block.Last)
	var scratch []rank.Term
	for line := range block.Last {
		scratch = r.lineTerms(string(block.Line(line+1)), scratch)
		for _, key := range scratch {
			if i, ok := slices.BinarySearch(r.keys, key); ok {
				having[i], here[line] = append(having[i], line), here[line]+r.termWeight(i)
			}
		}
	}
	near, around, term := make([]float32, block.Last), make([]float32, block.Last), make([]float32, block.Last)
	for i, lines := range having {
		if lines == nil {
			continue
		}
		clear(term)
		for _, line := range lines {
			term[line] = r.termWeight(i)
		}
		// A term that is all over the file says little about where in it to look.
		local := 1 / float32(math.Sqrt(float64(len(lines))))
		for line, weight := range spread(term, nearFade) {
			near[line] += local * weight
		}
		for line, weight := range spread(term, aroundFade) {
			around[line] += weight
		}
	}
	scores := make([]float32, block.Last)
	addScaled(scores, here, termsHere)
	addScaled(scores, near, termsNear)
	addScaled(scores, around, termsAround)
	return scores
}

// weighDefinitions adds to each line's score what the definitions around it say. matched is 1 for
// a line of the regular expression. It clears near, the nearness to such a line, in the functions without one.
func (r *ranking) weighDefinitions(scores []float32, f *graph.File, text graph.Text, matched, near []float32) {
	c := r.byFile[f]
	if c == nil || !f.IsCode() {
		return
	}
	type evidence struct {
		words, credit, matched float32
		defined                bool
	}
	lines, outer, firstDefined := make([]evidence, len(scores)), make([]float32, len(scores)), len(scores)
	for doc, lexical := range r.scoreDocs(c, nil)[1:] {
		symbol := graph.Symbol{File: f, Def: &f.Facts.Defs[doc]}
		span := excerpt.Extent(symbol, text)
		if span.Last = min(span.Last, len(lines)); symbol.Def.Kind == lang.Field || span.First > span.Last {
			continue
		}
		own := evidence{words: lexical.words / cmp.Or(r.best[docWords], 1), defined: true}
		if credited := r.credits[symbol]; credited != nil {
			others := *credited
			others[grepped] = 0
			own.credit = others.score(r.weights)
		}
		if !symbol.Def.Kind.IsType() {
			own.matched = slices.Max(matched[span.First-1 : span.Last])
		}
		if symbol.Def.Kind.Callable() && own.matched == 0 {
			clear(near[span.First-1 : span.Last])
		}
		for i := span.First - 1; i < span.Last; i++ {
			around := lines[i]
			lines[i], outer[i] = own, max(outer[i], around.words)
			lines[i].credit = max(around.credit, own.credit)
		}
		firstDefined = min(firstDefined, span.First-1)
	}
	for i, e := range lines {
		if scores[i] += innerWords*e.words + pointedAt*e.credit + matchWithin*e.matched; !e.defined {
			scores[i] += undefined
		}
		if i < firstDefined {
			scores[i] += opening
		}
	}
	addScaled(scores, outer, outerWords)
}

// lineKind returns the weight of what a line is, whatever the task.
func lineKind(line []byte) float32 {
	const shortest = 12
	if line = bytes.TrimSpace(line); len(line) < shortest {
		return trivial
	}
	for _, mark := range []string{"//", "/*", "*", "# ", "<!--"} {
		if bytes.HasPrefix(line, []byte(mark)) {
			return remark
		}
	}
	return 0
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
