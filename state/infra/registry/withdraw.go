package registry

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/roost/roost/protocol"
)

// Withdraw drops each of an owner's automatic roots whose folder is gone, or that
// the user has declared to another owner. It returns the roots that it dropped.
func (r Registry) Withdraw(ctx context.Context, self protocol.Instance, home string) ([]string, error) {
	others, err := r.Candidates(self.Channel)
	if err != nil {
		return nil, err
	}
	others = slices.DeleteFunc(others, func(e Entry) bool { return e.ID == self.ID })
	if self.Mode != protocol.ModeReadWrite || self.Address() == "" {
		others = nil // an owner that cannot be discovered is nobody's rival
	}
	needless := func(roots Roots) []string {
		return slices.DeleteFunc(slices.Clone(roots.Automatic), func(root string) bool {
			if !automatic(self, roots, root) {
				return true
			}
			dir, err := Canonical(root)
			if err != nil {
				return !errors.Is(err, fs.ErrNotExist)
			}
			return !slices.ContainsFunc(Covering(others, Client{Dir: dir, Location: Around(dir, home)}), func(f Found) bool { return !f.automatic })
		})
	}

	runtime := Runtime(self.RuntimeRoot)
	if roots := runtime.Roots(); roots.Broken != nil || len(needless(roots)) == 0 {
		return nil, nil
	}
	var dropped []string
	err = runtime.editRoots(ctx, func(roots *Roots) {
		dropped = needless(*roots)
		roots.Paths = slices.DeleteFunc(roots.Paths, func(path string) bool { return slices.Contains(dropped, path) })
	})
	return dropped, err
}
