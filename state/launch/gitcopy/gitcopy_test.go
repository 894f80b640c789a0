package gitcopy

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roost/roost/state/infra/registry"
)

func TestADamagedCopyLeavesTheRepositoryAsItWas(t *testing.T) {
	const absent = "1111111111111111111111111111111111111111"
	for name, c := range map[string]struct{ damage, notice string }{
		"an object with another's name": {`mkdir objects/11 refs/heads; cp $(find ../../repo/.git/objects -type f | head -n 1) objects/11/` + absent[2:] + `; echo ` + absent + ` >refs/heads/main`, "missing or damaged"},
		"half a pack":                   {`mkdir objects/pack; echo PACK >objects/pack/pack-1.pack`, ""},
		"links out of it":               {`ln -sf ../../private index; ln -sf ../../private HEAD; ln -sf ../../private packed-refs`, ""},
		"a FIFO":                        {`rm index; mkfifo index refs/fifo`, ""},
		"nothing left":                  {`rm -r ./*`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			root, _ := registry.Canonical(t.TempDir())
			t.Setenv("HOME", root)
			sh := func(dir, script string) string {
				cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
				cmd.Dir, cmd.Env = filepath.Join(root, dir), []string{"HOME=" + root, "PATH=" + os.Getenv("PATH")}
				out, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("%v: %s", err, out)
				}
				return string(out)
			}
			sh(".", `echo private >private; mkdir run; git init -qb main repo; cd repo; echo a >a; git add a; git -c user.name=t -c user.email=t@example.org commit -qm first`)
			checkout, _ := registry.Checkout(filepath.Join(root, "repo"))
			if _, err := New(t.Context(), checkout, filepath.Join(root, "run"), "run_1"); err != nil {
				t.Fatal(err)
			}
			const state = `cat ../private; find .git -type f | sort | xargs cksum`
			before := sh("repo", state)
			sh("run/git", c.damage)
			notices, err := Recover(t.Context(), filepath.Join(root, "run"))
			if err != nil || !strings.Contains(strings.Join(notices, "\n"), c.notice) {
				t.Errorf("got %q, %v", notices, err)
			}
			if after := sh("repo", state); after != before {
				t.Errorf("the repository had\n%s\nand has\n%s", before, after)
			}
		})
	}
}

func TestAConfigurationLosesOnlyItsCredentials(t *testing.T) {
	for config, want := range map[string]string{
		"\turl = https://me:p@ss@example.org/a@b.git\n":       "\turl = https://example.org/a@b.git\n",
		"[url \"https://token@example.org/\"]\n":              "[url \"https://example.org/\"]\n",
		"\tproxy = socks5://me:pass@example.org:1080\n":       "\tproxy = socks5://me@example.org:1080\n",
		"\turl = ssh://git@example.org:22/a.git\n":            "\turl = ssh://git@example.org:22/a.git\n",
		"[http] extraHeader = Authorization: x\r\n[core]\r\n": "[http]\n[core]\r\n",
		"\thelper = \"!echo \\\npassword=x\"\n\tbare = false": "\t\n\tbare = false",
		"\tsmtpPass = x\n\temail = me@example.org\n":          "\t\n\temail = me@example.org\n",
	} {
		if got := withoutCredentials(config); got != want {
			t.Errorf("%q became %q, want %q", config, got, want)
		}
	}
}
