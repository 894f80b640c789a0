// Package search finds definitions by name or by what they are about, and finds
// lines by text or regular expression.
//
// A search counts all that it finds and builds rows only for the page that is
// asked for. Lines are found by the filters of blocks and files, and then a lazily built automaton. A
// ranked search adds up weighted signals for each file, and then picks definitions in the best files.
//
// The package keeps no state, reads one snapshot per search, and is safe for concurrent use.
package search

import (
	"context"
	"regexp"
	"strings"
	"unicode"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/history"
	"github.com/roost/roost/state/code/names"
	"github.com/roost/roost/state/code/rank"
)

const (
	// MaxQuery is the length of the longest query, in bytes.
	MaxQuery = 256 << 10
	// A page has this many rows unless the query sets a limit.
	usualRows, usualRanked = 30, 12
)

// A Mode is how a query is read.
type Mode string

// The modes.
const (
	// Auto looks one name up as Symbol does, a piece of code as Text does, and then as Regex does
	// if it looks like one. An id or a path gives what is there. For anything else it ranks the definitions that the
	// query is about.
	Auto   Mode = "auto"
	Symbol Mode = "symbol"
	Text   Mode = "text"
	Regex  Mode = "regex"
)

// A Query is one search.
type Query struct {
	Text string
	Mode Mode
	// Paths are globs, folders or files, and none means everywhere. A leading ! excludes.
	Paths []string
	Tests Tests
	// Context is how many lines come on each side of a hit.
	Context       int
	Offset, Limit int
	// History, if set, gives the commits to rank by. It is called only for a ranked search.
	History func(context.Context, *rank.Tokenizer) *history.Log

	// pageLines, if set, is the size of a page of lines that has no Limit. Unlike a Limit, it
	// does not ask for the lines of generated files.
	pageLines int
	// closely asks a ranking to take the time for [ranking.lookCloser].
	closely bool
}

// CheckSize refuses a query that is longer than [MaxQuery].
func CheckSize(query string) error {
	if len(query) > MaxQuery {
		return protocol.Refuse(protocol.TooLarge, "the query has %d bytes, and the limit is %d", len(query), MaxQuery)
	}
	return nil
}

// Run returns one page of what matches a query.
func Run(ctx context.Context, s *graph.Snapshot, q Query) (protocol.Hits, error) {
	if err := CheckSize(q.Text); err != nil {
		return protocol.Hits{}, err
	}
	in, err := newScope(s, q)
	if err != nil {
		return protocol.Hits{}, err
	}
	if q.Text = q.normalized(); q.Text == "" {
		return protocol.Hits{}, protocol.Refuse(protocol.BadArgument, "the query is blank")
	}
	p := &pager{Snapshot: s, Query: q, in: in}
	if found, err := p.addServing(ctx); found || err != nil {
		return p.hits, err
	}
	if found, err := p.addScoped(ctx); found || err != nil {
		return p.hits, err
	}
	if symbol, ok := located(s, q); ok && in.has(symbol.File) {
		p.start(Symbol)
		err := p.addLocated(symbol)
		return p.hits, err
	}
	for i, mode := range q.readings() {
		switch p.start(mode); mode {
		case Symbol:
			err = p.addNamed(ctx)
		case Auto:
			err = p.addRanked(ctx)
			p.hits.Inexact = i > 0 && p.hits.Total > 0
		default:
			err = p.addLines(ctx, mode)
		}
		if err != nil || p.hits.Total > 0 {
			break
		}
	}
	return p.hits, err
}

// normalized returns the query's text, with a name as an id has it: "Close()" is Close, and
// "Admin::User#save" is Admin.User.save.
func (q Query) normalized() string {
	if q.Mode == Text || q.Mode == Regex {
		return q.Text
	}
	text := strings.TrimSpace(strings.ReplaceAll(q.Text, "\r\n", "\n"))
	if name, called := strings.CutSuffix(text, "()"); called && names.IsPhrase(name) {
		return name
	}
	if owner, member, _ := strings.Cut(text, "#"); member != "" && strings.IndexFunc(owner, unicode.IsUpper) == 0 && !strings.ContainsAny(text, ". ") {
		if name := strings.ReplaceAll(owner, "::", ".") + "." + member; names.IsPhrase(strings.TrimRight(name, "?!=")) {
			return name
		}
	}
	return text
}

// Early answers a search for a name from the part of a large checkout that has been read
// so far, as soon as that has a match. It reports false once the whole can be asked.
// A query that is bad in itself is refused without waiting for either.
func Early(ctx context.Context, view *graph.View, q Query) (_ protocol.Hits, answered bool, err error) {
	if !view.Opening() {
		return protocol.Hits{}, false, nil
	}
	if err = CheckSize(q.Text); err == nil && q.Mode == Regex {
		_, err = compile(q.Text, q.Mode)
	}
	if q.Text = strings.TrimSpace(q.Text); err != nil || q.readings()[0] != Symbol {
		return protocol.Hits{}, false, err
	}
	q.Mode = Symbol
	for part, unread := range view.Early(ctx) {
		if hits, err := Run(ctx, part, q); err == nil && hits.Total > 0 {
			hits.Unread = max(unread, 1)
			return hits, true, nil
		}
	}
	return protocol.Hits{}, false, nil
}

// readings returns the ways to read a query. The first that finds anything answers.
func (q Query) readings() []Mode {
	switch {
	case q.Mode != Auto:
		return []Mode{q.Mode}
	case strings.Contains(q.Text, "\n"):
		return []Mode{Auto}
	case !strings.Contains(q.Text, " ") && names.IsPhrase(strings.TrimRight(q.Text, "?!")):
		return []Mode{Symbol, Text, Auto}
	case isRegex(q.Text):
		return []Mode{Text, Regex, Auto}
	case strings.ContainsAny(q.Text, "={}[];&|") || !strings.Contains(q.Text, " ") || isDeclaration(q.Text): // a piece of code, a URL or a key
		return []Mode{Text, Auto}
	}
	return []Mode{Auto, Text}
}

// isDeclaration reports whether a text is a keyword and a name, such as "def parse". After a keyword
// that is also English, as in "class loader", the name must look like code.
func isDeclaration(text string) bool {
	keyword, name, _ := strings.Cut(text, " ")
	switch keyword {
	case "def", "fn", "fun", "func":
		return !strings.Contains(name, " ")
	case "class", "enum", "function", "interface", "module", "struct", "trait", "type":
		return !strings.Contains(name, " ") && (name != strings.ToLower(name) || strings.ContainsAny(name, "_("))
	}
	return false
}

// isRegex reports whether a text has signs of a regular expression, and is a valid one that not every line matches.
func isRegex(text string) bool {
	const longest = 1000
	hasSign := strings.ContainsAny(text, `|\^$`) || strings.Contains(text, "(?") || strings.Contains(text, ".*") || strings.Contains(text, ".+")
	if !hasSign || len(text) > longest || strings.Contains(text, " | ") {
		return false
	}
	if _, err := compile(text, Regex); err != nil {
		return false
	}
	matchesNothing, err := regexp.MatchString(text, "")
	return err == nil && !matchesNothing
}
