package doctor

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/infra/store/bolt"
	"github.com/roost/roost/state/infra/store/postgres"
)

const upgrade = "go install github.com/roost/roost/cmd/roost@latest"

func (d Doctor) stores(ctx context.Context) (findings []Finding) {
	owner, running := d.Registry.Holder(d.Runtime)
	if running && owner.Store != "" && (d.Store != "" && d.Store != owner.Store || d.Isolated && !owner.Isolated) {
		findings = append(findings, problem(d.stop(owner), "the owner, pid %d, was started with other settings of --store or --isolated than these, so only the code tools work", owner.PID))
	}
	switch used, err := d.OrJoined(); {
	case err != nil:
		findings = append(findings, problem(d.edit(d.Runtime.TeamFile()), "%s", reason(err)))
	case used.Store == protocol.StoreOff:
		return append(findings, passed("they are off, so only the code tools work"))
	case d.Store == "" && owner.Keyed && !used.Keyed:
		findings = append(findings, warning(d.onChannel("status"), "only the owner has the password of %s, so only it can say how that is", owner.Store))
	case used.Store.IsTeam():
		findings = append(findings, d.team(ctx, used.Database))
	}
	return append(findings, d.embedded(ctx, bolt.Shared(d.RoostHome)), d.embedded(ctx, d.Runtime.ChannelStore()))
}

func (d Doctor) embedded(ctx context.Context, path string) Finding {
	switch err := bolt.Check(ctx, path); {
	case err == nil:
		return passed("%s is whole", path)
	case errors.Is(err, fs.ErrNotExist):
		return passed("%s will be made when it is needed", path)
	case errors.Is(err, store.ErrNewer):
		return problem(upgrade, "%s: %v", path, err)
	case errors.Is(err, context.DeadlineExceeded):
		return problem(d.endHolder(path), "%s is held by a process that does not let go", path)
	case errors.Is(err, fs.ErrPermission):
		return problem(reopen(path, err), "%v", err)
	default:
		return problem(d.thenRestart(setAside(path)), "%s: %v; restore it from a backup, or set it aside to start an empty one", path, err)
	}
}

func (d Doctor) team(ctx context.Context, url postgres.URL) Finding {
	switch err := postgres.Check(ctx, url); {
	case err == nil:
		return passed("%s answers", url)
	case errors.Is(err, store.ErrNewer):
		return problem(upgrade, "%s: %v", url, err)
	case errors.Is(err, postgres.ErrDamaged):
		return problem(command("psql", "-d", url.String(), "-c", postgres.Recount), "%s: %v; restore it from a dump, or accept the loss", url, err)
	case errors.Is(err, postgres.ErrPassword):
		passwords := filepath.Join(d.Home, ".pgpass")
		return problem(d.thenRestart(d.edit(passwords)+" && "+command("chmod", "600", passwords)), "%s: %v; put the right one in ~/.pgpass, and none in the URL", url, err)
	default: // which is to be mended where the database is
		return problem(command("pg_isready", "-d", url.String()), "%s", reason(err))
	}
}
