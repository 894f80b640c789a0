package doctor

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roost/roost/state/infra/registry"
)

func TestTheLimitThatTheDoctorAsksForIsEnough(t *testing.T) {
	root, err := registry.Canonical(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	sh := func(script string) {
		cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
		cmd.Dir, cmd.Env = root, []string{"HOME=" + root, "PATH=" + os.Getenv("PATH")}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	// Another program has two watches, and the checkout three folders that are not ignored.
	sh(`git init -q app; mkdir -p app/a/b app/ignored proc/7/fd proc/7/fdinfo proc/sys/fs/inotify
		touch app/a/b/file app/ignored/file; echo ignored > app/.gitignore
		ln -s anon_inode:inotify proc/7/fd/3; printf 'inotify wd:1\ninotify wd:2\n' > proc/7/fdinfo/3
		echo 6 > proc/sys/fs/inotify/max_user_watches; echo 3 > proc/sys/fs/inotify/max_user_instances`)
	d := Doctor{Workspace: filepath.Join(root, "app"), Proc: filepath.Join(root, "proc")}
	d.Home, d.Runtime, d.Registry.Dir = root, registry.Runtime(root+"/runtime"), root+"/registry"

	found := d.watches(t.Context())
	if len(found) != 2 || !strings.Contains(found[0].Detail, "needs 5 inotify watches and other programs use 2") {
		t.Fatalf("found %+v", found)
	}
	for _, f := range found {
		sh(`sudo() { echo "${3#*=}" > "proc/sys/$(echo "${3%=*}" | tr . /)"; }; ` + f.Fix)
	}
	if found := d.watches(t.Context()); len(found) != 1 || found[0].Level != OK {
		t.Errorf("then found %+v", found)
	}
}
