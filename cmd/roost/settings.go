package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/attach"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/infra/store/postgres"
)

// options are the flags that every command takes, as they were typed.
type options struct {
	channel, runtimeDir, registryDir, workspace string
	attach, tokenFile                           string
	store                                       string
	json, isolated                              bool
}

func (o *options) bind(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&o.channel, "channel", "", "the `NAME` of the profile, which has an owner of its own (ROOST_CHANNEL, or default)")
	flags.StringVar(&o.runtimeDir, "runtime-dir", "", "the owner's runtime root `DIR` (ROOST_RUNTIME_DIR, or $ROOST_HOME/channels/NAME)")
	flags.StringVar(&o.registryDir, "registry-dir", "", "the registry's `DIR` (ROOST_REGISTRY_DIR, or $ROOST_HOME/registry)")
	flags.StringVar(&o.workspace, "workspace", "", "the `DIR` to work in (the client's first root, or the working directory)")
	flags.StringVar(&o.store, "store", "", "the shared `STORE` of an owner that is started: embedded, off or a postgres:// URL (ROOST_STORE, or the channel's team, or embedded)")
	flags.BoolVar(&o.isolated, "isolated", false, "an owner that is started keeps the bundles that it makes to its own channel (ROOST_ISOLATED)")
	flags.BoolVar(&o.json, "json", false, "give results as JSON, and over MCP as structuredContent too")
}

// bindAttach adds the flags of the commands that call an owner.
func (o *options) bindAttach(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.attach, "attach", "", "use the owner at this `URL`, or with auto the one that discovery finds; never start one")
	cmd.Flags().StringVar(&o.tokenFile, "token-file", "", "the `FILE` with the token for --attach URL (found through the registry)")
}

func (o *options) format() protocol.Format {
	if o.json {
		return protocol.JSON
	}
	return protocol.Text
}

// settings are the options with the variables and defaults applied.
type settings struct {
	attach.Config
	roostHome string
	// workspace is the canonical folder to work in, unless a client offers roots.
	workspace string
	// fixed is set when --workspace overrides the client's roots.
	fixed bool
	watch protocol.WatchMode
}

// action returns a command's function, which applies the options and then calls f.
func (o *options) action(f func(cmd *cobra.Command, args []string, s settings) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		s, err := o.settings()
		if err == nil {
			err = f(cmd, args, s)
		} else if _, refused := errors.AsType[*protocol.Refusal](err); refused && cmd.HasParent() {
			// Not for a bridge, whose output is for its protocol alone.
			err = report(cmd, o.format(), nil, "", err)
		}
		if err != nil {
			return failure{err}
		}
		return nil
	}
}

func (o *options) settings() (s settings, err error) {
	s.Attach, s.TokenFile, s.Format = o.attach, o.tokenFile, o.format()
	s.Channel = cmp.Or(o.channel, os.Getenv("ROOST_CHANNEL"), protocol.DefaultChannel)
	if err := errors.Join(checkChannel(s.Channel), o.checkAttach()); err != nil {
		return s, err
	}
	if err := o.applyStorage(&s.Launcher); err != nil {
		return s, err
	}
	if s.watch, err = protocol.ParseWatchMode(variable(protocol.WatchVariable)); err != nil {
		return s, err
	}
	s.Socket = variable(protocol.SocketVariable)
	s.Credentials = protocol.Credentials{Token: variable(protocol.AgentTokenVariable), UID: variable(protocol.AgentUIDVariable), Run: variable(protocol.RunVariable)}
	// Behind a socket there may be no /proc and no home, and nothing needs them.
	if s.Program, err = os.Executable(); err != nil && s.Socket == "" {
		return s, fmt.Errorf("find roost's own program: %w", err)
	}

	home, _ := os.UserHomeDir() // only needed where ROOST_HOME is not set
	if home != "" {
		s.Home, _ = registry.Canonical(home) // a home folder that does not exist is nobody's workspace
	}
	if s.roostHome = absolute(os.Getenv("ROOST_HOME"), home); s.roostHome == "" {
		if home == "" && s.Socket == "" {
			return s, errors.New("neither HOME nor ROOST_HOME is set, so there is no place for roost's files")
		}
		s.roostHome = filepath.Join(home, ".roost")
	}
	s.Home = cmp.Or(s.Home, "/")
	s.OwnRuntime = registry.Runtime(absolute(cmp.Or(o.runtimeDir, os.Getenv("ROOST_RUNTIME_DIR")), home))
	s.Runtime = cmp.Or(s.OwnRuntime, registry.Runtime(filepath.Join(s.roostHome, "channels", s.Channel)))
	s.Registry = registry.Registry{
		Dir: cmp.Or(absolute(cmp.Or(o.registryDir, os.Getenv("ROOST_REGISTRY_DIR")), home), filepath.Join(s.roostHome, "registry")),
		Now: time.Now,
	}

	s.fixed = o.workspace != ""
	if s.workspace, err = registry.Folder(cmp.Or(absolute(o.workspace, home), ".")); err != nil && s.fixed {
		return s, protocol.Refuse(protocol.NoWorkspace, "--workspace must name a folder: %v", err)
	}
	s.workspace = cmp.Or(s.workspace, "/") // a working directory that was deleted is no workspace
	return s, nil
}

// variable returns "" for one that is blank, as a client makes those that it cannot fill in.
func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// launchedLimit returns the tools of the role that this process was launched in, or nil.
func launchedLimit(context.Context) []string {
	if tools, limited := os.LookupEnv(protocol.ToolsVariable); limited {
		return strings.Split(tools, ",")
	}
	return nil
}

func (o *options) applyStorage(l *attach.Launcher) error {
	// What was given is never repeated, since it may hold a password.
	switch given := cmp.Or(o.store, variable(protocol.StoreVariable)); {
	case postgres.IsURL(given):
		if err := l.UseTeam(given); err != nil {
			return usageError{err}
		}
	case protocol.StoreKind(given).IsTeam():
		return misuse("--store and %s take %s, %s or a postgres:// URL", protocol.StoreVariable, protocol.StoreEmbedded, protocol.StoreOff)
	default:
		l.Store = protocol.StoreKind(given)
	}
	l.Isolated = o.isolated
	switch value := variable(protocol.IsolatedVariable); strings.ToLower(value) {
	case "1", "true", "yes", "on":
		l.Isolated = true
	case "", "0", "false", "no", "off":
	default:
		return misuse("%s takes 1 or 0, not %.40q", protocol.IsolatedVariable, value)
	}
	return nil
}

// absolute also expands ~, since the settings of an MCP client pass through no shell.
func absolute(path, home string) string {
	if home != "" && (path == "~" || strings.HasPrefix(path, "~/")) {
		path = home + path[1:]
	}
	if abs, err := filepath.Abs(path); err == nil && path != "" {
		return abs
	}
	return path
}

// checkChannel keeps a channel's name fit to be a folder's.
func checkChannel(name string) error {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	if len(name) > 64 || strings.Trim(name, allowed) != "" || name[0] == '.' || name[0] == '-' {
		return misuse("the channel %q must be up to 64 letters, digits, dots, dashes and underscores, and not start with a dot or a dash", name)
	}
	return nil
}

func (o *options) checkAttach() error {
	if o.attach == "" || o.attach == attach.Auto {
		if o.tokenFile != "" {
			return misuse("--token-file goes with --attach URL")
		}
		return nil
	}
	if _, err := attach.ParseURL(o.attach); err != nil {
		return usageError{err}
	}
	return nil
}
