package main

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/soak"
	"github.com/roost/roost/cmd/roost-bench/work"
)

func soakCommand(s *settings) *cobra.Command {
	var options soak.Options
	run := s.runnerIn(work.Share, func(ctx context.Context, folder *work.Folder, out io.Writer) error {
		options.Roost, options.Seed = s.roost, s.seed
		return soak.Run(ctx, folder, options, out)
	})
	cmd := &cobra.Command{
		Use:   "soak",
		Short: "Work through one fault after another, and fail if anything is wrong, lost or left behind",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if options.InNamespace {
				return run(cmd, args)
			}
			again := process.InNamespace(cmd.Context(), append(os.Args[1:], "--enclosed")...)
			again.Stdout, again.Stderr = cmd.OutOrStdout(), cmd.ErrOrStderr()
			if err := again.Start(); err != nil {
				cmd.PrintErrln("no mount namespace can be had, so the disk will not be filled:", err)
				return run(cmd, args)
			}
			cmd.SilenceErrors = true // it gives its own reasons
			return again.Wait()
		},
	}
	flags := cmd.Flags()
	flags.DurationVar(&options.Duration, "duration", 20*time.Minute, "how long to work; the pauses and the number of faults follow from it")
	flags.BoolVar(&options.InNamespace, "enclosed", false, "this process has a mount namespace of its own")
	flags.Lookup("enclosed").Hidden = true
	return cmd
}
