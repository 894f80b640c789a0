package compact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/embedded"
	"github.com/roost/roost/state/code/lang"
)

// A FactsBuilder gathers all the facts of a file, with its IR as their private part.
type FactsBuilder struct {
	*Builder
	Facts *lang.Facts
	lines []uint32
	// source is set if the text being read was made from a file in another language.
	source *embedded.Source
}

// NewFactsBuilder returns a builder for the facts of src, with room for about n nodes.
func NewFactsBuilder(src []byte, n int) FactsBuilder {
	return FactsBuilder{Builder: newBuilder(n), Facts: &lang.Facts{}, lines: lineStarts(src)}
}

func lineStarts(src []byte) []uint32 {
	lines := []uint32{0}
	for i, c := range src {
		if c == '\n' {
			lines = append(lines, uint32(i+1))
		}
	}
	return lines
}

func (l *FactsBuilder) line(at uint32) uint32 {
	line, _ := slices.BinarySearch(l.lines, at+1)
	return uint32(line)
}

// BrokenAt records the file's first syntax error, which may yet be a gap in the grammar.
func (l *FactsBuilder) BrokenAt(at uint32) {
	if l.source != nil {
		at, _ = l.source.Start(at)
	}
	l.Facts.Problem = fmt.Sprintf("syntax error on line %d", l.line(at))
	l.Facts.Problems = []lang.Problem{{At: at, Kind: lang.Syntax, Proof: lang.Unjudged}}
}

// Check records a place that can have a problem.
func (l *FactsBuilder) Check(at uint32, id ID) { l.Checks = append(l.Checks, Site{At: at, Node: id}) }

// Define records d, which needs no Qualified and no Line. It returns the number by
// which a [Draft] refers to it.
func (l *FactsBuilder) Define(prefix string, d lang.Def) uint32 {
	if d.Qualified = prefix + d.Name; prefix == "" {
		d.Qualified = strings.Clone(d.Name) // facts must not keep the source alive
	}
	d.Name, d.Line = d.Qualified[len(prefix):], l.line(d.At)
	l.Facts.Defs = append(l.Facts.Defs, d)
	return d.At
}

// Mention records that the file may have a link by a name.
func (l *FactsBuilder) Mention(name string) { l.Facts.Names = append(l.Facts.Names, lang.KeyOf(name)) }

// MentionLocal records that a name is that of a local variable or a parameter somewhere in the file.
func (l *FactsBuilder) MentionLocal(name string) {
	l.Facts.Locals = append(l.Facts.Locals, lang.KeyOf(name))
}

// Use records a site of a name.
func (l *FactsBuilder) Use(name string, at uint32, id ID, access Access) {
	l.Mention(name)
	l.Sites = append(l.Sites, Site{At: at, Node: id, Access: access})
}

// Alias records that other files may reach something called of by name.
func (l *FactsBuilder) Alias(name, of string) {
	if name != of {
		l.Facts.Aliases = append(l.Facts.Aliases, lang.Alias{Name: strings.Clone(name), Of: strings.Clone(of)})
		l.Mention(name)
		l.Mention(of)
	}
}

// Table adds a table of names, which are sorted and distinct.
func (l *FactsBuilder) Table(names []string, binding func(name string) ID) ID {
	entries := make([]ID, len(names))
	for i, name := range names {
		entries[i] = l.Named(Entry, name, binding(name))
	}
	return l.Add(Table, entries...)
}

// Close returns the finished facts of the file whose node is root.
func (l *FactsBuilder) Close(root ID) *lang.Facts {
	if l.source != nil {
		l.relocate()
	}
	f := l.Facts
	f.Finish()
	f.Noted, f.Imported = offsets(l.Sites), offsets(l.Imports)
	for _, d := range f.Defs {
		f.Noted = append(f.Noted, d.At)
	}
	slices.Sort(f.Noted)
	slices.Sort(f.Imported)
	f.Names, f.Defs = slices.Clone(f.Names), slices.Clone(f.Defs) // drop the spare capacity
	f.Private = l.encode(root, f.Defs, f.Problem != "")
	return f
}

func offsets(sites []Site) []uint32 {
	all := make([]uint32, len(sites))
	for i, site := range sites {
		all[i] = site.At
	}
	return all
}
