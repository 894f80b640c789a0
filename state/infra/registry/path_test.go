package registry_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/roost/roost/state/infra/registry"
)

// On a Mac, or with TMPDIR on another volume that folds case, the two spellings are one folder.
func TestCanonicalPathsAreEqualJustWhenTheFoldersAre(t *testing.T) {
	dir := t.TempDir()
	stored, other := filepath.Join(dir, "MyApp"), filepath.Join(dir, "MYAPP")
	must(t, os.Mkdir(stored, 0o700))
	folds := os.IsExist(os.Mkdir(other, 0o700))
	first, err := registry.Canonical(stored)
	must(t, err)
	second, err := registry.Canonical(other)
	must(t, err)
	if filepath.Base(first) != "MyApp" || (first == second) != folds {
		t.Errorf("got %s and %s; the volume folds case: %t", first, second, folds)
	}
}
