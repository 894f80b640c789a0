package changes

import (
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
)

// A diff is how two versions of one file differ.
type diff struct {
	changes  []Change
	untraced bool
	// provisional is set if the definitions were not compared for a reason that may pass.
	provisional bool
	// edits has the code that is new or changed, by qualified name.
	edits map[string]edit
	// unused are the names of the imports that the file has lost and never used, unless all of it has changed anyway.
	unused []string
	// fresh remembers [diff.isFresh] by offset. Its tracker's lock guards it.
	fresh map[uint32]bool
}

// An edit is a definition on both sides. before is empty for a new one.
type edit struct{ before, after tokenString }

func compareVersions(before, after version) *diff {
	d := &diff{edits: map[string]edit{}, fresh: map[uint32]bool{}}
	d.untraced = after.facts != nil && after.facts.Problem != ""
	oldParts, oldLoose := before.parts()
	parts, loose := after.parts()
	unmatched := make(map[string]part, len(oldParts))
	for _, p := range oldParts {
		unmatched[p.Qualified] = p
	}
	for _, p := range parts {
		old, existed := unmatched[p.Qualified]
		delete(unmatched, p.Qualified)
		if existed && (p.inner || old.code == p.code) {
			continue
		}
		c, joined := after.describe(p)
		c.Kind = protocol.Added
		e, differs := edit{after: joined}, true
		if existed {
			var was Change
			was, e.before = before.describe(old)
			c.Kind, differs = c.compare(was)
		}
		if differs {
			d.changes, d.edits[p.Qualified] = append(d.changes, c), e
		}
	}
	for _, p := range oldParts {
		// A syntax error may hide a definition that is still there.
		if _, gone := unmatched[p.Qualified]; gone && (!d.untraced || !strings.Contains(after.text, p.Name)) {
			c, _ := before.describe(p)
			c.Kind = protocol.Removed
			d.changes = append(d.changes, c)
		}
	}
	d.compareLoose(before, after, oldLoose, loose)
	return d
}

// compareLoose adds the change to the code outside any definition. Imports come and go
// with the definitions that need them, so they count only if one takes another's
// place, or if nothing else has changed. One that the file does not use may go.
func (d *diff) compareLoose(before, after version, oldCode, code string) {
	oldImports, oldRest := before.loose(oldCode)
	imports, rest := after.loose(code)
	gained := slices.ContainsFunc(imports, func(entry string) bool { return !slices.Contains(oldImports, entry) })
	lost, unused := lostImports(before, after, oldImports, imports)
	c := Change{Path: after.path, Kind: protocol.BodyChanged}
	switch {
	case before.facts == nil:
		c.Kind, d.edits[""] = protocol.Added, edit{after: rest}
	case after.facts == nil:
		c.Kind = protocol.Removed
	case rest != oldRest:
		d.edits[""] = edit{oldRest, rest}
	case gained && lost, (gained || lost) && len(d.changes) == 0:
	default:
		d.unused = unused
		return
	}
	// A file that comes or goes is told by its definitions, if it has any.
	if c.Kind == protocol.BodyChanged || len(d.changes) == 0 {
		d.changes = slices.Insert(d.changes, 0, c)
	}
}
