package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/attach"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/tools"
)

// refuseAgent keeps an agent from a deed that touches every other.
func refuseAgent(s settings, deed string) error {
	if s.Credentials.Claim() == protocol.AsUser {
		return nil
	}
	return protocol.Refuse(protocol.Forbidden, "an agent may not %s; ask the user to", deed)
}

// mayEndOwner refuses an agent and, without --force, whoever would cut a run's turn short.
func mayEndOwner(cmd *cobra.Command, s settings) error {
	if err := refuseAgent(s, "stop or restart the owner"); err != nil {
		return err
	}
	owner, running := s.Registry.Holder(s.Runtime)
	if force, _ := cmd.Flags().GetBool("force"); force || !running {
		return nil
	}
	if lock, none := s.Runtime.WithoutRuns(); none {
		lock.Release()
		return nil
	}
	busy, err := runsInTurn(cmd.Context(), s, owner.BaseURL())
	switch {
	case err != nil:
		return protocol.Refuse(protocol.Conflict, "the owner, pid %d, has headless runs, and does not say whether one is in a turn; `%s --force` ends them", owner.PID, cmd.CommandPath())
	case len(busy) > 0:
		return protocol.Refuse(protocol.Conflict, "these runs are in a turn, and would end with the owner: %s; wait with `roost agent output RUN --wait-s 600`, or end them with `%s --force`",
			strings.Join(busy, ", "), cmd.CommandPath())
	}
	return nil
}

// runsInTurn names the headless runs of the owner at a URL that have a turn to finish.
func runsInTurn(ctx context.Context, s settings, url string) (names []string, err error) {
	if url == "" {
		return nil, errors.New("it has no port")
	}
	ctx, cancel := context.WithTimeout(ctx, attach.OwnerTimeout)
	defer cancel()
	// A restart may be what changes the store, so the owner's need not match.
	s.Attach, s.Format, s.Storage = url, protocol.JSON, protocol.Storage{}
	list, _ := mcpserver.Handler{Tools: tools.All()}.Tool("agent_runs")
	outcome, err := callOwner(ctx, s, list, json.RawMessage(`{"limit": 10000, "brief": true}`))
	if err == nil && outcome.Refused { // as by the owner of an earlier release, which is always brief
		outcome, err = callOwner(ctx, s, list, json.RawMessage(`{"limit": 10000}`))
	}
	if err != nil || outcome.Refused {
		return nil, cmp.Or(err, errors.New(outcome.Text))
	}
	var all protocol.Runs
	err = json.Unmarshal(outcome.Structured, &all)
	for _, run := range all.Runs {
		if run.State == protocol.Running && !run.Terminal {
			names = append(names, fmt.Sprintf("%s (%s)", run.ID, cmp.Or(run.Agent, run.Provider)))
		}
	}
	return names, err
}

func withForce(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Bool("force", false, "also while a headless run is in a turn, which ends with the owner")
	return cmd
}

func stopCommand(opts *options) *cobra.Command {
	return withForce(&cobra.Command{
		Use:     "stop",
		Short:   "End the channel's owner, and return when it is gone",
		Example: "  roost stop",
		Args:    cobra.NoArgs,
		RunE: opts.action(func(cmd *cobra.Command, _ []string, s settings) error {
			type stopped struct {
				Stopped bool  `json:"stopped"`
				PID     int64 `json:"pid,omitempty"`
			}
			if err := mayEndOwner(cmd, s); err != nil {
				return report(cmd, s.Format, nil, "", err)
			}
			entry, err := s.Stop(cmd.Context())
			if errors.Is(err, attach.ErrNotRunning) {
				return report(cmd, s.Format, stopped{}, fmt.Sprintf("no owner is running on %s", s.Runtime), nil)
			}
			return report(cmd, s.Format, stopped{true, entry.PID}, fmt.Sprintf("stopped the owner, pid %d", entry.PID), err)
		}),
	})
}

func restartCommand(opts *options) *cobra.Command {
	return withForce(&cobra.Command{
		Use:     "restart",
		Short:   "Replace the channel's owner, and return when the new one is ready",
		Example: "  roost restart",
		Args:    cobra.NoArgs,
		RunE: opts.action(func(cmd *cobra.Command, _ []string, s settings) error {
			type started struct {
				PID     int64  `json:"pid"`
				BaseURL string `json:"base_url"`
			}
			if err := mayEndOwner(cmd, s); err != nil {
				return report(cmd, s.Format, nil, "", err)
			}
			entry, err := s.Restart(cmd.Context())
			return report(cmd, s.Format, started{entry.PID, entry.BaseURL()}, fmt.Sprintf("the owner is at %s, pid %d", entry.BaseURL(), entry.PID), err)
		}),
	})
}
