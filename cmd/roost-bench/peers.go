package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/cmd/roost-bench/worktrees"
)

func peersCommand(s *settings) *cobra.Command {
	var options worktrees.Options
	cmd := &cobra.Command{
		Use:   "peers",
		Short: "Time peers over many active worktrees, beside a text search",
		Args:  cobra.NoArgs,
		RunE: s.runner(func(ctx context.Context, folder *work.Folder, out io.Writer) error {
			options.Roost, options.Seed = s.roost, s.seed
			return worktrees.Run(ctx, folder, options, out)
		}),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Corpora, "corpora", []string{work.Django, work.Go}, "the corpora, or paths of git repositories")
	flags.IntVar(&options.Worktrees, "worktrees", 20, "the number of worktrees, each with a client and changes")
	return cmd
}
