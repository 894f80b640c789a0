package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/attach"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/server/owner"
	"github.com/roost/roost/state/infra/bug"
	"github.com/roost/roost/state/infra/registry"
)

// own runs an owner until it is told to end.
func own(cmd *cobra.Command, s settings, f mcpserver.Handler, r role) (err error) {
	ballast, untune := tuneOwner()
	defer untune()
	if s.Launcher, err = s.OrJoined(); err != nil {
		return err
	}
	log := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	bug.LogTo(log)
	cfg := owner.Config{
		MCP: f, Registry: s.Registry, Channel: s.Channel, Runtime: s.Runtime, Home: s.Home, RoostHome: s.roostHome,
		HTTP: r.serve, Port: r.port, Format: s.Format, ReadOnly: r.readOnly, Storage: s.Storage, Database: s.Database,
		AutoStarted: r.autoStarted, Program: s.Program, BuiltAt: attach.BuiltAt(s.Program), Ballast: ballast, Watch: s.watch, Log: log,
	}
	if (r.stdio || r.readOnly) && s.OwnRuntime == "" {
		// An owner that nobody can discover must not occupy the channel's place.
		cfg.Runtime, cfg.Private = registry.Runtime(filepath.Join(s.roostHome, "private")), true
	}
	if r.serve && !r.autoStarted {
		cfg.Workspace = s.workspace
	}

	// Whoever started the owner may be gone by the time that it prints.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	restart := make(chan os.Signal, 1)
	signal.Notify(restart, attach.RestartSignal)
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM, attach.RestartSignal}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), endings...)
	defer stop()

	o, err := owner.Start(ctx, cfg)
	if err != nil {
		return err
	}
	if r.stdio {
		client, restore := s.client()
		defer restore()
		return errors.Join(o.ServeClient(client, s.Credentials), o.Close())
	}

	self := o.Instance()
	log.Info("the owner is ready", "pid", self.PID, "version", self.Version, "runtime_root", self.RuntimeRoot, "workspace", self.WorkspaceRoot)
	fmt.Fprintf(cmd.OutOrStdout(), "serving MCP at %s%s with the bearer token in %s\n",
		self.BaseURL(), protocol.MCPPath, protocol.Printable(registry.Runtime(self.RuntimeRoot).TokenFile()))
	log.Info("the owner is ending", "reason", o.Wait())
	if err := o.Close(); err != nil || len(restart) == 0 {
		return err
	}
	return syscall.Exec(s.Program, os.Args, os.Environ())
}
