package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/history"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/rank"
)

const (
	// shortlist is how many files are looked at closely, and perFile how many
	// definitions each may give.
	shortlist = 60
	perFile   = 5
	// crowding is taken off a definition for each better one in its file, so that
	// the first page shows several files.
	crowding = 0.6
	// leadingFrames is how many frames of a bare trace come before all else.
	leadingFrames = 3
)

// A ranking finds the definitions that a question, a message or a whole report is
// about. It scores files first, since evidence for one definition is also evidence for
// its neighbours, and then the definitions within the best files.
type ranking struct {
	*graph.Snapshot
	clues
	in scope
	// wantsSecondary is set when the query asks for tests or the like.
	wantsSecondary, wantsMigration bool
	history                        *history.Log
	// described scores files by the subjects of their commits.
	described map[string]float32
	weights   *signals
	// grep is empty unless the query came with a regular expression.
	grep grep

	keys  []rank.Term // sorted
	terms []term
	// rarity is that of a term among definitions.
	rarity func(term int) float32
	// files and docs count the checkout's, which have these mean sizes.
	files, docs       int
	fileSize, docSize float32
	// best has the highest of each lexical signal, before scaling.
	best signals

	candidates []*candidate
	byFile     map[*graph.File]*candidate
	credits    map[graph.Symbol]*signals
	// quotes has the offset at which a symbol holds a phrase of the query's title.
	quotes map[graph.Symbol]int
	// frames are the definitions that a stack trace goes through, the innermost first.
	frames []graph.Symbol
}

// A candidate is a file with a term of the query.
type candidate struct {
	*graph.File
	occurrences []occurrence
	// inPath has the terms in its name, and those in its folders.
	inPath [2][]int
	// nameTerms counts the terms in its name.
	nameTerms int
	signals   signals
	score     float32
}

func (s Finding) compare(other Finding) int {
	if c := cmp.Compare(other.Score, s.Score); c != 0 {
		return c
	}
	return strings.Compare(s.ID(), other.ID())
}

// rankDefinitions returns what a query is about, best first.
func rankDefinitions(ctx context.Context, s *graph.Snapshot, q Query, in scope, g grep) (*ranking, []Finding, error) {
	query := strings.TrimSpace(cmp.Or(rank.WithoutPrefix(q.Text), q.Text))
	r := &ranking{Snapshot: s, clues: readClues(query), in: in, history: new(history.Log), grep: g}
	if q.History != nil {
		r.history = q.History(ctx, s.Tokenizer())
	}
	if err := r.rankFiles(ctx, query); err != nil {
		return nil, nil, err
	}
	if q.closely {
		if err := r.lookCloser(query); err != nil {
			return nil, nil, err
		}
	}
	var found []Finding
	for _, c := range r.candidates {
		found = append(found, r.definitions(c)...)
	}
	slices.SortFunc(found, Finding.compare)
	if r.isTrace {
		found = lead(found, r.frames[:min(len(r.frames), leadingFrames)])
	}
	return r, found, nil
}

func (p *pager) addRanked(ctx context.Context) error {
	const namedFurther = 8 // rows after the page whose files are named
	r, found, err := rankDefinitions(ctx, p.Snapshot, p.Query, p.in, grep{})
	if err != nil {
		return err
	}
	limit := cmp.Or(p.Limit, usualRanked)
	p.hits.Total, found = len(found), found[min(p.Offset, len(found)):]
	for i, f := range found[:min(limit+namedFurther, len(found))] {
		if i >= limit {
			p.leaveOut(f.File)
			continue
		}
		text, err := p.Snapshot.Text(f.File)
		if err != nil {
			return err
		}
		symbol, at := r.row(f.Symbol, text)
		p.add(symbol.Hit(text, at), text, lineMatch{at, at})
	}
	return nil
}

// row returns the symbol and the offset by which a result is shown.
func (r *ranking) row(symbol graph.Symbol, text graph.Text) (graph.Symbol, int) {
	at, isQuoted := r.quotes[symbol]
	if !isQuoted && symbol.Def != nil {
		at = int(symbol.Def.At)
	} else if !isQuoted {
		at = r.bestLine(symbol.File, text)
	}
	if !symbol.File.IsCode() { // prose is ranked whole, and shown by its section
		symbol = symbol.File.Around(at)
	}
	return symbol, at
}

// lead puts some symbols first. A bare trace needs that, since most of its words are the
// language's own and the folders of someone's machine, which would outweigh its frames.
func lead(found []Finding, first []graph.Symbol) []Finding {
	var leading []Finding
	var best float32
	if len(found) > 0 {
		best = found[0].Score
	}
	for i, symbol := range first {
		leading = append(leading, Finding{symbol, best + float32(len(first)-i)})
	}
	return append(leading, slices.DeleteFunc(found, func(s Finding) bool { return slices.Contains(first, s.Symbol) })...)
}

// asksForSecondary reports whether a query is about tests, or vendored or generated code. A report of
// several lines often mentions a test and is still about something else.
func asksForSecondary(query string) bool {
	return !strings.Contains(query, "\n") && slices.ContainsFunc(strings.Fields(strings.ToLower(query)), func(word string) bool {
		return strings.HasPrefix(word, "test") || strings.HasPrefix(word, "vendor") || word == "generated"
	})
}

// rankFiles leaves the shortlist in candidates, best first.
func (r *ranking) rankFiles(ctx context.Context, query string) error {
	if err := r.ReadWords(ctx); err != nil {
		return err
	}
	r.wantsMigration = strings.Contains(strings.ToLower(r.title), "migrat")
	r.wantsSecondary = r.in.tests == OnlyTests || asksForSecondary(query)
	r.described = r.history.Described(r.Tokenizer().Query(r.title))
	r.weighTerms(query)
	r.quotes = map[graph.Symbol]int{}
	r.byFile, r.credits = make(map[*graph.File]*candidate, len(r.candidates)), map[graph.Symbol]*signals{}
	for _, c := range r.candidates {
		r.byFile[c.File] = c
		for i := range lexicalSignals {
			r.best[i] = max(r.best[i], c.signals[i])
		}
	}
	for _, c := range r.candidates {
		for i := range lexicalSignals {
			c.signals[i] /= cmp.Or(r.best[i], 1)
		}
		r.weighKind(c)
	}
	r.weighHistory()
	r.weighNames()
	r.weighPaths()
	r.weighMatches()
	r.keepBest(2 * shortlist)
	for _, c := range r.candidates {
		if !c.Secondary() { // a test is in its package, but nothing imports it
			c.signals[central] = log(1 + float32(r.Imported(c.File)))
		}
	}
	if err := r.weighPhrases(); err != nil {
		return err
	}
	err := r.weighCallees(ctx)
	r.keepBest(shortlist)
	return err
}

func (r *ranking) keepBest(n int) {
	for _, c := range r.candidates {
		c.score = c.signals.score(r.weights)
	}
	slices.SortFunc(r.candidates, func(a, b *candidate) int {
		if c := cmp.Compare(b.score, a.score); c != 0 {
			return c
		}
		return strings.Compare(a.Path, b.Path)
	})
	r.candidates = r.candidates[:min(n, len(r.candidates))]
}

// credit adds evidence to a symbol and to its file.
func (r *ranking) credit(symbol graph.Symbol, s signal, worth float32) {
	c := r.byFile[symbol.File]
	if c == nil {
		return
	}
	if r.credits[symbol] == nil {
		r.credits[symbol] = new(signals)
	}
	r.credits[symbol][s] += worth
	c.signals[s] += worth
}

// definitions returns the best of a file. The first has the file's score, and each
// other one less by as much as its own evidence is weaker.
func (r *ranking) definitions(c *candidate) []Finding {
	var found []Finding
	for doc, lexical := range r.scoreDocs(c, nil) {
		symbol := graph.Symbol{File: c.File}
		if doc > 0 {
			symbol.Def = &c.Facts.Defs[doc-1]
		}
		if doc > 0 && !r.in.hasAt(c.File, int(symbol.Def.At)) {
			continue
		}
		var own signals
		if credited := r.credits[symbol]; credited != nil && (doc > 0 || credited[quoted]+credited[grepped] > 0) {
			own = *credited
		} else if lexical.words == 0 {
			continue
		}
		// Within a file, a definition's words stand in for the file's.
		own[docWords], own[docTitle] = lexical.words/cmp.Or(r.best[docWords], 1), lexical.title/cmp.Or(r.best[docTitle], 1)
		own[fileWords], own[fileTitle] = own[docWords], own[docTitle]
		score := own.score(r.weights)
		if doc == 0 || symbol.Def.Kind == lang.Field {
			score /= 2 // imports mention much and explain little
		}
		found = append(found, Finding{symbol, score})
	}
	if found == nil && r.in.hasAt(c.File, 0) { // its path or its history speaks for it
		return []Finding{{graph.Symbol{File: c.File}, c.score}}
	}
	slices.SortFunc(found, Finding.compare)
	found = found[:min(len(found), perFile)]
	for i := len(found) - 1; i >= 0; i-- {
		found[i].Score += c.score - found[0].Score - crowding*float32(i)
	}
	return found
}
