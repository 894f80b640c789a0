// Package rendering finds the places that render, include or extend a template, and the
// templates that they mean.
//
// Frameworks differ only in how a call spells a name, so each is a [convention] that turns
// the call into a [Site]: the ends of the paths that it may mean. An [Index] does the rest.
// Nothing is parsed or kept, so any file can have sites, whether it is code or not.
//
// Every function is pure, and an Index is immutable.
package rendering

import (
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/lexer"
)

// IsTemplate reports whether a file is one that code renders by its name.
func IsTemplate(file string) bool {
	switch path.Ext(file) {
	case ".razor": // a component is a class
		return false
	case ".haml", ".slim", ".jbuilder", ".builder", ".pug":
		return true
	case ".json", ".xml":
		return lexer.InTemplateFolder(file)
	}
	return lexer.ForTemplate(file) != nil
}

// A Site is a place that names a template.
type Site struct {
	At int
	// Likely marks a name that is implied, or is not given to a function that is known to render.
	Likely bool
	// Names are the ends of the paths that it may mean, with or without their extensions. The first that any file has wins.
	Names []string
	// Block is a name that a template may also define within itself, as Go's do.
	Block string
	// Prefix is set in place of the others where the rest of the name is computed.
	Prefix string
}

// MayMean reports whether a computed name could be that of a template.
func (s Site) MayMean(template string) bool {
	return s.Prefix != "" && strings.Contains("/"+template, "/"+s.Prefix)
}

// Spells reports whether one of the site's names has a template's own, as it must to mean it.
func (s Site) Spells(template string) bool {
	own := stem(template)
	return slices.ContainsFunc(s.Names, func(name string) bool { return stem(name) == own })
}

// stem returns the last name of a path up to its first dot.
func stem(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name
}

// Clues returns some texts, of which a file must have one in some case if it has a site of a template.
func Clues(template string, blocks []string) []string {
	// Without its last letter, a name is also in its plural.
	name := strings.TrimSuffix(strings.TrimPrefix(stem(template), "_"), "y")
	name, _, _ = strings.Cut(name, "_") // a class spells the rest without the underscore
	return append([]string{name, path.Base(path.Dir(template))}, blocks...)
}

// An Index has the templates of a checkout by their stems.
type Index map[string][]string

// Add adds a template.
func (x Index) Add(template string) { x[stem(template)] = append(x[stem(template)], template) }

// Find returns the templates that a site in the file at from means. Of namesakes it takes the nearest.
// Several are the formats of one, or cannot be told apart.
func (x Index) Find(from string, site Site) []string {
	for _, name := range site.Names {
		found := slices.DeleteFunc(slices.Clone(x[stem(name)]), func(template string) bool {
			extensions := len(path.Base(template)) - len(stem(template))
			return !endsWith(template, name) && !endsWith(template[:len(template)-extensions], name)
		})
		nearest := 0
		for _, template := range found {
			nearest = max(nearest, infer.Shared(from, template))
		}
		if len(found) > 0 {
			return slices.DeleteFunc(found, func(template string) bool { return infer.Shared(from, template) < nearest })
		}
	}
	return nil
}

// endsWith reports whether a path ends with some whole names.
func endsWith(file, names string) bool {
	folder, ok := strings.CutSuffix(file, names)
	return ok && (folder == "" || strings.HasSuffix(folder, "/"))
}
