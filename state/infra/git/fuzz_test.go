package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/state/infra/registry"
)

func FuzzBlobs(f *testing.F) {
	f.Add("dir/é \t\n.go", "160000 commit 1234\tsub\x00100644 blob 12\tpartial")
	f.Fuzz(func(t *testing.T, path, others string) {
		path = strings.ReplaceAll(path, "\x00", "")
		blobs := parseBlobs(others + "\x00100755 blob abcd\t" + path + "\x00")
		if !slices.Contains(blobs, Blob{path, "abcd"}) || !slices.IsSortedFunc(blobs, func(a, b Blob) int { return strings.Compare(a.Path, b.Path) }) {
			t.Errorf("the blobs are %+v", blobs)
		}
	})
}

func FuzzSymbolicRef(f *testing.F) {
	f.Add("ref: refs/heads/fix/é\r\n")
	f.Add("ref: refs/heads/../../../outside")
	file := filepath.Join(f.TempDir(), "HEAD")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if name := symbolic(file, localRefs); !registry.Within(filepath.Join("/refs", name), "/refs") || !strings.Contains(text, name) {
			t.Errorf("the branch is %q", name)
		}
	})
}
