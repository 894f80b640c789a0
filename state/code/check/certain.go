package check

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/lang"
)

// isUnjudged reports whether a file is data for tests, which is often broken on purpose, or
// minified code, whose short names mean something else in each version.
func isUnjudged(file string) bool {
	return filetype.IsGenerated(file, nil) || slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return folder == "testdata" || folder == "fixtures" || folder == "__fixtures__"
	})
}

// isCertain reports whether a new finding is to be reported. unparsed has the paths of the
// files with a new syntax error, from which any other problem may follow.
func (c *comparison) isCertain(ctx context.Context, f finding, unparsed map[string]bool) (bool, error) {
	if f.Kind == lang.Syntax {
		return f.Proof == lang.Proven, nil
	}
	where, _, _ := strings.Cut(f.Cause, "#")
	if unparsed[f.file.Path] || unparsed[where] {
		return false, nil
	}
	if f.Kind == lang.Arguments && f.Proof == lang.Suspected {
		return c.isBorneOut(ctx, f)
	}
	if f.Kind != lang.Missing && f.Kind != lang.Unimplemented {
		return f.Proof == lang.Proven, nil
	}
	if len(unparsed) > 0 && slices.ContainsFunc(c.edits, func(e edit) bool { return unparsed[e.path()] && defines(e, f.Name) }) {
		return false, nil
	}
	if f.Proof == lang.Proven && !c.hidesSource(f, path.Dir(f.file.Path)) && (where == "" || !c.hidesSource(f, where)) {
		return true, nil
	}
	return c.isBorneOut(ctx, f)
}

// defines reports whether the earlier side of an edit has a definition of a name.
func defines(e edit, name string) bool {
	return e.was != nil && e.was.IsCode() && slices.ContainsFunc(e.was.Facts.Defs, func(d lang.Def) bool { return d.Name == name })
}

// hidesSource reports whether the disk has, in a folder or beside a file, source of a finding's
// language that is not in the graph. Generated code is often ignored by git, and may have what is missing.
func (c *comparison) hidesSource(f finding, where string) bool {
	if c.After.IsSource(where) {
		where = path.Dir(where)
	}
	tree := c.After.TreeOf(f.file)
	key := tree.LanguageName() + " " + where
	hides, known := c.hiding[key]
	if !known && filepath.IsLocal(where) {
		entries, _ := os.ReadDir(filepath.Join(c.After.Root(), where)) // what cannot be listed cannot be built either
		hides = slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
			file := path.Join(where, entry.Name())
			return !entry.IsDir() && !c.edited[file] && c.After.TreeFor(file) == tree && tree.File(file) == nil
		})
		c.hiding[key] = hides
	}
	return hides
}

// removed returns the id of the definition, or the path of the file, that a finding misses and
// that the change took away. It returns "" if the earlier state did not have it either.
func (c *comparison) removed(ctx context.Context, f finding) (string, error) {
	isGone := func(id string) bool {
		_, had := definition(c.Before, id)
		_, has := definition(c.After, id)
		return had && !has || c.Before.File(id) != nil && c.After.File(id) == nil
	}
	if isGone(f.Cause) {
		return f.Cause, nil
	}
	if module, err := c.lostModule(f); module != "" || err != nil {
		return module, err
	}
	was := c.Before.File(f.file.Path)
	if was == nil || !was.IsCode() {
		return "", nil
	}
	links, err := c.Before.Links(ctx, was)
	if err != nil {
		return "", err
	}
	text, err := c.Before.Text(was)
	if err != nil {
		return "", err
	}
	// In a file that is as it was, the link must be this very site's. Elsewhere it is enough
	// that the line has not got a link of the name that leads to something else.
	found := ""
	for _, uses := range links.Named(f.Name) {
		for _, site := range uses.Sites {
			same := site.At == f.At
			if c.edited[was.Path] {
				same = text.Row(int(site.At)) == f.code
			}
			switch gone := !site.Likely && isGone(uses.ID()); {
			case same && gone:
				return uses.ID(), nil
			case same:
				return "", nil
			case gone && c.edited[was.Path]:
				found = uses.ID()
			}
		}
	}
	return found, nil
}
