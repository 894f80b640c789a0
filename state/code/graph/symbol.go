package graph

import (
	"bytes"
	"cmp"
	"iter"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/names"
)

// A Symbol is a definition, or with no Def the code of a file outside any.
type Symbol struct {
	File *File
	Def  *lang.Def
}

// ID returns the symbol's id.
func (s Symbol) ID() string {
	if s.Def == nil {
		return s.File.Path
	}
	return lang.ID(s.File.Path, s.Def.Qualified)
}

func (s Symbol) lang() lang.Symbol { return lang.Symbol{File: &s.File.File, Def: s.Def} }

func (t *tree) symbol(s lang.Symbol) Symbol { return Symbol{t.entry(s.File), s.Def} }

// Compare orders symbols by path, then by place.
func (s Symbol) Compare(other Symbol) int {
	if s.File != other.File {
		return strings.Compare(s.File.Path, other.File.Path)
	}
	return cmp.Compare(s.Def.At, other.Def.At)
}

// Around returns the symbol that holds an offset of the file.
func (f *File) Around(at int) Symbol {
	if f.Facts == nil {
		return Symbol{File: f}
	}
	return Symbol{f, f.Facts.Enclosing(uint32(at))}
}

// CodeAround is [File.Around], but takes prose for one whole.
func (f *File) CodeAround(at int) Symbol {
	if !f.IsCode() {
		return Symbol{File: f}
	}
	return f.Around(at)
}

// Line returns the number of the line at an offset of the symbol's file. It counts
// from the symbol's name, which is quick for offsets near it.
func (s Symbol) Line(text Text, at int) int {
	if s.Def == nil {
		return 1 + text.Lines(0, at)
	}
	return int(s.Def.Line) + text.Lines(int(s.Def.At), at)
}

// EndLine returns the number of a definition's last line.
func (s Symbol) EndLine(text Text) int { return s.Line(text, int(max(s.Def.End, s.Def.At+1))-1) }

// Hit describes the line at an offset of a file, with the definition around it.
func (s *Snapshot) Hit(f *File, at int) (protocol.Hit, error) {
	text, err := s.Text(f)
	if err != nil {
		return protocol.Hit{}, err
	}
	return f.Around(at).Hit(text, at), nil
}

// Hit describes the line at an offset within the symbol.
func (s Symbol) Hit(text Text, at int) protocol.Hit {
	return s.Row(s.Line(text, at), text.Row(at))
}

// Row is [Symbol.Hit] for a caller that knows the line.
func (s Symbol) Row(line int, text string) protocol.Hit {
	hit := protocol.Hit{Path: s.File.Path, Line: line, Text: text}
	if s.Def != nil {
		hit.ID, hit.Kind = s.ID(), s.Def.Kind.String()
	}
	return hit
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
		for _, t := range s.languages() {
			for symbol := range t.defined(t.names.Defining(name)) {
				if !yield(symbol) {
					return
				}
			}
		}
	}
}

// Matching yields the definitions whose own name matches a query, in no order.
func (s *Snapshot) Matching(query string) iter.Seq2[Symbol, names.Quality] {
	return s.graded(func(x names.Index) names.Matches { return x.Matching(query) })
}

func (s *Snapshot) graded(find func(names.Index) names.Matches) iter.Seq2[Symbol, names.Quality] {
	return func(yield func(Symbol, names.Quality) bool) {
		for _, t := range s.languages() {
			for refs, grade := range find(t.names) {
				for symbol := range t.defined(refs) {
					if !yield(symbol, grade) {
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

// Counterparts returns what symbols of another snapshot are in this one. A definition that
// it lacks holds nothing here, and lies within its owner or else its file.
func (s *Snapshot) Counterparts(symbols []Symbol) []Symbol {
	var found []Symbol
	for _, symbol := range symbols {
		switch f := s.File(symbol.File.Path); {
		case f == symbol.File:
			found = append(found, symbol)
		case f == nil || f.unread != nil:
		case f.Facts == nil || symbol.Def == nil:
			found = append(found, Symbol{File: f})
		default:
			found = append(found, Symbol{f, counterpart(f.Facts, *symbol.Def)})
		}
	}
	return found
}
