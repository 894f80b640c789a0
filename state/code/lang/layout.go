package lang

// Layout is implemented by the resolver of a language with rules on how files and packages
// may be put together, such as that imports form no cycle. Such a problem depends on so much
// of the tree that as an input it would outdate every file's links, so it is not kept.
type Layout interface {
	// LayoutProblems returns those of f. It must be cheap, and resolve nothing.
	LayoutProblems(f *File) []Problem
}
