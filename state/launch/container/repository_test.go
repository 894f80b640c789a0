package container

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/roost/roost/state/infra/registry"
)

func TestOnlyAnOwnRepositoryIsMounted(t *testing.T) {
	root, err := registry.Canonical(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", `export HOME=$PWD
		git init -q main; cd main; git -c user.name=t -c user.email=t@example.org commit -q --allow-empty -m first
		git worktree add -q ../own; cd ..
		mkdir copied linked named; cp own/.git copied; ln -s ../main/.git linked; echo "gitdir: $PWD/main/.git" >named/.git`)
	cmd.Dir = root
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for name, own := range map[string]bool{"main": true, "own": true, "copied": false, "linked": false, "named": false} {
		checkout, ok := registry.Checkout(filepath.Join(root, name))
		if got := hasOwnRepository(checkout); !ok || got != own {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
