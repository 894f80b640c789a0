package tools

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/excerpt"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph"
)

// writeBriefing writes orient's answer for a task.
func writeBriefing(b *strings.Builder, o protocol.Orientation) {
	if o.Doubtful {
		b.WriteString("no file stands out, so these are guesses\n")
	}
	listed := map[string]bool{}
	for _, rows := range byFile(o.Symbols, func(h protocol.Hit) string { return h.Path }) {
		if file := rows[0].Path; rows[0].Source != "" {
			fmt.Fprintf(b, "%s:%d, of %s\n", file, rows[0].Line, count(o.FileLines[file], "line"))
			writePassages(b, rows, o.FileLines[file])
			listed[file] = true
		}
	}
	for _, r := range o.Related {
		if r.Source != "" {
			fmt.Fprintf(b, "%s:%d, of %s, the template of %s\n", r.Path, r.SourceLine, count(r.EndLine, "line"), r.Of[strings.LastIndexAny(r.Of, "#/")+1:])
			writeFolded(b, r.Folded, r.EndLine)
			listed[r.Path] = true
		}
	}
	if len(listed) == 0 {
		writeUnlisted(b, "the likeliest first:", o.Symbols, listed)
	}
	if o.Matches != nil {
		writeMatches(b, o)
		for _, h := range o.Matches.Hits {
			listed[h.Path] = true
		}
	}
	writeUnlisted(b, "less likely:", o.Symbols, listed)
	writeLatest(b, o.Latest)
	writeCallers(b, o)
	companions := slices.DeleteFunc(slices.Clone(o.Related), func(r protocol.Related) bool { return r.EndLine > 0 })
	for _, group := range byFile(companions, func(r protocol.Related) string { return r.Of }) {
		var files []string
		for _, r := range group {
			files = append(files, r.Path+" ("+r.Reason+")")
		}
		name := path.Base(group[0].Of)
		if slices.ContainsFunc(o.Symbols, func(h protocol.Hit) bool { return h.Path != group[0].Of && path.Base(h.Path) == name }) {
			name = group[0].Of
		}
		b.WriteString(oneLine("changes with "+name+": "+strings.Join(files, ", ")) + "\n")
	}
	if o.TestsTotal > 0 {
		b.WriteString("nearest test; impact lists all:\n")
	}
	writeDependentRows(b, first(o.Tests, 1), withoutCode)
}

// writeUnlisted names the symbols whose files are not listed yet, under a heading, and lists those.
func writeUnlisted(b *strings.Builder, heading string, symbols []protocol.Hit, listed map[string]bool) {
	heading += "\n"
	for _, h := range symbols {
		if !listed[h.Path] {
			b.WriteString(heading + strings.TrimSpace(fmt.Sprintf("%s:%d %s", h.Path, h.Line, nameIn(h.Path, h.ID))) + "\n")
			heading, listed[h.Path] = "", true
		}
	}
}

// writePassages writes the source of one file's rows in the file's order. The mark of a gap names the
// definition that goes on below it, and says where one that it cuts short would end.
func writePassages(b *strings.Builder, rows []protocol.Hit, lastLine int) {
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
	above, next := new(protocol.Hit), 1
	for _, p := range append(passages, passage{protocol.Passage{SourceLine: lastLine + 1}, new(protocol.Hit)}) {
		if p.SourceLine > next {
			var marks []string
			if next <= above.EndLine && above.EndLine < p.SourceLine && above.ID != above.Path {
				marks = append(marks, fmt.Sprintf("to %d", above.EndLine))
			}
			if p.of != above && p.of.Line < p.SourceLine && p.of.ID != p.of.Path {
				marks = append(marks, fmt.Sprintf("in %s %d-%d", nameIn(p.of.Path, p.of.ID), p.of.Line, p.of.EndLine))
			}
			b.WriteString(strings.TrimSpace("… "+oneLine(strings.Join(marks, "; "))) + "\n")
		}
		writeFolded(b, protocol.Folded{Passage: p.Passage}, 0)
		above, next = p.of, p.SourceLine+strings.Count(p.Source, "\n")
	}
}

// writeMatches writes the lines of grep that no source shows. Generated files are only counted.
func writeMatches(b *strings.Builder, o protocol.Orientation) {
	matches := *o.Matches
	if o.MatchesShown > 0 {
		fmt.Fprintf(b, "grep: %s above, and %d more\n", count(o.MatchesShown, "line"), matches.Total)
	} else {
		fmt.Fprintf(b, "grep: %s\n", count(matches.Total, "line"))
	}
	rows := hitRows(matches.Hits)
	for i, r := range rows {
		if filetype.IsProse(r.Path) {
			rows[i].ID = "" // a section's id is as long as its heading
		}
	}
	writeRows(b, rows, "")
	matches.LeftOut = slices.DeleteFunc(slices.Clone(matches.LeftOut), func(f protocol.FileCount) bool { return f.Generated })
	writeLater(b, matches, "search lists all")
	if tests := o.TestMatches; tests != nil {
		fmt.Fprintf(b, "and %d in tests:\n", tests.Total)
		writeRows(b, hitRows(tests.Hits), "")
		writeLeftOut(b, tests.LeftOut, tests.Total-len(tests.Hits))
	}
}

func writeLatest(b *strings.Builder, commits []protocol.RecentCommit) {
	const subjectWidth, namedFiles = 100, 3
	if commits != nil {
		b.WriteString("the latest commits:\n")
	}
	for _, c := range commits {
		fmt.Fprintf(b, "  %q in %s\n", graph.Clip([]byte(c.Subject), subjectWidth), someOf(first(c.Files, namedFiles), len(c.Files)))
	}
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
	if o.CallersTotal > len(o.Callers) {
		fmt.Fprintf(b, "trace lists all %d calls\n", o.CallersTotal)
	}
}
