package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/scale"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/cmd/roost-bench/worktrees"
)

func scaleCommand(s *settings) *cobra.Command {
	var options scale.Options
	cmd := &cobra.Command{
		Use:   "scale",
		Short: "Index and reopen ever larger checkouts, up to Linux",
		Args:  cobra.NoArgs,
		RunE: s.runner(func(ctx context.Context, folder *work.Folder, out io.Writer) error {
			options.Roost = s.roost
			return scale.Run(ctx, folder, options, out)
		}),
	}
	usual := []string{work.Django, work.Go, work.Linux}
	cmd.Flags().StringSliceVar(&options.Corpora, "corpora", usual, "the corpora; a git repository is PATH=FUNCTION, with a function to ask about")
	return cmd
}

func loadCommand(s *settings) *cobra.Command {
	var options worktrees.Options
	cmd := &cobra.Command{
		Use:   "load",
		Short: "Have two clients in each of many worktrees edit and ask at once",
		Args:  cobra.NoArgs,
		RunE: s.runner(func(ctx context.Context, folder *work.Folder, out io.Writer) error {
			options.Roost, options.Seed = s.roost, s.seed
			return worktrees.Load(ctx, folder, options, out)
		}),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Corpora, "corpora", []string{work.Django, work.Go}, "the corpora, or paths of git repositories")
	flags.IntVar(&options.Worktrees, "worktrees", 16, "the number of worktrees")
	return cmd
}
