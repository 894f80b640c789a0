package doctor

import (
	"context"
	"runtime"

	"github.com/roost/roost/state/infra/git"
)

func (Doctor) git(ctx context.Context) []Finding {
	version, err := git.Version(ctx)
	switch {
	case err == nil:
		return []Finding{passed("version %s", version)}
	case runtime.GOOS == "darwin":
		return []Finding{problem("brew install git", "%v", err)}
	}
	return []Finding{problem("sudo apt-get install git", "%v; https://git-scm.com/downloads/linux has the command for other systems, and newer builds", err)}
}
