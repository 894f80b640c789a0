package git

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/state/infra/registry"
)

// textDriver merges as git does when a file has no driver of its own.
const textDriver = "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B"

// Settings returns the last value of each key that a checkout's configuration sets, without those that [Run] adds.
func Settings(ctx context.Context, loc registry.Location) (map[string]string, error) {
	out, err := Run(ctx, loc, loc.Root, "config", "--list", "-z")
	settings := map[string]string{}
	for entry := range strings.SplitSeq(out, "\x00") {
		if key, value, _ := strings.Cut(entry, "\n"); !slices.Contains(withoutHooks, key+"="+value) {
			settings[key] = value
		}
	}
	return settings, err
}

// WithoutFilters returns the options that turn off every filter and merge driver configured
// for a checkout, to go before a command that reads or writes its files. Conditional includes
// can give each worktree of a repository filters of its own.
func WithoutFilters(ctx context.Context, loc registry.Location) ([]string, error) {
	settings, err := Settings(ctx, loc)
	if err != nil {
		return nil, err
	}
	var options []string
	for key := range settings {
		value := "" // no command, and not required
		if strings.HasPrefix(key, "merge.") && strings.HasSuffix(key, ".driver") {
			value = textDriver
		} else if !strings.HasPrefix(key, "filter.") {
			continue
		}
		if strings.Contains(key, "=") {
			return nil, fmt.Errorf("the git setting %q cannot be turned off; rename that filter or driver", key)
		}
		options = append(options, "-c", key+"="+value)
	}
	return options, nil
}

// NeedingPrograms returns those of some paths from the checkout's root whose attribute, "filter" or
// "merge", names a program that unfiltered, the result of [WithoutFilters], turns off.
func (h History) NeedingPrograms(ctx context.Context, unfiltered []string, attribute string, paths []string) (needing []string, _ error) {
	options := strings.Join(unfiltered, "\x00")
	if len(paths) == 0 || !strings.Contains(options, "\x00"+attribute+".") {
		return nil, nil
	}
	out, err := h.atRoot().runWith(ctx, strings.Join(paths, "\x00")+"\x00", nil, "check-attr", "-z", "--stdin", attribute)
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] { // PATH ATTRIBUTE VALUE
		if strings.Contains(options, "\x00"+attribute+"."+fields[2]+".") {
			needing = append(needing, fields[0])
		}
	}
	return needing, err
}

// ChangedOf returns those of some sorted paths that have uncommitted work for certain. One with a filter,
// such as Git LFS, may only seem to, since that is not run. git refuses to merge over it if it does.
func (s *State) ChangedOf(ctx context.Context, paths []string) ([]string, error) {
	changed := slices.DeleteFunc(slices.Clone(s.Uncommitted), func(path string) bool {
		_, found := slices.BinarySearch(paths, path)
		return !found
	})
	if len(changed) == 0 {
		return nil, nil
	}
	unfiltered, err := WithoutFilters(ctx, s.Location)
	if err != nil {
		return nil, err
	}
	filtered, err := s.NeedingPrograms(ctx, unfiltered, "filter", changed)
	return slices.DeleteFunc(changed, func(path string) bool { return slices.Contains(filtered, path) }), err
}
