package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/merges"
	"github.com/roost/roost/cmd/roost-bench/work"
)

func mergesCommand(s *settings) *cobra.Command {
	var options merges.Options
	cmd := &cobra.Command{
		Use:   "merges",
		Short: "Compare check --with with git merge on real merges, and with a merge and a build on seeded pairs",
		Args:  cobra.NoArgs,
		RunE: s.runner(func(ctx context.Context, folder *work.Folder, out io.Writer) error {
			options.Roost, options.Seed = s.roost, s.seed
			return merges.Run(ctx, folder, options, out)
		}),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Histories, "histories", nil, "repositories whose latest merges are made again")
	flags.IntVar(&options.Merges, "merges", 50, "the most merges in each of those")
	flags.StringSliceVar(&options.Projects, "projects", []string{"go=github.com/yuin/goldmark@v1.7.8", "typescript=immer@10.1.1", "python=jinja2"},
		"each as LANGUAGE=REPOSITORY, or as go=PATH@VERSION, typescript=NPM_PACKAGE or python=DEBIAN_PACKAGE")
	flags.IntVar(&options.Pairs, "pairs", 20, "the number of pairs that break the build in each project; as many others are tried")
	return cmd
}
