// Package install adds roost to the configuration files of MCP clients, and takes it out.
//
// The files are the user's. They are edited as text, so nothing outside roost's entry
// changes by a byte, and an edit is written only if all the rest still decodes as it did.
// A file that does not parse is left alone. What an edit replaced is kept in a journal in
// roost's home folder, which is how uninstalling gives back the very bytes.
//
// Installers in different processes take a lock. A client does not, so a file
// that has changed since it was read is refused.
package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"github.com/roost/roost/protocol"
)

// An Installer works on the user's own configuration, or on one project's.
type Installer struct {
	Machine
	RoostHome string
	// Project is the root of the repository whose files are meant, or "" for the user's.
	Project string
	// Program is the absolute path of roost.
	Program string
	// Args are for roost when a client starts it. With none, an entry keeps those that it has.
	Args []string
	// DryRun works out each change and makes none.
	DryRun bool
}

// An Action is what was done to a file, or in a dry run would be.
type Action string

// The actions.
const (
	Added     Action = "added"
	Updated   Action = "updated"
	Unchanged Action = "unchanged"
	// Kept is for an entry that starts something else than roost's program, such as a wrapper.
	Kept    Action = "kept"
	Removed Action = "removed"
	// Restored is for an entry that was there before roost changed it.
	Restored Action = "restored"
	Failed   Action = "failed"
)

// A Change is the outcome for one client.
type Change struct {
	Client string `json:"client"`
	File   string `json:"file"`
	Action Action `json:"action"`
	// Diff is given by a dry run.
	Diff  string `json:"diff,omitempty"`
	Error string `json:"error,omitempty"`
}

// Install sets up the named clients, or else all that are present. One that fails
// spoils no other.
func (in Installer) Install(ctx context.Context, names []string) ([]Change, error) {
	chosen, err := choose(names, in.present)
	if err == nil && len(chosen) == 0 {
		err = protocol.Refuse(protocol.NotFound, "no client was found on PATH or by its folder; name one of %s", listed())
	}
	if err != nil {
		return nil, err
	}
	return in.each(ctx, chosen, in.add)
}

// Uninstall takes roost out of the named clients, or else out of all that may have it.
func (in Installer) Uninstall(ctx context.Context, names []string) ([]Change, error) {
	chosen, err := choose(names, func(c client) bool { return exists(in.file(c)) })
	if err != nil {
		return nil, err
	}
	return in.each(ctx, chosen, in.removeEntry)
}

// An edit returns a document's new text, and brings its undo record up to date.
type edit func(c client, d document, r *undoRecord) (string, Action, error)

func (in Installer) each(ctx context.Context, chosen []client, e edit) ([]Change, error) {
	j, err := openJournal(ctx, in.RoostHome, in.DryRun)
	if err != nil {
		return nil, err
	}
	changes := []Change{}
	for _, c := range chosen {
		change := Change{Client: c.name, File: in.file(c)}
		if err := in.apply(j, c, e, &change); err != nil {
			change.Action, change.Error = Failed, err.Error()
		}
		changes = append(changes, change)
	}
	return changes, j.close()
}

func (in Installer) apply(j *journal, c client, e edit, change *Change) error {
	f, d, err := c.open(change.File)
	if err != nil {
		return err
	}
	old := j.Files[f.target]
	r := old
	if d.entry() == nil { // whatever was installed before is gone
		r = undoRecord{Created: !f.exists()}
	}
	text, action, err := e(c, d, &r)
	if change.Action = action; err != nil {
		return err
	}
	if text == d.text {
		if !in.DryRun && action == Restored {
			delete(j.Files, f.target)
		} else if !in.DryRun && action == Unchanged && d.entry() != nil {
			j.put(f.target, r)
		}
		return nil
	}
	if !d.sameBesidesEntry(text) {
		return errors.New("it is laid out in a way that roost cannot edit safely; change it by hand")
	}
	if in.DryRun {
		change.Diff = udiff.Unified(change.File, change.File, d.text, text)
		return nil
	}
	if action == Removed || action == Restored {
		if r.Created && blank(text) {
			err = f.remove()
		} else {
			err = f.write(text, 0)
		}
		if err == nil {
			delete(j.Files, f.target)
		}
		return err
	}
	// The undo record comes first: one for an edit that never happened does no harm.
	j.Files[f.target] = r
	fileMode, folderMode := in.modes()
	if err = errors.Join(j.makeFolder(filepath.Dir(f.target), folderMode), j.save()); err == nil {
		err = f.write(text, fileMode)
	}
	if err != nil {
		j.put(f.target, old)
		return fmt.Errorf("it cannot be written: %w", err)
	}
	return nil
}

// modes are those of new files and folders. A user's own will come to hold secrets.
func (in Installer) modes() (file, folder fs.FileMode) {
	if in.Project != "" {
		return 0o644, 0o755
	}
	return 0o600, 0o700
}

func (in Installer) add(c client, d document, r *undoRecord) (string, Action, error) {
	if len(r.Splices) == 0 {
		r.Original, r.HadEntry, r.HadServers = digest(d.text), d.entry() != nil, d.root[d.key] != nil
	}
	settings, action := in.settings(c, d)
	if action == Unchanged && len(r.Splices) == 0 {
		r.Splices = []splice{{}} // the entry was there first, so undoing this run must leave it
	}
	text := d.text
	for _, s := range settings {
		made, err := d.syntax.set(text, append(d.path(), s.keys...), s.value)
		if err != nil {
			return "", Failed, err
		}
		text, r.Splices = made.apply(text), append(r.Splices, made)
	}
	return text, action, nil
}

func (in Installer) removeEntry(_ client, d document, r *undoRecord) (string, Action, error) {
	if d.entry() == nil {
		return d.text, Unchanged, nil
	}
	if len(r.Splices) == 0 && !isRoost(programOf(d.entry()), in.Program) {
		return d.text, Kept, nil
	}
	undone, ok := r.undo(d.text)
	if ok && r.HadEntry && d.sameBesidesEntry(undone) {
		return undone, Restored, nil
	}
	text, err := d.without(len(r.Splices) > 0 && !r.HadServers)
	// After other edits the commas may have moved, so undoing is trusted only for the spacing.
	if ok && (digest(undone) == r.Original || squeeze(undone) == squeeze(text) && d.sameBesidesEntry(undone)) {
		return undone, Removed, nil
	}
	return text, Removed, err
}

// file returns the client's file that has roost's entry, or else the first that exists,
// or else the one to make.
func (in Installer) file(c client) string {
	files := c.user(in.Machine)
	if in.Project != "" {
		files = within(in.Project, c.project...)
	}
	var first string
	for _, path := range files {
		if len(files) == 1 || !exists(path) {
			continue
		}
		if _, d, _ := c.open(path); d.entry() != nil {
			return path
		}
		first = cmp.Or(first, path)
	}
	return cmp.Or(first, files[len(files)-1])
}

func (in Installer) present(c client) bool {
	return in.find(c.program) != "" || exists(c.folder(in.Machine)) || exists(in.file(c))
}
