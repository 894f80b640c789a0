package registry

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/roost/roost/protocol"
)

// TeamFile returns the path of the file that has the URL of a team's store, without its password.
func (r Runtime) TeamFile() string { return r.path("team-store") }

// Team returns the team's store that the runtime root has joined, or "" for none.
func (r Runtime) Team() (protocol.StoreKind, error) {
	url, err := readSmall(r.TeamFile())
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return protocol.StoreKind(strings.TrimSpace(strings.TrimPrefix(string(url), "\ufeff"))), err
}

// RecordStore records the store that an owner was asked to use. Later owners go on using a team's
// store until one is asked for the embedded store.
func (r Runtime) RecordStore(store protocol.StoreKind) error {
	if store == protocol.StoreEmbedded {
		return remove(r.TeamFile())
	}
	if joined, _ := r.Team(); !store.IsTeam() || store == joined { // one that cannot be read is replaced
		return nil
	}
	return renameio.WriteFile(r.TeamFile(), []byte(store+"\n"), privateFile, renameio.WithTempDir(string(r)))
}
