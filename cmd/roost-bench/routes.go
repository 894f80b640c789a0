package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/routing"
	"github.com/roost/roost/cmd/roost-bench/work"
)

func routesCommand(s *settings) *cobra.Command {
	var options routing.Options
	cmd := &cobra.Command{
		Use:   "routes TRUTH=REPOSITORY...",
		Short: "Compare routes and requests with a framework's own, or with labels, beside codegraph",
		Long: "TRUTH is django, rails or laravel, to ask the installed framework, or the name of some labels in cmd/roost-bench/routing/labels. " +
			"Several are joined with +.",
		Args:   cobra.MinimumNArgs(1),
		PreRun: func(_ *cobra.Command, args []string) { options.Applications = args },
		RunE: s.runnerIn(work.Share, func(ctx context.Context, folder *work.Folder, out io.Writer) error {
			options.Roost = s.roost
			return routing.Run(ctx, folder, options, out)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Python, "python", "python3", "an `interpreter` that has Django")
	flags.BoolVar(&options.RoostOnly, "roost-only", false, "leave codegraph out")
	flags.BoolVar(&options.Faults, "faults", false, "list roost's misses and errors")
	return cmd
}
