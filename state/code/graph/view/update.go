package view

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph/content"
	"github.com/roost/roost/state/code/graph/schedule"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/infra/bug"
)

// An update of minBulk files or more, such as a switch of branches, is spilled.
const minBulk = 1000

// update returns the snapshot that follows old. It fails only when ctx ends.
func (v *View) update(ctx context.Context, old *Snapshot) (*Snapshot, error) {
	changes, scanErr := v.checkout.Scan(ctx)
	changes.Touched = append(changes.Touched, v.readAttributes(slices.Concat(changes.Touched, changes.Removed), old.files)...)
	if len(changes.Touched)+len(changes.Removed) == 0 && cmp.Or(scanErr, old.scanErr) == nil && old.files != nil && !old.expired() {
		return old, nil // with all that has been derived from it
	}
	slices.Sort(changes.Touched)
	paths, from := slices.Compact(changes.Touched), content.Edited
	if old.files == nil || len(paths) >= minBulk {
		from = content.InBulk
	}
	loaded, err := v.loadAll(ctx, paths, from, old.files == nil)
	if err != nil {
		(&Snapshot{view: v, files: loaded}).release()
		return nil, err
	}

	s := &Snapshot{view: v, trees: slices.Clone(old.trees), scanErr: scanErr, version: old.version}
	changed := map[int]bool{} // by language
	s.files = merge(old.files, append(paths, changes.Removed...), loaded, func(before, after *File) {
		if before != nil && before.blob != nil {
			v.pool.store.Release(before.blob, true)
		}
		if before == nil || after == nil || before.blob != after.blob || before.Missed() != after.Missed() {
			// A script's first line may move it to another language.
			changed[cmp.Or(before, after).language], changed[cmp.Or(after, before).language] = true, true
		}
	})
	for language, t := range s.trees {
		if changed[language] || t.expired() {
			s.trees[language] = newTree(s, language, v.pool.store.Names(language, from), t)
		}
	}
	if len(changed) > 0 {
		s.version++
	}
	return s, nil
}

// loadAll reads the files at some sorted paths. Those nearest the root come first, since
// they are the likeliest to be looked for early.
func (v *View) loadAll(ctx context.Context, paths []string, from content.Origin, first bool) ([]*File, error) {
	b := &batch{started: time.Now(), files: make([]atomic.Pointer[File], len(paths))}
	if first {
		v.first.Store(b)
		defer v.first.Store(nil)
	}
	order := make([]int, len(paths))
	for i, path := range paths {
		order[i] = strings.Count(path, "/")*len(paths) + i
	}
	slices.Sort(order)
	v.read.Start(schedule.Reading, len(paths))
	err := schedule.Parallel(ctx, len(paths), func() func(int) error {
		var reader files.Reader
		return func(i int) error {
			i = order[i] % len(paths)
			b.files[i].Store(v.load(&reader, paths[i], from))
			v.read.Step()
			return nil
		}
	})
	return b.read(), err
}

// merge returns old without the files at the paths in gone, and with loaded, which is
// sorted. It tells replace of each, with nil for a side that has no file.
func merge(old []*File, gone []string, loaded []*File, replace func(before, after *File)) []*File {
	for _, f := range loaded {
		gone = append(gone, f.Path)
	}
	if len(gone) == 0 {
		return old
	}
	slices.Sort(gone)
	merged := make([]*File, 0, len(old)+len(loaded))
	for _, path := range slices.Compact(gone) {
		at, found := slices.BinarySearchFunc(old, path, comparePath)
		merged, old = append(merged, old[:at]...), old[at:]
		var before, after *File
		if found {
			before, old = old[0], old[1:]
		}
		if len(loaded) > 0 && loaded[0].Path == path {
			after, loaded = loaded[0], loaded[1:]
			merged = append(merged, after)
		}
		if before != nil || after != nil {
			replace(before, after)
		}
		if before != nil && after != nil && before.blob != nil && before.blob == after.blob {
			merged[len(merged)-1] = before // unchanged, and its tree points to the old File
		}
	}
	return append(merged, old...)
}

func comparePath(f *File, path string) int { return strings.Compare(f.Path, path) }

// load reads one file. It returns nil if the file has gone.
func (v *View) load(reader *files.Reader, path string, from content.Origin) *File {
	text, err := reader.Read(v.abs(path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if files.Transient(err) {
		v.checkout.Suspect(path)
	}
	f := fileAt(path)
	f.unread = bug.Guard(func() error {
		text = v.classify(f, text)
		if err == nil {
			v.fill(f, text, from)
		}
		return err
	})
	if f.unread == nil && f.language != content.Plain && !f.source {
		f.pinned = append(Text{}, text...)
	}
	return f
}

// buffer returns a file whose text is on no disk.
func (v *View) buffer(path string, text Text) *File {
	f := fileAt(path)
	text = v.classify(f, text)
	f.pinned = append(Text{}, text...)
	v.fill(f, text, content.Unsaved)
	return f
}

// classify gives a file its language, and returns its text as that language reads it.
func (v *View) classify(f *File, text []byte) []byte {
	path := v.readAs(f.Path)
	for i, language := range v.pool.languages {
		if role := roleOf(language, path, text); role != lang.Unrelated {
			f.language, f.source, f.prose = i, role != lang.Config, role == lang.Prose
			f.bodies, _ = language.(lang.Bodies)
			break
		}
	}
	return v.pool.asRead(f.language, text)
}

// asRead returns a text with the line ends that its language has.
func (p *Pool) asRead(language int, text []byte) []byte {
	if language == content.Plain {
		return text
	}
	return lang.UnifyLineEnds(p.languages[language], text)
}

func roleOf(language lang.Language, path string, text []byte) lang.Role {
	if scripting, ok := language.(lang.Scripting); ok && filepath.Ext(path) == "" && scripting.IsScript(text) {
		return lang.Source
	}
	if sniffing, ok := language.(lang.Sniffing); ok && sniffing.IsConfig(path, text) {
		return lang.Config
	}
	return language.Role(path)
}

func (v *View) fill(f *File, text []byte, from content.Origin) {
	language := content.Plain
	if f.source {
		language = f.language
	}
	f.blob = v.pool.store.Acquire(v.readAs(f.Path), text, language, from)
	f.secondary, f.generated = isSecondary(f, text), filetype.IsGenerated(f.Path, text)
	f.Hash, f.Facts = f.blob.Hash, f.blob.Facts
}

func (v *View) abs(path string) string { return filepath.Join(v.root, filepath.FromSlash(path)) }
