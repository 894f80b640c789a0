package check

import (
	"context"
	"slices"

	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// A likeness is what two findings must share to be one problem in two states.
type likeness struct {
	kind                              lang.ProblemKind
	path, holder, name, message, code string
}

// withoutOld drops the findings that the earlier state had. Each earlier one accounts for one,
// so a second use of a name that was missing already is new. The closest matches go first.
func (c *comparison) withoutOld(ctx context.Context, found []finding) ([]finding, error) {
	if len(found) == 0 {
		return nil, nil
	}
	old, err := findings(ctx, c.Before, c.earlierFiles(found))
	if err != nil {
		return nil, err
	}
	old = slices.DeleteFunc(old, func(f finding) bool { return f.Proof == lang.Unjudged })
	// Code moves among the edited files only, which here count as one.
	place := func(f finding) string {
		if c.edited[f.file.Path] {
			return ""
		}
		return f.file.Path
	}
	holder := func(f finding) string { return f.file.Holder(int(f.At)).ID() }
	for _, like := range []func(finding) likeness{
		func(f finding) likeness { // untouched, though what its message names may have changed
			return likeness{kind: f.Kind, holder: holder(f), name: f.Name, code: f.code}
		},
		func(f finding) likeness { // moved
			return likeness{kind: f.Kind, path: place(f), name: f.Name, message: f.Message, code: f.code}
		},
		func(f finding) likeness { // edited
			return likeness{kind: f.Kind, holder: holder(f), name: f.Name, message: f.Message}
		},
		func(f finding) likeness { // both
			return likeness{kind: f.Kind, path: place(f), name: f.Name, message: f.Message}
		},
	} {
		found, old = cancel(found, old, like)
	}
	return found, nil
}

// earlierFiles returns the files of the earlier state in which some findings may have stood.
func (c *comparison) earlierFiles(found []finding) (files []*graph.File) {
	languages := map[string]bool{} // of the edited files among them
	for _, f := range found {
		if c.edited[f.file.Path] {
			languages[c.After.TreeOf(f.file).LanguageName()] = true
		} else if was := c.Before.File(f.file.Path); len(files) == 0 || files[len(files)-1] != was {
			files = append(files, was)
		}
	}
	for _, e := range c.edits {
		if e.was != nil && e.was.IsCode() && languages[c.Before.TreeOf(e.was).LanguageName()] {
			files = append(files, e.was)
		}
	}
	return files
}

// cancel returns what is left of two lists once those that are alike have been paired off.
func cancel(a, b []finding, like func(finding) likeness) (restOfA, restOfB []finding) {
	unpaired, paired := map[likeness]int{}, map[likeness]int{}
	for _, f := range b {
		unpaired[like(f)]++
	}
	take := func(from map[likeness]int, key likeness) bool {
		from[key]--
		return from[key] >= 0
	}
	for _, f := range a {
		if key := like(f); take(unpaired, key) {
			paired[key]++
		} else {
			restOfA = append(restOfA, f)
		}
	}
	return restOfA, slices.DeleteFunc(b, func(f finding) bool { return take(paired, like(f)) })
}
