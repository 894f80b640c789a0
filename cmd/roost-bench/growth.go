package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/growth"
	"github.com/roost/roost/cmd/roost-bench/work"
)

func growthCommand(s *settings) *cobra.Command {
	var options growth.Options
	cmd := &cobra.Command{
		Use:   "growth",
		Short: "Index generated code at two sizes, and fail if ten times the size costs over 15 times the CPU",
		Args:  cobra.NoArgs,
		RunE: s.runnerIn(work.Share, func(ctx context.Context, folder *work.Folder, out io.Writer) error {
			options.Roost = s.roost
			return growth.Run(ctx, folder, options, out)
		}),
	}
	cmd.Flags().StringSliceVar(&options.Shapes, "shapes", []string{"*"}, "the `patterns` of the shapes to run, such as 'csharp-*'")
	return cmd
}
