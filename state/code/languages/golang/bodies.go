package golang

import (
	"bytes"

	"github.com/roost/roost/state/code/engine/lexer"
)

// withoutBodies returns a file with nothing between the braces of its top-level functions and
// literals. It has the same [skeleton], and parses several times faster.
func withoutBodies(src []byte) []byte {
	var out []byte
	// copied is how much of src has been copied or left out, and last is the code before the
	// current span. counted is set in a line that has [...], whose elements give it its length.
	var copied, depth int
	var last []byte
	var omitting, counted bool
	lexer.ForLanguage("go").Scan(src, func(span lexer.Span) {
		if span.Kind != lexer.Code {
			return
		}
		for at := span.Start; at < span.End; at++ {
			switch src[at] {
			case '{':
				if depth == 0 && !counted && !endsInTypeKeyword(last, src[span.Start:at]) {
					out, copied, omitting = append(out, src[copied:at+1]...), at+1, true
				}
				depth++
			case '[':
				counted = counted || depth == 0 && bytes.HasPrefix(bytes.TrimLeft(src[at+1:span.End], " \t"), []byte("..."))
				depth++
			case '(':
				depth++
			case '}', ']', ')':
				if depth--; depth == 0 && omitting {
					copied, omitting = at, false
				}
			case '\n':
				counted = counted && depth > 0
			}
		}
		if code := bytes.TrimSpace(src[span.Start:span.End]); len(code) > 0 {
			last = code
		}
	})
	return append(out, src[copied:]...)
}

// endsInTypeKeyword reports whether the braces after some code belong to a type. If that code is
// only space, what came before it decides.
func endsInTypeKeyword(before, code []byte) bool {
	if code = bytes.TrimSpace(code); len(code) == 0 {
		code = before
	}
	return bytes.HasSuffix(code, []byte("struct")) || bytes.HasSuffix(code, []byte("interface"))
}
