package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/attach"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/state/hook"
	"github.com/roost/roost/state/infra/bug"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/tools"
)

const (
	// ownerTimeout is how long a hook waits for an owner that is late, and hookTimeout for its
	// answer. The owner keeps to shorter limits, so the second is for one that hangs.
	ownerTimeout = time.Second
	hookTimeout  = 6 * time.Second
	// largestEvent allows for an event that quotes a whole file, before and after an edit.
	largestEvent = 64 << 20
)

func hookCommand(opts *options, declared []tools.Tool) *cobra.Command {
	var verbose bool
	cmd := &cobra.Command{
		Use:   "hook CLIENT",
		Short: "Answer one hook event of claude, codex or gemini",
		Long: `Read one hook event of claude, codex or gemini on stdin, and answer in that client's form
with what its agent has not been told yet: problems, overlaps, messages and notes.

roost install sets it up. It always exits with 0, and says nothing if anything fails.`,
		Example:   `  echo '{"hook_event_name": "SessionStart", "session_id": "1"}' | roost hook claude`,
		ValidArgs: []string{"claude", "codex", "gemini"},
		// It is given the flags of the client's server, of which some mean nothing here.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		Run: func(cmd *cobra.Command, args []string) {
			if len(args) == 0 || term.IsTerminal(int(os.Stdin.Fd())) {
				_ = cmd.Help() // there is nobody else to tell
				return
			}
			err := bug.Guard(func() error { return answerHook(cmd, opts, mcpserver.Handler{Tools: declared}, args[0]) })
			if err != nil && verbose {
				complain(cmd.ErrOrStderr(), err.Error())
			}
		},
	}
	// A client takes the exit code of a mistake, 2, as a refusal of what its agent did.
	cmd.SetFlagErrorFunc(func(*cobra.Command, error) error { return nil })
	opts.bindAttach(cmd)
	cmd.Flags().BoolVar(&verbose, "verbose", false, "say on stderr why there is no answer")
	return cmd
}

func answerHook(cmd *cobra.Command, opts *options, h mcpserver.Handler, name string) error {
	// Like a bridge it only moves bytes, and on one thread no message waits for another to wake.
	runtime.GOMAXPROCS(1)
	data, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), largestEvent))
	if err != nil {
		return err
	}
	client, ok := hook.Find(name)
	if !ok {
		return misuse("there is no client %.80q; the clients with hooks are claude, codex and gemini", name)
	}
	event, ok := client.Parse(data)
	if !ok {
		return errors.New("the input is no event that roost answers")
	}
	// The owner is found as the client's server finds it, and not by a folder that the agent's
	// shell has moved to, which would then be indexed.
	opts.workspace, opts.json = cmp.Or(opts.workspace, variable(client.ProjectVariable), event.Dir), false
	s, err := opts.settings()
	if err != nil {
		return err
	}
	if s.OwnerTimeout = ownerTimeout; s.Credentials.Run != "" || registry.TooBroad(s.workspace, s.Home) {
		s.Attach = cmp.Or(s.Attach, attach.Auto) // a run ends with its owner, and a home folder needs none
	}

	tool, _ := h.Tool(protocol.SessionNewsTool) // it is declared
	arguments, err := json.Marshal(map[string]any{"session": event.Session, "after": event.Step, "paths": event.Paths, "workspace": event.Dir})
	if err != nil {
		return err
	}
	// The tool takes the session's news itself, within its budget.
	call := mcpserver.NewCall(tool, arguments, mcpserver.KeepNews)
	call.Client = client.Name
	ctx, cancel := context.WithTimeout(cmd.Context(), hookTimeout)
	defer cancel()
	link := attach.NewLink(s.Config, s.workspace)
	defer link.Close()
	reply, err := link.Call(ctx, call, func([]byte) {})
	if err != nil {
		return err
	}
	outcome, err := mcpserver.ReadReply(reply)
	switch {
	case err != nil || outcome.Text == "":
		return err
	case outcome.Refused:
		return errors.New(outcome.Text)
	}
	_, err = cmd.OutOrStdout().Write(event.Answer(outcome.Text))
	return err
}
