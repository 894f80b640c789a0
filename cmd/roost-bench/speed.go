package main

import (
	"context"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/speed"
	"github.com/roost/roost/cmd/roost-bench/work"
)

func speedCommand(s *settings) *cobra.Command {
	var options speed.Options
	cmd := &cobra.Command{
		Use:     "speed",
		Short:   "Time roost, codegraph, gopls, ripgrep and zoekt on the same questions",
		Example: "  roost-bench speed --contestants roost --corpora go --measures queries,edit --trials 1",
		Args:    cobra.NoArgs,
		RunE: s.runner(func(ctx context.Context, folder *work.Folder, out io.Writer) error {
			options.Roost, options.Seed = s.roost, s.seed
			return speed.Run(ctx, folder, options, out)
		}),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Corpora, "corpora", []string{work.Django, work.Go}, "the corpora, by name or as paths of git repositories")
	flags.StringSliceVar(&options.Measures, "measures", speed.Measures(), "the measures; cold is always taken")
	flags.StringSliceVar(&options.Contestants, "contestants", speed.Contestants(), "the contestants")
	flags.StringSliceVar(&options.Beside, "beside", nil, "further corpora for roost's owner to have open in the idle measure")
	flags.IntVar(&options.Trials, "trials", 3, "the most trials of a server on a corpus")
	flags.DurationVar(&options.Budget, "budget", 45*time.Second, "start no more trials of a server on a corpus once they have taken this long")
	flags.IntVar(&options.Sizes.Symbols, "symbols", 300, "the number of symbols to ask about")
	flags.IntVar(&options.Sizes.Edits, "edits", 5, "the number of files to edit")
	flags.IntVar(&options.Sizes.Signatures, "signatures", 3, "the number of signatures to change")
	flags.IntVar(&options.Sizes.Texts, "texts", 60, "the number of text searches")
	return cmd
}
