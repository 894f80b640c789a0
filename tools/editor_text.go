package tools

import (
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
)

// shownRows is how much of an editor's answer its text form has.
const shownRows = 30

func writeLocation(b *strings.Builder, path string, span protocol.Span) {
	fmt.Fprintf(b, "%s:%d:%d", path, span.Start().Line, span.Start().Column)
}

func writeDefinitions(b *strings.Builder, definitions []protocol.Definition) {
	for _, d := range first(definitions, shownRows) {
		writeLocation(b, d.Path, d.Span)
		fmt.Fprintf(b, " %s %s\n", d.Kind, strings.TrimPrefix(d.ID, d.Path+"#"))
		if d.Doc != "" {
			b.WriteString(d.Doc + "\n")
		}
	}
	writeUnshown(b, len(definitions))
}

func writeUnshown(b *strings.Builder, total int) {
	if total > shownRows {
		fmt.Fprintf(b, "%d more; --json has them all\n", total-shownRows)
	}
}

func definitionsText(list protocol.Definitions) string {
	var b strings.Builder
	if writeDefinitions(&b, list.Definitions); b.Len() == 0 {
		return "no definitions\n"
	}
	return b.String()
}
