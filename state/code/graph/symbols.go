package graph

import (
	"bytes"
	"iter"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/names"
)

// Hit describes the line at an offset of a file, with the definition around it.
func (s *Snapshot) Hit(f *File, at int) (protocol.Hit, error) {
	text, err := s.Text(f)
	if err != nil {
		return protocol.Hit{}, err
	}
	return f.Around(at).Hit(text, min(at, len(text))), nil // the text of a file that is not parsed may be newer
}

// Code returns the source of a definition, with its indentation, or of a whole file.
func (s *Snapshot) Code(symbol Symbol) (string, error) {
	text, err := s.Text(symbol.File)
	if err != nil || symbol.Def == nil {
		return string(text), err
	}
	start := int(symbol.Def.Start)
	if before := bytes.TrimRight(text[:start], " \t"); len(before) == 0 || before[len(before)-1] == '\n' {
		start = len(before)
	}
	return string(text[start:symbol.Def.End]), nil
}

// Defining yields the definitions of exactly this name.
func (s *Snapshot) Defining(name string) iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		for t := range s.Trees() {
			for symbol := range t.Defined(t.Names().Defining(name)) {
				if !yield(symbol) {
					return
				}
			}
		}
	}
}

// Matching yields the definitions whose own name matches a query, in no order.
func (s *Snapshot) Matching(query string) iter.Seq2[Symbol, names.Quality] {
	return s.matches(func(x names.Index) names.Matches { return x.Matching(query) })
}

func (s *Snapshot) matches(find func(names.Index) names.Matches) iter.Seq2[Symbol, names.Quality] {
	return func(yield func(Symbol, names.Quality) bool) {
		for t := range s.Trees() {
			for refs, quality := range find(t.Names()) {
				for symbol := range t.Defined(refs) {
					if !yield(symbol, quality) {
						return
					}
				}
			}
		}
	}
}

// Answers reports whether a dotted name is the end of a definition's full name,
// which starts with its package or module, and whether it is all of it.
func (s *Snapshot) Answers(symbol Symbol, name string) (end, whole bool) {
	full, _, _ := strings.Cut(symbol.Def.Qualified, "~")
	if qualifier := s.Qualifier(symbol.File); qualifier != "" && len(name) >= len(full) {
		full = qualifier + "." + full
	}
	return endsWith(full, name)
}

func endsWith(full, name string) (end, whole bool) {
	head, ok := strings.CutSuffix(full, name)
	return ok && (head == "" || strings.ContainsAny(head[len(head)-1:], "./")), ok && head == ""
}
