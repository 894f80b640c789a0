package graph

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/filetype"
)

// Requesters returns, as guesses, the test files in the language of host that make HTTP requests.
// Those that are named like a handler or template, lie near it or name it come first.
func (s *Snapshot) Requesters(handler Symbol, host *File) ([]Dependent, error) {
	stem, _, _ := strings.Cut(path.Base(handler.File.Path), ".")
	subject, name := strings.TrimSuffix(plainName(stem), "controller"), stem
	if filetype.IsTemplate(handler.File.Path) || slices.Contains([]string{"views", "urls", "route", "page", "+server"}, stem) {
		subject = plainName(path.Base(path.Dir(handler.File.Path))) // the framework chose the file's name
	}
	if handler.Def != nil {
		name = handler.Def.Name
	}
	var found []Dependent
	ranks := map[*File]int{}
	for _, f := range s.TreeOf(host).Entries() {
		if !f.IsCode() || !filetype.IsTest(f.Path) {
			continue
		}
		text, err := s.Text(f)
		if err != nil {
			return nil, err
		}
		at := filetype.FirstRequest(text)
		if at < 0 {
			continue
		}
		for _, fits := range []bool{
			strings.Contains(plainName(f.Path), strings.TrimSuffix(subject, "s")), strings.Contains(plainName(path.Base(f.Path)), plainName(name)),
			strings.HasPrefix(f.Path, path.Dir(handler.File.Path)+"/"), bytes.Contains(text, []byte(name)),
		} {
			if ranks[f] *= 2; fits {
				ranks[f]++
			}
		}
		found = append(found, Dependent{Symbol: Symbol{File: f}, At: at, Likely: true, Guessed: true, Assumed: true})
	}
	slices.SortStableFunc(found, func(a, b Dependent) int { return cmp.Compare(ranks[b.File], ranks[a.File]) })
	return found, nil
}

// plainName makes one spelling of snake_case and CamelCase.
func plainName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
