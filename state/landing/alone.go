package landing

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
)

// mergeHooks are those that a merge or a squash may run.
var mergeHooks = []string{
	"pre-merge-commit", "pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "post-merge", "reference-transaction", "post-index-change",
}

// Alone is [AsUser] with the repository's programs turned off. It refuses if the merge would have run one.
func Alone(ctx context.Context, plan protocol.LandPlan) (string, error) {
	const limit = time.Minute
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	checkout, err := open(plan)
	if err != nil {
		return "", err
	}
	unfiltered, err := git.WithoutFilters(ctx, checkout.Location)
	if err != nil {
		return "", err
	}
	if program, err := programOf(ctx, checkout, unfiltered, plan); err != nil {
		return "", err
	} else if program != "" {
		command := []string{"roost", "land", plan.Branch}
		if plan.Branch == "" {
			command[2] = "WORKTREE"
		}
		if plan.Squash {
			command = append(command, "--squash")
		}
		return "", protocol.Refuse(protocol.Conflict, "this merge would run %s, and an owner runs nothing of a repository's; run `%s` in a shell", program, shellescape.QuoteCommand(command))
	}
	return merge(ctx, plan, func(ctx context.Context, args ...string) error {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		_, err := git.Run(ctx, checkout.Location, checkout.Root, slices.Concat(unfiltered, []string{"-c", "maintenance.auto=false", "-c", "submodule.recurse=false"}, args)...)
		return err
	})
}

// programOf describes a program that git would run for a plan, or returns "".
func programOf(ctx context.Context, checkout git.History, unfiltered []string, plan protocol.LandPlan) (string, error) {
	settings, err := git.Settings(ctx, checkout.Location)
	if err != nil {
		return "", err
	}
	for key, value := range settings {
		switch isOn := !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(value)); {
		case isOn && (key == "commit.gpgsign" || key == "merge.verifysignatures"):
			return "the signing program of " + key, nil
		case strings.HasPrefix(key, "hook."), key == "branch."+plan.Into+".mergeoptions", key == "pull.twohead", key == "merge.default":
			return "what the setting " + key + " asks for", nil
		}
	}
	hooks := filepath.Join(checkout.CommonDir, "hooks")
	if dir, isSet := settings["core.hookspath"]; isSet {
		home, _ := os.UserHomeDir() // as git would have none either
		if hooks = registry.Expand(dir, home); !filepath.IsAbs(hooks) {
			hooks = filepath.Join(checkout.Root, hooks)
		}
	}
	paths, err := pathsOf(ctx, checkout, plan)
	if err != nil {
		return "", err
	}
	for _, name := range mergeHooks {
		hook := filepath.Join(hooks, name)
		brought := slices.Contains(paths, strings.TrimPrefix(hook, checkout.Root+"/"))
		if info, err := os.Stat(hook); brought || err == nil && info.Mode()&0o111 != 0 {
			return "the hook " + name, nil
		}
	}
	for _, attribute := range []string{"filter", "merge"} {
		if needing, err := checkout.NeedingPrograms(ctx, unfiltered, attribute, paths); err != nil || needing != nil {
			return "the " + attribute + " program of " + strings.Join(needing[:min(1, len(needing))], ""), err
		}
	}
	return "", nil
}
