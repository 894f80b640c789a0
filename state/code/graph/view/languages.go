package view

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/graph/content"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/infra/bug"
)

// sourceLanguage returns the number of the language whose source a path is, or Plain.
func (s *Snapshot) sourceLanguage(path string) int {
	if f := s.File(path); f != nil && f.source && !f.prose {
		return f.language
	}
	path = s.view.readAs(path)
	return slices.IndexFunc(s.view.pool.languages, func(l lang.Language) bool { return l.Role(path) == lang.Source })
}

// Syntax returns that of a source file's language, or nil.
func (s *Snapshot) Syntax(f *File) *lexer.Syntax {
	if i := s.sourceLanguage(f.Path); i != content.Plain {
		return lexer.ForLanguage(lang.At(s.view.pool.languages[i], f.Path).Name())
	}
	return nil
}

// IsSource reports whether a file at path would be parsed.
func (s *Snapshot) IsSource(path string) bool { return s.sourceLanguage(path) != content.Plain }

// AsRead returns another version of the file at path with the line ends that a snapshot gives it.
func (s *Snapshot) AsRead(path string, text []byte) []byte {
	return s.view.pool.asRead(s.sourceLanguage(path), text)
}

// FactsOf returns the facts of another version of the source file at path.
func (s *Snapshot) FactsOf(path string, text []byte) (*lang.Facts, error) {
	return s.view.pool.store.FactsOf(s.view.readAs(path), text, s.sourceLanguage(path))
}

// Tokens returns what is left of code from a file at path without its comments and
// its layout. For a template, or a file in no known language, that is its lines that are not blank.
func (s *Snapshot) Tokens(path, code string) (tokens []string) {
	if i := s.sourceLanguage(path); i != content.Plain && lexer.ForTemplate(path) == nil {
		if tokenizer, ok := lang.At(s.view.pool.languages[i], path).(lang.Tokenizer); ok && s.tolerate(path, func() { tokens = tokenizer.Tokens(code) }) {
			return tokens
		}
	}
	for line := range strings.Lines(code) {
		if line = strings.TrimRight(line, " \t\r\n"); line != "" {
			tokens = append(tokens, line)
		}
	}
	return tokens
}

// Structure returns what the language of a path knows of the parts of code, or nil.
func (s *Snapshot) Structure(path string) lang.Structure {
	if i := s.sourceLanguage(path); i != content.Plain && lexer.ForTemplate(path) == nil {
		if structure, ok := lang.At(s.view.pool.languages[i], path).(lang.Structure); ok {
			return tolerantStructure{structure, s, path}
		}
	}
	return nil
}

// Docstring returns the documentation within a definition, if its language has such.
func (s *Snapshot) Docstring(symbol Symbol, text Text) (doc string) {
	if language, ok := s.view.pool.languages[symbol.File.language].(lang.Docstrings); ok && symbol.Def.At < symbol.Def.End {
		s.tolerate(symbol.File.Path, func() { doc = language.Docstring(text[symbol.Def.At:symbol.Def.End]) })
	}
	return doc
}

// tolerate runs a language's code on some version of the file at path, and reports whether
// it returned. A panic becomes the file's fault, so that a query over many files goes on.
func (s *Snapshot) tolerate(path string, work func()) bool {
	err := bug.Guard(func() error { work(); return nil })
	if err == nil {
		return true
	}
	if f := s.File(path); f != nil && f.Facts != nil {
		s.TreeOf(f).faults.Store(f, err)
	}
	return false
}

// A tolerantStructure answers for one file, as if it knew no parts where its language panics.
type tolerantStructure struct {
	structure lang.Structure
	snapshot  *Snapshot
	path      string
}

func (t tolerantStructure) Signature(kind lang.Kind, tokens []string) (signature string) {
	t.snapshot.tolerate(t.path, func() { signature = t.structure.Signature(kind, tokens) })
	return signature
}

func (t tolerantStructure) Loose(tokens []string) (imports, rest []string) {
	rest = tokens
	t.snapshot.tolerate(t.path, func() { imports, rest = t.structure.Loose(tokens) })
	return imports, rest
}

func (t tolerantStructure) Binds(entry string) (name string) {
	t.snapshot.tolerate(t.path, func() { name = t.structure.Binds(entry) })
	return name
}

func (t tolerantStructure) Preamble(path string, src []byte) (preamble string) {
	t.snapshot.tolerate(t.path, func() { preamble = t.structure.Preamble(path, src) })
	return preamble
}
