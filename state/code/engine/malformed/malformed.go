// Package malformed tells a syntax error from a gap in a grammar.
//
// A grammar lags behind its language, so its objection alone proves nothing. An error is
// proven when a second witness agrees: the file's tokens hold something that no version of the
// language allows, such as a bracket that is never closed. That witness is asked only after the
// grammar has objected, so valid code costs nothing. The package holds no state.
package malformed

import (
	"bytes"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/scan"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/lang"
)

// Prove asks a witness about the syntax error in the facts of src, if there is one. The witness is given
// its offset, and returns what is wrong, or "" if it cannot tell.
func Prove(facts *lang.Facts, src []byte, witness func(at uint32) string) {
	if len(facts.Problems) == 0 || facts.Problems[0].Proof == lang.Proven {
		return
	}
	p := &facts.Problems[0]
	if fault := witness(p.At); fault != "" {
		p.Proof, p.Message = lang.Proven, "syntax error: "+strings.ToValidUTF8(fault, "?")
		p.At = min(p.At, uint32(max(1, len(bytes.TrimRight(src, " \t\r\n")))-1)) // the end of the file is on its last line
	}
}

// Rules say what a language never allows. The zero value asks only that brackets match.
// Each list has a blank before and after every word.
type Rules struct {
	// Operators need an operand after them, and Statements are the words that cannot start one.
	Operators, Statements string
	// Keywords, if set, are all the words that may stand beside an operand within parentheses
	// or square brackets.
	Keywords string
	// OneLineStrings says that a string in double quotes ends on its line.
	OneLineStrings bool
	// Terminators says that the grammar is right when it misses a token at the end of a line.
	Terminators bool
}

// Operators are those that are binary in most languages.
const Operators = " = == != && || + - / % => "

// Fault returns what is wrong with src, which has some tokens and which a grammar rejects at an offset, or "".
func (r Rules) Fault(src []byte, at uint32, tokens []string) string {
	var open []string
	for i, token := range tokens {
		switch scan.Nesting(token) {
		case 1:
			open = append(open, token)
		case -1:
			if len(open) == 0 {
				return token + " closes nothing"
			}
			if last := open[len(open)-1]; !compact.Listed(" () [] {} ", last+token) {
				return last + " is closed by " + token
			}
			open = open[:len(open)-1]
		}
		if fault := r.between(tokens, i, len(open) > 0 && open[len(open)-1] != "{"); fault != "" {
			return fault
		}
	}
	if len(open) > 0 {
		return open[len(open)-1] + " is never closed"
	}
	// An error starts at a token, unless the parser made one up.
	if rest := bytes.TrimLeft(src[min(int(at), len(src)):], " \t\r"); r.Terminators && at > 0 && (len(rest) == 0 || rest[0] == '\n') {
		return "something is missing at the end of the line"
	}
	return ""
}

// between returns what is wrong with the token at an index and the next.
func (r Rules) between(tokens []string, i int, inList bool) string {
	token, next := tokens[i], ";"
	if i+1 < len(tokens) {
		next = tokens[i+1]
	}
	switch {
	case r.OneLineStrings && token[0] == '"' && (len(token) == 1 || !strings.HasSuffix(token, `"`)):
		return "a string is never closed"
	case compact.Listed(r.Operators, token) && i > 0 && (isOperand(tokens[i-1]) || scan.Nesting(tokens[i-1]) < 0) && tokens[i-1] != "operator" &&
		(compact.Listed(" ) ] } ; , ", next) || compact.Listed(r.Statements, next)):
		return "nothing follows " + token
	case inList && r.Keywords != "" && r.Adjacent(token, next):
		return "a comma or an operator is missing"
	}
	return ""
}

// Adjacent reports whether two tokens are operands, and neither is a keyword.
func (r Rules) Adjacent(token, next string) bool {
	return isOperand(token) && isOperand(next) && !compact.Listed(r.Keywords, token) && !compact.Listed(r.Keywords, next)
}

func isOperand(token string) bool {
	return scan.IsWordByte(token[0]) || len(token) > 1 && (token[0] == '"' || token[0] == '\'' || token[0] == '$')
}

// Unclosed returns which of some words src lacks, in a language whose blocks end in words, or "".
// That is the one which makes it parse when it is put at the end, as it would mend no gap.
func Unclosed(g *treesitter.Grammar, src []byte, closers ...string) string {
	for _, closer := range closers {
		if tree, err := g.Parse(slices.Concat(src, []byte("\n"+closer+"\n"))); err == nil && !tree.Broken {
			return closer + " is missing"
		}
	}
	return ""
}
