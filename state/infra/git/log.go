package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// A Commit is one commit that is no merge, with the files that it changed.
type Commit struct {
	// Date is the author's, in RFC 3339.
	Hash, Date, Author, Subject string
	Edits                       []Edit
}

// An Edit is what a commit did to one file.
type Edit struct {
	// From is the path before a rename, and otherwise the same as Path.
	From, Path string
	// Old and New are the ids of its blobs, or "" where there was no file.
	Old, New string
}

// Head returns the commit that is checked out, or "" if there is none yet.
func (h History) Head(ctx context.Context) (string, error) {
	ids, err := h.commit(ctx, "HEAD")
	return strings.Join(ids, ""), err
}

// Recent returns the ids of the latest commits up to tip that have exactly one parent.
// That leaves out the first of a shallow clone, which seems to add every file.
func (h History) Recent(ctx context.Context, tip string, most int) ([]string, error) {
	return h.query(ctx, "rev-list", "--min-parents=1", "--max-parents=1", "--max-count="+strconv.Itoa(most), tip, "--")
}

// Shallow reports whether the repository lacks its older commits.
func (h History) Shallow(ctx context.Context) (bool, error) {
	answer, err := h.query(ctx, "rev-parse", "--is-shallow-repository")
	return slices.Contains(answer, "true"), err
}

// Commits describes the commits with some ids, in that order. It sees the rename of a file
// that is otherwise unchanged, for which it reads no blob.
func (h History) Commits(ctx context.Context, ids []string) ([]Commit, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	out, err := h.runWithInput(ctx, ids, logArguments("--find-renames=100%", "--no-walk=unsorted", "--stdin")...)
	return parseLog(out), err
}

// Touching returns the commits up to tip that changed the file at a path, each before its
// parents, and with that file's edit alone.
func (h History) Touching(ctx context.Context, tip, path string) ([]Commit, error) {
	out, err := h.run(ctx, logArguments("--no-renames", "--date-order", tip, "--", ":(literal)"+path)...)
	return parseLog(out), err
}

// LatestUnder returns the most recent commits up to tip that changed a file under a folder.
func (h History) LatestUnder(ctx context.Context, tip, dir string, most int) ([]Commit, error) {
	out, err := h.run(ctx, logArguments("--no-renames", "--max-count="+strconv.Itoa(most), tip, "--", ":(literal)"+dir)...)
	return parseLog(out), err
}

// Between returns the latest commits that tip has and base does not, each before its parents.
func (h History) Between(ctx context.Context, base, tip string) ([]Commit, error) {
	out, err := h.run(ctx, logArguments("--no-renames", "--topo-order", "--max-count=2000", base+".."+tip, "--")...)
	return parseLog(out), err
}

// logArguments overrides each setting that would change the output or run a program.
func logArguments(more ...string) []string {
	return append([]string{
		"-c", "log.follow=false", "log", "--no-merges", "--root", "--raw", "-z", "--no-abbrev", "--relative", "--no-show-signature", "--no-color",
		"--no-ext-diff", "--no-textconv", "--encoding=UTF-8", "--format=%H%x00%aI%x00%aN%x00%s",
	}, more...)
}

// parseLog reads fields that end in NUL: four for a commit, and then for each of its files
// ":mode mode blob blob status" and a path, or two for a rename.
func parseLog(out string) (commits []Commit) {
	blob := func(id string) string {
		if strings.Trim(id, "0") == "" {
			return ""
		}
		return id
	}
	for fields := strings.Split(out, "\x00"); len(fields) > 1; {
		head := strings.TrimSpace(fields[0])
		about := strings.Fields(head)
		switch {
		case isObjectID(head) && len(fields) >= 4:
			commits, fields = append(commits, Commit{Hash: head, Date: fields[1], Author: fields[2], Subject: fields[3]}), fields[4:]
		case len(about) == 5 && len(commits) > 0:
			paths := 1
			if about[4][0] == 'R' && len(fields) > 2 {
				paths = 2
			}
			last := &commits[len(commits)-1]
			last.Edits, fields = append(last.Edits, Edit{From: fields[1], Path: fields[paths], Old: blob(about[2]), New: blob(about[3])}), fields[1+paths:]
		default:
			fields = fields[1:]
		}
	}
	return commits
}
