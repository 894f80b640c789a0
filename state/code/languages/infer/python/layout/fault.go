package layout

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/malformed"
	"github.com/roost/roost/state/code/engine/scan"
)

// keywords are the words that may stand beside an operand, with those of Python 2.
const keywords = ` and as assert async await case class def del elif else except exec for from global if import in is
lambda lazy match nonlocal not or print raise return type ur while with yield `

// Fault returns what no version of Python allows in code, or "".
func Fault(code string) string {
	rules := malformed.Rules{Operators: " = == != + - % += -= . and or not import ", Keywords: keywords}
	for s := (scanner{scan.Scanner{Rest: scan.Plain(code)}}); s.Rest != ""; {
		_, line := s.line()
		if len(line) == 0 {
			continue
		}
		// A string in a field of an f-string may have the same quotes, and end the token early.
		if slices.ContainsFunc(line, isCutInField) {
			return ""
		}
		for i, token := range line {
			if token == "." && i > 0 && line[i-1][0] <= '9' { // as in 1. and ...
				line[i] = "~" // which needs nothing after it
			} else if i > 0 && rules.Adjacent(line[i-1], token) && (!isText(token) || !isText(line[i-1])) {
				return "a comma or an operator is missing"
			}
		}
		if fault := rules.Fault(nil, 0, line); fault != "" {
			return fault
		}
		if opensBlock(line[0]) && !hasColon(line) {
			return line[0] + " lacks its colon"
		}
	}
	return ""
}

func isCutInField(token string) bool {
	return strings.Count(token, "{") > strings.Count(token, "}") && len(token) > 1 && token[0] != '"'
}

func hasColon(line []string) bool {
	depth := 0
	return slices.ContainsFunc(line, func(token string) bool {
		depth += scan.Nesting(token)
		return depth == 0 && token == ":"
	})
}
