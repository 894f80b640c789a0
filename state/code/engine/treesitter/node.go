package treesitter

import "iter"

// A Kind is a sort of node, as a [NameTable] numbers it.
type Kind uint8

// The kinds that every language has, numbered as in flatten.h.
const (
	Dropped  Kind = iota // left out of the tree, with its descendants; also the kind of no node
	Other                // a named node that the name table does not list
	Error                // what the parser could not fit into the grammar
	FirstOwn             // the first number that a language may use
)

// A Field is the role of a node in its parent, as a [NameTable] numbers it from 1.
type Field uint8

// An entry has the layout of flat_node in flatten.h.
type entry struct {
	start, end, size uint32
	kind             Kind
	field            Field
}

// A Node is a node followed by its descendants in preorder. Only a root is ever
// empty. Nil is no node: it is [Dropped] and childless, so a walker of broken source
// needs few checks.
type Node []entry

func (n Node) head() entry {
	if n == nil {
		return entry{}
	}
	return n[0]
}

// Kind returns what sort of node n is.
func (n Node) Kind() Kind { return n.head().kind }

// Field returns n's role in its parent.
func (n Node) Field() Field { return n.head().field }

// Start returns the offset of n's first byte.
func (n Node) Start() uint32 { return n.head().start }

// End returns the offset after n's last byte.
func (n Node) End() uint32 { return n.head().end }

func (n Node) at(i int) Node { return n[i : i+int(n[i].size)] }

// Children yields n's children in source order.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i := 1; i < len(n) && yield(n.at(i)); {
			i += int(n[i].size)
		}
	}
}

// Descendants yields everything under n in preorder.
func (n Node) Descendants() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i := 1; i < len(n) && yield(n.at(i)); {
			i++
		}
	}
}

// Nth returns the child at an index, or nil.
func (n Node) Nth(index int) Node {
	for child := range n.Children() {
		if index == 0 {
			return child
		}
		index--
	}
	return nil
}

// Child returns the first child in a field, or nil.
func (n Node) Child(field Field) Node {
	for child := range n.Children() {
		if child.Field() == field {
			return child
		}
	}
	return nil
}

// Find returns the first child of a kind, or nil.
func (n Node) Find(kind Kind) Node {
	for child := range n.Children() {
		if child.Kind() == kind {
			return child
		}
	}
	return nil
}
