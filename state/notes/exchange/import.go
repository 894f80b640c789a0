package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/notes"
	"github.com/roost/roost/state/secret"
)

// largestImport bounds the files of one import together, since all are in memory at once.
const largestImport = 512 << 20

// A file is one that is being imported.
type file struct {
	path     string // canonical
	text     string // plain
	modified time.Time
	// scope is for the notes that do not name their own.
	scope protocol.Scope
}

// foreign returns a note that another program wrote. Its id comes from the file and
// the part of it, so importing an edited file makes a version and not a second note.
func (f file) foreign(part, title, text string) notes.Record {
	const longest = 200
	title = graph.Clip([]byte(strings.Join(strings.Fields(title), " ")), longest)
	return notes.Record{
		ID: notes.IDOf(f.path + "\x00" + part), Scope: f.scope, Foreign: true,
		Versions: []*notes.Version{{Title: title, Text: text, Saved: f.modified.UTC()}},
	}
}

// An importer gathers the notes under one path.
type importer struct {
	root  string
	scope protocol.Scope
	// found are the files to read, which have size bytes together.
	found   []candidate
	size    int64
	records []notes.Record
	// sources has each record's file.
	sources  []source
	problems []protocol.Skipped
}

type source struct{ name, text string }

type candidate struct {
	path, name string
	modified   time.Time
	isGraph    bool
}

// Import merges the notes in a file, or in all files under a folder, into a store. What
// is wrong with one file or line is reported, and does not stop the rest.
func Import(ctx context.Context, st *notes.Store, c notes.Caller, path string, scope protocol.Scope) (protocol.Imported, error) {
	root, err := registry.Canonical(path)
	if err != nil {
		return protocol.Imported{}, protocol.Refuse(protocol.NotFound, "nothing can be imported from %.200q: %v", path, err)
	}
	r := importer{root: root, scope: cmp.Or(scope, protocol.ProjectScope), problems: []protocol.Skipped{}}
	step := protocol.Pace(ctx)
	if err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		step(fmt.Sprintf("reading notes: %d so far", len(r.records)), 0, 0)
		return cmp.Or(ctx.Err(), r.visit(path, entry, err))
	}); err != nil {
		return protocol.Imported{}, err
	}
	if r.size > largestImport {
		return protocol.Imported{}, protocol.Refuse(protocol.TooLarge, "the files under %s have %d MiB, and one import takes %d; import a part at a time", root, r.size>>20, largestImport>>20)
	}
	for _, found := range r.found {
		if err := r.read(found); err != nil {
			r.report(found.name, "left out: %v", err)
		}
		if err := ctx.Err(); err != nil {
			return protocol.Imported{}, err
		}
	}
	outcomes, err := st.Merge(ctx, c, r.records)
	if err != nil {
		return protocol.Imported{}, err
	}
	var result protocol.Imported
	for i, outcome := range outcomes {
		if found, ok := errors.AsType[secret.Found](outcome.Refused); ok {
			outcome.Refused = found.In("the file", r.sources[i].text)
		}
		switch {
		case outcome.Refused != nil:
			r.report(r.sources[i].name, "left out: %s", protocol.AsRefusal(outcome.Refused).Message)
		case outcome.Added:
			result.Added++
		case outcome.Updated:
			result.Updated++
		default:
			result.Unchanged++
		}
	}
	if result.Problems = r.problems; result.Added+result.Updated+result.Unchanged > 0 {
		return result, nil
	}
	if len(r.problems) == 0 {
		return result, protocol.Refuse(protocol.BadArgument, "%s has no notes; give a folder of .md files, one such file, or server-memory's .jsonl or .json file", root)
	}
	return result, protocol.Refuse(protocol.BadArgument, "nothing was imported; %s: %s (problem 1 of %d)", r.problems[0].Path, r.problems[0].Reason, len(r.problems))
}

func (r *importer) report(name, format string, args ...any) {
	r.problems = append(r.problems, protocol.Skipped{Path: name, Reason: fmt.Sprintf(format, args...)})
}

func (r *importer) visit(path string, entry fs.DirEntry, err error) error {
	name := strings.TrimPrefix(path, r.root+string(filepath.Separator))
	extension := strings.ToLower(filepath.Ext(path))
	isGraph := extension == ".jsonl" || extension == ".json" && (path == r.root || filepath.Base(path) == "memory.json")
	switch hidden := path != r.root && strings.HasPrefix(filepath.Base(path), "."); {
	case err != nil:
	case hidden && entry.IsDir():
		return fs.SkipDir
	case !hidden && !entry.IsDir() && (isGraph || extension == ".md" || extension == ".markdown"):
		var info fs.FileInfo
		if info, err = entry.Info(); err == nil {
			r.found, r.size = append(r.found, candidate{path, name, info.ModTime(), isGraph}), r.size+min(info.Size(), files.MaxSize)
		}
	}
	if err != nil {
		r.report(name, "left out: %v", err)
	}
	return nil
}

func (r *importer) read(found candidate) error {
	name := found.name
	text, err := files.Read(found.path)
	if err != nil {
		return err
	}
	if !utf8.Valid(text) {
		r.report(name, "it is not all UTF-8, so some characters became \uFFFD; save it as UTF-8 and import it again")
	}
	whole := strings.ToValidUTF8(string(text), "\uFFFD")
	f := file{found.path, notes.Plain(whole), found.modified, r.scope}
	if f.text == "" {
		return errors.New("it is empty")
	}
	if found.isGraph {
		var bad []int
		r.records = append(r.records, f.parseGraph(func(line int) { bad = append(bad, line) })...)
		if len(bad) > 0 {
			r.report(name, "left out line %d (%d in all), which is not an entity or a relation of server-memory in JSON", bad[0], len(bad))
		}
	} else if record, err := f.parseMarkdown(); err != nil {
		return err
	} else {
		r.records = append(r.records, record)
	}
	for len(r.sources) < len(r.records) {
		r.sources = append(r.sources, source{name, whole})
	}
	return nil
}
