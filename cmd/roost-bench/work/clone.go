package work

import (
	"context"
	"errors"
	"strings"
)

// CloneAt makes a checkout of one commit of a repository, whose objects it shares.
func CloneAt(ctx context.Context, repository, checkout, commit string) error {
	if err := git(ctx, "", "clone", "--shared", "--no-checkout", repository, checkout); err != nil {
		return err
	}
	if err := ReplaceMissingBlobs(ctx, checkout, commit); err != nil {
		return err
	}
	return git(ctx, checkout, "checkout", "--quiet", "--detach", commit)
}

// ReplaceMissingBlobs lets an empty file stand in for each one of some commits that a clone
// lacks, as one with --filter=blob:limit does. git could otherwise not check the commits out.
func ReplaceMissingBlobs(ctx context.Context, checkout string, commits ...string) error {
	output := func(args ...string) (string, error) {
		out, err := gitCommand(checkout, args).Output(ctx)
		return strings.TrimSpace(string(out)), err
	}
	missing, err := output(append([]string{"rev-list", "--objects", "--no-walk", "--quiet", "--missing=print"}, commits...)...)
	if err != nil {
		return err
	}
	empty, err := output("hash-object", "-w", "--stdin")
	for blob := range strings.FieldsSeq(missing) {
		err = errors.Join(err, git(ctx, checkout, "update-ref", "refs/replace/"+strings.TrimPrefix(blob, "?"), empty))
	}
	return err
}
