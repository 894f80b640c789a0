package git

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A State is a checkout as it is now, or else one commit.
type State struct {
	History
	// Heads are those of a [Base].
	Heads []string
	// Uncommitted are the sorted paths, from the checkout's root, that may differ from HEAD.
	// Staged are those of them that differ in the index.
	Uncommitted, Staged []string
	// unfiltered is the result of [WithoutFilters] at the time read.
	unfiltered []string
	read       time.Time
}

// withoutFilters is [WithoutFilters]. It asks git again unless the state was only just made, since a
// program may have been configured since.
func (s *State) withoutFilters(ctx context.Context) ([]string, error) {
	const justNow = 50 * time.Millisecond
	if time.Since(s.read) < justNow {
		return s.unfiltered, nil
	}
	return WithoutFilters(ctx, s.Location)
}

// At returns the state that is one commit.
func (h History) At(commit string) *State { return &State{History: h, Heads: []string{commit}} }

// Now returns the state of a checkout that has some heads. Untracked files count, and ignored ones do not.
func (h History) Now(ctx context.Context, heads []string) (*State, error) {
	unfiltered, err := WithoutFilters(ctx, h.Location)
	if err != nil {
		return nil, err
	}
	read := time.Now()
	out, err := h.atRoot().run(ctx, append(slices.Clip(unfiltered), "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")...)
	if err != nil {
		return nil, err
	}
	s := &State{History: h, Heads: heads, unfiltered: unfiltered, read: read}
	for entry := range strings.SplitSeq(out, "\x00") {
		if len(entry) <= len("XY ") {
			continue
		}
		path := entry[len("XY "):]
		if s.Uncommitted = append(s.Uncommitted, path); entry[0] != ' ' && entry[0] != '?' {
			s.Staged = append(s.Staged, path)
		}
	}
	slices.Sort(s.Uncommitted)
	s.Uncommitted = slices.Compact(s.Uncommitted)
	return s, nil
}

func (s *State) tooLarge(path string) bool {
	info, err := os.Lstat(filepath.Join(s.Root, path))
	return err == nil && info.Size() > maxBlob
}

// Unfinished names the operation that git is in the middle of in the checkout, or returns "".
func (h History) Unfinished() string {
	for _, sign := range []struct{ file, operation string }{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase or am"}, {"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"},
		{"REVERT_HEAD", "revert"}, {"sequencer", "cherry-pick or revert"}, {"BISECT_LOG", "bisect"},
	} {
		if _, err := os.Stat(filepath.Join(h.GitDir, sign.file)); err == nil {
			return sign.operation
		}
	}
	return ""
}

// Files returns the entries that ls-files prints for the whole checkout, given some arguments.
func (h History) Files(ctx context.Context, args ...string) ([]string, error) {
	out, err := h.atRoot().run(ctx, append([]string{"--literal-pathspecs", "ls-files", "-z"}, args...)...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// Commit makes a commit that has the working tree's files at paths, and the index's elsewhere. Those paths
// that are also in overlooked are read even if the index marks them as unchanged. It moves no branch, and
// works on a copy of the index in the folder scratch.
func (s *State) Commit(ctx context.Context, scratch string, paths, overlooked []string, message string) (string, error) {
	unfiltered, err := s.withoutFilters(ctx)
	if err != nil {
		return "", err
	}
	index, err := copyIndex(filepath.Join(s.GitDir, "index"), scratch)
	if err != nil {
		return "", err
	}
	defer os.Remove(index)
	env := []string{"GIT_INDEX_FILE=" + index, "GIT_AUTHOR_NAME=roost", "GIT_AUTHOR_EMAIL=", "GIT_COMMITTER_NAME=roost", "GIT_COMMITTER_EMAIL="}
	run := func(input string, args ...string) (string, error) {
		out, err := s.atRoot().runWith(ctx, input, env, slices.Concat(unfiltered, []string{"-c", "core.splitIndex=false", "-c", "core.safecrlf=false"}, args)...)
		return strings.TrimSpace(out), err
	}
	if len(overlooked) > 0 {
		if _, err := run(strings.Join(overlooked, "\x00")+"\x00", "update-index", "--force-remove", "-z", "--stdin"); err != nil {
			return "", err
		}
	}
	var input strings.Builder
	for _, path := range paths {
		if !strings.HasSuffix(path, "/") { // which is another repository
			input.WriteString(path + "\x00")
		}
	}
	if _, err := run(input.String(), "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
		return "", err
	}
	tree, err := run("", "write-tree", "--missing-ok")
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree", "--no-gpg-sign", "-m", message, tree}
	for _, head := range s.Heads {
		args = append(args, "-p", head)
	}
	return run("", args...)
}

// copyIndex keeps the file's time, by which git tells the entries that it cannot trust.
func copyIndex(index, scratch string) (string, error) {
	from, err := os.Open(index)
	if err != nil {
		return "", err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return "", err
	}
	to, err := os.CreateTemp(scratch, "index-roost-")
	if err != nil {
		return "", err
	}
	defer to.Close()
	if _, err := io.Copy(to, from); err != nil {
		return "", err
	}
	return to.Name(), os.Chtimes(to.Name(), info.ModTime(), info.ModTime())
}

// Diff returns how two commits or trees differ, with no renames. Only regular files have blobs there.
func (h History) Diff(ctx context.Context, from, to string) ([]Edit, error) {
	return h.diff(ctx, from, to, "--no-renames")
}

func (h History) diff(ctx context.Context, from, to, renames string) (edits []Edit, _ error) {
	if from == to {
		return nil, nil
	}
	out, err := h.run(ctx, "diff-tree", "-r", "-z", renames, "--no-abbrev", "--relative", "--ignore-submodules=none", from, to, "--")
	regular := func(mode, id string) string {
		if !strings.HasPrefix(mode, "100") {
			return ""
		}
		return id
	}
	for fields := strings.Split(out, "\x00"); len(fields) >= 2; fields = fields[2:] {
		if about := strings.Fields(strings.TrimPrefix(fields[0], ":")); len(about) == 5 { // MODE MODE OLD NEW STATUS
			was := fields[1]
			if strings.HasPrefix(about[4], "R") && len(fields) > 2 { // which has a second path
				fields = fields[1:]
			}
			edits = append(edits, Edit{From: was, Path: fields[1], Old: regular(about[0], about[2]), New: regular(about[1], about[3])})
		}
	}
	return edits, err
}

// Paths returns those of some edits.
func Paths(edits []Edit) []string {
	paths := make([]string, len(edits))
	for i, edit := range edits {
		paths[i] = edit.Path
	}
	return paths
}
