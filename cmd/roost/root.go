package main

import (
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/roost/roost/server/attach"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/tools"
)

// role is the flags that say which kind of process `roost` is to be.
type role struct {
	serve, stdio, readOnly, autoStarted bool
	port                                int
	tools                               string
}

func rootCommand(commandLine []string) *cobra.Command {
	var (
		opts options
		role role
	)
	declared := tools.All()
	root := &cobra.Command{
		Use:   "roost",
		Short: "An always-fresh code graph that many coding agents share",
		Long: `roost is an always-fresh code graph that many coding agents share.

Launched by an MCP client, it speaks MCP on stdio and relays to an owner, the process
that holds the graph. It finds that owner, or starts it and declares this repository.
Each tool is also a subcommand.

It exits with 0 on success, 1 on a refusal or a failure, and 2 on a mistake in the command.`,
		Example: `  roost install
  roost trace DB.Close --relation callers
  roost --serve --port 4242
  roost --attach auto`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PreRunE:       func(*cobra.Command, []string) error { return attach.ReceiveEnvironment() },
		RunE: opts.action(func(cmd *cobra.Command, _ []string, s settings) error {
			if err := role.check(cmd); err != nil {
				return err
			}
			f := mcpserver.Handler{Version: cmd.Version, Tools: declared, ListAll: role.tools == "all", Limit: launchedLimit}
			switch {
			case role.serve || role.stdio:
				return own(cmd, s, f, role)
			case s.Attach == "" && term.IsTerminal(int(os.Stdin.Fd())):
				return cmd.Help()
			default:
				return bridge(cmd.Context(), s, f)
			}
		}),
	}
	root.SetVersionTemplate("roost {{.Version}}\n")
	opts.bind(root)
	opts.bindAttach(root)
	role.bind(root)
	completeRootFlags(root)

	addTools(root, declared, &opts, commandLine)
	root.AddCommand(lspCommand(&opts, declared), runCommand(&opts), confirmCommand(&opts), uiCommand(&opts), stopCommand(&opts), restartCommand(&opts), storeCommand(&opts), versionCommand(&opts))
	root.AddCommand(hookCommand(&opts, declared), installCommand(&opts), uninstallCommand(&opts), doctorCommand(&opts), completionCommand())
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"}) // it was just added
	help.Example = "  roost help trace"
	return root
}

func (r *role) bind(root *cobra.Command) {
	flags := root.Flags()
	flags.BoolVar(&r.serve, "serve", false, "be an owner in the foreground, with MCP at /mcp, and declare the workspace")
	flags.BoolVar(&r.stdio, "stdio", false, "be an owner for one client on stdio, with no port and a runtime root of its own")
	flags.IntVar(&r.port, "port", 0, "the port `N` of 127.0.0.1 for --serve (a free one)")
	flags.BoolVar(&r.readOnly, "read-only", false, "with --serve or --stdio: refuse the tools that write, and use a runtime root of its own")
	flags.StringVar(&r.tools, "tools", "everyday", "the `SET` of tools to list: everyday or all")
	flags.BoolVar(&r.autoStarted, "auto-started", false, "the owner was started by roost")
	flags.Lookup("auto-started").Hidden = true
}

func (r *role) check(cmd *cobra.Command) error {
	owns := r.serve || r.stdio
	switch given := cmd.Flags().Changed; {
	case r.serve && r.stdio, owns && given("attach"):
		return misuse("give only one of --serve, --stdio and --attach")
	case given("port") && !r.serve:
		return misuse("--port goes with --serve")
	case r.port < 0 || r.port > 65535:
		return misuse("--port must be from 0 to 65535, not %d", r.port)
	case r.readOnly && !owns:
		return misuse("--read-only goes with --serve or --stdio")
	case r.tools != "everyday" && r.tools != "all":
		return misuse("--tools takes everyday or all, not %q", r.tools)
	}
	return nil
}
