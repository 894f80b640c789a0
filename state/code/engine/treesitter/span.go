package treesitter

// Span returns a node that has only its offsets, for a language that parses a rewritten
// source and must say where something was.
func Span(start, end uint32) Node { return Node{{start: start, end: end, size: 1, kind: Other}} }
