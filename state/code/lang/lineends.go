package lang

import "bytes"

// LineEnds is implemented by a language whose specification may count more line ends than
// LF and CRLF.
type LineEnds interface {
	// CREndsLine reports whether a carriage return ends a line without a line feed after it.
	CREndsLine() bool
}

// UnifyLineEnds returns text with a line feed for each lone carriage return that ends a line
// in a language. Offsets stay as they are, and text is not changed. The graph reads every
// file so, and no parser and no count of lines needs to know of such line ends.
func UnifyLineEnds(language Language, text []byte) []byte {
	if ends, ok := language.(LineEnds); !ok || !ends.CREndsLine() || bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	text = bytes.Clone(text)
	for i, c := range text {
		if c == '\r' && (i+1 == len(text) || text[i+1] != '\n') {
			text[i] = '\n'
		}
	}
	return text
}
