package project

import (
	"context"

	"github.com/roost/roost/state/infra/registry"
)

// Address returns "host/path" of the remote by which a checkout's project is known, without any
// credential. It is "" for a project that is only on this machine.
func (d *Directory) Address(ctx context.Context, loc registry.Location) (string, error) {
	id, err := d.identify(ctx, loc, false)
	if err != nil {
		return "", err
	}
	remote, err := remoteOf(ctx, id.repositories[len(id.repositories)-1].loc)
	if address, local := parseRemote(remote); !local {
		return address, err
	}
	return "", err
}
