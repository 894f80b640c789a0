package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/locate"
)

func trialCommand(s *settings) *cobra.Command {
	var (
		t       locate.Trial
		changes int
		lines   int
		model   string
	)
	cmd := &cobra.Command{
		Use:   "trial",
		Short: "Count the calls and bytes with which a model prepares real changes, with roost, with grep and read, or with a shell",
		PersistentPreRunE: func(*cobra.Command, []string) (err error) {
			t.Roost.Binary = s.roost
			if s.roost == "" {
				t.Roost.Binary = "roost"
			}
			t.Dir, err = filepath.Abs(t.Dir)
			return err
		},
	}
	cmd.PersistentFlags().StringVar(&t.Dir, "dir", "trial", "the trial's `folder`")
	cmd.PersistentFlags().StringVar(&model, "as", "model", "the `name` under which a model's calls are logged and scored")
	add := func(use, short string, args cobra.PositionalArgs, run func(*cobra.Command, []string) (string, error)) *cobra.Command {
		sub := &cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
			text, err := run(cmd, args)
			fmt.Fprint(cmd.OutOrStdout(), text)
			return err
		}}
		cmd.AddCommand(sub)
		return sub
	}
	add("prepare REPOSITORY...", "Draw changes into a new folder, and print their messages", cobra.MinimumNArgs(1), func(cmd *cobra.Command, args []string) (string, error) {
		return "", t.Prepare(cmd.Context(), args, changes, s.seed, cmd.OutOrStdout())
	}).Flags().IntVar(&changes, "changes", 6, "the number of changes from each repository")
	add("tools", "Print roost's instructions and tools", cobra.NoArgs, func(cmd *cobra.Command, _ []string) (string, error) {
		return t.Tools(cmd.Context())
	})
	add("call CHANGE TOOL JSON", "Call one of roost's tools", cobra.ExactArgs(3), func(cmd *cobra.Command, args []string) (string, error) {
		return t.Call(cmd.Context(), model, args[0], args[1], args[2])
	})
	add("shell CHANGE LINE", "Run a command line", cobra.ExactArgs(2), func(cmd *cobra.Command, args []string) (string, error) {
		return t.Shell(cmd.Context(), model, args[0], args[1])
	})
	grep := add("grep CHANGE ARGUMENT...", "Run ripgrep once", cobra.MinimumNArgs(2), func(cmd *cobra.Command, args []string) (string, error) {
		return t.Grep(cmd.Context(), model, args[0], args[1:], lines)
	})
	grep.Flags().IntVar(&lines, "head", 250, "the most `lines` to give")
	grep.Flags().SetInterspersed(false) // flags after the change are ripgrep's
	add("read CHANGE FILE [FROM-TO]", "Read one file, or a range of its lines", cobra.RangeArgs(2, 3), func(_ *cobra.Command, args []string) (string, error) {
		first, last := 1, 2000
		if len(args) == 3 {
			if _, err := fmt.Sscanf(args[2], "%d-%d", &first, &last); err != nil {
				return "", fmt.Errorf("%q is no range such as 10-40: %w", args[2], err)
			}
		}
		return t.Read(model, args[0], args[1], first, last)
	})
	add("answer CHANGE FILE...", "Name the files to edit", cobra.MinimumNArgs(2), func(_ *cobra.Command, args []string) (string, error) {
		return "", t.Answer(model, args[0], args[1:])
	})
	add("score", "Stop the owner, print each model's figures, and fail if roost misses a target", cobra.NoArgs, func(cmd *cobra.Command, _ []string) (string, error) {
		return "", t.Score(cmd.Context(), cmd.OutOrStdout())
	})
	return cmd
}
