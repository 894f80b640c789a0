package git

import (
	"context"
	"fmt"
	"strings"

	"github.com/roost/roost/state/infra/registry"
)

// WithoutFilters returns the options that turn off every filter configured for a
// checkout, to go before a command that reads or writes its files. Conditional includes
// can give each worktree of a repository filters of its own.
func WithoutFilters(ctx context.Context, loc registry.Location) ([]string, error) {
	keys, err := Run(ctx, loc, loc.Root, "config", "--list", "--name-only", "-z")
	if err != nil {
		return nil, err
	}
	var options []string
	for key := range strings.SplitSeq(keys, "\x00") {
		if !strings.HasPrefix(key, "filter.") {
			continue
		}
		if strings.Contains(key, "=") {
			return nil, fmt.Errorf("the git setting %q cannot be turned off; rename that filter", key)
		}
		options = append(options, "-c", key+"=") // no command, and not required
	}
	return options, nil
}
