package view

import (
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/graph/content"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/occurrence"
	"github.com/roost/roost/state/code/trigram"
)

// largestData is the size past which a file that is not parsed is taken for generated data.
const largestData = 1 << 20

// An unparsedText is a template, a configuration file or code in an unknown language.
type unparsedText struct {
	filter trigram.Filter
	file   *File
	syntax *lexer.Syntax
}

// FindInTexts calls found for each occurrence of a name in the files that are not parsed as code.
// A file is scanned once, when its trigram filter first admits a name that is asked for.
func (s *Snapshot) FindInTexts(name string, found func(Position, occurrence.Kind)) error {
	trigrams, key := trigram.QueryOf(name), lang.KeyOf(occurrence.Key(name))
	for u := range trigram.Sift(s.unparsedTexts(), func(u unparsedText) trigram.Filter { return u.filter }, trigrams) {
		table, err := u.file.blob.Occurrences(u.syntax, func() ([]byte, error) {
			text, err := s.Text(u.file)
			if err == nil && xxh3.Hash128(text) != u.file.Hash {
				err = fmt.Errorf("%s %w", u.file.Path, content.ErrStale)
			}
			return text, err
		})
		if err != nil {
			return err
		}
		for at, kind := range table.Find(key) {
			found(Position{u.file, at}, kind)
		}
	}
	return nil
}

func (s *Snapshot) unparsedTexts() []unparsedText {
	texts, _ := Derive(s, func() (texts []unparsedText, _ error) {
		for _, f := range s.files {
			if f.blob == nil || f.source && !f.prose || f.blob.Size > largestData {
				continue
			}
			if syntax := lexer.ForPath(f.Path); syntax != nil {
				texts = append(texts, unparsedText{f.blob.Filter, f, syntax})
			}
		}
		return texts, nil
	})
	return texts
}
