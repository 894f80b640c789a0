// Package lexer divides a file into code, comments, strings and markup, without parsing it.
//
// A [Syntax] lists how a kind of file writes those, and [ForPath] and [ForLanguage] know
// the common ones. The division is approximate: a regular expression or a heredoc is read
// as code. A string that may not span lines ends with its line, so a stray quote spoils
// one line at most. The time is linear in the size of the file.
//
// A Syntax is immutable, and safe for concurrent use.
package lexer

import "bytes"

// A Kind is what a part of a file is.
type Kind uint8

// The kinds.
const (
	Code    Kind = iota
	Comment      // with its delimiters; also a docstring
	String       // without its quotes, and without the code that is interpolated into it
	Symbol       // names that are written as data, such as Ruby's :name and %i[a b]
	Markup       // what a template or a data file has outside its code
)

// A Span is a part of a file, by byte offsets.
type Span struct {
	Start, End int
	Kind       Kind
}

// maxInterpolation is how deeply strings may be nested in each other's interpolations.
const maxInterpolation = 32

// Scan calls visit with the spans of text, in order.
func (s *Syntax) Scan(text []byte, visit func(Span)) {
	l := lexer{Syntax: s, text: text, visit: visit}
	if s.IsMarkup {
		l.markup()
	} else {
		l.code(0, len(text), 0)
	}
}

type lexer struct {
	*Syntax
	text  []byte
	visit func(Span)
}

func (l *lexer) emit(start, end int, kind Kind) {
	if start < end {
		l.visit(Span{start, end, kind})
	}
}

func (l *lexer) has(at int, prefix string) bool {
	return prefix != "" && len(l.text)-at >= len(prefix) && string(l.text[at:at+len(prefix)]) == prefix
}

// find returns the offset of the first s in text[at:end], or end.
func (l *lexer) find(at, end int, s string) int {
	if i := bytes.Index(l.text[min(at, end):end], []byte(s)); i >= 0 {
		return at + i
	}
	return end
}

// code reads up to end, and returns where it stopped. Within an interpolation, whose
// depth is above zero, it stops at the brace that closes that.
func (l *lexer) code(at, end, depth int) int {
	start, braces := at, 0
	for at < end {
		c := l.text[at]
		switch {
		case depth > 0 && c == '{':
			braces++
		case depth > 0 && c == '}':
			if braces--; braces < 0 {
				end = at
				continue
			}
		case l.starts[c]:
			if next := l.literal(start, at, end, depth); next > at {
				start, at = next, next
				continue
			}
		}
		at++
	}
	l.emit(start, end, Code)
	return end
}

// literal reads the comment, string or symbol at an offset, after the code that began at
// start. It returns the offset after it, or at if there is none.
func (l *lexer) literal(start, at, end, depth int) int {
	if next := l.commentEnd(at, end, l.comments); next > at {
		l.emit(start, at, Code)
		l.emit(at, next, Comment)
		return next
	}
	for i := range l.quotes {
		if q := &l.quotes[i]; l.opens(q, at, end) {
			l.emit(start, at, Code)
			return l.quoted(q, at, end, depth)
		}
	}
	if l.HasSymbols && l.text[at] == ':' && (at == 0 || l.text[at-1] != ':' && !InWord(l.text[at-1])) {
		if next := l.WordEnd(l.text[:end], at+1); next > at+1 {
			l.emit(start, at, Code)
			l.emit(at+1, next, Symbol)
			return next
		}
	}
	return at
}

// commentEnd returns the end of the comment at an offset, or at if there is none.
func (l *lexer) commentEnd(at, end int, comments []delimiters) int {
	for _, c := range comments {
		switch {
		case !l.has(at, c.open):
		// These are a URL's fragment, the shell's $# and PHP's attribute.
		case c.open == "#" && (at > 0 && !isSpace(l.text[at-1]) || l.has(at, "#[")):
		case l.HasSymbols && l.has(at, "#{"): // code in a heredoc
		case c.open == "//" && at > 0 && (l.text[at-1] == ':' || l.text[at-1] == '\\'):
		case c.close == "\n":
			return l.find(at, end, "\n")
		default:
			return min(end, l.find(at+len(c.open), end, c.close)+len(c.close))
		}
	}
	return at
}

func (l *lexer) opens(q *quote, at, end int) bool {
	if at+len(q.open) > end || !l.has(at, q.open) || q.prefix != 0 && (at == 0 || l.text[at-1] != q.prefix) {
		return false
	}
	// An apostrophe that is not closed at once is a lifetime, a label or a digit separator.
	return !q.character || l.has(at+1, `\`) || l.has(at+2, "'")
}

func (l *lexer) quoted(q *quote, at, end, depth int) int {
	kind := q.kind
	if q.docstring && l.startsStatement(at) {
		kind = Comment
	}
	at += len(q.open)
	start := at
	for at < end {
		switch c := l.text[at]; {
		case c == '\\' && !q.raw:
			at += 2
		case c == q.close[0] && l.has(at, q.close):
			l.emit(start, at, kind)
			return min(end, at+len(q.close))
		case c == '\n' && !q.multiline:
			end = at
		case depth < maxInterpolation && l.has(at, q.interpolation):
			l.emit(start, at, kind)
			if !q.multiline {
				end = l.lineEnd(at, end)
			}
			at = l.code(at+len(q.interpolation), end, depth+1) + 1
			start = at
		default:
			at++
		}
	}
	l.emit(start, end, kind)
	return end
}

// lookahead bounds a search that may be repeated at every few bytes of one long line.
const lookahead = 4096

func (l *lexer) lineEnd(at, end int) int {
	if limit := min(end, at+lookahead); l.find(at, limit, "\n") < limit {
		return l.find(at, limit, "\n")
	}
	return end
}

// startsStatement reports whether an offset is the first thing on a line that continues no other.
func (l *lexer) startsStatement(at int) bool {
	before := bytes.TrimRight(l.text[:at], " \trR")
	if len(before) > 0 && before[len(before)-1] != '\n' {
		return false
	}
	before = bytes.TrimRight(before, " \t\r\n")
	return len(before) == 0 || bytes.IndexByte([]byte(`([{,=+\`), before[len(before)-1]) < 0
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }
