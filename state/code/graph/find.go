package graph

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/names"
)

// A refusal offers at most this many candidates.
const (
	maxCandidates = 20
	maxNear       = 5
)

// Find returns the one symbol that name means: an id, Name, Type.Name,
// Type::Name, Type#name, package.Name, path:line, a path or a request. A misspelt
// name is refused, with suggestions.
func (s *Snapshot) Find(name string) (Symbol, error) {
	name = strings.TrimSpace(name)
	if f := s.File(name); f != nil {
		return s.inFile(name, wholeFile)
	}
	if route, err := s.Serving(context.Background(), name); err != nil {
		return Symbol{}, err
	} else if route != nil {
		return route.Handler, nil
	}
	if owner, member, _ := strings.Cut(name, "#"); member != "" && s.File(owner) == nil && s.hasDefinition(strings.ReplaceAll(owner, "::", ".")) {
		name = owner + "." + member // as Ruby and Javadoc write a method
	}
	if i := strings.LastIndexByte(name, '#'); i > 0 {
		return s.inFile(name[:i], func(f *File) (Symbol, error) { return s.byID(f, name[i+1:]) })
	}
	if i := strings.LastIndexByte(name, ':'); i > 0 {
		if line, err := strconv.Atoi(name[i+1:]); err == nil {
			return s.inFile(name[:i], func(f *File) (Symbol, error) { return s.atLine(f, line) })
		}
	}
	if strings.Contains(name, "::") && !s.hasDefinition(name) { // a shell function's own name may have them
		name = strings.ReplaceAll(strings.TrimPrefix(name, "crate::"), "::", ".")
	}
	matches := s.withoutDeclarations(s.named(name))
	if len(matches) == 0 && !strings.Contains(name, "/") && !s.Exists(name) {
		matches = s.sectionsTitled(name)
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return Symbol{}, s.ambiguousSymbols(name, matches)
	case strings.Contains(name, "/") && !s.hasDefinition(lastName(name)) || strings.HasPrefix(name, "..") || s.Exists(name):
		return s.inFile(name, wholeFile)
	}
	message := fmt.Sprintf("no definition is named %.200q", name)
	for t := range s.Trees() {
		if skipped := t.Skipped(); len(skipped) > 0 {
			message += fmt.Sprintf(", unless in a file that status lists as skipped, such as %s", skipped[0].Path)
			break
		}
	}
	return Symbol{}, notFound(message, s.near(name))
}

func wholeFile(f *File) (Symbol, error) { return Symbol{File: f}, nil }

func (s *Snapshot) inFile(path string, pick func(*File) (Symbol, error)) (Symbol, error) {
	f, err := s.Open(path)
	if err != nil {
		return Symbol{}, err
	}
	return pick(f)
}

func (s *Snapshot) byID(f *File, qualified string) (Symbol, error) {
	if f.Facts != nil {
		if def := f.Facts.Def(qualified); def != nil {
			return Symbol{File: f, Def: def}, nil
		}
	}
	return Symbol{}, notFound(fmt.Sprintf("%s does not define %.200q", f.Path, qualified), s.near(lang.ID(f.Path, qualified)))
}

// atLine returns the definition that is named on a line, or else the one around it.
func (s *Snapshot) atLine(f *File, line int) (Symbol, error) {
	text, err := s.Text(f)
	if err != nil {
		return Symbol{}, err
	}
	start, ok := text.LineStart(line)
	if !ok {
		return Symbol{}, protocol.Refuse(protocol.NotFound, "%s has no line %d", f.Path, line)
	}
	if f.Facts != nil {
		if i := slices.IndexFunc(f.Facts.Defs, func(d lang.Def) bool { return int(d.Line) == line }); i >= 0 {
			return Symbol{File: f, Def: &f.Facts.Defs[i]}, nil
		}
	}
	for start < len(text) && (text[start] == ' ' || text[start] == '\t') {
		start++
	}
	return f.Around(start), nil
}

func lastName(name string) string {
	last, _, _ := strings.Cut(name[strings.LastIndexAny(name, "./#")+1:], "~")
	return last
}

func (s *Snapshot) hasDefinition(name string) bool { return len(s.named(name)) > 0 }

// named returns the definitions of code whose full name ends with name.
func (s *Snapshot) named(name string) []Symbol {
	if strings.ContainsAny(name, "(*[") { // as Go prints a method: (*List[T]).Push
		name = regexp.MustCompile(`[()*]|\[[^\]]*\]`).ReplaceAllString(name, "")
	}
	name, number, numbered := strings.Cut(name, "~")
	last := lastName(name)
	var tails, wholes []Symbol
	for t := range s.Trees() {
		for symbol := range t.Defined(t.Names().Defining(last)) {
			if symbol.File.IsProse() || numbered && !strings.HasSuffix(symbol.Def.Qualified, "~"+number) {
				continue
			}
			if end, whole := s.Answers(symbol, name); whole && name != last {
				wholes = append(wholes, symbol)
			} else if end {
				tails = append(tails, symbol)
			}
		}
	}
	if len(wholes) > 0 {
		return wholes
	}
	// A field that is named after a type, as an embedded one is, does not hide it.
	if slices.ContainsFunc(tails, func(s Symbol) bool { return s.Def.Kind.IsType() }) {
		tails = slices.DeleteFunc(tails, func(s Symbol) bool { return s.Def.Kind == lang.Field })
	}
	return tails
}

// sectionsTitled returns the sections that have a title, but for case and separators. If code has
// such a name, that is more likely what was meant, and it returns none.
func (s *Snapshot) sectionsTitled(title string) (sections []Symbol) {
	for symbol, quality := range s.Matching(title) {
		switch {
		case quality > names.Alike:
		case symbol.Def.Kind != lang.Section:
			return nil
		default:
			sections = append(sections, symbol)
		}
	}
	return sections
}

// near returns the ids of the definitions that a name was most likely meant for.
func (s *Snapshot) near(name string) []string {
	type guess struct {
		Symbol
		quality names.Quality
		// shared is how much of the rest of the name agrees.
		shared int
	}
	last := lastName(name)
	words := names.Fold(strings.TrimSuffix(name, last)).Words()
	var guesses []guess
	add := func(symbol Symbol, quality names.Quality) {
		g := guess{symbol, quality, 0}
		if symbol.File.IsProse() {
			g.quality += names.Words + 1
		}
		if len(words) > 0 {
			own := names.Fold(symbol.ID())
			g.shared = len(slices.DeleteFunc(slices.Clone(words), func(w string) bool { return !own.Has(w) }))
		}
		guesses = append(guesses, g)
	}
	for symbol, edits := range s.matches(func(x names.Index) names.Matches { return x.Near(last) }) {
		add(symbol, edits)
	}
	if len(guesses) == 0 {
		for symbol, quality := range s.Matching(last) {
			add(symbol, quality)
		}
	}
	slices.SortFunc(guesses, func(a, b guess) int {
		return cmp.Or(b.shared-a.shared, int(a.quality)-int(b.quality), codeFirst(a.File, b.File), a.Compare(b.Symbol))
	})
	var ids []string
	for _, g := range guesses[:min(len(guesses), maxNear)] {
		ids = append(ids, g.ID())
	}
	return ids
}

func notFound(message string, near []string) error {
	if len(near) == 0 {
		return protocol.Refuse(protocol.NotFound, "%s; try search", message)
	}
	refusal := protocol.Refuse(protocol.NotFound, "%s; did you mean %s?", message, strings.Join(near, ", "))
	refusal.Candidates = near
	return refusal
}

// ambiguousSymbols refuses a name with the id and the signature of its first few
// definitions, top-level ones first.
func (s *Snapshot) ambiguousSymbols(name string, symbols []Symbol) error {
	slices.SortFunc(symbols, func(a, b Symbol) int {
		return cmp.Or(strings.Count(a.Def.Qualified, ".")-strings.Count(b.Def.Qualified, "."), a.Compare(b))
	})
	var ids, rows []string
	for _, symbol := range symbols[:min(len(symbols), maxCandidates)] {
		text, err := s.Text(symbol.File)
		if err != nil {
			return err
		}
		ids, rows = append(ids, symbol.ID()), append(rows, "\n"+symbol.ID()+": "+symbol.Signature(text))
	}
	return ambiguous(name, ids, strings.Join(rows, ""), len(symbols))
}

// ambiguous refuses a name that has total matches. listing shows those that ids has.
func ambiguous(name string, ids []string, listing string, total int) error {
	if total > len(ids) {
		listing += fmt.Sprintf("\nand %d more that search lists", total-len(ids))
	}
	refusal := protocol.Refuse(protocol.Ambiguous, "%q has %d matches; pass one of these ids:%s", name, total, listing)
	refusal.Candidates = ids
	return refusal
}
