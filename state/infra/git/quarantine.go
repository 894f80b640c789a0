package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/protocol"
)

// A Quarantine is a temporary folder of objects that borrows those of one repository. In it git
// commits and merges exactly as it would in the repository, which gains nothing.
//
// The zero value is ready, and makes its folder when that is first needed. It is for one goroutine.
type Quarantine struct {
	dir     string
	commits map[*State]string
}

// Close deletes all that was made.
func (q *Quarantine) Close() {
	if q.dir != "" {
		_ = os.RemoveAll(q.dir) // what is left is in the system's temporary folder
	}
}

// Enter returns a history that has the quarantine's objects too, and writes only there.
func (q *Quarantine) Enter(h History) (_ History, err error) {
	if q.dir == "" {
		if q.dir, err = os.MkdirTemp("", "merge-roost-"); err != nil {
			return h, err
		}
		q.commits = map[*State]string{}
		alternates := filepath.Join(q.dir, "info", "alternates")
		err = errors.Join(os.Mkdir(filepath.Dir(alternates), 0o700), os.WriteFile(alternates, []byte(filepath.Join(h.CommonDir, "objects")+"\n"), 0o600))
	}
	h.objects = q.dir
	return h, err
}

// Commit returns one that has all of a state, but for files that are too large to read.
func (q *Quarantine) Commit(ctx context.Context, s *State) (commit string, err error) {
	switch {
	case len(s.Heads) == 0:
		return "", protocol.Refuse(protocol.NotFound, "%s has no commit yet, so it cannot be merged", s.Root)
	case len(s.Uncommitted) == 0 && len(s.Heads) == 1:
		return s.Heads[0], nil
	case q.commits[s] != "":
		return q.commits[s], nil
	}
	inside := *s
	if inside.History, err = q.Enter(s.History); err != nil {
		return "", err
	}
	paths := slices.DeleteFunc(slices.Clone(s.Uncommitted), s.tooLarge)
	if commit, err = inside.Commit(ctx, q.dir, paths, nil, "Uncommitted work"); err == nil {
		q.commits[s] = commit
	}
	return commit, err
}

// A Merge is what git makes of two states.
type Merge struct {
	// History has the objects, for as long as the quarantine is open.
	History
	// Ours and Theirs are the commits of the states. Tree is the result, with markers where lines conflict.
	Ours, Theirs, Tree string
	// Conflicts has one for each path at which git would stop.
	Conflicts []Conflict
	// Undecided are the paths that conflict as text, but have a merge driver of their own, which was not run.
	Undecided []string
}

// A Conflict is a reason for git to stop a merge.
type Conflict struct {
	// Path is relative to the history's Dir, and may lie outside it.
	Path string
	// Message is git's. It has the ids of the two commits for the sides.
	Message string
	// InLines says that the only trouble is that both sides change the same lines.
	InLines bool
}

// Merge merges theirs into ours, with the attributes and the settings of ours.
func (q *Quarantine) Merge(ctx context.Context, ours, theirs *State) (m Merge, err error) {
	if m.History, err = q.Enter(ours.History); err != nil {
		return m, err
	}
	if m.Ours, err = q.Commit(ctx, ours); err != nil {
		return m, err
	}
	if m.Theirs, err = q.Commit(ctx, theirs); err != nil {
		return m, err
	}
	unfiltered, err := ours.withoutFilters(ctx)
	if err != nil {
		return m, err
	}
	place := m.atRoot()
	if slices.ContainsFunc(unfiltered, func(option string) bool { return strings.HasSuffix(option, textDriver) }) {
		if place, err = q.standIn(ctx, place); err != nil {
			return m, err
		}
	}
	out, err := place.runWith(ctx, "", []string{"LC_ALL=C"}, append(slices.Clip(unfiltered), "merge-tree", "--write-tree", "-z", "--name-only", m.Ours, m.Theirs)...)
	m.Tree, out, _ = strings.Cut(out, "\x00")
	const usage = 129
	switch {
	case err == nil:
		return m, nil
	case exitedWith(err, usage):
		return m, protocol.Refuse(protocol.BadArgument, "a merge cannot be tried with this git; install 2.38 or later")
	case ctx.Err() != nil:
		return m, ctx.Err()
	case !SaidNo(err) || !isObjectID(m.Tree):
		return m, protocol.Refuse(protocol.Conflict, "git cannot merge the two: %v", errors.Unwrap(err))
	}
	return m, m.addConflicts(ctx, unfiltered, parseConflicts(out, m.Ours, m.Theirs))
}

// standIn returns a history whose working tree is a new folder with only a checkout's attributes. For
// a merge driver, even the one that replaces the repository's, git writes temporary files in the working tree.
func (q *Quarantine) standIn(ctx context.Context, h History) (_ History, err error) {
	listed, err := h.run(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":(glob)**/.gitattributes")
	if err != nil {
		return h, err
	}
	checkout := h.Root
	if h.Root, err = os.MkdirTemp(q.dir, "tree-"); err != nil {
		return h, err
	}
	for path := range strings.SplitSeq(listed, "\x00") {
		from, to := filepath.Join(checkout, path), filepath.Join(h.Root, path)
		if info, err := os.Lstat(from); err != nil || !info.Mode().IsRegular() || !filepath.IsLocal(path) {
			continue // as git follows no link to one
		}
		attributes, err := os.ReadFile(from)
		if err = errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o700), os.WriteFile(to, attributes, 0o600)); err != nil {
			return h, err
		}
	}
	return h.atRoot(), nil
}

func (m *Merge) addConflicts(ctx context.Context, unfiltered []string, conflicts []Conflict) error {
	var inLines []string
	for _, c := range conflicts {
		if c.InLines {
			inLines = append(inLines, c.Path)
		}
	}
	driven, err := m.NeedingPrograms(ctx, unfiltered, "merge", inLines)
	for _, c := range conflicts {
		undecided := slices.Contains(driven, c.Path)
		if c.Path, _ = filepath.Rel(m.Dir, filepath.Join(m.Root, c.Path)); undecided { // both are absolute
			m.Undecided = append(m.Undecided, c.Path)
		} else {
			m.Conflicts = append(m.Conflicts, c)
		}
	}
	return err
}

// parseConflicts reads what merge-tree prints after the tree. That is the unmerged paths, an empty
// field, and for each message a count, so many paths, a type and a text. Each field ends in NUL.
func parseConflicts(out string, sides ...string) []Conflict {
	fields := strings.Split(out, "\x00")
	end := slices.Index(fields, "")
	if end < 0 {
		return nil
	}
	// git sets a file aside under the name of its side, where a folder is in its way.
	plain := func(path string) string {
		for _, side := range sides {
			path = strings.TrimSuffix(path, "~"+side)
		}
		return path
	}
	var conflicts []Conflict
	explained := map[string]bool{}
	for rest := fields[end+1:]; len(rest) > 0; {
		n, err := strconv.Atoi(rest[0])
		if err != nil || n < 1 || n > len(rest)-3 {
			break
		}
		paths, kind, text := rest[1:1+n], rest[1+n], rest[2+n]
		if rest = rest[3+n:]; !strings.HasPrefix(kind, "CONFLICT") {
			continue
		}
		if path := plain(paths[0]); !explained[path] {
			conflicts = append(conflicts, Conflict{path, strings.TrimSpace(text), kind == "CONFLICT (contents)"})
		}
		for _, path := range paths {
			explained[plain(path)] = true
		}
	}
	for _, path := range fields[:end] {
		if path = plain(path); !explained[path] {
			conflicts, explained[path] = append(conflicts, Conflict{Path: path, Message: "git would leave this file unmerged"}), true
		}
	}
	slices.SortStableFunc(conflicts, func(a, b Conflict) int { return strings.Compare(a.Path, b.Path) })
	return conflicts
}
