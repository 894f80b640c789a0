package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/roost/roost/server/attach"
	"github.com/roost/roost/server/web"
	"github.com/roost/roost/state/approval"
)

func uiCommand(opts *options) *cobra.Command {
	var printOnly bool
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Open the page: worktrees, code, notes, agents and pending requests",
		Long: fmt.Sprintf(`Print a link to the owner's page, and open it with $BROWSER or the desktop's browser.
The link works once, within %.0f minutes. The page can approve requests, so an agent is refused.`, web.LinkLife.Minutes()),
		Example: "  roost ui\n  roost ui --no-open",
		Args:    cobra.NoArgs,
		RunE: opts.action(func(cmd *cobra.Command, _ []string, s settings) error {
			if err := needPerson(cmd, s); err != nil {
				return err
			}
			secret, err := approval.Secret(s.roostHome)
			if err != nil {
				return err
			}
			link := attach.NewLink(s.Config, s.workspace)
			defer link.Close()
			page, err := link.Page(cmd.Context(), secret)
			if err := report(cmd, s.Format, page, page.URL, err); err != nil {
				return err
			}
			if printOnly || !browse(page.URL) {
				fmt.Fprintf(cmd.ErrOrStderr(), "Open this link in a browser within %.0f minutes. It works once.\n", web.LinkLife.Minutes())
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&printOnly, "no-open", false, "only print the link")
	return cmd
}

// browse starts a browser, and reports whether it could. It does not wait, since the
// program may be the browser itself.
func browse(url string) bool {
	var desktop string
	switch {
	case runtime.GOOS == "darwin":
		desktop = "open"
	case os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "":
		desktop = "xdg-open" // with no display it would spend the link on a text browser
	}
	// By custom $BROWSER lists commands, with colons, and %s is the place of the link.
	for command := range strings.SplitSeq(cmp.Or(os.Getenv("BROWSER"), desktop), ":") {
		if !strings.Contains(command, "%s") {
			command += " %s"
		}
		words := strings.Fields(strings.ReplaceAll(command, "%s", url))
		if len(words) > 1 && exec.Command(words[0], words[1:]...).Start() == nil {
			return true
		}
	}
	return false
}
