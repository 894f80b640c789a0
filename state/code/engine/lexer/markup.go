package lexer

import "bytes"

// markup reads a template or a data file.
func (l *lexer) markup() {
	start := 0
	for at := 0; at < len(l.text); {
		if !l.markupStarts[l.text[at]] {
			at++
		} else if next := l.embedded(start, at); next > at {
			start, at = next, next
		} else {
			at++
		}
	}
	l.emit(start, len(l.text), Markup)
}

// embedded reads the comment or the code at an offset, after the markup that began at
// start. It returns the offset after it, or at if there is none.
func (l *lexer) embedded(start, at int) int {
	end := len(l.text)
	if next := l.commentEnd(at, end, l.markupComments); next > at {
		if l.has(at, "<!--") { // a template runs the code in an HTML comment
			for _, tag := range l.tags {
				next = l.find(at, next, tag.open)
			}
		}
		l.emit(start, at, Markup)
		l.emit(at, next, Comment)
		return next
	}
	for _, tag := range l.tags {
		if l.has(at, tag.open) {
			l.emit(start, at, Markup)
			from := at + len(tag.open)
			return min(end, l.code(from, l.find(from, end, tag.close), 0)+len(tag.close))
		}
	}
	if l.directives && l.text[at] == '@' && (at == 0 || !InWord(l.text[at-1])) {
		if next := l.directiveEnd(at + 1); next > at+1 {
			l.emit(start, at, Markup)
			return l.code(at+1, next, 0)
		}
	}
	return at
}

// directiveEnd returns the end of the code that follows an @ in Razor or Blade: a chain of
// names and brackets such as Model.Items[0].Format(), a keyword with its condition or its
// block, or a directive that takes the rest of its line.
func (l *lexer) directiveEnd(at int) int {
	next := l.WordEnd(l.text, at)
	switch string(l.text[at:next]) {
	case "model", "inject", "using", "inherits", "implements", "layout", "await", "attribute":
		return l.find(next, len(l.text), "\n")
	case "", "code", "functions", "if", "elseif", "for", "foreach", "forelse", "while", "switch", "unless":
		open := len(l.text) - len(bytes.TrimLeft(l.text[next:], " \t\r\n"))
		if next == at {
			open = at
		}
		if l.has(open, "(") || l.has(open, "{") {
			return l.BracketEnd(l.text, open)
		}
		return next
	}
	for {
		switch {
		case l.has(next, "(") || l.has(next, "["):
			next = l.BracketEnd(l.text, next)
		case l.has(next, ".") && l.WordEnd(l.text, next+1) > next+1:
			next = l.WordEnd(l.text, next+1)
		case l.has(next, "?.") || l.has(next, "!."):
			next++
		default:
			return next
		}
	}
}

// BracketEnd returns the offset after the bracket that closes the one at an offset. Those in
// strings and comments do not count.
func (s *Syntax) BracketEnd(text []byte, at int) int {
	open := text[at]
	closing := ")]}"[bytes.IndexByte([]byte("([{"), open)]
	for depth := 0; at < len(text); at++ {
		if next := s.LiteralEnd(text, at); next > at {
			at = next - 1
		} else if text[at] == open {
			depth++
		} else if text[at] == closing {
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return len(text)
}

// LiteralEnd returns the offset after the string or comment that starts at an offset of code, or at if none does.
func (s *Syntax) LiteralEnd(text []byte, at int) int {
	if !s.starts[text[at]] {
		return at
	}
	l := lexer{Syntax: s, text: text, visit: func(Span) {}}
	return l.literal(at, at, len(text), 0)
}
