package main

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/roost/roost/server/lsp"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/tools"
)

func lspCommand(opts *options, declared []tools.Tool) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Be an editor's language server",
		Long: `Speak the Language Server Protocol on stdio, for an editor that launches this command.

It finds or starts the owner of each workspace folder, so the editor shares one index with
the agents. It exits with 0 after the editor's shutdown request, and with 1 without one.`,
		Example: "  roost lsp",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// Not through opts.action, which would print a refusal where the editor reads.
			s, err := opts.settings()
			if err == nil {
				err = serveEditor(cmd, s, declared)
			}
			if err != nil {
				return failure{err}
			}
			return nil
		},
	}
	opts.bindAttach(cmd)
	cmd.Flags().Bool("stdio", true, "speak on stdio, as it does anyway; some editors add this flag")
	return cmd
}

func serveEditor(cmd *cobra.Command, s settings, declared []tools.Tool) error {
	// Like a bridge it only moves bytes, and on one thread no message waits for another to wake.
	runtime.GOMAXPROCS(1)
	editor, restore := s.client()
	defer restore()
	f := mcpserver.Handler{Version: cmd.Root().Version, Tools: declared, Trust: s.Credentials.Claim()}
	return lsp.Serve(cmd.Context(), lsp.Config{Handler: f, Attach: s.Config, Dir: s.workspace, Fixed: s.fixed}, editor.In, editor.Out)
}
