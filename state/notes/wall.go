package notes

import (
	"cmp"
	"slices"

	"github.com/roost/roost/protocol"
)

// org returns the organization that a version belongs to, or "" for the user. Versions that
// were stored before Org was have only their author to tell.
func (v *Version) org() string {
	if v.Verified {
		return cmp.Or(v.Org, protocol.OrgOf(v.Name))
	}
	return v.Org
}

// sees reports whether the caller may read a note. An organization's instance reads the
// user's project notes and its own organization's. Anyone else reads all.
func (c Caller) sees(n note) bool { return c.changes(n) || n.org() == "" }

// changes reports whether the caller may edit or forget a note that it can reach.
func (c Caller) changes(n note) bool {
	return c.Org == "" || n.collection.scope != protocol.ProjectScope || n.org() == c.Org
}

// checkChange refuses a write to a note that is not the caller's to change.
func (c Caller) checkChange(n note) error {
	switch {
	case !c.sees(n):
		return protocol.OtherOrg{Refusal: noSuchNote(n.id)}
	case !c.changes(n):
		return protocol.Refuse(protocol.Forbidden, "%s is the user's note, and an organization's agent changes only its organization's; save a new note that corrects it", n.id)
	}
	return nil
}

// visible returns the notes that the caller may read, and leaves the list as it is.
func (c Caller) visible(list []*note) []*note {
	if c.Org == "" {
		return list
	}
	return slices.DeleteFunc(slices.Clone(list), func(n *note) bool { return !c.sees(*n) })
}
