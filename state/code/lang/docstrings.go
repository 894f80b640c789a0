package lang

// Docstrings is implemented by a language that documents a definition from within it, and
// not by a comment before it.
type Docstrings interface {
	// Docstring returns the documentation in a definition's source from its name on, or "".
	Docstring(src []byte) string
}

// Bodies is implemented by a language in which a function's body does not start with a brace.
type Bodies interface {
	// BodyOpener returns the text at which the body starts in a function's first line, where it
	// stands outside parentheses, or "" if the line is to be shown whole.
	BodyOpener(header string) string
}
