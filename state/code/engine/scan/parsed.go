package scan

import (
	"slices"

	"github.com/roost/roost/state/code/engine/treesitter"
)

// Parsed tokenizes a language in which only the grammar can tell a comment from a "#" in a literal.
type Parsed struct {
	Comment  treesitter.Kind
	Literals []treesitter.Kind
	// Words adds the tokens of the scanner's Rest, which has no literal or comment.
	Words func(*Scanner)
	// Literal adds the token of a literal.
	Literal func(*Scanner, string)
}

// Tokens returns those of code, whose syntax is root, without a last ";". Code that
// could not be parsed has no root, and so only words.
func (p Parsed) Tokens(code string, root treesitter.Node) []string {
	var s Scanner
	var at uint32
	for n := range root.Descendants() {
		if kind := n.Kind(); n.Start() >= at && (kind == p.Comment || slices.Contains(p.Literals, kind)) {
			s.Rest, at = code[at:n.Start()], n.End()
			if p.Words(&s); kind != p.Comment {
				p.Literal(&s, code[n.Start():at])
			}
		}
	}
	s.Rest = code[at:]
	p.Words(&s)
	s.Drop(";")
	return s.Tokens
}
