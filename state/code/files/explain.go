package files

import (
	"fmt"
	"os"
	"path"
	"strings"
)

// Explain says why a path is or is not among the checkout's files, by the rules that a scan
// applies. It reads the folders on the way there afresh, so it may run beside a scan.
func (c *Checkout) Explain(rel string) (included bool, reason string, err error) {
	s := c.settings.Load()
	if s == nil {
		return false, "the checkout has not been listed yet", nil
	}
	if rel == "." {
		return true, "it is the root", nil
	}
	// closedBy is why the folder reached so far counts only for its tracked files.
	var closedBy string
	f := newFolder(nil, "")
	for name := range strings.SplitSeq(rel, "/") {
		if _, err := c.readFolder(f, s); err != nil {
			return false, fmt.Sprintf("the folder %s/ cannot be read: %v", path.Clean(f.path), err), nil
		}
		at := path.Join(f.path, name)
		info, err := os.Lstat(c.abs(at))
		switch {
		case Transient(err):
			return false, "", err
		case err != nil:
			return false, "there is no such file", nil
		case c.isPrivate(at):
			return false, at + " holds git's or roost's own files", nil
		case at != rel && info.Mode()&os.ModeSymlink != 0:
			return false, at + " is a symbolic link, and those are never followed", nil
		}
		var final bool
		if closedBy, final = c.exclusion(s, f, at, info.IsDir(), closedBy); final {
			return false, closedBy, nil
		}
		f = newFolder(f, at)
	}
	// git tracks a submodule as one entry, and none of its files.
	switch tracked := s.tracks(rel) && !isRepository(c.abs(rel)) || s.tracksBelow(rel); {
	case closedBy != "" && !tracked:
		return false, closedBy, nil
	case closedBy != "":
		return true, "git tracks it, although " + closedBy, nil
	case tracked:
		return true, "git tracks it", nil
	}
	return true, "no ignore rule leaves it out", nil
}

func (c *Checkout) describe(r *rule) string {
	return fmt.Sprintf("the rule %q at %s:%d ignores it", r.text, strings.TrimPrefix(r.file, c.cfg.Root+"/"), r.line)
}
