package exchange

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/names"
	"github.com/roost/roost/state/notes"
)

// Export writes a file in dir for each note of a scope, or of all. It removes what an
// earlier export wrote of notes that have since been forgotten, purged or retitled,
// and touches no other file.
func Export(ctx context.Context, st *notes.Store, c notes.Caller, dir string, scope protocol.Scope) (protocol.Exported, error) {
	records, err := st.Records(ctx, c, scope)
	if err != nil {
		return protocol.Exported{}, err
	}
	result := protocol.Exported{Dir: dir, Notes: len(records)}
	folder, earlier, err := openFolder(dir)
	if err != nil {
		return result, unwritable(dir, err)
	}
	defer folder.Close()
	var stale []string
	step := protocol.Pace(ctx)
	for i, r := range records {
		step("writing notes", i, len(records))
		name := fileName(r)
		if err := cmp.Or(ctx.Err(), write(folder, name, r)); err != nil {
			return result, unwritable(dir, err)
		}
		// A file system may take two spellings for one name.
		written, _ := folder.Lstat(name)
		for _, other := range earlier[r.ID] {
			if info, err := folder.Lstat(other); err == nil && !os.SameFile(info, written) {
				stale = append(stale, other)
			}
		}
		delete(earlier, r.ID)
	}
	dropped, err := st.Dropped(ctx, c, slices.Collect(maps.Keys(earlier)))
	if err != nil {
		return result, err
	}
	for _, id := range dropped {
		stale = append(stale, earlier[id]...)
	}
	for _, name := range stale {
		if err := folder.Remove(name); err != nil {
			return result, unwritable(dir, err)
		}
	}
	result.Removed = len(stale)
	return result, nil
}

func unwritable(dir string, err error) error {
	return protocol.Refuse(protocol.BadArgument, "the export to %.200q is incomplete: %v", dir, err)
}

// openFolder makes dir if need be, and lists its files by the id that their names end in.
func openFolder(dir string) (*os.Root, map[string][]string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, nil, err
	}
	byID := map[string][]string{}
	for _, entry := range entries {
		stem, ok := strings.CutSuffix(entry.Name(), ".md")
		if id := stem[strings.LastIndexByte(stem, '-')+1:]; ok && notes.IsID(id) {
			byID[id] = append(byID[id], entry.Name())
		}
	}
	folder, err := os.OpenRoot(dir)
	return folder, byID, err
}

// fileName is the first words of the title and the id. Words have only letters and
// digits, so no title can make a path of it.
func fileName(r notes.Record) string {
	const longest = 60
	title := r.Last().Title
	var name []byte
	for start, end := names.NextWord(title, 0); start < end && len(name)+end-start <= longest; start, end = names.NextWord(title, end) {
		name = append(names.AppendLower(name, title[start:end]), '-')
	}
	return string(name) + r.ID + ".md"
}

// write replaces a file whole, so that a full disk leaves the last export of it.
func write(folder *os.Root, name string, r notes.Record) error {
	content, err := render(r)
	if err != nil {
		return err
	}
	draft := "." + rand.Text()
	if err = folder.WriteFile(draft, content, 0o600); err == nil {
		err = folder.Rename(draft, name)
	}
	if err != nil {
		_ = folder.Remove(draft)
	}
	return err
}
