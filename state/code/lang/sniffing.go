package lang

// Sniffing is implemented by a language whose configuration files may have any name.
type Sniffing interface {
	// IsConfig reports whether a file has the role [Config], by its path and its text.
	IsConfig(path string, src []byte) bool
}
