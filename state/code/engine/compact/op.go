// Package compact stores a file's intermediate representation (IR) for its resolver: a
// graph of the expressions that decide what its names mean, and the sites that use them.
// Each language numbers its own sorts of node. The graph may have cycles.
//
// For "x = f()", an extractor adds a node for the name f, a call node with that as its
// kid, and a site that ties the offset of f to the first. A [FactsBuilder] encodes them
// as one string, [lang.Facts.Private]. An [IR] reads that string where it lies, so
// consulting a file costs no decoding and retains no memory.
//
// A FactsBuilder belongs to one goroutine. An IR is immutable.
package compact

// An ID identifies a node. Zero is no node, which stands for an unknown value.
type ID uint32

// An Op is a sort of node. Every node has kids, and its op's range says what else.
type Op uint8

// The starts of the ranges in which a language numbers its ops.
const (
	FirstDefining Op = 1  // with the index of a definition
	FirstNumbered Op = 16 // with any other number
	FirstPlain    Op = 24 // with kids alone
	FirstNamed    Op = 96 // with a text
)

// The ops that every language has.
const (
	Unknown Op = 0
	Union      = FirstNamed - 2 // (alternatives...)
	Table      = FirstNamed - 1 // (Entry...), sorted by name
	Entry   Op = 1<<opBits - 1  // (binding): a name in a Table
)

// Defines reports whether a node's number is the index of a definition.
func (op Op) Defines() bool { return op >= FirstDefining && op < FirstNumbered }

func (op Op) hasNumber() bool { return op < FirstPlain }
func (op Op) hasText() bool   { return op >= FirstNamed }

// An Access is what a site does with a name. A language may have eight.
type Access uint8

// A Site is one use of a name: its offset, and the node for what it means.
type Site struct {
	At     uint32
	Node   ID
	Access Access
}
