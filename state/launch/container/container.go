// Package container runs an agent isolated from the host, in bubblewrap, podman or docker.
//
// Inside, the program takes one of the other paths. It sees its workspace, the run's
// folder, which has the socket to the owner, its memory and the roost binary. It never sees
// roost's home folder, even where that lies inside something that it does see, and its
// git directory is a copy (package gitcopy). Variables reach it through
// the engine's environment, never its command line.
//
// A Driver is for one run, and is not changed once it is made.
package container

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch/driver"
	"github.com/roost/roost/state/launch/gitcopy"
	"github.com/roost/roost/state/launch/process"
	"github.com/roost/roost/state/launch/provider"
)

// Roost is the path of the roost binary inside a container.
const Roost = "/run/roost/roost"

// Config describes a run's container.
type Config struct {
	provider.ContainerOptions
	// Inner drives the program.
	Inner driver.Driver
	RunID string
	// Checkout is the checkout that the program works in.
	Checkout registry.Location
	// Folder is the run's own. Its subfolder home lasts from turn to turn.
	Folder string
	// Memory is the program's memory folder, or "". It can write there, at MemoryInside.
	Memory, MemoryInside string
	// Program is the roost binary, unless the provider names another.
	Program string
	// Private are the canonical folders that it must not see.
	Private []string
	// HostEnv is the environment in which the engine is found and, if it needs one, run.
	HostEnv []string
}

// Driver is the container path.
type Driver struct {
	Config
	engine string // the path of its program
	// git is nil for a checkout without a repository of its own.
	git *gitcopy.Copy
	// repository is settled before the first turn, which could change what .git says.
	repository []mount
}

// A mount is something of the host's at a path inside. With no source, it is an empty
// folder that hides what would be there.
type mount struct {
	source, target string
	writable       bool
}

// New finds the engine, and makes the container's home folder and git directory.
func New(ctx context.Context, cfg Config) (Driver, error) {
	d := Driver{Config: cfg}
	var err error
	if d.Program, err = cfg.binary(runtime.GOOS); err != nil {
		return Driver{}, err
	}
	programs := map[provider.Engine][]string{
		"": {"podman", "docker"}, provider.Podman: {"podman"}, provider.Docker: {"docker"}, provider.Bubblewrap: {"bwrap"},
	}[cfg.Engine]
	for _, program := range programs {
		if path, err := process.Find(program, cfg.HostEnv); err == nil {
			d.engine, d.Engine = path, cmp.Or(cfg.Engine, provider.Engine(program))
			break
		}
	}
	if d.engine == "" {
		return Driver{}, fmt.Errorf("its container engine, %s, is not on the PATH", programs[0])
	}
	if hasOwnRepository(cfg.Checkout) {
		ctx, cancel := context.WithTimeout(ctx, gitLimit)
		defer cancel()
		copied, err := gitcopy.New(ctx, cfg.Checkout, cfg.Folder, cfg.RunID)
		if err != nil {
			return Driver{}, fmt.Errorf("copy the git directory: %w", err)
		}
		d.git, d.repository = copied, gitMounts(ctx, copied)
	}
	return d, os.Mkdir(d.home(), 0o700)
}

// Home returns the home folder of the container of a run with this folder.
func Home(runFolder string) string { return filepath.Join(runFolder, "home") }

func (d Driver) home() string { return Home(d.Folder) }

// Run implements [driver.Driver].
func (d Driver) Run(ctx context.Context, job driver.Job) error {
	wrap, start := d.image, job.Start
	if d.Engine == provider.Bubblewrap {
		wrap = d.bubblewrap
	}
	job.Start = func(ctx context.Context, inner process.Command) (*process.Process, error) {
		inner.Env = append([]string{"HOME=" + d.home()}, inner.Env...)
		outer, err := wrap(ctx, inner)
		if err != nil {
			return nil, err
		}
		return start(ctx, outer)
	}
	if d.git != nil {
		job.Prompts = d.syncing(job)
	}
	return d.Inner.Run(ctx, job)
}

// mounts returns all that the container sees, outer ones first. It may read the given
// paths besides the provider's.
func (d Driver) mounts(readable ...string) ([]mount, error) {
	mounts := []mount{{d.Program, Roost, false}, {d.Folder, d.Folder, false}, {d.home(), d.home(), true}, {d.Checkout.Root, d.Checkout.Root, true}}
	for _, path := range slices.Concat(readable, d.Mounts) {
		mounts = append(mounts, mount{path, path, false})
	}
	if d.Memory != "" && !registry.Within(d.Memory, d.Checkout.Root) {
		mounts = append(mounts, mount{d.Memory, d.MemoryInside, true})
	}
	mounts = append(mounts, d.repository...)

	for _, m := range mounts[1:] { // roost itself may be installed in its home folder
		source, err := registry.Canonical(m.source)
		if err != nil {
			return nil, fmt.Errorf("mount %s: %w", m.source, err)
		}
		for _, private := range d.Private {
			if registry.Within(source, private) {
				return nil, fmt.Errorf("%s is inside %s, which no container may see", m.source, private)
			}
			// A private folder inside another is hidden with it.
			outermost := !slices.ContainsFunc(d.Private, func(other string) bool { return other != private && registry.Within(private, other) })
			if outermost && registry.Within(private, source) {
				mounts = append(mounts, mount{target: filepath.Join(m.target, private[len(source):])})
			}
		}
	}
	slices.SortStableFunc(mounts, func(a, b mount) int { return cmp.Compare(a.target, b.target) })
	return slices.CompactFunc(mounts, func(a, b mount) bool { return a.target == b.target }), nil
}
