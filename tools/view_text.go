package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/excerpt"
	"github.com/roost/roost/state/code/graph"
)

func viewedText(v protocol.Viewed) string {
	var b strings.Builder
	if v.Excerpt != nil {
		writeExcerpt(&b, *v.Excerpt)
	}
	if v.Matches != nil {
		b.WriteString(hitsText(*v.Matches))
	}
	noted := map[string]bool{}
	for _, view := range v.Views {
		if view.Matches != nil {
			writeHitsFor(&b, view.Target, *view.Matches)
		} else if view.Excerpt == nil {
			fmt.Fprintf(&b, "%s: %s: %s\n", oneLine(graph.Clip([]byte(view.Target), excerpt.Width)), view.Code, view.Message)
		}
		if view.Excerpt == nil {
			continue
		}
		e := *view.Excerpt
		e.Notes = slices.DeleteFunc(slices.Clone(e.Notes), func(n protocol.Note) bool { return noted[n.ID] })
		e.NotesTotal -= len(view.Notes) - len(e.Notes)
		for _, n := range e.Notes {
			noted[n.ID] = true
		}
		writeExcerpt(&b, e)
	}
	return b.String()
}

func writeExcerpt(b *strings.Builder, e protocol.Excerpt) {
	spans := []excerpt.Span{{First: e.Line, Last: e.EndLine}}
	if e.Parts != nil && e.Kind == "" {
		spans = excerpt.Spans(e.Folded)
	}
	separator := e.Path + ":"
	for _, span := range spans {
		fmt.Fprintf(b, "%s%d-%d", separator, span.First, span.Last)
		separator = ","
	}
	if e.Kind != "" {
		fmt.Fprintf(b, " %s %s", e.Kind, nameIn(e.Path, e.ID))
	}
	writePackage(b, e.Package)
	if e.Workspace != "" {
		b.WriteString(", in workspace " + oneLine(e.Workspace))
	}
	b.WriteByte('\n')
	next := e.SourceLine + strings.Count(e.Source, "\n")
	switch {
	case e.Total == 0:
		b.WriteString("the file is empty\n")
	case e.Source == "":
		for _, s := range e.Outline {
			fmt.Fprintf(b, "%d-%d %s: %s\n", s.Line, s.EndLine, nameIn(e.Path, s.ID), s.Text)
		}
		writeRest(b, e.Offset, len(e.Outline), e.Total)
	case e.Parts != nil && e.Kind == "": // the ranges that were asked for
		writeFolded(b, e.Folded, 0)
	case e.Parts != nil:
		gap := writeFolded(b, e.Folded, e.EndLine)
		fmt.Fprintf(b, "folded; view any range to open it, such as %s:%d-%d\n", e.Path, gap.First, gap.Last)
	default:
		if writeFolded(b, e.Folded, 0); next <= e.EndLine {
			fmt.Fprintf(b, "%d more; pass offset=%d, or view %s:%d-%d\n", e.EndLine-next+1, e.Offset+next-e.SourceLine, e.Path, next, e.EndLine)
		}
	}
	writeAnnotations(b, e.Annotations, e.ID)
}
