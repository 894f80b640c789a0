package braces

import "github.com/roost/roost/state/code/engine/malformed"

// Witness returns the judge of syntax errors in a language that has this layout and some rules.
// It says nothing of a template or another dialect, whose tokens differ.
func (l Layout) Witness(rules malformed.Rules) func(dialect string, src []byte, at uint32) string {
	return func(dialect string, src []byte, at uint32) string {
		if dialect != "" {
			return ""
		}
		tokens := l.Tokens(string(src))
		for i, token := range tokens {
			// Each branch of an #if may open a bracket that is closed once.
			if l.Directives && (token == "#else" || token == "#elif" || token == "#" || token == "#if" && tokens[i+1] == "0" || token == "#error") {
				return ""
			}
		}
		return rules.Fault(src, at, tokens)
	}
}
