// Package replay checks on a real history that an updated graph equals a rebuilt one.
//
// Each walk takes one long-lived owner through the same commits in an order of its own,
// and records its answers to random questions. Then, for each commit, one owner with an
// empty home is asked the questions of all walks, and is killed before it has resolved
// anything else. Answers must be equal byte for byte. The repository is only read.
package replay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"

	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/owner"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// maxShown is the number of differences in one repository that are written out.
const maxShown = 20

// Options say what to replay. The same options visit the same commits with the same questions.
type Options struct {
	Roost        string
	Repositories []string
	// Seed draws the commits, and is that of the first walk.
	Seed uint64
	// Commits are drawn from the newest Commits*Spread of HEAD's first parents.
	Commits, Spread int
	Walks           int
	// Questions is the number of traces at each commit of each walk.
	Questions int
}

// Run writes each difference and a row for each repository, and fails if there is a difference.
func Run(ctx context.Context, folder *work.Folder, options Options, out io.Writer) error {
	if min(options.Commits, options.Spread, options.Walks, options.Questions) < 1 {
		return errors.New("--commits, --spread, --walks and --questions must be at least 1")
	}
	roost, err := folder.Roost(ctx, options.Roost)
	if err != nil {
		return err
	}
	rows := [][]string{{"Repository", "Commits", "Walks", "Answers", "With edges", "Differences"}}
	var failures error
	for _, repository := range options.Repositories {
		r := &replay{
			options: options, roost: roost, repository: repository, out: out,
			log: folder.Log.With("repository", repository), answers: map[string][]answer{},
		}
		if err := folder.WithEmptySandbox(ctx, r.run); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", repository, err))
			continue
		}
		row := []string{filepath.Base(repository)}
		for _, n := range []int{len(r.commits), options.Walks, r.compared, r.withEdges, r.differences} {
			row = append(row, strconv.Itoa(n))
		}
		rows = append(rows, row)
		r.log.Info("replayed", "row", row)
		if r.differences > 0 {
			failures = errors.Join(failures, fmt.Errorf("%s: %d of %d answers differ from a new owner's", repository, r.differences, r.compared))
		} else if r.withEdges == 0 {
			failures = errors.Join(failures, fmt.Errorf("%s: no answer had an edge, so the replay shows nothing", repository))
		}
	}
	_, err = io.WriteString(out, markdown.Table(rows))
	return errors.Join(failures, err)
}

// A replay is the run on one repository.
type replay struct {
	options           Options
	roost, repository string
	out               io.Writer
	log               *slog.Logger

	sandbox work.Sandbox
	commits []string
	answers map[string][]answer // by commit

	compared, withEdges, differences int
}

func (r *replay) run(ctx context.Context, sandbox work.Sandbox) (err error) {
	r.sandbox = sandbox
	if r.commits, err = clone(ctx, sandbox, r.repository, r.options); err != nil {
		return err
	}
	for i := range uint64(r.options.Walks) {
		r.log.Info("walking", "seed", r.options.Seed+i)
		if err := r.walk(ctx, r.options.Seed+i); err != nil {
			return err
		}
	}
	r.log.Info("comparing")
	for _, commit := range r.commits {
		if err := r.compare(ctx, commit); err != nil {
			return fmt.Errorf("at %s: %w", commit, err)
		}
	}
	return nil
}

// compare puts a commit's questions to an owner with an empty home.
func (r *replay) compare(ctx context.Context, commit string) error {
	sandbox := r.sandbox
	sandbox.Home = filepath.Join(sandbox.Home, "empty")
	if err := errors.Join(os.RemoveAll(sandbox.Home), checkOut(ctx, sandbox, commit)); err != nil {
		return err
	}
	fresh, err := owner.Start(ctx, r.roost, sandbox)
	if err != nil {
		return err
	}
	for _, a := range r.answers[commit] {
		want, err := resultOf(fresh, a.call)
		if err != nil {
			return err
		}
		var result struct {
			protocol.Refusal
			Edges []struct{}
		}
		_ = json.Unmarshal([]byte(want), &result) // an error of the protocol is only text
		if result.Code == protocol.Internal {
			return fmt.Errorf("%s %v failed: %s", a.call.Tool, a.call.Arguments, result.Message)
		}
		r.compared, r.withEdges = r.compared+1, r.withEdges+min(1, len(result.Edges))
		if a.result != want {
			if r.differences++; r.differences <= maxShown {
				r.report(commit, a, want)
			}
		}
	}
	r.log.Debug("compared", "commit", commit)
	return fresh.Kill()
}

// report writes a difference, and the command that comes upon it again.
func (r *replay) report(commit string, a answer, want string) {
	arguments, _ := json.Marshal(a.call.Arguments) // only strings and numbers
	got, want := divergence(a.result, want)
	o := r.options
	fmt.Fprintf(r.out, "%s %s\n\n    at:       %s, visit %d of the walk with seed %d, after %s\n    updated:  %s\n    rebuilt:  %s\n"+
		"    again:    roost-bench replay --seed %d --walks %d --commits %d --spread %d --questions %d %s\n\n",
		a.call.Tool, arguments, commit, a.visit, a.seed, a.previous, got, want,
		o.Seed, a.seed-o.Seed+1, o.Commits, o.Spread, o.Questions, r.repository)
}

// divergence returns the part of two texts around the first byte in which they differ.
func divergence(a, b string) (string, string) {
	const before, after = 150, 350
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	from := max(0, same-before)
	return a[from:min(len(a), same+after)], b[from:min(len(b), same+after)]
}
