package treesitter

// ByName turns the names that each number has into a part of a [NameTable].
func ByName[T comparable](names map[T][]string) map[string]T {
	inverse := map[string]T{}
	for number, list := range names {
		for _, name := range list {
			inverse[name] = number
		}
	}
	return inverse
}
