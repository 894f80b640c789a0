package container

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/state/launch/process"
	"github.com/roost/roost/state/launch/provider"
)

// image returns the podman or docker command that runs inner in an image.
func (d Driver) image(ctx context.Context, inner process.Command) (process.Command, error) {
	mounts, err := d.mounts()
	if err != nil {
		return process.Command{}, err
	}
	name := "roost-" + d.RunID
	args := []string{
		d.engine, "run", "--rm", "--interactive", "--name", name, "--workdir", inner.Dir,
		"--cap-drop", "ALL", "--security-opt", "no-new-privileges",
		// SELinux would otherwise forbid the socket, and want the workspace relabelled.
		"--security-opt", "label=disable",
	}
	// The container belongs to the engine's daemon or monitor, outside the run's tree of processes.
	cleanup := []string{d.engine, "rm", "--force", name}
	// What the program writes must belong to the user, who owns the socket too.
	if d.Engine == provider.Podman {
		cleanup = append(cleanup[:3], "--time=0", name)
		if os.Getuid() != 0 {
			args = append(args, "--userns", "keep-id")
		}
	} else {
		args = append(args, d.dockerUser(ctx, fmt.Sprintf("%d:%d", os.Getuid(), os.Getgid()), slices.Concat(d.HostEnv, process.Without(inner.Env, "HOME", "PATH")))...)
	}
	if d.Offline {
		args = append(args, "--network", "none")
	}
	for _, m := range mounts {
		args = append(args, "--mount", d.mountOption(m))
	}

	env := slices.Clone(d.HostEnv)
	for _, pair := range inner.Env {
		// The engine needs its own values of these two, which are no secret.
		if name, _, _ := strings.Cut(pair, "="); name == "HOME" || name == "PATH" {
			args = append(args, "--env", pair)
		} else {
			args, env = append(args, "--env", name), append(env, pair)
		}
	}
	return process.Command{Args: slices.Concat(args, d.EngineArgs, []string{"--", d.Image}, inner.Args), Dir: "/", Env: env, Cleanup: cleanup}, nil
}

// dockerUser returns the options under which a container's user is the host's. A rootless
// daemon maps the host's user to root, and userns-remap maps it to nobody.
func (d Driver) dockerUser(ctx context.Context, hostUser string, env []string) []string {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	info := exec.CommandContext(ctx, d.engine, "info", "--format", "{{json .SecurityOptions}}")
	info.Env = env
	options, _ := info.Output() // if the daemon is out of reach, the run will say so
	user := []string{"--user", hostUser}
	switch {
	case bytes.Contains(options, []byte("name=rootless")):
		return []string{"--user", "0:0"}
	case bytes.Contains(options, []byte("name=userns")):
		return append(user, "--userns", "host")
	}
	return user
}

// mountOption returns a value for --mount, which both engines read as a row of CSV.
func (d Driver) mountOption(m mount) string {
	fields := []string{"type=bind", "source=" + m.source, "target=" + m.target}
	switch {
	case m.source == "" && d.Engine == provider.Podman:
		// By default podman fills the empty folder with what it was meant to hide.
		fields = []string{"type=tmpfs", "target=" + m.target, "notmpcopyup"}
	case m.source == "":
		fields = []string{"type=tmpfs", "target=" + m.target}
	case !m.writable:
		fields = append(fields, "readonly")
	}
	var row bytes.Buffer
	_ = csv.NewWriter(&row).WriteAll([][]string{fields}) // a buffer takes anything
	return strings.TrimSuffix(row.String(), "\n")
}
