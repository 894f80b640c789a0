package treesitter

// ByName inverts a table of the grammar names for each kind or field, for a [NameTable].
func ByName[T comparable](names map[T][]string) map[string]T {
	inverse := map[string]T{}
	for number, list := range names {
		for _, name := range list {
			inverse[name] = number
		}
	}
	return inverse
}
