package view

import "github.com/roost/roost/state/code/lang"

// Forms is that of [lang.Renaming], and empty in any other language.
func (s *Snapshot) Forms(f *File, text Text, word string) (lang.Forms, error) {
	if language, ok := s.view.pool.languages[f.language].(lang.Renaming); ok {
		return language.Forms(f.Path, text, word)
	}
	return lang.Forms{}, nil
}

// LanguageOf names the language of a file of code. That may be one of several that share a tree.
func (s *Snapshot) LanguageOf(f *File) string {
	return lang.At(s.view.pool.languages[f.language], f.Path).Name()
}
