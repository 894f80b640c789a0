package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/deletion"
	"github.com/roost/roost/cmd/roost-bench/work"
)

func unusedCommand(s *settings) *cobra.Command {
	var options deletion.Options
	cmd := &cobra.Command{
		Use:   "unused",
		Short: "Compare unused with deadcode, delete all that it lists, and ask the language's checker whether that added an error",
		Args:  cobra.NoArgs,
		RunE: s.runner(func(ctx context.Context, folder *work.Folder, out io.Writer) error {
			options.Roost = s.roost
			return deletion.Run(ctx, folder, options, out)
		}),
	}
	cmd.Flags().StringSliceVar(&options.Projects, "projects",
		[]string{
			"go=github.com/sirupsen/logrus@v1.9.3", "go=github.com/spf13/pflag@v1.0.6", "go=github.com/go-chi/chi/v5@v5.2.1", "go=github.com/BurntSushi/toml@v1.5.0",
			"go=github.com/charmbracelet/bubbletea@v1.3.4", "go=github.com/spf13/afero@v1.14.0", "go=github.com/gin-gonic/gin@v1.10.1", "go=go.etcd.io/bbolt@v1.4.3",
			"go=github.com/yuin/goldmark@v1.7.8", "go=github.com/junegunn/fzf@v0.65.2",
			"typescript=zod@4.1.12", "typescript=mobx@6.13.7", "typescript=@tanstack/query-core@5.80.7", "typescript=rxjs@7.8.2",
		},
		"each as LANGUAGE=NAME, where the name is that of a Go module or an npm package, or the absolute path of a git repository")
	return cmd
}
