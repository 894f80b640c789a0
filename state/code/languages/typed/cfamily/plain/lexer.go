package plain

import (
	"strings"

	"github.com/roost/roost/state/code/engine/scan"
)

// A lexer splits source into tokens. Every name and keyword is a word to it.
type lexer struct {
	src string
	at  int
}

func isWordByte(c byte) bool { return scan.IsWordByte(c) || c == '$' }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func (l *lexer) peek(ahead int) byte {
	if l.at+ahead < len(l.src) {
		return l.src[l.at+ahead]
	}
	return 0
}

// skipPast moves past the next end, or to the end of the source.
func (l *lexer) skipPast(end string) { l.at = scan.Until(l.src, l.at, end) }

// gap moves to the next token, and returns what lay between.
func (l *lexer) gap() (f flags) {
	if l.at == 0 {
		l.at, f = len(l.src)-len(strings.TrimPrefix(l.src, "\ufeff")), startsLine
	}
	for l.at < len(l.src) {
		switch c := l.src[l.at]; {
		case c == '\n':
			f |= startsLine
			l.at++
		case c <= ' ':
			l.at++
		case c == '\\' && l.peek(1) == '\n':
			l.at += 2
		case c == '\\' && l.peek(1) == '\r' && l.peek(2) == '\n':
			l.at += 3
		case c == '/' && (l.peek(1) == '*' || l.peek(1) == '/'):
			l.comment()
		default:
			return f
		}
		f |= spaced
	}
	return f
}

func (l *lexer) comment() {
	if l.at += 2; l.src[l.at-1] == '*' {
		l.skipPast("*/")
		return
	}
	for l.skipPast("\n"); l.at < len(l.src); l.skipPast("\n") {
		if !strings.HasSuffix(strings.TrimSuffix(l.src[:l.at-1], "\r"), `\`) {
			l.at--
			return
		}
	}
}

// next returns the next token, whose kind is none at the end.
func (l *lexer) next() token {
	f := l.gap()
	t := token{start: uint32(l.at), lead: uint32(l.at), flags: f}
	switch c := l.peek(0); {
	case l.at == len(l.src):
		t.flags |= startsLine
	case isDigit(c), c == '.' && isDigit(l.peek(1)):
		t.kind = l.number()
	case isWordByte(c):
		t.kind = l.word()
	case c == '"', c == '\'':
		t.kind = l.literal()
	case c == '-' && l.peek(1) == '>':
		t.kind, l.at = arrow, l.at+2
	case c == ':' && l.peek(1) == ':':
		t.kind, l.at = scope, l.at+2
	default:
		t.kind, l.at = kind(c), l.at+1
	}
	t.end = uint32(l.at)
	return t
}

func (l *lexer) number() kind {
	for l.at++; ; l.at++ {
		c, exponent := l.peek(0), l.src[l.at-1]|0x20
		if !isWordByte(c) && c != '.' && (c != '\'' || !isWordByte(l.peek(1))) && (c != '+' && c != '-' || exponent != 'e' && exponent != 'p') {
			return number
		}
	}
}

// maxDelimiter is the longest that a raw string's may be.
const maxDelimiter = 16

func (l *lexer) word() kind {
	start := l.at
	l.at += scan.Word(l.src[l.at:], "$")
	if c := l.peek(0); c != '"' && c != '\'' {
		return word
	}
	switch l.src[start:l.at] {
	case "L", "u", "U", "u8":
		return l.literal()
	case "R", "LR", "uR", "UR", "u8R":
		if delimiter, _, ok := strings.Cut(l.src[l.at+1:min(len(l.src), l.at+2+maxDelimiter)], "("); ok {
			l.skipPast(")" + delimiter + `"`)
			return quoted
		}
	}
	return word
}

// RawString returns the length of the raw string that code starts with, or 0.
func RawString(code string) int {
	if l := (lexer{src: code}); strings.IndexByte("RLuU", code[0]) >= 0 && l.word() == quoted {
		return l.at
	}
	return 0
}

// literal reads a string or a character. One that is left open ends with its line.
func (l *lexer) literal() kind {
	quote := l.src[l.at]
	for l.at++; l.at < len(l.src) && l.src[l.at] != '\n'; {
		c := l.src[l.at]
		if l.at++; c == quote {
			break
		}
		if c == '\\' {
			if l.peek(0) == '\r' {
				l.at++
			}
			l.at = min(l.at+1, len(l.src))
		}
	}
	if quote == '"' {
		return quoted
	}
	return character
}
