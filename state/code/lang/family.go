package lang

// Family is implemented by a language that is several, which share a [Tree] so that they
// see each other's definitions. Each is one of its [Dialects].
type Family interface {
	// Member returns the language of the file at path, for its [Tokenizer] and its [Structure].
	Member(path string) Language
}

// At returns the language of the file at path, which is l unless that is a [Family].
func At(l Language, path string) Language {
	if family, ok := l.(Family); ok {
		return family.Member(path)
	}
	return l
}
