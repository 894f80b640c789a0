package project

import (
	"context"

	"github.com/roost/roost/state/infra/store"
)

// TellTeam adds the former keys that this host knows to those of its team, so that a machine
// that never saw a project's old key knows it for the same project's.
func TellTeam(ctx context.Context, s store.Store) error {
	return s.Update(ctx, []store.Zone{zone, teamZone}, func(tx store.Tx) error {
		own := records{}
		if err := store.ScanJSON(tx, zone, pastPrefix, func(name string, r record) { own[name] = r }); err != nil {
			return err
		}
		for name, r := range own {
			teams, _, err := store.GetJSON[record](tx, teamZone, name)
			if all := teams.joined(r); err == nil && all.size() > teams.size() {
				err = store.PutJSON(tx, teamZone, name, all)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
