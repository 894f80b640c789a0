package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/impact"
)

// A rowForm says whether the row of a dependent ends with its line of code.
type rowForm bool

const (
	withCode    rowForm = true
	withoutCode rowForm = false
)

func describeSteps(reach *impact.Affected, steps []*impact.Step, p page, bytes int, form rowForm) ([]protocol.Dependent, error) {
	described, err := reach.Describe(window(p, steps, bytes/rowOverhead))
	pathSize := pathSizes()
	return share(page{Limit: p.Limit}, described, bytes, func(d protocol.Dependent) int { return pathSize(d.Path) + len(dependentText(d, "", form)) }), err
}

// dependentText returns "path:line Name → Next → Changed: code", with the middle of a long
// chain left out. path is empty for a row that follows another of its file.
func dependentText(d protocol.Dependent, path string, form rowForm) string {
	const longest = 4
	row := fmt.Sprintf("%s:%d", path, d.Line)
	if d.ID != d.Path {
		row += " " + nameIn(d.Path, d.ID)
	}
	chain := slices.DeleteFunc(slices.Clone(d.Chain), func(id string) bool { return id == d.Path && id != d.Chain[len(d.Chain)-1] })
	if len(chain) > longest {
		chain = slices.Concat(chain[:longest/2], []string{fmt.Sprintf("(%d more)", len(chain)-longest/2-1)}, chain[len(chain)-1:])
	}
	for _, id := range chain {
		row += " → " + shortName(id)
	}
	if row = oneLine(row); form == withCode {
		row += ": " + d.Text
	}
	var marks []string
	if d.Broken {
		marks = append(marks, "broken")
	}
	if d.Dangling {
		marks = append(marks, "uses what was removed")
	}
	if d.Guessed {
		marks = append(marks, "guessed")
	} else if d.Certainty == protocol.Likely {
		marks = append(marks, "likely")
	}
	if d.Route != "" {
		marks = append(marks, oneLine(d.Route))
	}
	if d.Via != "" {
		marks = append(marks, "via "+oneLine(shortName(d.Via)))
	}
	if marks != nil {
		row += "  [" + strings.Join(marks, ", ") + "]"
	}
	return row + "\n"
}

// shortName returns an id without its path, unless it is only that.
func shortName(id string) string { return id[strings.LastIndexByte(id, '#')+1:] }

func writeDependentRows(b *strings.Builder, list []protocol.Dependent, form rowForm) {
	pathOf := func(d protocol.Dependent) string { return inRepository(d.Workspace, d.Path) }
	for _, group := range byFile(list, pathOf) {
		b.WriteString(dependentText(group[0], pathOf(group[0]), form))
		for _, d := range group[1:] {
			b.WriteString(dependentText(d, "", form))
		}
	}
}

// changedPath returns the file of a change.
func changedPath(c protocol.Change) string {
	if i := strings.LastIndexByte(c.ID, '#'); i > 0 {
		return c.ID[:i]
	}
	return c.ID
}

// changeSizes returns a function that gives the bytes that each next change adds to [writeChangeRows].
func changeSizes() func(protocol.Change) int {
	pathSize := pathSizes()
	return func(c protocol.Change) int {
		path := changedPath(c)
		return pathSize(path) + len(c.ID) - len(path) + len(c.Was) + rowOverhead
	}
}

// writeChangeRows writes "kind path#Name" for the first change of a file, and "kind #Name" for its others.
func writeChangeRows(b *strings.Builder, changes []protocol.Change) {
	for _, group := range byFile(changes, changedPath) {
		for i, c := range group {
			if i > 0 {
				c.ID = cmp.Or(strings.TrimPrefix(c.ID, changedPath(c)), "outside its definitions")
			}
			row := string(c.Change) + " " + c.ID
			if c.Was != "" {
				row += ", was " + c.Was
			}
			b.WriteString(oneLine(row) + "\n")
		}
	}
}
