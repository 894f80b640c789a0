package git

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// BlobAt returns the file that a commit has at a path. Its ID is "" if there is none.
func (h History) BlobAt(ctx context.Context, commit, path string) (Blob, error) {
	ids, err := h.query(ctx, "rev-parse", "--verify", "--quiet", commit+":./"+path)
	return Blob{path, strings.Join(ids, "")}, err
}

// Contents returns up to most of the contents that a file has had in the commits up to HEAD,
// the latest ones, in no order. With most 1 that is its content at HEAD.
func (h History) Contents(ctx context.Context, path string, most int) ([]string, error) {
	latest, err := h.BlobAt(ctx, "HEAD", path)
	ids := strings.Fields(latest.ID)
	if err == nil && most > 1 {
		var out string
		out, err = h.run(ctx, "log", "--no-show-signature", "--format=", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=d", "-n", strconv.Itoa(most-1), "--", ":(literal)"+path)
		for line := range strings.Lines(out) {
			if fields := strings.Fields(line); len(fields) > 3 { // :MODE MODE OLD NEW STATUS PATH
				ids = append(ids, fields[3])
			}
		}
	}
	if err != nil {
		return nil, err
	}
	contents, err := h.Read(ctx, ids)
	return slices.Collect(maps.Values(contents)), err
}
