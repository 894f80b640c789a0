package files

import (
	"context"
	"os"
	"path"
)

// Ignored calls visit with each file and folder that a rule leaves out, and with the reason as
// [Checkout.Explain] gives it. A folder that is left out whole ends with a slash, and is not entered.
// It reads the folders afresh, so it may run beside a scan, and a scan keeps nothing for it.
func (c *Checkout) Ignored(ctx context.Context, visit func(rel, reason string)) error {
	if s := c.settings.Load(); s != nil {
		return c.ignoredIn(ctx, s, newFolder(nil, ""), "", visit)
	}
	return nil
}

// ignoredIn takes, as closedBy, why the folder counts only for its tracked files, or "".
func (c *Checkout) ignoredIn(ctx context.Context, s *settings, f *folder, closedBy string, visit func(rel, reason string)) error {
	names, err := c.readFolder(f, s)
	if Transient(err) {
		return err
	}
	for _, name := range names {
		rel := path.Join(f.path, name)
		info, err := os.Lstat(c.abs(rel))
		if Transient(err) {
			return err
		} else if err != nil || c.isPrivate(rel) {
			continue
		}
		reason, final := c.exclusion(s, f, rel, info.IsDir(), closedBy)
		switch {
		case !info.IsDir():
			if final || reason != "" && !s.tracks(rel) {
				visit(rel, reason)
			}
		case final || reason != "" && !s.tracksBelow(rel):
			visit(rel+"/", reason)
		default:
			if err := c.ignoredIn(ctx, s, newFolder(f, rel), reason, visit); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// exclusion returns why an entry of f counts only for its tracked files, or "". If final, not even those count.
func (c *Checkout) exclusion(s *settings, f *folder, rel string, isDir bool, closedBy string) (reason string, final bool) {
	if r := f.roostRule(rel, isDir); r.ignores() {
		return c.describe(r), true
	}
	if closedBy != "" {
		return closedBy, false
	}
	if r := f.gitRule(s, rel, isDir); r.ignores() {
		return c.describe(r), false
	}
	if isDir && isRepository(c.abs(rel)) {
		return rel + "/ is a submodule or another repository, which has a graph of its own; pass it as workspace", false
	}
	return "", false
}
