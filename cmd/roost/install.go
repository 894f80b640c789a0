package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/attach"
	"github.com/roost/roost/server/install"
	"github.com/roost/roost/state/infra/registry"
)

func installCommand(opts *options) *cobra.Command {
	var noHooks bool
	add := func(in install.Installer, ctx context.Context, names []string) ([]install.Change, error) {
		in.NoHooks = noHooks
		return addEntries(in, ctx, names)
	}
	cmd := setupCommand(opts, add, &cobra.Command{
		Use:   "install [CLIENT...] [-- FLAGS]",
		Short: "Add roost to the configuration of MCP clients",
		Long: `Add roost to the configuration of the named clients, or else of all that are present.
Claude Code, Codex and Gemini CLI also get roost's hooks, which tell an agent what its edits broke.
Nothing but roost's own entries change. FLAGS are for roost when a client starts it.`,
		Example: "  roost install\n  roost install claude vscode --project --dry-run\n  roost install codex -- --channel dev",
	})
	cmd.Flags().BoolVar(&noHooks, "no-hooks", false, "set up the server alone, and take out roost's hooks if they are there")
	return cmd
}

func uninstallCommand(opts *options) *cobra.Command {
	return setupCommand(opts, install.Installer.Uninstall, &cobra.Command{
		Use:   "uninstall [CLIENT...]",
		Short: "Take roost out of the configuration of MCP clients",
		Long: `Take roost out of the configuration of the named clients, or else of all.
A file that nobody has edited since is again as it was. Notes and agents are kept.`,
		Example: "  roost uninstall\n  roost uninstall cursor --project",
	})
}

func addEntries(in install.Installer, ctx context.Context, names []string) ([]install.Change, error) {
	if in.Project == "" && strings.Contains(in.Program, "/go-build") && !in.OnPath() {
		return nil, protocol.Refuse(protocol.NotFound, "`go run` keeps no program for a client to start; run `go install ./cmd/roost`, and then `roost install`")
	}
	return in.Install(ctx, names)
}

func setupCommand(opts *options, do func(install.Installer, context.Context, []string) ([]install.Change, error), cmd *cobra.Command) *cobra.Command {
	var project, dryRun bool
	cmd.Flags().BoolVar(&project, "project", false, "edit this repository's configuration, and not your own")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show the diff, and change nothing")
	cmd.ValidArgsFunction = func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return install.Names(), cobra.ShellCompDirectiveNoFileComp
	}
	cmd.SetUsageFunc(func(cmd *cobra.Command) error {
		fmt.Fprintf(cmd.OutOrStderr(), "Clients: %s\n\n", strings.Join(install.Names(), ", "))
		return cmd.Root().UsageFunc()(cmd)
	})
	cmd.RunE = opts.action(func(cmd *cobra.Command, names []string, s settings) error {
		for _, flag := range []string{"channel", "store", "isolated", "runtime-dir", "registry-dir"} {
			if cmd.Flags().Changed(flag) {
				return misuse("--%s would not reach the clients; give it after --, as in `roost install -- --channel dev`", flag)
			}
		}
		in := s.installer()
		in.DryRun = dryRun
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			names, in.Args = names[:dash], names[dash:]
		}
		if err := checkStoreFlag(in.Args); err != nil {
			return err
		}
		if project {
			in.Project = registry.Around(s.workspace, s.Home).Root
		}
		switch {
		case project && registry.TooBroad(in.Project, s.Home):
			return report(cmd, s.Format, nil, "", protocol.Refuse(protocol.NoWorkspace, "%s is no project; run this in one, or leave out --project", in.Project))
		case !project && s.Home == "/":
			return report(cmd, s.Format, nil, "", protocol.Refuse(protocol.NotFound, "HOME names no folder, so the clients' files cannot be found; set it"))
		}
		changes, err := do(in, cmd.Context(), names)
		if err != nil && protocol.AsRefusal(err).Code == protocol.BadArgument {
			return misuse("%s", protocol.AsRefusal(err).Message)
		} else if err != nil {
			return report(cmd, s.Format, nil, "", err)
		}
		return showChanges(cmd, s.Format, changes, dryRun)
	})
	return cmd
}

// checkStoreFlag keeps a password out of the clients' files, which get shared and committed.
func checkStoreFlag(flags []string) error {
	for i, flag := range flags {
		value, isStore := strings.CutPrefix(flag, "--store=")
		if !isStore && (i == 0 || flags[i-1] != "--store") {
			continue
		}
		var asked attach.Launcher
		if err := (&options{store: value}).applyStorage(&asked); err != nil {
			return err
		} else if asked.Database.HasPassword() {
			return misuse("the password in --store would be written to the clients' files; put it in ~/.pgpass, and give --store %s", asked.Store)
		}
	}
	return nil
}

func (s settings) installer() install.Installer {
	return install.Installer{Machine: install.Machine{OS: runtime.GOOS, Home: s.Home, Getenv: os.Getenv}, RoostHome: s.roostHome, Program: s.Program}
}

func showChanges(cmd *cobra.Command, format protocol.Format, changes []install.Change, dryRun bool) (failed error) {
	var rows []string
	show := func(c install.Change, text string) {
		if c.Action == install.Failed {
			failed = fmt.Errorf("%s: %s was left alone, since %s", c.Client, c.File, c.Error)
			complain(cmd.ErrOrStderr(), failed.Error())
			return
		}
		rows = append(rows, strings.TrimSuffix(fmt.Sprintf("%s: %s\n%s", c.Client, text, c.Diff), "\n"))
	}
	for _, c := range changes {
		if show(c, changeText(c)); c.Hooks != nil {
			show(*c.Hooks, hooksText(*c.Hooks))
		}
	}
	if len(changes) == 0 {
		rows = append(rows, "no client has a configuration file")
	} else if dryRun {
		rows = append(rows, "this was a dry run, and nothing was changed")
	}
	if len(rows) > 0 || format == protocol.JSON {
		if err := report(cmd, format, map[string][]install.Change{"changes": changes}, strings.Join(rows, "\n"), nil); err != nil {
			return err
		}
	}
	if failed != nil {
		return errReported
	}
	return nil
}

func changeText(c install.Change) string {
	return fmt.Sprintf(map[install.Action]string{
		install.Added:     "added roost to %s",
		install.Updated:   "updated roost's entry in %s",
		install.Unchanged: "nothing to change in %s",
		install.Kept:      "kept your own command for roost in %s",
		install.Removed:   "removed roost from %s",
		install.Restored:  "put back the entry that %s had before; uninstall again to remove that too",
		install.Copied:    "copied this program to %s, which outlasts npm's folders",
	}[c.Action], c.File)
}

func hooksText(c install.Change) string {
	text := fmt.Sprintf(map[install.Action]string{
		install.Added:     "added hooks to %s",
		install.Updated:   "updated the hooks in %s",
		install.Unchanged: "the hooks are already in %s",
		install.Kept:      "kept your own hooks for roost in %s",
		install.Removed:   "removed the hooks from %s",
		install.Restored:  "put back the hooks that %s had before; uninstall again to remove those too",
	}[c.Action], c.File)
	if c.Client == "codex" && (c.Action == install.Added || c.Action == install.Updated) {
		text += "; Codex skips them until you trust them, with /hooks"
	}
	return text
}
