package agents

import (
	"encoding/json"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

// The sidecar is the one record, in the shared store, of which bundle is an agent's own.
const (
	sidecarKey   = "sidecar"
	sidecarField = "memory_id"
)

func sidecarZone(uid string) store.Zone { return store.Zone("agent-uid:" + uid + ":bundle") }

// A sidecar keeps the fields that it does not know, which a later roost may have written.
type sidecar map[string]json.RawMessage

// readSidecar also returns the id of the recorded bundle, or "" for none.
func readSidecar(tx store.Reader, uid string) (_ sidecar, id string, err error) {
	if !IsUID(uid) {
		return nil, "", nil
	}
	fields, _, err := store.GetJSON[sidecar](tx, sidecarZone(uid), sidecarKey)
	if recorded := fields[sidecarField]; err == nil && recorded != nil {
		id, err = store.Decode[string](sidecarZone(uid), sidecarKey, recorded)
	}
	return fields, id, err
}

// claim records id as the agent's bundle, unless one that the claimant can find is
// recorded already. It returns the id that stands.
func claim(tx store.Tx, uid, id string, find func(id string) (bool, error)) (winner string, err error) {
	if !IsUID(uid) {
		return "", protocol.Refuse(protocol.BadArgument, "%.80q is no agent's UID, so it can have no bundle", uid)
	}
	fields, recorded, err := readSidecar(tx, uid)
	if err != nil {
		return "", err
	}
	if recorded != "" {
		// A lookup that fails counts as found, so that no fault displaces a bundle.
		if found, err := find(recorded); found || err != nil {
			return recorded, nil
		}
	}
	if fields == nil {
		fields = sidecar{}
	}
	fields[sidecarField], _ = json.Marshal(id) // a string always encodes
	return id, store.PutJSON(tx, sidecarZone(uid), sidecarKey, fields)
}
