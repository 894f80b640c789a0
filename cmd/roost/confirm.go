package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/attach"
	"github.com/roost/roost/state/approval"
	"github.com/roost/roost/tools"
)

func confirmCommand(opts *options) *cobra.Command {
	return &cobra.Command{
		Use:   "confirm [ID]",
		Short: "Approve or decline a pending release, adoption, credential binding or teammate's change to a bundle",
		Long: `Show a pending request and ask y/n. With no ID, do so for each, oldest first.
An answer spends the request. Only a person can give one, so this needs a terminal.`,
		Example: "  roost confirm\n  roost confirm req_3x7k2mfa4dnq",
		Args:    cobra.MaximumNArgs(1),
		RunE: opts.action(func(cmd *cobra.Command, args []string, s settings) error {
			if err := needPerson(cmd, s); err != nil {
				return err
			}
			if !term.IsTerminal(int(os.Stdin.Fd())) {
				return protocol.Refuse(protocol.Forbidden, "roost confirm asks a person, and standard input is not a terminal; run it in one")
			}
			secret, err := approval.Secret(s.roostHome)
			if err != nil {
				return err
			}
			link := attach.NewLink(s.Config, s.workspace)
			defer link.Close()
			c := confirmer{cmd, s.Format, bufio.NewReader(os.Stdin), func(ctx context.Context, d protocol.Decision) (protocol.Ruling, error) {
				return link.Decide(ctx, secret, d)
			}}
			return c.review(strings.Join(args, ""))
		}),
	}
}

// needPerson keeps an agent from a command that shows the host secret.
func needPerson(cmd *cobra.Command, s settings) error {
	if s.Credentials.Claim() == protocol.AsUser && s.Socket == "" {
		return nil
	}
	return protocol.Refuse(protocol.Forbidden, "%s is for a person, and this process was launched as an agent; ask the user to run it", cmd.CommandPath())
}

// A confirmer puts requests before the person at the terminal.
type confirmer struct {
	cmd     *cobra.Command
	format  protocol.Format
	answers *bufio.Reader
	decide  func(context.Context, protocol.Decision) (protocol.Ruling, error)
}

// review asks about one request, or with no id all of them. One that fails spoils no other.
func (c confirmer) review(id string) (failed error) {
	pending, err := c.decide(c.cmd.Context(), protocol.Decision{Verdict: protocol.Show, ID: id})
	if err != nil || len(pending.Requests) == 0 {
		return report(c.cmd, c.format, pending, "no request is pending", err)
	}
	for _, request := range pending.Requests {
		decision := protocol.Decision{Verdict: protocol.Decline, ID: request.ID, Digest: request.Digest}
		if request.Obstacle != nil {
			failed = report(c.cmd, c.format, nil, "", protocol.Refuse(request.Obstacle.Code, "%s cannot be approved: %s", request.ID, request.Obstacle.Message))
			continue
		}
		if yes, err := c.ask(request); err != nil {
			return err
		} else if yes {
			decision.Verdict = protocol.Approve
		}
		ruling, err := c.decide(c.cmd.Context(), decision)
		if err := report(c.cmd, c.format, ruling, ruling.Outcome, err); err != nil {
			failed = err
		}
	}
	return failed
}

// ask takes anything but yes for no.
func (c confirmer) ask(request protocol.Request) (yes bool, err error) {
	fmt.Fprint(c.cmd.ErrOrStderr(), protocol.Printable(tools.RequestText(request)), "Approve? [y/N] ")
	answer, err := c.answers.ReadString('\n')
	if err != nil {
		fmt.Fprintln(c.cmd.ErrOrStderr()) // the terminal echoed no end of line
		return false, fmt.Errorf("no answer came, so %s is still pending", request.ID)
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes", nil
}
