package git

import (
	"context"
	"strings"
	"time"

	"github.com/roost/roost/state/infra/registry"
)

// Committer returns the variables that give git the user's name and address for a
// checkout where it cannot read the user's configuration. It leaves out what is not set.
func Committer(ctx context.Context, loc registry.Location) (env []string) {
	if loc.GitDir == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	for _, key := range []string{"name", "email"} {
		if value, err := Run(ctx, loc, loc.Root, "config", "--get", "user."+key); err == nil {
			setting := strings.ToUpper(key) + "=" + strings.TrimSpace(value)
			env = append(env, "GIT_AUTHOR_"+setting, "GIT_COMMITTER_"+setting)
		}
	}
	return env
}
