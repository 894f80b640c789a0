package doctor

import (
	"context"

	"golang.org/x/mod/semver"

	"github.com/roost/roost/state/infra/git"
)

func (d Doctor) watches(ctx context.Context) []Finding {
	const firstWithMonitor = "2.37"
	version, _ := git.Version(ctx) // its own check tells of a fault
	if semver.Compare("v"+version, "v"+firstWithMonitor) < 0 {
		return []Finding{warning(d.thenRestart("brew install git"), "git has a file monitor only from %s, so each call has to compare every file", firstWithMonitor)}
	}
	return []Finding{passed("git has a file monitor, to which no limit applies")}
}

// endHolder returns the command that ends whoever has a lock on a file. One that is
// suspended must be woken to hear it.
func (Doctor) endHolder(path string) string {
	holders := "$(" + command("lsof", "-t", path) + ")"
	return "kill -CONT " + holders + " && kill " + holders
}
