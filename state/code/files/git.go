package files

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
)

const gitTimeout = 10 * time.Second

// A repository is asked what only git can say, about the files under dir.
type repository struct {
	loc registry.Location
	dir string
}

// run returns the NUL-separated output of a git command.
func (r repository) run(ctx context.Context, args ...string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	out, err := git.Run(ctx, r.loc, r.dir, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// tracked returns the paths in git's index, sorted.
func (r repository) tracked(ctx context.Context) ([]string, error) {
	paths, err := r.run(ctx, "ls-files", "-z", "--cached")
	slices.Sort(paths)
	return paths, err
}

// An ignoreConfig is what git's configuration says about ignored files.
type ignoreConfig struct {
	excludesFile string
	ignoreCase   bool
	// included are the files that the configuration includes, present or not.
	included []string
}

func (r repository) ignoreConfig(ctx context.Context, home, defaultExcludes string) (ignoreConfig, error) {
	config := ignoreConfig{excludesFile: defaultExcludes}
	from := func(dir, path string) string {
		if path = registry.Expand(path, home); filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(dir, path)
	}
	fields, err := r.run(ctx, "config", "-z", "--show-origin", "--get-regexp", `^(core\.(excludesfile|ignorecase)|include(if\..*)?\.path)$`)
	if git.SaidNo(err) {
		err = nil // none is set
	}
	for ; len(fields) >= 2; fields = fields[2:] {
		switch key, value, hasValue := strings.Cut(fields[1], "\n"); key {
		case "core.ignorecase":
			config.ignoreCase = !hasValue || !slices.Contains([]string{"false", "no", "off", "0", ""}, strings.ToLower(value))
		case "core.excludesfile":
			if config.excludesFile = ""; value != "" {
				config.excludesFile = from(r.loc.Root, value)
			}
		default:
			origin := from(r.dir, strings.TrimPrefix(fields[0], "file:"))
			config.included = append(config.included, from(filepath.Dir(origin), value))
		}
	}
	return config, err
}
