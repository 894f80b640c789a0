package view

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/graph/content"
	"github.com/roost/roost/state/code/lang"
)

// sourceLanguage returns the number of the language whose source a path is, or content.Plain.
func (s *Snapshot) sourceLanguage(path string) int {
	if f := s.File(path); f != nil && f.source && !f.prose {
		return f.language
	}
	return slices.IndexFunc(s.view.pool.languages, func(l lang.Language) bool { return l.Role(path) == lang.Source })
}

// IsSource reports whether a file at path would be parsed.
func (s *Snapshot) IsSource(path string) bool { return s.sourceLanguage(path) != content.Plain }

// AsRead returns another version of the file at path with the line ends that a snapshot gives it.
func (s *Snapshot) AsRead(path string, text []byte) []byte {
	return s.view.pool.asRead(s.sourceLanguage(path), text)
}

// FactsOf returns the facts of another version of the source file at path.
func (s *Snapshot) FactsOf(path string, text []byte) (*lang.Facts, error) {
	return s.view.pool.store.FactsOf(path, text, s.sourceLanguage(path))
}

// Tokens returns what is left of code from a file at path without its comments and
// its layout. For a file in no known language, that is its lines that are not blank.
func (s *Snapshot) Tokens(path, code string) []string {
	if i := s.sourceLanguage(path); i != content.Plain {
		if tokenizer, ok := s.view.pool.languages[i].(lang.Tokenizer); ok {
			return tokenizer.Tokens(code)
		}
	}
	var lines []string
	for line := range strings.Lines(code) {
		if line = strings.TrimRight(line, " \t\r\n"); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// Structure returns what the language of a path knows of the parts of code, or nil.
func (s *Snapshot) Structure(path string) lang.Structure {
	if i := s.sourceLanguage(path); i != content.Plain {
		structure, _ := s.view.pool.languages[i].(lang.Structure)
		return structure
	}
	return nil
}
