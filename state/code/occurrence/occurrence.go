// Package occurrence finds the words of a file that may name a definition, though no
// resolver will link them: those in strings, symbols, templates and configuration, and
// those in code that its parser passed over.
//
// The graph counts them as unresolved, so that an answer never leaves out a use in silence.
// A word in a comment is no occurrence, and neither is a plain word in a sentence.
//
// A [Table] is a function of a file's text and syntax alone. It is immutable.
package occurrence

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
	"sort"

	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/lang"
)

// A Kind is how a word is written. The kinds that are most often real uses come first.
type Kind uint8

// The kinds. External and Foreign come from links, and are in no table.
const (
	Expression Kind = iota // in the code of a template, or of a language that is not parsed
	Quoted                 // a symbol, or part of a string that has no spaces: "app.tasks.send"
	Skipped                // in parsed code, where the parser took no note of it
	External               // a use that its resolver took for one of a library, which it has not read
	Foreign                // an unresolved use in another language
	Data                   // in configuration or markup
	Message                // in a string that has spaces
)

const (
	kindBits  = 3
	entrySize = 8
	// longestWord keeps hashes and encoded data out of the table.
	longestWord = 100
)

// A Table lists a file's occurrences. Each entry has eight bytes: the word's [Key], then
// its offset and kind. Entries are sorted.
type Table string

// Key returns the name under which a file's [lang.Facts] list an occurrence of name. No
// identifier equals it, so a search for the files that need resolving does not find it.
func Key(name string) string { return " " + name }

// Find yields the offsets and kinds of the occurrences with a key, in source order.
func (t Table) Find(key lang.NameKey) iter.Seq2[int, Kind] {
	entry := func(i int) uint64 { return binary.BigEndian.Uint64([]byte(t[i*entrySize:][:entrySize])) }
	return func(yield func(int, Kind) bool) {
		n := len(t) / entrySize
		for i := sort.Search(n, func(i int) bool { return entry(i)>>32 >= uint64(key) }); i < n && entry(i)>>32 == uint64(key); i++ {
			if packed := uint32(entry(i)); !yield(int(packed>>kindBits), Kind(packed&(1<<kindBits-1))) {
				return
			}
		}
	}
}

// InText returns the table of a file that is not parsed.
func InText(syntax *lexer.Syntax, text []byte) Table {
	if filetype.SaysGenerated(text) {
		return ""
	}
	s := scanner{syntax: syntax, text: text}
	return s.table()
}

// AddTo gives the facts of a source file their table, and adds its keys to their names.
func AddTo(facts *lang.Facts, syntax *lexer.Syntax, text []byte) {
	if syntax == nil || filetype.SaysGenerated(text) {
		return
	}
	s := scanner{syntax: syntax, text: text, facts: facts}
	slices.Sort(facts.Locals)
	facts.Occurrences = string(s.table())
	for _, entry := range s.entries {
		facts.Names = append(facts.Names, lang.NameKey(entry>>32))
	}
	slices.Sort(facts.Names)
	facts.Names = slices.Compact(facts.Names)
}

// Compound reports whether a name could not be a word of a sentence: it joins several
// words, as slug_of and slugOf do, or ends as Ruby's admin? does.
func Compound[S string | []byte](name S) bool {
	for i := 1; i < len(name); i++ {
		before, c := name[i-1], name[i]
		if before == '_' || c == '?' || c == '!' || c-'A' < 26 && (before-'a' < 26 || before-'0' < 10 || i+1 < len(name) && name[i+1]-'a' < 26) {
			return true
		}
	}
	return false
}

type scanner struct {
	syntax *lexer.Syntax
	text   []byte
	// facts are nil for a file that is not parsed.
	facts   *lang.Facts
	entries []uint64
}

func (s *scanner) table() Table {
	s.syntax.Scan(s.text, s.visit)
	slices.Sort(s.entries)
	table := make([]byte, 0, len(s.entries)*entrySize)
	for _, entry := range s.entries {
		table = binary.BigEndian.AppendUint64(table, entry)
	}
	return Table(table)
}

func (s *scanner) visit(span lexer.Span) {
	if span.Kind == lexer.Comment || span.Kind == lexer.Code && s.facts != nil && s.facts.Exhaustive {
		return
	}
	spaced := span.Kind == lexer.String && bytes.ContainsAny(s.text[span.Start:span.End], " \t\n")
	for start, end := range s.syntax.Words(s.text, span) {
		word := s.text[start:end]
		switch {
		case len(word) > longestWord:
		case span.Kind == lexer.Symbol:
			s.add(start, end, Quoted)
		case span.Kind == lexer.Code && s.facts == nil:
			s.add(start, end, Expression)
		case span.Kind == lexer.Code:
			if Compound(word) && !s.parsed(word, start) && !s.isNoUse(start) {
				s.add(start, end, Skipped)
			}
		case spaced:
			if Compound(word) {
				s.add(start, end, Message)
			}
		case span.Kind == lexer.String:
			if (Compound(word) || !s.inPath(start, end)) && !s.importsName(span, word) {
				s.add(start, end, Quoted)
			}
		case Compound(word) || s.isValue(start, end):
			s.add(start, end, Data)
		}
	}
}

func (s *scanner) add(start, end int, kind Kind) {
	key := lang.KeyOf(Key(string(s.text[start:end])))
	s.entries = append(s.entries, uint64(key)<<32|uint64(start)<<kindBits|uint64(kind))
}

// parsed reports whether the parser took note of the word at an offset, as a name or as a local variable.
// That it read the same name elsewhere says nothing: it may have passed over a macro's body, or a heredoc.
func (s *scanner) parsed(word []byte, at int) bool {
	read := startsAt(s.facts.Noted, at) || s.facts.Noted == nil && hasKey(s.facts.Names, word)
	return read || hasKey(s.facts.Locals, word) || word[0] == '$' && s.parsed(word[1:], at+1)
}

// isNoUse reports whether the word of code at an offset only closes an element, or is one of Ruby's instance variables.
func (s *scanner) isNoUse(at int) bool {
	return s.at(at-1) == '/' && s.at(at-2) == '<' || s.at(at-1) == '@' && s.syntax.HasSymbols
}

// importsName reports whether a string is the module of an import, and a word of it is also a name in
// the file's code, as in "import Card from './Card'". The links of that name then tell what it means.
func (s *scanner) importsName(span lexer.Span, word []byte) bool {
	return s.facts != nil && startsAt(s.facts.Imported, span.Start) && hasKey(s.facts.Names, word)
}

func hasKey(keys []lang.NameKey, word []byte) bool {
	_, found := slices.BinarySearch(keys, lang.KeyOf(string(word)))
	return found
}

// startsAt reports whether sorted offsets have that of a word, or that of the quote or sigil before it.
func startsAt(offsets []uint32, at int) bool {
	i, _ := slices.BinarySearch(offsets, uint32(max(at-1, 0)))
	return i < len(offsets) && int(offsets[i]) <= at
}

func (s *scanner) at(i int) byte {
	if i < 0 || i >= len(s.text) {
		return '\n'
	}
	return s.text[i]
}

// inPath reports whether a word is one part of a path or of a hyphenated name.
func (s *scanner) inPath(start, end int) bool {
	before, after := s.at(start-1), s.at(end)
	return before == '/' || before == '-' || after == '/' || after == '-'
}

// isValue reports whether a plain word outside any code stands alone, and not in a sentence.
// In markup, only the value of an attribute does.
func (s *scanner) isValue(start, end int) bool {
	before, after := s.at(start-1), s.at(end)
	if !s.syntax.IsData {
		return (before == '"' || before == '\'' || before == '.') && (after == '"' || after == '\'' || after == '(')
	}
	inSentence := before == ' ' && lexer.InWord(s.at(start-2)) || after == ' ' && lexer.InWord(s.at(end+1))
	return !inSentence && !s.inPath(start, end)
}
