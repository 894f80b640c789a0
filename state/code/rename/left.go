package rename

import (
	"bytes"
	"slices"

	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/occurrence"
	"github.com/roost/roost/state/code/trigram"
)

// The sorts of mention that are left, likeliest first.
const (
	inCode = iota
	inString
	inOtherLanguage
	inComment
	inPath
	inProse
	sorts
)

// left returns each mention of the old name that is not edited, and not known to mean something else.
func (p *planner) left() ([]graph.Position, error) {
	var found [sorts][]graph.Position
	trigrams := trigram.QueryOf(p.old)
	for _, f := range p.Files() {
		if !f.MayHave(trigrams) {
			continue
		}
		text, err := p.Text(f)
		if err != nil {
			return nil, err
		}
		words := slices.DeleteFunc(slices.Collect(text.Word(p.old)), func(at int) bool { return p.isSettled(f, at) || p.isSettled(f, at-1) })
		take := func(sort int) {
			if sort < inComment && p.isRemote(f) {
				sort = inOtherLanguage
			}
			found[sort], words = append(found[sort], graph.Position{File: f, At: words[0]}), words[1:]
		}
		if syntax := syntaxOf(p.Snapshot, f); syntax != nil && len(words) > 0 {
			syntax.Scan(text, func(span lexer.Span) {
				for len(words) > 0 && words[0] < span.End {
					switch {
					case span.Kind == lexer.Comment:
						take(inComment)
					case span.Kind != lexer.Code && isInPath(text, words[0], words[0]+len(p.old)):
						take(inPath)
					case span.Kind != lexer.Code:
						take(inString)
					case p.isLocal(f, text, words[0]):
						words = words[1:]
					default:
						take(inCode)
					}
				}
			})
		}
		for len(words) > 0 {
			take(inProse)
		}
	}
	return slices.Concat(found[:]...), nil
}

// isRemote reports whether a file is source that cannot use the definition directly: that of another language, or a migration.
func (p *planner) isRemote(f *graph.File) bool {
	return f.IsCode() && p.TreeOf(f) != p.TreeOf(p.symbol.File) || filetype.IsMigration(f.Path)
}

func isInPath(text []byte, start, end int) bool {
	return bytes.HasSuffix(text[:start], []byte("/")) || bytes.HasPrefix(text[end:], []byte("/"))
}

// isSettled reports whether an offset is edited, names a definition, or is a use of a known one.
func (p *planner) isSettled(f *graph.File, at int) bool {
	if _, edited := p.edits[spot{f.Path, at}]; edited || p.otherKeywords[spot{f.Path, at}] {
		return true
	}
	if s := p.byPath[f.Path]; s != nil && s.sites[at] != nil {
		return !slices.ContainsFunc(s.sites[at], func(m meaning) bool { return m.Likely || m.target.Unresolved() })
	}
	d := f.CodeAround(max(at, 0)).Def
	return d != nil && int(d.At) == at && (d.Kind != lang.Field || !isMember(p.symbol.Def) || ownerOf(graph.Symbol{File: f, Def: d}).Def != nil)
}

// isLocal reports whether a word of code that has no link is a variable, and so is no mention.
func (p *planner) isLocal(f *graph.File, text graph.Text, at int) bool {
	if !f.IsCode() || f.Facts.Problem != "" {
		return false
	}
	for skipped := range occurrence.Table(f.Facts.Occurrences).Find(lang.KeyOf(occurrence.Key(p.old))) {
		if skipped == at {
			return false
		}
	}
	isMemberUse := at > 0 && text[at-1] == '.'
	s := p.byPath[f.Path]
	if s != nil && s.sites[at] != nil || isMemberUse {
		return false
	}
	if !isMember(p.symbol.Def) || p.TreeOf(f) != p.TreeOf(p.symbol.File) {
		return true
	}
	// A key or a keyword may name a member, though its object's type is not known.
	before, after := bytes.TrimRight(text[:at], " \t\r\n"), bytes.TrimLeft(text[at+len(p.old):], " ")
	inList := len(before) > 0 && bytes.IndexByte([]byte("{(,"), before[len(before)-1]) >= 0
	isKey := inList && len(after) > 1 && (after[0] == ':' || after[0] == '=') && after[1] != '=' && after[1] != '>'
	if isKey && after[0] == ':' && p.rules.keyword != ':' && !p.rules.guesses && inParentheses(before) {
		return true // a parameter, with its type
	}
	return !isKey && (s == nil || s.shorthands[at].Long == "")
}

// maxLookBack bounds the search for an opening bracket.
const maxLookBack = 2000

// inParentheses reports whether the innermost bracket that some code leaves open is a round one.
func inParentheses(code []byte) bool {
	depth := 0
	for _, c := range slices.Backward(code[max(0, len(code)-maxLookBack):]) {
		switch c {
		case ')', ']', '}':
			depth++
		case '(', '[', '{':
			if depth--; depth < 0 {
				return c == '('
			}
		}
	}
	return false
}
