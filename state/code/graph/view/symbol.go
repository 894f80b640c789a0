package view

import (
	"cmp"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/lang"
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

// Lang returns the symbol as a language sees it.
func (s Symbol) Lang() lang.Symbol { return lang.Symbol{File: &s.File.File, Def: s.Def} }

// Compare orders symbols by path, then by offset.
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

// Holder returns the definition that runs the code at an offset: the outermost
// function or variable around it, or else the innermost type.
func (f *File) Holder(at int) Symbol {
	holder := f.CodeAround(at)
	if holder.Def == nil {
		return holder
	}
	for i := 0; f.Facts.Defs[i].Start < holder.Def.Start; i++ {
		if outer := &f.Facts.Defs[i]; !outer.Kind.IsType() && uint32(at) < outer.End {
			return Symbol{f, outer}
		}
	}
	return holder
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

// NameEnd returns the end of a definition's name.
func (s Symbol) NameEnd(text Text) int { return text.NameEnd(int(s.Def.At), s.Def.Name) }
