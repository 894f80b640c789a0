package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/breaks"
	"github.com/roost/roost/cmd/roost-bench/work"
)

func checkCommand(s *settings) *cobra.Command {
	var options breaks.Options
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Break real code in seeded ways, and compare check with each language's own checker",
		Args:  cobra.NoArgs,
		RunE: s.runner(func(ctx context.Context, folder *work.Folder, out io.Writer) error {
			options.Roost, options.Seed = s.roost, s.seed
			return breaks.Run(ctx, folder, options, out)
		}),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Projects, "projects", []string{"go=github.com/yuin/goldmark@v1.7.8"},
		"each as LANGUAGE=FOLDER for a checkout with its dependencies, which is edited and put back, or as go=PATH@VERSION, typescript=NPM_PACKAGE, python=DEBIAN_PACKAGE or java=DEBIAN_SOURCE")
	flags.IntVar(&options.Cases, "cases", 100, "the number of breaks in each project")
	flags.IntVar(&options.Together, "together", 1, "how many of those are made at once, each in another file, to save runs of a slow checker")
	flags.IntVar(&options.Timed, "timed", 20, "the number of signature changes in each project that are timed")
	flags.StringVar(&options.Gopls, "gopls", "", "the gopls `binary` (default: install it)")
	flags.StringSliceVar(&options.Histories, "histories", nil, "repositories whose commits are each checked against their parent")
	flags.IntVar(&options.Commits, "commits", 100, "the number of commits in each of those")
	return cmd
}
