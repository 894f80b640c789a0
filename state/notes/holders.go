package notes

import (
	"context"
	"slices"
	"strings"
)

// Agents returns the UID of each agent that has notes of its own, also if it has been deleted.
func (st *Store) Agents(ctx context.Context) (uids []string, err error) {
	prefix := string(agentCollection("").latest())
	zones, err := st.cfg.Store.Zones(ctx, prefix)
	for _, zone := range zones {
		uids = append(uids, strings.TrimPrefix(string(zone), prefix))
	}
	return uids, err
}

// WroteAs reports whether any of an agent's own notes has an author of this name. Once the
// agent is deleted, nothing else tells what it was called.
func (st *Store) WroteAs(ctx context.Context, uid, name string) (wrote bool, err error) {
	err = st.readAll(ctx, access{collections: []collection{agentCollection(uid)}}, func(r *replica) {
		wrote = slices.ContainsFunc(r.notes, func(n *note) bool { return n != nil && strings.EqualFold(n.Name, name) })
		for _, tombstone := range r.forgotten {
			wrote = wrote || strings.EqualFold(tombstone.Name, name)
		}
	})
	return wrote, err
}
