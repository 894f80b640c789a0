package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/attach"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/state/launch"
	child "github.com/roost/roost/state/launch/process"
	"github.com/roost/roost/tools"
)

// An exitStatus is that of another program, which roost exits with too.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func runCommand(opts *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "run AGENT [-- ARGS]",
		Short:   "Start an agent's own program in this terminal, with its identity and its bundle",
		Example: "  roost run ada\n  roost run ada -- --continue",
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash != 1 && (dash >= 0 || len(args) != 1) {
				return errors.New("name one agent, and put its program's arguments after --")
			}
			return nil
		},
		RunE: opts.action(func(cmd *cobra.Command, args []string, s settings) error {
			link := attach.NewLink(s.Config, s.workspace)
			plan, err := link.Terminal(cmd.Context(), protocol.TerminalRequest{Agent: args[0], PID: int64(os.Getpid())})
			link.Close()
			if err != nil {
				return err
			}
			defer endRun(cmd.Context(), s, plan.RunID)
			for _, notice := range plan.Notices {
				complain(cmd.ErrOrStderr(), notice)
			}
			return runInTerminal(plan, s.workspace, args[1:])
		}),
	}
	opts.bindAttach(cmd)
	cmd.ValidArgsFunction = opts.completeAgent
	return cmd
}

// runInTerminal returns when the program has ended, with its status if that is not 0.
func runInTerminal(plan protocol.TerminalPlan, dir string, args []string) error {
	store := protocol.StoreKind(child.Getenv(plan.Env, protocol.StoreVariable))
	command := child.Command{Args: slices.Concat(plan.Command, args), Dir: dir}
	command.Env = append(launch.WithoutStore(launch.Scrub((&exec.Cmd{Dir: dir}).Environ()), store), plan.Env...) // with PWD

	// The terminal's keys signal the program too, and it decides what they mean.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGQUIT)
	endings := make(chan os.Signal, 2)
	signal.Notify(endings, syscall.SIGTERM, syscall.SIGHUP)
	lock := flock.New(plan.Lock)
	defer lock.Close()
	if held, _ := lock.TryLock(); !held {
		return protocol.Refuse(protocol.LaunchFailed, "the run %s was stopped before its program started", plan.RunID)
	}
	modes, _ := term.GetState(int(os.Stdin.Fd())) // nil without a terminal
	program, err := child.StartForeground(command)
	if err != nil {
		return protocol.Refuse(protocol.LaunchFailed, "the agent's program did not start: %v; install it, or see to its entry in providers.json", err)
	}
	exited := make(chan int)
	go func() { exited <- program.Wait() }()
	for stopped := false; ; {
		select {
		case ending := <-endings:
			if ending == syscall.SIGHUP {
				program.HangUp()
			} else {
				program.Stop()
				stopped = true
			}
		case status := <-exited:
			if stopped && modes != nil {
				_ = term.Restore(int(os.Stdin.Fd()), modes) // which a killed program could not
			}
			if status != 0 {
				return exitStatus(status)
			}
			return nil
		}
	}
}

// endRun revokes the run's token now. Where that fails, the owner does it once it sees
// that this process is gone, or the next owner does.
func endRun(ctx context.Context, s settings, runID string) {
	if s.Attach == "" {
		s.Attach = attach.Auto // it is not worth starting one
	}
	stop, _ := mcpserver.Handler{Tools: tools.All()}.Tool("agent_stop")
	arguments, _ := json.Marshal(map[string]string{"run_id": runID})
	_, _ = callOwner(ctx, s, stop, arguments)
}
