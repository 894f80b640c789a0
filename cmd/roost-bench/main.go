// Command roost-bench measures roost's speed and accuracy beside its peers. It works from
// outside, through the interfaces that agents and editors use. Reports go to standard
// output as Markdown, and progress to standard error.
package main

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/work"
)

func main() {
	// A closed pipe must end the run like an interrupt, with the daemons stopped.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	err := rootCommand().ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}

// settings are the flags that every benchmark takes.
type settings struct {
	work, roost string
	seed        uint64
	verbose     bool
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{Use: "roost-bench", Short: "Measure roost beside its peers", SilenceUsage: true}
	root.CompletionOptions.DisableDefaultCmd = true
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	var s settings
	flags := root.PersistentFlags()
	flags.StringVar(&s.work, "work", filepath.Join(cache, "roost-bench"), "the `folder` for peers, corpora and scratch files")
	flags.StringVar(&s.roost, "roost", "", "the roost `binary` to measure (default: build this module's)")
	flags.Uint64Var(&s.seed, "seed", 1, "the seed of every sample")
	flags.BoolVarP(&s.verbose, "verbose", "v", false, "log every trial's figures and every wrong answer")
	for _, command := range []func(*settings) *cobra.Command{
		allCommand,
		speedCommand,
		scaleCommand,
		growthCommand,
		replayCommand,
		loadCommand,
		soakCommand,
		toolsCommand,
		hooksCommand,
		goplsCommand,
		lspCommand,
		accuracyCommand,
		coverageCommand,
		indexingCommand,
		locateCommand,
		trialCommand,
		agentsCommand,
		runsCommand,
		notesCommand,
		syncCommand,
		impactCommand,
		checkCommand,
		mergesCommand,
		renameCommand,
		routesCommand,
		unusedCommand,
		peersCommand,
		orgsCommand,
		teamCommand,
	} {
		root.AddCommand(command(&s))
	}
	return root
}

// runner makes a command's action of a benchmark. It fails if a target is missed, and no process outlives it.
func (s *settings) runner(benchmark func(context.Context, *work.Folder, io.Writer) error) func(*cobra.Command, []string) error {
	return s.runnerIn(work.Open, benchmark)
}

func (s *settings) runnerIn(
	open func(context.Context, string, *slog.Logger) (*work.Folder, error),
	benchmark func(context.Context, *work.Folder, io.Writer) error,
) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) (err error) {
		if err := process.AdoptOrphans(); err != nil {
			return err
		}
		level := slog.LevelInfo
		if s.verbose {
			level = slog.LevelDebug
		}
		log := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level}))
		folder, err := open(cmd.Context(), s.work, log)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, folder.Targets.Err(), process.StopAll(), folder.Close()) }()
		return benchmark(cmd.Context(), folder, cmd.OutOrStdout())
	}
}
