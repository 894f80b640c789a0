package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Blob is a regular file of a commit.
type Blob struct {
	Path, ID string
	// Size is negative if a partial clone lacks the content.
	Size int
}

// Holds reports whether the blob has exactly this content.
func (b Blob) Holds(content []byte) bool {
	if b.Size >= 0 && b.Size != len(content) {
		return false
	}
	hash := sha1.New()
	if len(b.ID) == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil)) == b.ID
}

// Blobs returns the regular files of a commit, sorted by path.
func (h History) Blobs(ctx context.Context, commit string) ([]Blob, error) {
	out, err := h.run(ctx, "ls-tree", "-r", "-z", "--long", commit)
	return parseBlobs(out), err
}

func parseBlobs(out string) (blobs []Blob) {
	for entry := range strings.SplitSeq(out, "\x00") {
		about, path, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(about); len(fields) == 4 && strings.HasPrefix(fields[0], "100") {
			size, err := strconv.Atoi(fields[3])
			if err != nil {
				size = -1
			}
			blobs = append(blobs, Blob{path, fields[2], size})
		}
	}
	slices.SortFunc(blobs, func(a, b Blob) int { return strings.Compare(a.Path, b.Path) })
	return blobs
}

// Contents returns what blobs hold, as it is stored. None may have a negative size.
func (h History) Contents(ctx context.Context, blobs []Blob) ([]string, error) {
	args, size := []string{"show", "--no-textconv"}, 0
	for _, blob := range blobs {
		args, size = append(args, blob.ID), size+blob.Size
	}
	if len(blobs) == 0 {
		return nil, nil
	}
	out, err := h.run(ctx, args...)
	if err != nil {
		return nil, err
	} else if len(out) != size {
		return nil, fmt.Errorf("git show gave %d bytes of files that have %d", len(out), size)
	}
	contents := make([]string, len(blobs))
	for i, blob := range blobs {
		contents[i], out = out[:blob.Size], out[blob.Size:]
	}
	return contents, nil
}

// Omitted returns the paths that a sparse checkout leaves off the disk.
func (h History) Omitted(ctx context.Context) (map[string]bool, error) {
	omitted := map[string]bool{}
	if _, absent := os.Stat(filepath.Join(h.GitDir, "info", "sparse-checkout")); absent != nil {
		return omitted, nil
	}
	out, err := h.run(ctx, "ls-files", "-z", "-t", "--cached")
	for entry := range strings.SplitSeq(out, "\x00") {
		if path, ok := strings.CutPrefix(entry, "S "); ok {
			omitted[path] = true
		}
	}
	return omitted, err
}
