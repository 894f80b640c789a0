package treesitter

// ParseAt is [Grammar.Parse] for a piece of a file, which starts at an offset of it.
func (g *Grammar) ParseAt(piece []byte, offset uint32) (Tree, error) {
	tree, err := g.Parse(piece)
	for i := range tree.Root {
		tree.Root[i].start += offset
		tree.Root[i].end += offset
	}
	tree.BrokenAt += offset
	return tree, err
}
