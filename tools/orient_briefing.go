package tools

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/excerpt"
	"github.com/roost/roost/state/code/filetype"
)

// writeBriefing writes orient's answer for a task.
func writeBriefing(b *strings.Builder, o protocol.Orientation) {
	withSource := len(o.Symbols)
	if i := slices.IndexFunc(o.Symbols, func(h protocol.Hit) bool { return h.Source == "" }); i >= 0 {
		withSource = i
	}
	for _, rows := range byFile(o.Symbols[:withSource], func(h protocol.Hit) string { return h.Path }) {
		writePassages(b, rows)
	}
	for _, r := range o.Related {
		if r.Source != "" {
			fmt.Fprintf(b, "%s:1-%d, the template of %s\n", r.Path, r.EndLine, r.Of[strings.LastIndexAny(r.Of, "#/")+1:])
			writeFolded(b, r.Folded, r.EndLine)
		}
	}
	heading := "less likely:\n"
	for _, h := range o.Symbols[withSource:] {
		if !slices.ContainsFunc(o.Related, func(r protocol.Related) bool { return r.Path == h.Path && r.Source != "" }) {
			b.WriteString(heading + strings.TrimSpace(fmt.Sprintf("%s:%d %s", h.Path, h.Line, nameIn(h.Path, h.ID))) + "\n")
			heading = ""
		}
	}
	if o.Matches != nil {
		writeMatches(b, *o.Matches, o.MatchesShown)
	}
	writeCallers(b, o)
	companions := slices.DeleteFunc(slices.Clone(o.Related), func(r protocol.Related) bool { return r.EndLine > 0 })
	for _, group := range byFile(companions, func(r protocol.Related) string { return r.Of }) {
		var files []string
		for _, r := range group {
			files = append(files, r.Path+" ("+r.Reason+")")
		}
		b.WriteString(oneLine("changes with "+path.Base(group[0].Of)+": "+strings.Join(files, ", ")) + "\n")
	}
	if o.TestsTotal > 0 {
		fmt.Fprintf(b, "nearest of %s:\n", count(o.TestsTotal, "test"))
	}
	writeDependentRows(b, first(o.Tests, 1), withoutCode)
}

// writePassages writes the source of one file's rows in the file's order. A row is named where a
// passage starts in it after a gap.
func writePassages(b *strings.Builder, rows []protocol.Hit) {
	type passage struct {
		protocol.Passage
		of *protocol.Hit
	}
	var passages []passage
	for i, h := range rows {
		for _, p := range append([]protocol.Passage{h.Passage}, h.Parts...) {
			passages = append(passages, passage{p, &rows[i]})
		}
	}
	slices.SortFunc(passages, func(x, y passage) int { return x.SourceLine - y.SourceLine })
	var named *protocol.Hit
	next := 0
	for i, p := range passages {
		if isGap := p.SourceLine > next; i == 0 || isGap && p.of != named && p.of.ID != p.of.Path {
			named = p.of
			row{Hit: *named}.write(b, i == 0)
		} else if isGap && next > passages[i-1].of.EndLine {
			b.WriteString("…\n")
		}
		writeFolded(b, protocol.Folded{Passage: p.Passage}, 0)
		next = p.SourceLine + strings.Count(p.Source, "\n")
		switch {
		case next > p.of.EndLine || i+1 < len(passages) && passages[i+1].SourceLine == next:
		case p.of == named || p.of.ID == p.of.Path:
			b.WriteString("…\n")
		default: // nothing above says where this definition ends
			fmt.Fprintf(b, "… to %d\n", p.of.EndLine)
		}
	}
}

// writeMatches writes the lines of grep that no source shows. Generated files are only counted.
func writeMatches(b *strings.Builder, matches protocol.Hits, shown int) {
	fmt.Fprintf(b, "grep, outside tests: %s above, and %d more\n", count(shown, "line"), matches.Total)
	rows := hitRows(matches.Hits)
	for i, r := range rows {
		if filetype.IsProse(r.Path) {
			rows[i].ID = "" // a section's id is as long as its heading
		}
	}
	writeRows(b, rows, "")
	matches.LeftOut = slices.DeleteFunc(slices.Clone(matches.LeftOut), func(f protocol.FileCount) bool { return f.Generated })
	writeLater(b, matches, "search lists all")
}

// writeCallers writes the calls that no source shows.
func writeCallers(b *strings.Builder, o protocol.Orientation) {
	var edges []protocol.Edge
	var called []string
	for _, e := range o.Callers {
		if !slices.ContainsFunc(o.Symbols, func(h protocol.Hit) bool { return h.Path == e.Path && excerpt.Shows(h.Folded, e.Line) }) {
			e.Via = ""
			edges, called = append(edges, e), append(called, e.Of[strings.LastIndexByte(e.Of, '#')+1:])
		}
	}
	if edges != nil {
		b.WriteString("callers of " + oneLine(strings.Join(slices.Compact(called), " and ")) + ":\n")
		writeRows(b, edgeRows(edges), "")
	}
	if rest := o.CallersTotal - len(o.Callers); rest > 0 {
		fmt.Fprintf(b, "trace lists %s\n", count(rest, "more call"))
	}
}
