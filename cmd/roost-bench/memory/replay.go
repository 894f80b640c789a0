package memory

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// A release is one version of some real code.
type release struct {
	dir       string
	functions map[string]function // by id
}

// A tally counts functions, and those for which each method reported a change.
type tally struct{ all, roost, fileHash int }

func (t *tally) add(roost, fileHash bool) {
	t.all++
	if roost {
		t.roost++
	}
	if fileHash {
		t.fileHash++
	}
}

func (t tally) cells() []string {
	return []string{fmt.Sprint(t.all), fmt.Sprint(t.roost), fmt.Sprint(t.fileHash)}
}

// A score has a tally of the functions that were edited, and one of the rest.
type score struct{ edited, untouched tally }

// replay anchors a note to each function that one release shares with the next, moves
// the checkout to that next one, and asks which notes are stale.
func (b bench) replay(ctx context.Context) (string, error) {
	rows := [][]string{{"releases", "functions edited", "caught by roost", "by a file hash", "not edited", "false alarms of roost", "of a file hash"}}
	var total score
	for _, series := range b.Series {
		name, versions, _ := strings.Cut(series, "@")
		var own score
		var before release
		for version := range strings.SplitSeq(versions, ",") {
			after, err := b.release(ctx, name+"@"+version)
			if err == nil && before.dir != "" {
				err = b.folder.WithSandbox(ctx, before.dir, func(ctx context.Context, sandbox work.Sandbox) error {
					return b.upgrade(ctx, sandbox, before, after, &own, &total)
				})
			}
			if err != nil {
				return "", fmt.Errorf("%s@%s: %w", name, version, err)
			}
			before = after
		}
		rows = append(rows, slices.Concat([]string{filepath.Base(name) + " " + strings.ReplaceAll(versions, ",", ", ")}, own.edited.cells(), own.untouched.cells()))
	}
	return markdown.Table(append(rows, slices.Concat([]string{"all"}, total.edited.cells(), total.untouched.cells()))), nil
}

// release fetches a Go module, whose path has a slash, or else a Python package.
func (b bench) release(ctx context.Context, name string) (release, error) {
	fetch, parse := b.folder.PythonPackage, pythonFunctions
	if strings.Contains(name, "/") {
		fetch, parse = b.folder.Module, goFunctions
	}
	dir, err := fetch(ctx, name)
	if err != nil {
		return release{}, err
	}
	functions, err := parse(ctx, dir)
	return release{dir, byID(functions)}, err
}

func (b bench) upgrade(ctx context.Context, sandbox work.Sandbox, before, after release, scores ...*score) error {
	client, err := contestant.Connect(ctx, sandbox, b.roost.ServeJSON(sandbox))
	if err != nil {
		return err
	}
	notes := map[string]string{} // by the function's id
	for id, f := range before.functions {
		if _, kept := after.functions[id]; !kept {
			continue
		}
		// By its line, since a variable of the same name may have the function's id.
		path, _, _ := strings.Cut(id, "#")
		about := []string{fmt.Sprint(path, ":", f.Line)}
		var saved protocol.Saved
		if err := client.Decode(mcp.Call{Tool: "remember", Arguments: mcp.Object{"text": "On " + id, "about": about}}, &saved); err != nil {
			return err
		}
		notes[id] = saved.ID
	}
	if len(notes) == 0 {
		return errors.New("it shares no function with the release before it")
	}
	if err := sandbox.Switch(ctx, after.dir); err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(notes)) {
		var found protocol.Notes
		if err := client.Decode(mcp.Call{Tool: "recall", Arguments: mcp.Object{"id": notes[id]}}, &found); err != nil {
			return err
		}
		path, _, _ := strings.Cut(id, "#")
		old, oldErr := os.ReadFile(filepath.Join(before.dir, path))
		now, nowErr := os.ReadFile(filepath.Join(after.dir, path))
		if err := errors.Join(oldErr, nowErr); err != nil {
			return err
		}
		note, edited := found.Notes[0], before.functions[id].Syntax != after.functions[id].Syntax
		if edited && note.Freshness != protocol.Changed || !edited && note.Freshness != protocol.Fresh {
			b.folder.Log.Warn("roost is wrong", "release", filepath.Base(after.dir), "edited", edited, "anchor", note.Anchors[0])
		}
		for _, s := range scores {
			if edited {
				s.edited.add(note.Freshness == protocol.Changed, !bytes.Equal(old, now))
			} else {
				s.untouched.add(note.Freshness != protocol.Fresh, !bytes.Equal(old, now))
			}
		}
	}
	return nil
}
