package agents

import (
	"context"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

// Inspect returns the agent in a record, if that is a row.
func Inspect(r store.Record) (_ protocol.Agent, ok bool) {
	if r.Zone != agentsZone || !strings.HasPrefix(r.Key, rowPrefix) {
		return protocol.Agent{}, false
	}
	found, err := store.Decode[row](r.Zone, r.Key, r.Value)
	return found.Agent, err == nil
}

// ReconcileNames gives each agent of a store one name of its own again, after a copy has merged
// two stores. One whose name another has gets the start of its UID added.
func ReconcileNames(ctx context.Context, s store.Store) (renamed []protocol.Renamed, err error) {
	err = s.Update(ctx, []store.Zone{agentsZone}, func(tx store.Tx) error {
		var rows []row
		if err := store.ScanJSON(tx, agentsZone, rowPrefix, func(_ string, r row) { rows = append(rows, r) }); err != nil {
			return err
		}
		nameKeys := map[string]string{} // by UID, of those that do not hold theirs
		for _, r := range rows {
			nameKeys[r.UID] = namePrefix + fold(r.Name)
		}
		var stale []string
		err := tx.Scan(agentsZone, namePrefix, func(key string, uid []byte) bool {
			if nameKeys[string(uid)] == key {
				delete(nameKeys, string(uid))
			} else {
				stale = append(stale, key)
			}
			return true
		})
		if err == nil {
			err = store.DeleteKeys(tx, agentsZone, stale)
		}
		for _, r := range slices.DeleteFunc(rows, func(r row) bool { return nameKeys[r.UID] == "" }) {
			if err != nil {
				break
			}
			if err = putRow(tx, r); err != nil && protocol.AsRefusal(err).Code == protocol.Conflict {
				was := r.Name
				r.Name = suffixed(was, r.UID)
				renamed, err = append(renamed, protocol.Renamed{UID: r.UID, Was: was, Name: r.Name}), putRow(tx, r)
			}
		}
		return err
	})
	return renamed, err
}

// suffixed keeps a name within its limit, and an instance in its organization.
func suffixed(name, uid string) string {
	suffix, _, _ := strings.Cut(uid, "-")
	own, org, isInstance := strings.Cut(name, "@")
	runes := []rune(own)
	if own = string(runes[:min(len(runes), longestName-len(suffix)-1)]) + "-" + suffix; isInstance {
		return own + "@" + org
	}
	return own
}
