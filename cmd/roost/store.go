package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/infra/store/bolt"
	"github.com/roost/roost/state/infra/store/postgres"
	"github.com/roost/roost/state/team"
	"github.com/roost/roost/state/transfer"
)

// storeCommand has the two commands that work on stores themselves. They are no tools:
// they must work while no owner can, and a URL with a password is not for a transcript.
func storeCommand(opts *options) *cobra.Command {
	cmd := &cobra.Command{
		Use: "store", Short: "Copy a store, or back up the embedded one", Args: cobra.NoArgs,
		Example: "  roost store backup ~/roost-backup.db",
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(copyCommand(opts), backupCommand(opts))
	return cmd
}

func copyCommand(opts *options) *cobra.Command {
	var differing string
	var chosen choice
	cmd := &cobra.Command{
		Use:   "copy FROM TO",
		Short: "Copy records, with their history, from one store to another",
		Long: `Copy records, with their history, from one store to another, and read it back.

Each store is embedded, team, a postgres:// URL, or a file that ends in .db. Both may be in use.
team is the one that ROOST_STORE names, or else the channel's, and keeps a password out of ps.
To a team go only the parts that you choose: each project, user and agents. It lists them, and asks.
A copy that was interrupted is completed by running it again.`,
		Example: "  roost store copy embedded team --only agents\n  roost store copy backup.db embedded --differing overwrite",
		Args:    cobra.ExactArgs(2),
		RunE: opts.action(func(cmd *cobra.Command, args []string, s settings) error {
			job := transfer.Job{Differing: protocol.OnDiffering(differing)}
			if !slices.Contains([]protocol.OnDiffering{protocol.RefuseDiffering, protocol.KeepDiffering, protocol.OverwriteDiffering}, job.Differing) {
				return misuse("--differing takes refuse, keep or overwrite")
			}
			if chosen.all && chosen.only != nil {
				return misuse("pass --all or --only, not both")
			}
			for i, end := range []*store.Store{&job.From, &job.To} {
				opened, err := s.openStore(args[i], end == &job.From)
				if _, misused := errors.AsType[usageError](err); misused {
					return err
				} else if err != nil {
					return report(cmd, s.Format, nil, "", err)
				}
				defer opened.Close()
				*end = opened
			}
			if err := chosen.apply(cmd, s, &job); err != nil {
				return report(cmd, s.Format, nil, "", err)
			}
			progress := newProgressLine(cmd.ErrOrStderr())
			done, err := job.Run(protocol.WithProgress(cmd.Context(), progress.show))
			progress.erase()
			return report(cmd, s.Format, done, copiedText(done, job.Differing), err)
		}),
	}
	cmd.Flags().StringVar(&differing, "differing", string(protocol.RefuseDiffering), "`WHAT` to do with records that differ: refuse, keep or overwrite")
	cmd.Flags().StringArrayVar(&chosen.only, "only", nil, "copy this `PART`: a project's folder, remote or key, user, or agents; may be repeated")
	cmd.Flags().BoolVar(&chosen.all, "all", false, "copy every part to a team without asking")
	complete(cmd, "differing", oneOf(string(protocol.RefuseDiffering), string(protocol.KeepDiffering), string(protocol.OverwriteDiffering)))
	return cmd
}

func copiedText(done protocol.Copied, differing protocol.OnDiffering) string {
	rows := []string{fmt.Sprintf("copied and verified: %d added, %d already there, %d left where they belong", done.Added, done.Same, done.Left)}
	fate := "kept as the target has it: "
	if differing == protocol.OverwriteDiffering {
		fate = "overwritten: "
	}
	for _, record := range done.Differing {
		rows = append(rows, fate+record)
	}
	for _, id := range done.Withheld {
		rows = append(rows, fmt.Sprintf("not copied, since a version of it holds a secret: %s; save its text without that as a new note, and run `roost memory purge %[1]s`", id))
	}
	for _, agent := range done.Renamed {
		rows = append(rows, fmt.Sprintf("two agents were named %s, so the one with the uid %s is now %s", agent.Was, agent.UID, agent.Name))
	}
	return strings.Join(rows, "\n")
}

func backupCommand(opts *options) *cobra.Command {
	return &cobra.Command{
		Use:     "backup FILE",
		Short:   "Write the embedded store, as it is at one moment, to a new file",
		Example: "  roost store backup ~/roost-backup.db",
		Args:    cobra.ExactArgs(1),
		RunE: opts.action(func(cmd *cobra.Command, args []string, s settings) error {
			if strings.Contains(args[0], "://") {
				return misuse("a backup goes to a file; for a database use `roost store copy`")
			}
			done := protocol.BackedUp{File: absolute(args[0], s.Home)}
			embedded, err := s.openFile(bolt.Shared(s.roostHome), true)
			if err == nil {
				defer embedded.Close()
				done.Bytes, err = embedded.Backup(cmd.Context(), done.File)
			}
			text := fmt.Sprintf("wrote and verified %s, %d bytes", done.File, done.Bytes)
			if used, _ := s.OrJoined(); used.Store.IsTeam() {
				text += "\nthe team's records are not in it: back up their database"
			}
			return report(cmd, s.Format, done, text, err)
		}),
	}
}

// openStore never repeats a name that it does not understand, which may hold a password.
func (s settings) openStore(name string, mustExist bool) (store.Store, error) {
	switch {
	case name == string(protocol.StoreEmbedded):
		return s.openFile(bolt.Shared(s.roostHome), mustExist)
	case name == "team":
		return s.openTeam()
	case postgres.IsURL(name):
		if err := s.UseTeam(name); err != nil {
			return nil, usageError{err}
		}
		return s.openTeam()
	case filepath.Ext(name) == ".db" && !strings.Contains(name, "://"):
		return s.openFile(absolute(name, s.Home), mustExist)
	}
	return nil, misuse("a store is %s, team, a postgres:// URL, or a file that ends in .db", protocol.StoreEmbedded)
}

func (s settings) openTeam() (store.Store, error) {
	used, err := s.OrJoined()
	if err := cmp.Or(refuseAgent(s, "copy a store"), err); err != nil {
		return nil, err
	}
	if !used.Store.IsTeam() {
		return nil, misuse("no team's store is in use; set %s to its URL", protocol.StoreVariable)
	}
	return team.Open(used.Database, s.roostHome)
}

func (s settings) openFile(path string, mustExist bool) (*bolt.Store, error) {
	if err := refuseAgent(s, "copy a store"); err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); err != nil && mustExist {
		return nil, protocol.Refuse(protocol.NotFound, "there is no store at %s: %v", path, errors.Unwrap(err))
	}
	return bolt.New(path), nil
}
