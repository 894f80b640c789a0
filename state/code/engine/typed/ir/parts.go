package ir

import (
	"slices"
	"strconv"

	"github.com/roost/roost/state/code/engine/treesitter"
)

// partsKey names the member whose type arguments are the so many parts of a value.
func partsKey(count int) string { return "<" + strconv.Itoa(count) + " parts>" }

// Parts gives the type that has begun the types that a pattern takes it apart into.
func (w *Writer) Parts(types []ID) {
	if len(types) > 0 {
		w.Variable(Decl{Key: partsKey(len(types))}, w.Apply(w.Primitive(partsKey(0)), types...))
	}
}

// Apart calls bind with each child of a pattern and its part of a value. Those of a type
// that has no [Writer.Parts] are its type arguments, as a tuple's are.
func (w *Writer) Apart(pattern treesitter.Node, value ID, bind func(child treesitter.Node, part ID)) {
	children := slices.Collect(pattern.Children())
	if value != 0 {
		value = w.Add(First, w.Select(value, partsKey(len(children))), value)
	}
	for i, child := range children {
		bind(child, w.Argument(value, i))
	}
}
