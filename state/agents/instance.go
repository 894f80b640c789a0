package agents

import (
	"context"

	"github.com/google/uuid"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

// EnsureInstance returns the agent that an organization's instance is, and makes it if there is none.
func (s *Store) EnsureInstance(ctx context.Context, org, instance, provider string) (protocol.Agent, error) {
	name := protocol.InstanceName(org, instance)
	found, err := s.row(ctx, name)
	if IsNotFound(err) {
		err = s.cfg.Shared.Update(ctx, []store.Zone{agentsZone}, func(tx store.Tx) (err error) {
			if found, err = getRow(tx, name); !IsNotFound(err) {
				return err
			}
			found = row{Agent: protocol.Agent{UID: uuid.NewString(), Name: name, CreatedAtMS: s.cfg.Now().UnixMilli()}, Provider: provider}
			return putRow(tx, found)
		})
	}
	if err == nil && found.Name != name {
		return protocol.Agent{}, protocol.Refuse(protocol.Conflict, "%s would pass for %s, and get its memory; rename the instance or the organization", name, found.Name)
	}
	return found.Agent, err
}
