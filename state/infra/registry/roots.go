package registry

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/google/renameio/v2"

	"github.com/roost/roost/protocol"
)

const (
	rootsFile = "ingest_roots.json"
	// lastGoodFile lies beside rootsFile, which people edit and which stays a plain
	// array. It holds the last good list and which of its roots are automatic.
	lastGoodFile = "ingest_roots.memo.json"
)

// Roots are the folders declared to an owner.
type Roots struct {
	// Paths are as they were written, and need not exist.
	Paths []string `json:"last_good"`
	// Automatic are those of Paths that roost declared itself.
	Automatic []string `json:"automatic"`
	// Broken is why the file could not be used. Paths is then the last good list.
	Broken error `json:"-"`
}

// Resolved returns the canonical form of each path that has one.
func (r Roots) Resolved() []string {
	var resolved []string
	for _, path := range r.Paths {
		if root, ok := resolve(path); ok && !slices.Contains(resolved, root) {
			resolved = append(resolved, root)
		}
	}
	return resolved
}

// Problem says what the user should mend in the file, if anything.
func (r Roots) Problem() string {
	if r.Broken != nil {
		return r.Broken.Error() + "; the last good list stays in force"
	}
	for _, path := range r.Paths {
		if _, ok := resolve(path); !ok {
			return fmt.Sprintf("%s lists %q, which is not the absolute path of a folder that exists", rootsFile, path)
		}
	}
	return ""
}

// resolve leaves a relative path unresolved, since it would mean something else to
// each reader.
func resolve(path string) (string, bool) {
	if !filepath.IsAbs(path) {
		return "", false
	}
	root, err := Canonical(path)
	return root, err == nil
}

// namesRoot reports whether a path as written means root.
func namesRoot(path, root string) bool {
	resolved, ok := resolve(path)
	return filepath.Clean(path) == root || ok && resolved == root
}

// Roots reads the declared roots. A missing file declares none.
func (r Runtime) Roots() Roots { return r.rootsAfter(r.lastGood()) }

func (r Runtime) lastGood() Roots {
	var lastGood Roots
	if data, err := readSmall(r.path(lastGoodFile)); err != nil || json.Unmarshal(data, &lastGood) != nil {
		return Roots{}
	}
	return lastGood
}

func (r Runtime) rootsAfter(lastGood Roots) Roots {
	data, err := readSmall(r.path(rootsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return Roots{}
	}
	var paths []string
	if err == nil {
		paths, err = parseRoots(data)
	}
	// An editor that saves in place leaves the file empty for a moment, so that must
	// drop nothing. With nothing to drop, it is just a new file.
	if err != nil && (!errors.Is(err, errEmpty) || len(lastGood.Paths) > 0) {
		lastGood.Broken = fmt.Errorf("%s is not a JSON array of absolute paths: %w", r.path(rootsFile), err)
		return lastGood
	}
	return Roots{Paths: paths, Automatic: intersect(lastGood.Automatic, paths)}
}

var errEmpty = errors.New("it is empty, where no roots would be []")

func parseRoots(data []byte) ([]string, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errEmpty
	}
	var paths []string
	err := json.Unmarshal(data, &paths)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("unexpected %s", wrong.Value)
	}
	if err == nil && paths == nil {
		return nil, errors.New("unexpected null")
	}
	return paths, err
}

// intersect returns those of some that are in all.
func intersect(some, all []string) []string {
	return slices.DeleteFunc(slices.Clone(some), func(path string) bool { return !slices.Contains(all, path) })
}

// Declare adds a canonical root that the user asked for. It is never withdrawn.
func (r Runtime) Declare(ctx context.Context, root string) error {
	return r.editRoots(ctx, func(roots *Roots) {
		roots.add(root)
		roots.Automatic = slices.DeleteFunc(roots.Automatic, func(path string) bool { return path == root })
	})
}

// DeclareAutomatically adds a canonical root that roost may later withdraw.
func (r Runtime) DeclareAutomatically(ctx context.Context, root string) error {
	return r.editRoots(ctx, func(roots *Roots) {
		if roots.add(root) {
			roots.Automatic = append(roots.Automatic, root)
		}
	})
}

func (r *Roots) add(root string) bool {
	if slices.ContainsFunc(r.Paths, func(path string) bool { return namesRoot(path, root) }) {
		return false
	}
	r.Paths = append(r.Paths, root)
	return true
}

// Drop removes the root at an absolute path, however it was written, and reports
// whether it was declared.
func (r Runtime) Drop(ctx context.Context, root string) (dropped bool, err error) {
	if resolved, ok := resolve(root); ok {
		root = resolved
	}
	err = r.editRoots(ctx, func(roots *Roots) {
		before := len(roots.Paths)
		roots.Paths = slices.DeleteFunc(roots.Paths, func(path string) bool { return namesRoot(path, root) })
		dropped = len(roots.Paths) < before
	})
	return dropped, err
}

// ResetRoots forgets every root, whatever state the file is in.
func (r Runtime) ResetRoots() error {
	return errors.Join(remove(r.path(rootsFile)), remove(r.path(lastGoodFile)))
}

// editRoots applies edit to what the file says now, and writes only what changed.
func (r Runtime) editRoots(ctx context.Context, edit func(*Roots)) error {
	lock, err := r.lock(ctx, rootsLock)
	if err != nil {
		return err
	}
	defer lock.Release()

	lastGood := r.lastGood()
	roots := r.rootsAfter(lastGood)
	if roots.Broken != nil {
		return protocol.Refuse(protocol.Conflict, "%v; roost will not overwrite it, so mend or delete it and ask again", roots.Broken)
	}
	before := slices.Clone(roots.Paths)
	edit(&roots)
	roots.Automatic = intersect(roots.Automatic, roots.Paths)
	if at := slices.IndexFunc(roots.Paths, func(path string) bool { return !utf8.ValidString(path) }); at >= 0 {
		return protocol.Refuse(protocol.BadArgument, "the path %q is not UTF-8, so %s cannot hold it; rename the folder", roots.Paths[at], rootsFile)
	}

	// The last good list goes first, so that no reader takes an automatic root for the user's.
	if !slices.Equal(lastGood.Paths, roots.Paths) || !slices.Equal(lastGood.Automatic, roots.Automatic) {
		if err := replaceJSON(r.path(lastGoodFile), roots); err != nil {
			return fmt.Errorf("write %s: %w", lastGoodFile, err)
		}
	}
	if slices.Equal(before, roots.Paths) {
		return nil
	}
	return r.writeRoots(roots.Paths)
}

func (r Runtime) writeRoots(paths []string) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(append([]string{}, paths...)); err != nil {
		return err
	}
	file := r.path(rootsFile)
	if target, ok := resolve(file); ok {
		file = target // a symlink stays one
	}
	if err := renameio.WriteFile(file, data.Bytes(), privateFile, renameio.WithTempDir(filepath.Dir(file))); err != nil {
		return fmt.Errorf("write %s: %w", rootsFile, err)
	}
	return nil
}
