package ir

import (
	"cmp"

	"github.com/roost/roost/state/code/engine/treesitter"
)

// A Walker is a [Writer] with the statements that most languages share. A language's
// lowerer embeds one.
type Walker struct {
	*Writer
	// Lower lowers any node, and returns its value if it has one.
	Lower func(treesitter.Node) ID
	// FirstToken, if set, is the first of the kinds that are keywords and punctuation.
	FirstToken treesitter.Kind
}

// IsToken reports whether n is a keyword or punctuation.
func (w Walker) IsToken(n treesitter.Node) bool { return w.FirstToken != 0 && n.Kind() >= w.FirstToken }

// Children lowers those of n that are no tokens, and returns the value of the last.
func (w Walker) Children(n treesitter.Node) (last ID) {
	for child := range n.Children() {
		if !w.IsToken(child) {
			last = w.Lower(child)
		}
	}
	return last
}

// Block is Children in a block of their own.
func (w Walker) Block(n treesitter.Node) ID {
	defer w.EndTo(w.Depth())
	w.BeginBlock()
	return w.Children(n)
}

// ReturnStatement lowers one, which may have no value.
func (w Walker) ReturnStatement(n treesitter.Node) {
	if n.Nth(0) != nil {
		w.Return(w.Children(n))
	}
}

// Initial lowers the first value of a variable that may be declared with a type, and returns the variable's type.
func (w Walker) Initial(t ID, value treesitter.Node) ID {
	v := w.Lower(value)
	w.Expect(v, t)
	return cmp.Or(t, v)
}

// Within lowers n in a block that starts with the locals that declare adds, as a loop's body does.
func (w Walker) Within(n treesitter.Node, declare func()) ID {
	defer w.EndTo(w.Depth())
	w.BeginBlock()
	declare()
	return w.Lower(n)
}
