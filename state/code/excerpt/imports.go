package excerpt

import (
	"bytes"
	"cmp"
	"regexp"
	"sync"
)

// importStart matches how the common languages begin an import. A component's script may be indented.
var importStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s{0,4}(import[ ({]|from \S+ import |use |using [\w.]+;|require[ _(]|#include|@import |@using )`)
})

// Imports reports, for each of the block's lines, whether it looks like a part of an import.
func (b Block) Imports() []bool {
	imports, open := make([]bool, len(b.lines)), 0
	for i, line := range b.lines {
		if imports[i] = open > 0 || importStart().Match(line); imports[i] {
			open = max(0, open+unclosed(line, "(", ")")+unclosed(line, "{", "}"))
		}
	}
	return imports
}

// ImportSpan returns the lines from the block's first import to its last, or the zero Span.
func (b Block) ImportSpan() (span Span) {
	for i, isImport := range b.Imports() {
		if isImport {
			span = Span{cmp.Or(span.First, b.First+i), b.First + i}
		}
	}
	return span
}

// unclosed returns how many more brackets a line opens than it closes.
func unclosed(line []byte, left, right string) int {
	return bytes.Count(line, []byte(left)) - bytes.Count(line, []byte(right))
}
