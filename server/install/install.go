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
	// NoHooks has an install leave the clients without roost's hooks.
	NoHooks bool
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
	// Copied is for roost's own program, where npm has installed it.
	Copied Action = "copied"
	Failed Action = "failed"
)

// A Change is the outcome for one client, or for roost's own program.
type Change struct {
	Client string `json:"client"`
	File   string `json:"file"`
	Action Action `json:"action"`
	// Diff is given by a dry run.
	Diff  string `json:"diff,omitempty"`
	Error string `json:"error,omitempty"`
	// Hooks is the outcome for the client's hooks, if it has or had roost's.
	Hooks *Change `json:"hooks,omitempty"`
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
	copied, err := in.copyProgram()
	if err != nil {
		return nil, err
	}
	in.Program = in.LastingProgram()
	changes, err := in.each(ctx, chosen, func(j *journal, c client) Change {
		change, server := in.changeEntry(j, c, in.add)
		if change.Action != Failed && change.Action != Kept {
			change.Hooks = in.installHooks(j, c, server)
		}
		return change
	})
	return append(copied, changes...), err
}

// Uninstall takes roost out of the named clients, or else out of all that may have it.
func (in Installer) Uninstall(ctx context.Context, names []string) ([]Change, error) {
	chosen, err := choose(names, func(c client) bool { return exists(in.file(c)) || exists(in.hookFile(c)) })
	if err != nil {
		return nil, err
	}
	return in.each(ctx, chosen, func(j *journal, c client) Change {
		hooks := in.uninstallHooks(j, c) // first, since they may be the later edit of the same file
		change, _ := in.changeEntry(j, c, in.removeEntry)
		change.Hooks = hooks
		return change
	})
}

func (in Installer) each(ctx context.Context, chosen []client, do func(*journal, client) Change) ([]Change, error) {
	j, err := openJournal(ctx, in.RoostHome, in.DryRun)
	if err != nil {
		return nil, err
	}
	changes := []Change{}
	for _, c := range chosen {
		changes = append(changes, do(j, c))
	}
	return changes, j.close()
}

// An edit returns a file's new text, and brings its undo record up to date.
type edit func(*undoRecord) (string, Action, error)

// changeEntry edits the entry for the server, and also returns that as it was.
func (in Installer) changeEntry(j *journal, c client, e func(client, document, *undoRecord) (string, Action, error)) (Change, table) {
	change := Change{Client: c.name, File: in.file(c)}
	f, d, err := c.open(change.File)
	if err == nil {
		err = in.apply(j, f.target, f, d, func(r *undoRecord) (string, Action, error) { return e(c, d, r) }, &change)
	}
	return change.orFailed(err), d.entry()
}

func (c Change) orFailed(err error) Change {
	if err != nil {
		c.Action, c.Error = Failed, err.Error()
	}
	return c
}

// apply makes an edit of one part of a file, whose undo record the journal has under key.
func (in Installer) apply(j *journal, key string, f file, d part, e edit, change *Change) error {
	old := j.Files[key]
	r := old
	if !d.installed() { // whatever was installed before is gone
		r = undoRecord{Created: !f.exists()}
	}
	text, action, err := e(&r)
	if change.Action = action; err != nil {
		return err
	}
	if text == d.source() {
		if !in.DryRun && action == Restored {
			delete(j.Files, key)
		} else if !in.DryRun && action == Unchanged && d.installed() {
			j.put(key, r)
		}
		return nil
	}
	if !d.sameBesidesEntry(text) {
		return errors.New("it is laid out in a way that roost cannot edit safely; change it by hand")
	}
	if in.DryRun {
		change.Diff = udiff.Unified(change.File, change.File, d.source(), text)
		return nil
	}
	if action == Removed || action == Restored {
		if r.Created && blank(text) {
			err = f.remove()
		} else {
			err = f.write(text, 0)
		}
		if err == nil {
			delete(j.Files, key)
		}
		return err
	}
	// The undo record comes first: one for an edit that never happened does no harm.
	j.Files[key] = r
	fileMode, folderMode := in.modes()
	if err = errors.Join(j.makeFolder(filepath.Dir(f.target), folderMode), j.save()); err == nil {
		err = f.write(text, fileMode)
	}
	if err != nil {
		j.put(key, old)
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
	settings, action := in.settings(c, d)
	r.begin(d, action)
	text := d.text
	for _, s := range settings {
		made, err := d.syntax.set(text, append(d.path(), s.keys...), s.value)
		if err != nil {
			return "", Failed, err
		}
		text = r.apply(made, text)
	}
	return text, action, nil
}

func (in Installer) removeEntry(_ client, d document, r *undoRecord) (string, Action, error) {
	if d.installed() && len(r.Splices) == 0 && !isRoost(programOf(d.entry()), in.Program) {
		return d.text, Kept, nil
	}
	return r.takeOut(d)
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
