package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
)

func allCommand(*settings) *cobra.Command {
	names := []string{"speed", "lsp", "indexing", "load", "peers", "hooks", "notes", "team", "agents", "runs", "sync", "orgs", "locate", "scale", "growth"}
	cmd := &cobra.Command{
		Use:   "all",
		Short: "Run every benchmark that has a ratio or a time to meet, on one build",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (failures error) {
			known := cmd.Root().Commands()
			for _, name := range names {
				i := slices.IndexFunc(known, func(c *cobra.Command) bool { return c.Name() == name && c != cmd })
				if i < 0 || known[i].RunE == nil {
					return fmt.Errorf("there is no benchmark %q", name)
				}
				fmt.Fprintf(cmd.OutOrStdout(), "\n## %s\n\n", name)
				known[i].SetContext(cmd.Context())
				if err := known[i].RunE(known[i], nil); err != nil {
					cmd.PrintErrf("%s: %v\n", name, err)
					failures = errors.Join(failures, fmt.Errorf("%s failed", name))
				}
				if err := cmd.Context().Err(); err != nil {
					return err
				}
			}
			return failures
		},
	}
	cmd.Flags().StringSliceVar(&names, "benchmarks", names, "which to run, in order, each with its usual flags")
	return cmd
}
