package doctor

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

// timeout is how long an owner has to answer.
const timeout = 5 * time.Second

func (d Doctor) registry(context.Context) (faults []Finding) {
	entries, err := d.Registry.List()
	if err != nil {
		return []Finding{problem(reopen(d.Registry.Dir, err), "%v", err)}
	}
	for _, file := range d.Registry.DeadEntries() {
		faults = append(faults, warning(command("rm", "-r", file), "%s is not the entry of a living owner, and is ignored", file))
	}
	return orElse(faults, "%s lists %d running", d.Registry.Dir, len(entries))
}

func (d Doctor) owner(ctx context.Context) []Finding {
	var rivals []registry.Found
	if client, err := registry.NewClient(d.Channel, d.OwnRuntime, d.Workspace, d.Home); err == nil {
		found, err := d.Registry.Discover(client)
		if err == nil && !found.Dead() {
			return []Finding{d.checkOwner(ctx, found.Entry)}
		}
		if err != nil && protocol.AsRefusal(err).Code == protocol.AmbiguousOwner {
			candidates, _ := d.Registry.Candidates(d.Channel) // Discover has just read them
			rivals = registry.Covering(candidates, client)
		}
	}
	if len(rivals) > 1 {
		spare := rivals[0]
		if spare.Runtime().Is(d.Runtime) {
			spare = rivals[1]
		}
		return []Finding{problem(d.stop(spare.Entry), "%d owners serve %s, so a client there is refused; one is pid %d", len(rivals), spare.CallerRoot, spare.PID)}
	}
	if entry, ok := d.Registry.Holder(d.Runtime); ok {
		return []Finding{d.checkOwner(ctx, entry)}
	}
	if d.Runtime.Held() {
		return []Finding{problem(d.endHolder(d.Runtime.LockFile()), "a process holds %s but is not in the registry %s, so no client can find it or start another", d.Runtime, d.Registry.Dir)}
	}
	return []Finding{passed("none is running for the channel %s; the first client will start one", d.Channel)}
}

func (d Doctor) stop(owner registry.Entry) string {
	d.OwnRuntime = owner.Runtime()
	return d.onChannel("stop")
}

// checkOwner checks that an owner answers, and takes the token that its clients would send.
func (d Doctor) checkOwner(ctx context.Context, owner registry.Entry) Finding {
	who := fmt.Sprintf("pid %d, roost %s, on %s", owner.PID, owner.Version, owner.RuntimeRoot)
	if why := d.Registry.WhyUnusable(owner, d.Channel); why != "" {
		return problem(d.stop(owner), "%s, is of no use to clients: %s", who, why)
	}
	token, err := registry.ReadToken(owner.Runtime().TokenFile())
	status, pingErr := ping(ctx, owner, token)
	d.OwnRuntime, d.Runtime = owner.Runtime(), owner.Runtime()
	switch {
	case pingErr != nil:
		return problem(d.stop(owner), "%s, does not answer: %v", who, pingErr)
	case err != nil:
		return problem(d.thenRestart(command("rm", "-f", owner.Runtime().TokenFile())), "%s, cannot be called, since its token file is missing or unsafe", who)
	case status == http.StatusUnauthorized:
		return problem(d.onChannel("restart"), "%s, has another token than its file does", who)
	}
	return passed("%s, answers at %s", who, owner.BaseURL())
}

func ping(ctx context.Context, owner registry.Entry, token string) (status int, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, owner.BaseURL()+protocol.MetricsPath, nil)
	if err != nil {
		return 0, err
	}
	if !protocol.Loopback(request.URL.Hostname()) {
		return 0, fmt.Errorf("%s is not on loopback", owner.BaseURL())
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request) // by no proxy and no redirect
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}
