package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/transfer"
)

// A choice is what the flags say may be copied to a team's store.
type choice struct {
	only []string
	all  bool
}

// apply limits a job to the parts that the flags name. With no flag it asks a person about each
// part, and where there is none it lists them in a refusal.
func (c choice) apply(cmd *cobra.Command, s settings, job *transfer.Job) (err error) {
	if c.only == nil && !job.Uploads() {
		return nil
	}
	folders := append([]string{s.workspace}, s.Runtime.Roots().Resolved()...)
	for _, text := range c.only {
		folders = append(folders, absolute(text, s.Home))
	}
	if job.Inventory, err = transfer.TakeInventory(cmd.Context(), job.From, folders, s.Home); err != nil {
		return err
	}
	if job.All = c.all; c.all {
		return nil
	}
	var listing strings.Builder
	for _, part := range job.Inventory.Parts {
		fmt.Fprint(&listing, "\n  ", part)
	}
	for _, text := range c.only {
		name, ok := job.Inventory.Find(text, absolute(text, s.Home))
		if !ok {
			return protocol.Refuse(protocol.NotFound, "nothing was copied, since the store has no part %q. It has:%s", text, &listing)
		}
		job.Chosen = append(job.Chosen, name)
	}
	if c.only != nil || listing.Len() == 0 {
		return nil
	}
	const warning = "Whoever can connect to the team's database can read what is copied. This would leave the machine:"
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return protocol.Refuse(protocol.BadArgument, "nothing was copied, since no part was chosen. %s%s\nPass --only with each part's name or folder, or --all", warning, &listing)
	}
	fmt.Fprintln(cmd.ErrOrStderr(), protocol.Printable(warning+listing.String()))
	answers := bufio.NewScanner(os.Stdin)
	for _, part := range job.Inventory.Parts {
		if fmt.Fprint(cmd.ErrOrStderr(), protocol.Printable(part.String()), "\nCopy it? [y/N] "); !answers.Scan() {
			return protocol.Refuse(protocol.BadArgument, "nothing was copied, since no answer came")
		}
		if answer := strings.ToLower(strings.TrimSpace(answers.Text())); answer == "y" || answer == "yes" {
			job.Chosen = append(job.Chosen, part.Name)
		}
	}
	if job.Chosen == nil {
		return protocol.Refuse(protocol.BadArgument, "nothing was copied, since no part was chosen")
	}
	return nil
}
