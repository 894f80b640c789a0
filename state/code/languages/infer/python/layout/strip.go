// Package layout reduces Python to the tokens that a formatter cannot change.
//
// It leaves out comments, docstrings, the width of indentation, line breaks, the
// choice of quotes, trailing commas and the parentheses that only wrap a long
// expression. It needs no parser, so it reads a method apart from its class, and
// broken code too. The package keeps no state.
package layout

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/scan"
)

// The tokens that stand for structure.
const (
	endOfStatement = ";"
	endOfBlock     = "<end>"
)

// Strip returns the tokens of code.
func Strip(code string) []string {
	var tokens []string
	var indents []int
	for s := (scanner{scan.Scanner{Rest: scan.Plain(code)}}); s.Rest != ""; {
		indent, line := s.line()
		if len(line) == 0 {
			continue
		}
		for len(indents) > 1 && indent < indents[len(indents)-1] {
			indents, tokens = indents[:len(indents)-1], append(tokens, endOfBlock)
		}
		if len(indents) == 0 || indent > indents[len(indents)-1] {
			indents = append(indents, indent)
		}
		tokens = appendLine(tokens, line)
	}
	for len(tokens) > 0 && tokens[len(tokens)-1] == endOfBlock {
		tokens = tokens[:len(tokens)-1]
	}
	return tokens
}

// appendLine appends a logical line as if each statement had a line of its own.
func appendLine(tokens, line []string) []string {
	inHeader := opensBlock(line[0])
	hasBlock := false
	from, depth := 0, 0
	for i, token := range line {
		switch depth += scan.Nesting(token); {
		case depth != 0:
		case token == ";":
			tokens, from = appendStatement(tokens, line[from:i]), i+1
		case token == ":" && inHeader:
			tokens, from = appendStatement(tokens, line[:i+1]), i+1
			inHeader, hasBlock = false, from < len(line)
		}
	}
	if tokens = appendStatement(tokens, line[from:]); hasBlock {
		tokens = append(tokens, endOfBlock)
	}
	return tokens
}

func opensBlock(word string) bool {
	return among(word, "async", "class", "def", "elif", "else", "except", "finally", "for", "if", "try", "while", "with")
}

// A bracket is one that is open: where it is in the output, and its own commas.
type bracket struct{ at, commas int }

func appendStatement(tokens, statement []string) []string {
	if len(statement) == 0 || len(statement) == 1 && isText(statement[0]) {
		return tokens
	}
	tokens = append(tokens, endOfStatement)
	var open []bracket
	for i, token := range statement {
		switch step := scan.Nesting(token); {
		case step > 0:
			open = append(open, bracket{at: len(tokens)})
		case len(open) == 0:
		case token == ",":
			open[len(open)-1].commas++
		case step < 0:
			b, after := open[len(open)-1], endOfStatement
			if open = open[:len(open)-1]; i+1 < len(statement) {
				after = statement[i+1]
			}
			before := tokens[b.at-1]
			// A lone comma makes a tuple, unless the brackets are a call's or a display's.
			makesTuple := b.commas == 1 && (token == ")" && !endsOperand(before) && before != "import" || token == "]" && endsOperand(before))
			if tokens[len(tokens)-1] == "," && !makesTuple {
				tokens = tokens[:len(tokens)-1]
			}
			// A tuple may go bare only as a whole part of a statement.
			bare := len(open) == 0 && among(after, endOfStatement, ":", "=", "in") && before != "," &&
				(before != "in" || among(statement[0], "for", "async"))
			if token == ")" && len(tokens) > b.at+1 && wraps(before, after) && (b.commas == 0 || bare) {
				tokens = slices.Delete(tokens, b.at, b.at+1)
				continue
			}
		}
		tokens = append(tokens, token)
	}
	return tokens
}

// wraps reports whether what lies between two tokens is a whole expression, whose
// meaning parentheses cannot change.
func wraps(before, after string) bool {
	assigns := strings.HasSuffix(before, "=") && !isText(before) && !among(before, "==", "!=", "<=", ">=")
	return (assigns || among(before, endOfStatement, ",", ":", "->", "(", "[", "{", "assert", "del", "elif", "except", "for", "if", "import", "in", "raise", "return", "while", "with", "yield")) &&
		(among(after, endOfStatement, ",", ":", "=", ")", "]", "}") || before == "for" && after == "in")
}

func endsOperand(token string) bool {
	return scan.Nesting(token) < 0 || isText(token) ||
		scan.IsWordByte(token[0]) && !among(token, "and", "assert", "await", "del", "elif", "else", "except", "for", "if", "in", "is", "not", "or", "raise", "return", "while", "with", "yield")
}

func among(token string, set ...string) bool { return slices.Contains(set, token) }
