package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/protocol"
)

// A Blob is a regular file of a commit.
type Blob struct{ Path, ID string }

// Holds reports whether the blob has exactly this content.
func (b Blob) Holds(content []byte) bool {
	hash := sha1.New()
	if len(b.ID) == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil)) == b.ID
}

// Blobs returns the regular files of a commit, sorted by path. It reads only trees, so it
// works in a clone that lacks the files' contents.
func (h History) Blobs(ctx context.Context, commit string) ([]Blob, error) {
	out, err := h.run(ctx, "ls-tree", "-r", "-z", commit)
	if _, ran := errors.AsType[*exec.ExitError](err); ran {
		return nil, protocol.Refuse(protocol.NotFound, "the files of the commit %.12s are not in this clone, and roost never fetches; in a partial clone, `git diff --stat %.12[1]s` does (%v)", commit, err)
	}
	return parseBlobs(out), err
}

func parseBlobs(out string) (blobs []Blob) {
	for entry := range strings.SplitSeq(out, "\x00") {
		about, path, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(about); len(fields) == 3 && strings.HasPrefix(fields[0], "100") {
			blobs = append(blobs, Blob{path, fields[2]})
		}
	}
	slices.SortFunc(blobs, func(a, b Blob) int { return strings.Compare(a.Path, b.Path) })
	return blobs
}

// maxBlob is the size of the largest blob that is read.
const maxBlob = 16 << 20

// Read returns what blobs hold, as it is stored, by their ids. It leaves out those that are
// too large, and those that a partial clone has not fetched.
func (h History) Read(ctx context.Context, ids []string) (map[string]string, error) {
	contents := map[string]string{}
	if len(ids) == 0 {
		return contents, nil
	}
	// Only rev-list can be told to pass over a missing object. Other commands fetch it, or fail.
	out, err := h.runWithInput(ctx, ids, "rev-list", "--objects", "--missing=allow-any", "--ignore-missing",
		"--filter-provided-objects", fmt.Sprint("--filter=blob:limit=", maxBlob+1), "--stdin")
	present := strings.Fields(out)
	if len(present) > 0 {
		out, err = h.runWithInput(ctx, present, "cat-file", "--batch=%(objectsize)")
	}
	if err != nil {
		return nil, err
	}
	for _, id := range present {
		header, rest, _ := strings.Cut(out, "\n")
		size, err := strconv.Atoi(header)
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git cat-file answered %.100q for the blob %s", header, id)
		}
		contents[id], out = rest[:size], rest[size+1:]
	}
	return contents, nil
}

// PackDir returns the folder that changes when a partial clone fetches what it lacked.
func (h History) PackDir() string { return filepath.Join(h.CommonDir, "objects", "pack") }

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
