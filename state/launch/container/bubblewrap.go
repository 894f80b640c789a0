package container

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/roost/roost/state/launch/process"
)

// system returns what programs need of the host to run, find hosts and check
// certificates. The rest of /etc may hold secrets.
func system() []string {
	return slices.DeleteFunc([]string{
		"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store",
		"/etc/alternatives", "/etc/ld.so.cache", "/etc/passwd", "/etc/group", "/etc/localtime",
		"/etc/hosts", "/etc/resolv.conf", "/etc/nsswitch.conf",
		"/etc/ssl/certs", "/etc/ca-certificates", "/etc/pki/tls/certs", "/etc/pki/ca-trust",
	}, func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}

// bubblewrap returns the bwrap command that runs inner, a program of the host's. bwrap passes
// its own environment on whole.
func (d Driver) bubblewrap(_ context.Context, inner process.Command) (process.Command, error) {
	path := filepath.Dir(Roost) + string(os.PathListSeparator) + process.Getenv(d.HostEnv, "PATH")
	env := append([]string{"PATH=" + path}, inner.Env...)
	program, err := process.Find(inner.Args[0], env)
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err != nil {
		return process.Command{}, err
	}
	mounts, err := d.mounts(append(system(), program)...)
	if err != nil {
		return process.Command{}, err
	}
	// A new session keeps it from typing into the owner's terminal. All of it ends with bwrap.
	args := []string{
		d.engine, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL",
		"--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--chdir", inner.Dir,
	}
	if !d.Offline {
		args = append(args, "--share-net")
	}
	for _, m := range mounts {
		switch {
		case m.source == "":
			args = append(args, "--tmpfs", m.target)
		case m.writable:
			args = append(args, "--bind", m.source, m.target)
		default:
			args = append(args, "--ro-bind", m.source, m.target)
		}
	}
	return process.Command{Args: slices.Concat(args, d.EngineArgs, []string{"--", program}, inner.Args[1:]), Dir: "/", Env: env}, nil
}
