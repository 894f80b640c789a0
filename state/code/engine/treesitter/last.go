package treesitter

// Last returns n's last child, or nil.
func (n Node) Last() (last Node) {
	for child := range n.Children() {
		last = child
	}
	return last
}
