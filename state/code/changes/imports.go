package changes

import (
	"context"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/roost/roost/state/code/graph"
)

// lostImports sorts the imports that a file has lost. It reports whether the file may still
// need one, and returns the names of those that it never used.
func lostImports(before, after version, old, now []string) (needed bool, unused []string) {
	lost := slices.DeleteFunc(slices.Clone(old), func(entry string) bool { return slices.Contains(now, entry) })
	if len(lost) == 0 || after.facts == nil {
		return false, nil
	}
	structure, usedBefore, used := after.Structure(after.path), before.mentions(), after.mentions()
	for _, entry := range lost {
		name := structure.Binds(entry)
		switch {
		case name == "" || used(name) || slices.ContainsFunc(now, func(other string) bool { return structure.Binds(other) == name }):
			needed = true
		case !usedBefore(name):
			unused = append(unused, name)
		}
	}
	return needed, unused
}

// mentions returns a function that reports whether the file may use a name outside its
// imports: as code, in a string, or as markup spells it.
func (v version) mentions() func(name string) bool {
	_, tokens := v.Structure(v.path).Loose(v.Tokens(v.path, v.text))
	words := map[string]bool{}
	for i, token := range tokens {
		if isMember := i > 1 && tokens[i-1] == "." && tokens[i-2] != "." && !strings.HasSuffix(v.path, ".php"); !isMember {
			for word := range strings.FieldsFuncSeq(token, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
				words[word] = true
			}
		}
	}
	return func(name string) bool {
		tag := kebabCase(name)
		return words[strings.Trim(name, "$")] || strings.Contains(v.text, "<"+tag) || strings.Contains(tag, "-") && strings.Contains(v.text, tag)
	}
}

func kebabCase(name string) string {
	var b strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			b.WriteByte('-')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

// missesImport reports whether a file had one of some imports for another reason than to
// use it: to pass the name on, or to load a module of the checkout for its side effects.
func missesImport(ctx context.Context, s *graph.Snapshot, f *graph.File, names []string) (bool, error) {
	for _, name := range names {
		if path.Base(f.Path) == "__init__.py" || isModule(s, f, name) {
			return true, nil
		}
		for _, site := range s.Importers(f) {
			links, err := s.Links(ctx, site.File)
			if err != nil {
				return false, err
			}
			for _, uses := range links.Named(name) {
				if uses.Unresolved() {
					return true, nil
				}
			}
		}
	}
	return false, nil
}

// isModule reports whether a name is that of a file or a folder in the language of f, and
// not just of what such a file defines.
func isModule(s *graph.Snapshot, f *graph.File, name string) bool {
	return slices.ContainsFunc(s.TreeOf(f).Entries(), func(other *graph.File) bool {
		stem := "/" + strings.TrimSuffix(other.Path, path.Ext(other.Path))
		return other.Facts != nil && other.Facts.Def(name) == nil && strings.HasSuffix(strings.TrimSuffix(stem, "/__init__"), "/"+name)
	})
}
