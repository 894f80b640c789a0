package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/hooks"
	"github.com/roost/roost/cmd/roost-bench/work"
)

func hooksCommand(s *settings) *cobra.Command {
	var options hooks.Options
	cmd := &cobra.Command{
		Use:   "hooks",
		Short: "Time a hook after each step of an agent, beside a bare launch of roost",
		Args:  cobra.NoArgs,
		RunE: s.runner(func(ctx context.Context, folder *work.Folder, out io.Writer) error {
			options.Roost = s.roost
			return hooks.Run(ctx, folder, options, out)
		}),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Corpora, "corpora", []string{work.Django}, "the corpora; a git repository is PATH=FUNCTION, with a function that has callers")
	flags.IntVar(&options.Rounds, "rounds", 50, "how often each step is timed")
	return cmd
}
