package search

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/names"
)

const (
	// Suggestions are sought for a query's first askedWords names, and mostSuggested of each
	// kind are made.
	askedWords, mostSuggested = 3, 6
	// sharedStart is how many bytes a suggested word shares with the query's.
	sharedStart = 4
)

// Suggest returns what to try after a query that found nothing.
func Suggest(ctx context.Context, s *graph.Snapshot, q Query) (tips protocol.Suggestions) {
	count := func(other Query) int {
		other.Offset, other.Limit, other.Context = 0, 1, 0
		hits, _ := Run(ctx, s, other) // one that is refused is nothing to suggest
		return hits.Total
	}
	if len(q.Paths) > 0 || q.Tests == ExcludeTests || q.Tests == OnlyTests {
		if tips.Elsewhere = count(Query{Text: q.Text, Mode: q.Mode}); tips.Elsewhere > 0 {
			return tips
		}
	}
	anyCase := q
	if anyCase.Mode = Regex; q.Mode != Regex {
		anyCase.Text = regexp.QuoteMeta(q.Text)
	}
	if anyCase.Text = "(?i)" + anyCase.Text; q.Mode == Text || q.Mode == Regex {
		tips.OtherCase = count(anyCase)
	}
	var asked []string
	for start, end := range spans(q.Text, names.InIdentifier) {
		if q.Mode == Regex && start > 0 && q.Text[start-1] == '\\' {
			start++
		}
		if end-start >= sharedStart && len(asked) < askedWords {
			asked = append(asked, q.Text[start:end])
		}
	}
	tips.Near, tips.Words = Near(s, asked...), ownWords(s, asked)
	return tips
}

// Near returns the ids of the definitions that some misspelt names were likely meant for.
func Near(s *graph.Snapshot, asked ...string) (ids []string) {
	for _, name := range asked {
		// A name that exists needs no correction, and Find refuses any other with those near it.
		if _, err := s.Find(name); err != nil && protocol.AsRefusal(err).Code == protocol.NotFound {
			near := protocol.AsRefusal(err).Candidates
			ids = append(ids, near[:min(len(near), mostSuggested/len(asked))]...)
		}
	}
	return ids
}

// ownWords returns the commonest words in the project's names that start like a word of
// the given names.
func ownWords(s *graph.Snapshot, asked []string) []string {
	const mostWords, mostNamed = 2 * askedWords, 2000
	counts := map[string]int{}
	words := wordsOf(strings.Join(asked, " "))
	for _, word := range words[:min(len(words), mostWords)] {
		start, seen := word[:min(len(word), sharedStart)], 0
		for symbol := range s.Matching(start) {
			for _, own := range wordsOf(symbol.Def.Name) {
				if strings.HasPrefix(own, start) {
					counts[own]++
				}
			}
			if seen++; seen == mostNamed {
				break
			}
		}
	}
	if len(words) == 1 {
		delete(counts, words[0])
	}
	own := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	return own[:min(len(own), mostSuggested)]
}

// wordsOf returns the words of a name in lower case, without the very short ones.
func wordsOf(name string) (words []string) {
	for start, end := names.NextWord(name, 0); start < end; start, end = names.NextWord(name, end) {
		if end-start > 2 {
			words = append(words, strings.ToLower(name[start:end]))
		}
	}
	return words
}
