package unused

import (
	"bytes"
	"context"
	"path"
	"slices"

	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/occurrence"
)

// A mention is a word without a link.
type mention struct {
	word string
	at   int
	// inCode is false in a string, a template or data.
	inCode bool
	// linker is set in a directive or in assembly, which name a function for the linker.
	linker bool
}

// markMentioned marks what a word without a link may mean. It reads each file once, however many
// names are in question.
func (s *search) markMentioned(ctx context.Context) error {
	wanted := s.wantedWords()
	files := s.Files()
	found := make([][]mention, len(files))
	err := graph.Parallel(ctx, len(files), func() func(int) error {
		return func(i int) (err error) {
			found[i], err = s.mentionsIn(files[i], wanted)
			return err
		}
	})
	for i, f := range files {
		for _, m := range found[i] {
			s.markMeanings(f, m, wanted[m.word])
		}
	}
	return err
}

// wantedWords returns the nodes that each word may stand for. A name may be put together from a
// start such as "visit_", and a type that is named in a string may have any method called.
func (s *search) wantedWords() map[string][]*node {
	wanted := map[string][]*node{}
	for name, nodes := range s.byName {
		for _, n := range nodes {
			s.explained[name] = s.explained[name] || n.live
			if n.live && !slices.ContainsFunc(n.members, func(member *node) bool { return !member.live }) {
				continue
			}
			wanted[name] = append(wanted[name], n)
			for i := 2; i < len(name)-1 && !n.live; i++ {
				if name[i] == '_' {
					wanted[name[:i+1]] = append(wanted[name[:i+1]], n)
				}
			}
		}
	}
	for stem := range s.byStem {
		wanted[stem] = append([]*node{}, wanted[stem]...)
	}
	return wanted
}

func (s *search) mentionsIn(f *graph.File, wanted map[string][]*node) (found []mention, _ error) {
	syntax, code := s.syntaxOf(f), s.byPath[f.Path]
	if f.Unread() != nil || syntax == nil {
		return nil, nil
	}
	text, err := s.Text(f)
	if err != nil || code == nil && !s.IsSource(f.Path) && filetype.IsGenerated(f.Path, text) {
		return nil, err
	}
	syntax.Scan(text, func(span lexer.Span) {
		part := text[span.Start:span.End]
		if span.Kind == lexer.Comment && !bytes.HasPrefix(part, []byte("//go:")) && !bytes.HasPrefix(part, []byte("# type:")) {
			return
		}
		spaced := span.Kind == lexer.String && bytes.ContainsAny(part, " \t\n")
		for start, end := range syntax.Words(text, span) {
			if start > 0 && wanted[string(text[start:end])] == nil {
				start-- // a private name has its mark
				if text[start] != '#' {
					continue
				}
			}
			if wanted[string(text[start:end])] == nil || code != nil && code.accounts(start) || spaced && !standsOut(text, start, end) {
				continue
			}
			found = append(found, mention{string(text[start:end]), start, span.Kind == lexer.Code && code != nil, span.Kind == lexer.Comment || path.Ext(f.Path) == ".s"})
		}
	})
	return found, nil
}

// syntaxOf returns nil for a file in which no word is a use.
func (s *search) syntaxOf(f *graph.File) *lexer.Syntax {
	if syntax := s.Syntax(f); syntax != nil && lexer.ForTemplate(f.Path) == nil {
		return syntax
	}
	if path.Ext(f.Path) == ".mdx" { // it imports components
		return lexer.ForLanguage("data")
	}
	return lexer.ForPath(f.Path)
}

// accounts reports whether a link or a definition has the word at an offset. Either may start at the mark before it.
func (f *file) accounts(at int) bool {
	i, _ := slices.BinarySearch(f.linked, uint32(max(at-1, 0)))
	return i < len(f.linked) && int(f.linked[i]) <= at
}

// standsOut reports whether a word in a sentence is written as code is.
func standsOut(text []byte, start, end int) bool {
	return occurrence.Compound(text[start:end]) || start > 0 && bytes.IndexByte([]byte(".{[:"), text[start-1]) >= 0 || end < len(text) && text[end] == '('
}

func (s *search) markMeanings(f *graph.File, m mention, meanings []*node) {
	in, holder := s.byPath[f.Path], s.nodeOf(f.CodeAround(m.at))
	for _, n := range meanings {
		switch exact := n.rules != nil && n.rules.exact; {
		case holder == n || holder.owner == n:
		// Nothing is looked up by a text there, so one is most likely about a namesake.
		case exact && !m.inCode && !m.linker && s.explained[m.word]:
		// Where every use has a link, other words of code are local names, or the methods of an interface without a name.
		case m.inCode && exact && in.rules == n.rules && f.Facts.Problem == "":
			if n.goesByName() {
				s.markWithOwner(n)
			}
		default:
			s.markNamesake(n)
			for _, member := range n.members {
				if !m.inCode && !exact && member.public {
					s.mark(member)
				}
			}
		}
	}
	for _, loaded := range s.byStem[m.word] {
		if !m.inCode && loaded != in && !loaded.loaded {
			loaded.loaded = true
			s.markPublic(loaded)
		}
	}
}
