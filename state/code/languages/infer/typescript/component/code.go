package component

import (
	"bytes"
	"strings"
)

// maxNesting bounds the template literals and the markup within an expression.
const maxNesting = 200

// code moves to the end of the expression that starts here: the brace that closes it, or the
// end of the file. Outside strings and comments it calls visit at each token, with the depth
// of brackets, and whether an operand may start there. If visit moves on, it has read an operand.
func (t *translator) code(visit func(depth int, operand bool)) span {
	from, operand := t.at, true
	if t.nesting++; t.nesting > maxNesting {
		t.file.Problem, t.at = "an expression is nested too deeply", len(t.src)
	}
	defer func() { t.nesting-- }()
	for depth := 0; !t.done(); {
		start, c := t.at, t.src[t.at]
		switch {
		case strings.IndexByte(blanks, c) >= 0:
			t.at++
			continue
		case t.accept("//"):
			t.through("\n")
			continue
		case t.accept("/*"):
			t.through("*/")
			continue
		case c == '}' && depth <= 0:
			return span{from, t.at}
		}
		if visit != nil {
			visit(depth, operand)
		}
		switch {
		case t.at > start:
			operand = false
		case c == '"' || c == '\'' || c == '`' || c == '/' && operand:
			t.literal()
			operand = false
		case isWordByte(c):
			for !t.done() && isWordByte(t.src[t.at]) {
				t.at++
			}
			word := string(t.src[start:t.at])
			operand = word == "return" || word == "typeof" || word == "case"
		default:
			if t.at++; c == '(' || c == '[' || c == '{' {
				depth++
			} else if c == ')' || c == ']' || c == '}' {
				depth--
			}
			postfix := c == '!' && !operand || (c == '+' || c == '-') && t.src[start-1] == c
			operand = !postfix && c != ')' && c != ']' && c != '}'
		}
	}
	return span{from, t.at}
}

func isWordByte(c byte) bool {
	return isLetter(c) || '0' <= c && c <= '9' || c == '_' || c == '$' || c >= 0x80
}

// literal passes over a string, a template literal or a regular expression.
func (t *translator) literal() {
	quote, inClass := t.src[t.at], false
	for t.at++; !t.done(); t.at = min(t.at+1, len(t.src)) {
		switch c := t.src[t.at]; {
		case c == '\\':
			t.at++
		case quote == '`' && t.accept("${"):
			t.code(nil)
		case quote == '/' && (c == '[' || c == ']'):
			inClass = c == '['
		case c == quote && !inClass, c == '\n' && quote != '`':
			t.at++
			return
		}
	}
}

// isName reports whether s is an identifier, or several with dots between them.
func (t *translator) isName(s span) bool {
	for part := range bytes.SplitSeq(t.src[s.from:s.to], []byte(".")) {
		if len(part) == 0 || '0' <= part[0] && part[0] <= '9' {
			return false
		}
		for _, c := range part {
			if !isWordByte(c) {
				return false
			}
		}
	}
	return true
}
