package code

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/manifest"
	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
)

// surveyAgain is when a root is searched for manifests again, though none that is known has changed.
const surveyAgain = time.Minute

// A User is a declared root that depends on a library's checkout.
type User struct {
	Root string
	// Languages are those of the packages that it requires.
	Languages []string
}

// A survey is what the manifests of a declared root say. It is read without indexing the root.
type survey struct {
	manifest.Summary
	stamps files.Stamps
	taken  time.Time
}

// Others returns the declared roots that are not checkouts of the same repository as v.
func (w *Workspaces) Others(v *graph.View) []string {
	w.mu.Lock()
	roots, own := slices.Clone(w.roots), v.Location()
	w.mu.Unlock()
	return slices.DeleteFunc(roots, func(root string) bool {
		if root == own.Root || root == own.Main || w.isHomeOrRoot(root) {
			return true
		}
		known, ok := w.locations.Load(root)
		if !ok {
			known, _ = w.locations.LoadOrStore(root, registry.Around(root, w.cfg.Home))
		}
		other := known.(registry.Location)
		return other.GitDir != "" && other.CommonDir == own.CommonDir || other.GitDir == "" && registry.Within(own.Root, root)
	})
}

// IsOpen reports whether a root has a view already.
func (w *Workspaces) IsOpen(root string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.views[root] != nil
}

// Users returns those of roots whose manifests require a package that library publishes.
func (w *Workspaces) Users(ctx context.Context, library *graph.Snapshot, roots []string) (users []User, _ error) {
	if len(roots) == 0 {
		return nil, nil
	}
	published, err := graph.Derive(library, func() (manifest.Summary, error) {
		texts := map[string][]byte{}
		for _, f := range library.Files() {
			if f.Unread() == nil && manifest.Is(f.Path) {
				var err error
				if texts[f.Path], err = library.Text(f); err != nil {
					return manifest.Summary{}, err
				}
			}
		}
		return manifest.Read(texts), nil
	})
	if err != nil || len(published.Provides) == 0 {
		return nil, err
	}
	for _, root := range roots {
		if languages := w.survey(ctx, root).Uses(published); languages != nil {
			users = append(users, User{root, languages})
		}
	}
	return users, ctx.Err()
}

func (w *Workspaces) survey(ctx context.Context, root string) manifest.Summary {
	if known, ok := w.surveys.Load(root); ok && time.Since(known.(*survey).taken) < surveyAgain && !known.(*survey).stamps.Outdated() {
		return known.(*survey).Summary
	}
	location := registry.Around(root, w.cfg.Home)
	s := &survey{stamps: files.Stamp(root, filepath.Join(location.GitDir, "index")), taken: time.Now()}
	texts := map[string][]byte{}
	for _, file := range manifestsIn(ctx, root, location) {
		s.stamps = append(s.stamps, files.Stamp(filepath.Join(root, file))...)
		texts[file], _ = files.Read(filepath.Join(root, file)) // one that cannot be read requires nothing
	}
	if s.Summary = manifest.Read(texts); ctx.Err() == nil {
		w.surveys.Store(root, s)
	}
	return s.Summary
}

// manifestsIn asks git, or else looks in the first few levels of folders.
func manifestsIn(ctx context.Context, root string, location registry.Location) (found []string) {
	const depth = 3
	if location.GitDir != "" {
		args := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}
		for _, pattern := range manifest.Patterns() {
			args = append(args, ":(glob)**/"+pattern)
		}
		if listed, err := git.Run(ctx, location, root, args...); err == nil {
			return slices.DeleteFunc(strings.Split(listed, "\x00"), func(file string) bool { return !manifest.Is(file) })
		}
	}
	_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
		case entry.IsDir() && (strings.Count(path, "/") >= depth || entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case manifest.Is(path):
			found = append(found, path)
		}
		return ctx.Err()
	})
	return found
}

// A joint is the last snapshot of one view with another's mounted in it.
type joint struct{ user, library, joined *graph.Snapshot }

// Join calls ask with the current snapshot of user, in which library is mounted. It is for
// a query of library, which starts again if ask finds that a file of either has changed.
func (w *Workspaces) Join(ctx context.Context, user *graph.View, library *graph.Snapshot, ask func(joined *graph.Snapshot) error) error {
	var asked error
	err := user.Query(ctx, func(s *graph.Snapshot) error {
		w.mu.Lock()
		open := w.views[user.Root()]
		w.mu.Unlock()
		j := joint{user: s, library: library}
		if open != nil {
			if last, ok := open.joints.Load(library.Root()); ok {
				j = last.(joint)
			}
		}
		if j.joined == nil || j.user != s || j.library != library {
			if j = (joint{s, library, s.Mounting(library, j.joined)}); open != nil {
				open.joints.Store(library.Root(), j)
			}
		}
		asked = ask(j.joined)
		return nil
	})
	if err != nil {
		return err
	}
	return asked
}
