// Package provider says which agent programs there are: the built-in ones, and those
// in the user's providers.json.
//
// The file is read at each launch, so an edit needs no restart. A faulty entry spoils
// only itself. A file that cannot be parsed spoils the built-in providers too, since
// it may have been meant to confine one. The package keeps no state.
package provider

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/state/infra/registry"
)

// A Path is a way of running a program.
type Path string

// The paths.
const (
	Persistent Path = "persistent"
	Subprocess Path = "subprocess"
	ACP        Path = "acp"
	AppServer  Path = "app_server"
	Container  Path = "container"
)

// Paths returns every path.
func Paths() []Path { return []Path{Persistent, Subprocess, ACP, AppServer, Container} }

// A Dialect is the flags and settings that a program understands.
type Dialect string

// The dialects.
const (
	Plain    Dialect = "plain"
	Claude   Dialect = "claude"
	Codex    Dialect = "codex"
	Gemini   Dialect = "gemini"
	OpenCode Dialect = "opencode"
)

// An Engine runs containers.
type Engine string

// The engines.
const (
	Bubblewrap Engine = "bubblewrap"
	Podman     Engine = "podman"
	Docker     Engine = "docker"
)

// A Provider is an agent program and the way to run it.
type Provider struct {
	Name    string   `json:"-"`
	Path    Path     `json:"path"`
	Command []string `json:"command"`
	// Interactive is the command for a terminal. It is nil if there is none.
	Interactive []string          `json:"interactive"`
	Dialect     Dialect           `json:"dialect"`
	Env         map[string]string `json:"env"`
	// PassEnv names variables of the caller's for a run that does not get them all.
	PassEnv []string `json:"pass_env"`
	// MemoryDir is where the program keeps its own memory.
	MemoryDir string `json:"memory_dir"`
	// MemoryEnv is the variable in which it takes another folder for that, if it has one.
	MemoryEnv string `json:"memory_env"`
	// KeepsToTools vouches that a plain program uses no tool beyond those of a role.
	KeepsToTools bool `json:"keeps_to_tools"`

	ContainerOptions
}

// A ContainerOptions is what only the container path has.
type ContainerOptions struct {
	// Engine is "" where either podman or docker will do.
	Engine Engine `json:"engine"`
	Image  string `json:"image"`
	// EngineArgs go before the image.
	EngineArgs []string `json:"engine_args"`
	// Inner is the path that the program takes inside.
	Inner Path `json:"inner"`
	// Mounts are further files and folders that it may read.
	Mounts  []string `json:"mounts"`
	Offline bool     `json:"offline"`
	// Binary is the build of roost that runs inside, or "" for this program.
	Binary string `json:"binary"`
}

func builtIn() map[string]Provider {
	return map[string]Provider{
		"claude":           {Path: Persistent, Command: []string{"claude"}},
		"codex":            {Path: Subprocess, Command: []string{"codex", "exec", "--json"}},
		"codex-app-server": {Path: AppServer, Command: []string{"codex", "app-server"}},
		"gemini":           {Path: ACP, Command: []string{"gemini", "--acp"}},
		"opencode":         {Path: ACP, Command: []string{"opencode", "acp"}},
	}
}

// Speaks returns the path whose protocol the program speaks.
func (p Provider) Speaks() Path { return cmp.Or(p.Inner, p.Path) }

// Environ returns Env as NAME=value pairs.
func (p Provider) Environ() []string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		pairs = append(pairs, name+"="+p.Env[name])
	}
	return pairs
}

// complete checks the provider and fills in its defaults.
func (p *Provider) complete(home string) error {
	if len(p.Command) == 0 || p.Command[0] == "" {
		return errors.New(`it needs a "command", such as ["my-agent", "--json"]`)
	}
	if err := cmp.Or(oneOf("path", p.Path, Paths()...), p.completeContainer(home), p.completeDialect()); err != nil {
		return err
	}
	if strings.Contains(p.MemoryEnv, "=") {
		return fmt.Errorf(`%q in "memory_env" is not the name of a variable`, p.MemoryEnv)
	}
	for name := range p.Env {
		if name == "" || strings.Contains(name, "=") {
			return fmt.Errorf(`%q in "env" is not the name of a variable`, name)
		}
	}
	for _, command := range [][]string{p.Command, p.Interactive} {
		if len(command) == 0 {
			continue
		}
		if command[0] = registry.Expand(command[0], home); !filepath.IsAbs(command[0]) && filepath.Base(command[0]) != command[0] {
			return fmt.Errorf("the program %q must be a name on the PATH or an absolute path", command[0])
		}
	}
	return nil
}

func (p *Provider) completeDialect() error {
	paths := map[Dialect][]Path{Plain: Paths(), Claude: {Persistent}, Codex: {Subprocess, AppServer}, Gemini: {ACP}, OpenCode: {ACP}}
	if p.Dialect == "" {
		if p.Dialect = Dialect(filepath.Base(p.Command[0])); !slices.Contains(paths[p.Dialect], p.Speaks()) {
			p.Dialect = Plain
		}
	}
	if err := oneOf("dialect", p.Dialect, Plain, Claude, Codex, Gemini, OpenCode); err != nil {
		return err
	}
	if !slices.Contains(paths[p.Dialect], p.Speaks()) {
		return fmt.Errorf("the dialect %s goes with the path %s, not %s", p.Dialect, paths[p.Dialect][0], p.Speaks())
	}
	// A program that is meant for a container must not end up outside one by default.
	if len(p.Interactive) == 0 && p.Path != Container {
		if p.Interactive = slices.Clone(p.Command); p.Dialect != Plain {
			p.Interactive = p.Interactive[:1]
		}
	}
	return nil
}

func (p *Provider) completeContainer(home string) error {
	if p.Path != Container {
		if p.Engine != "" || p.Image != "" || p.Inner != "" || p.Binary != "" || p.Offline || len(p.EngineArgs)+len(p.Mounts) > 0 {
			return fmt.Errorf(`it has settings of a container, but its "path" is %s`, p.Path)
		}
		return nil
	}
	p.Inner = cmp.Or(p.Inner, Subprocess)
	if p.Engine == "bwrap" || p.Engine == "" && p.Image == "" {
		p.Engine = Bubblewrap
	}
	for i, mount := range p.Mounts {
		if p.Mounts[i] = registry.Expand(mount, home); !filepath.IsAbs(p.Mounts[i]) {
			return fmt.Errorf("the mount %q must be an absolute path", mount)
		}
	}
	if p.Binary = registry.Expand(p.Binary, home); p.Binary != "" && !filepath.IsAbs(p.Binary) {
		return errors.New(`"binary" must be an absolute path`)
	}
	if err := oneOf("engine", cmp.Or(p.Engine, Podman), Bubblewrap, Podman, Docker); err != nil {
		return err
	}
	if (p.Engine == Bubblewrap) != (p.Image == "") {
		return errors.New(`podman and docker need an "image", and bubblewrap takes none`)
	}
	return oneOf("inner", p.Inner, Persistent, Subprocess, ACP, AppServer)
}

func oneOf[T ~string](key string, value T, allowed ...T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%q is %.80q, but must be one of %s", key, value, strings.Trim(fmt.Sprintf("%q", allowed), "[]"))
}
