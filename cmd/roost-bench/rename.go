package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/renames"
	"github.com/roost/roost/cmd/roost-bench/work"
)

func renameCommand(s *settings) *cobra.Command {
	var options renames.Options
	cmd := &cobra.Command{
		Use:   "rename",
		Short: "Rename seeded definitions, and ask each language's own checker whether that added an error",
		Args:  cobra.NoArgs,
		RunE: s.runner(func(ctx context.Context, folder *work.Folder, out io.Writer) error {
			options.Roost, options.Seed = s.roost, s.seed
			return renames.Run(ctx, folder, options, out)
		}),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Projects, "projects",
		[]string{"go=github.com/yuin/goldmark@v1.7.8", "typescript=rxjs@7.8.2", "python=jinja2", "java=libcommons-codec-java"},
		"each as LANGUAGE=NAME, where the name is that of a Go module, an npm package, Debian's python3-NAME or a Debian source package")
	flags.IntVar(&options.Cases, "cases", 200, "the number of renames in each")
	return cmd
}
