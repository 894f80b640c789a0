package doctor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/infra/store/bolt"
)

func (d Doctor) permissions(context.Context) (faults []Finding) {
	secrets, hostSecret := filepath.Join(d.RoostHome, "secrets"), filepath.Join(d.RoostHome, "host-secret")
	private := []string{d.RoostHome, d.Registry.Dir, string(d.Runtime), bolt.Shared(d.RoostHome), d.Runtime.ChannelStore(), secrets}
	for _, path := range append(private, filesIn(secrets)...) {
		info, err := os.Stat(path)
		if err != nil {
			continue // it is made when it is needed, or the folder around it has been reported
		}
		want := fs.FileMode(0o600)
		if info.IsDir() {
			want = 0o700
		}
		switch mode := info.Mode().Perm(); {
		case foreign(info):
			faults = append(faults, problem(command("sudo", "chown", "-R", strconv.Itoa(os.Getuid()), path), "%s belongs to another user", path))
		case mode&0o077 != 0 || mode&want != want:
			faults = append(faults, problem(command("chmod", strconv.FormatUint(uint64(want), 8), path), "%s has the mode %04o, and must be open to you alone", path, mode))
		}
	}
	// A folder with the wrong mode or owner has its finding already.
	if err := registry.CheckWritable(d.RoostHome); err != nil && faults == nil {
		faults = append(faults, problem(command("df", "-h", filepath.Dir(d.RoostHome)), "%s", reason(err)))
	}
	// A token that others could read is spent, so it is replaced and not just shut away.
	for _, token := range [][2]string{
		{d.Runtime.TokenFile(), d.thenRestart(command("rm", "-f", d.Runtime.TokenFile()))},
		{hostSecret, command("rm", "-f", hostSecret)},
	} {
		if _, err := os.Lstat(token[0]); err != nil {
			continue
		}
		if _, err := registry.ReadToken(token[0]); err != nil {
			faults = append(faults, problem(token[1], "%s", reason(err)))
		}
	}
	return orElse(faults, "the tokens, stores and secrets in %s are open to you alone", d.RoostHome)
}

func filesIn(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // most users have no such folder
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}

// reopen returns the command for one of roost's own files or folders that cannot be read.
func reopen(path string, err error) string {
	if errors.Is(err, fs.ErrPermission) {
		return command("chmod", "-R", "u+rwX", path)
	}
	return setAside(path)
}

// setAside returns a command that moves a file out of the way, and over no other.
func setAside(path string) string {
	for n := 1; ; n++ {
		aside := path + ".damaged-" + strconv.Itoa(n)
		if _, err := os.Lstat(aside); err != nil {
			return command("mv", path, aside)
		}
	}
}
