// Package soak works in several checkouts through real bridges, while one fault follows another.
//
// Every answer is checked against the files, and every acknowledged write against what was sent.
// Owners are killed only in the first half, so the second shows whether one owner's use of
// the machine stays flat. The seed decides the faults and the edits, but not how they fall
// among the writes of a background client, which has a goroutine and a bridge of its own.
package soak

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

const (
	worktrees = 2 // besides the main checkout
	// The pauses keep the soak to a small share of one core.
	editPause, writePause = 250 * time.Millisecond, time.Second
	shortest              = 10 * time.Second
)

// Options describe a soak.
type Options struct {
	Roost    string
	Seed     uint64
	Duration time.Duration
	// InNamespace says that the process may mount a file system that nobody else will see.
	InNamespace bool
}

// Run soaks, writes the report, and fails if any row of it does.
func Run(ctx context.Context, folder *work.Folder, options Options, out io.Writer) error {
	if options.Duration < shortest {
		return fmt.Errorf("--duration must be at least %s", shortest)
	}
	binary, repository, err := folder.RoostAlone(ctx, options.Roost)
	if err != nil {
		return err
	}
	// The sandbox's own context would end a long soak. Each call has a time limit instead.
	return folder.WithSandbox(ctx, repository, func(_ context.Context, sandbox work.Sandbox) (err error) {
		s := &soak{
			Options: options, roost: contestant.Roost{Binary: binary}, log: folder.Log,
			random: rand.New(rand.NewPCG(options.Seed, 0)), edits: rand.New(rand.NewPCG(options.Seed, 1)), tally: newTally(folder.Log),
		}
		if s.disk, err = newDisk(filepath.Join(sandbox.Home, ".roost"), options.InNamespace); err != nil {
			return err
		}
		if err = s.run(ctx, sandbox); err == nil {
			err = s.report(&folder.Targets, out)
		}
		if err != nil || folder.Targets.Err() != nil {
			s.quoteLogs(sandbox)
		}
		return errors.Join(err, process.StopAll(), s.disk.close())
	})
}

type soak struct {
	Options
	roost contestant.Roost
	log   *slog.Logger
	// The faults have a stream of their own, so that they do not depend on how many edits fit between them.
	random, edits *rand.Rand
	disk          *disk
	tally         *tally

	// checkouts has the main one first.
	checkouts []*checkout
	made      int // worktrees so far
	// Work is landed from side, which has no client, on trunk.
	trunk, side *checkout
	tasksDone   int
	// The background client's bridge is never killed, so it outlives every owner.
	background             *client
	notes, backgroundNotes *noteWriter
	// owner is the pid of the one that should answer.
	owner   int
	samples []usage
	took    time.Duration
}

func (s *soak) run(ctx context.Context, sandbox work.Sandbox) error {
	if err := s.setUp(ctx, sandbox); err != nil {
		return err
	}
	start := time.Now()
	var background errgroup.Group
	writing, stop := context.WithCancel(ctx)
	background.Go(func() (err error) {
		for err == nil && process.Pause(writing, writePause) == nil {
			err = s.backgroundNotes.write(s.background)
		}
		return err
	})
	err := s.runFaults(ctx, s.schedule(true))
	if s.samples = nil; err == nil {
		err = s.runFaults(ctx, s.schedule(false))
	}
	stop()
	if err := errors.Join(err, background.Wait()); err != nil {
		return err
	}
	s.took = time.Since(start)
	return s.audit(ctx)
}

func (s *soak) setUp(ctx context.Context, sandbox work.Sandbox) error {
	main, err := addProject(ctx, sandbox)
	if err != nil {
		return err
	}
	s.notes, s.backgroundNotes = s.newNoteWriter(2), s.newNoteWriter(3)
	if s.background, err = s.connect(ctx, sandbox); err != nil {
		return err
	}
	if s.owner, err = s.background.owner(); err != nil {
		return err
	}
	err = errors.Join(s.open(ctx, main), s.openTrunk(ctx, sandbox))
	for i := 0; i < worktrees && err == nil; i++ {
		err = s.addWorktree(ctx)
	}
	return err
}

// runFaults spreads faults over half of the soak, and works between them.
func (s *soak) runFaults(ctx context.Context, schedule []fault) error {
	end := time.Now().Add(s.Duration / 2)
	for i, f := range schedule {
		s.log.Debug("a fault", "kind", f.name)
		next := time.Now().Add(time.Until(end) / time.Duration(len(schedule)-i))
		s.tally.fault(f.name)
		err := f.cause(s, ctx)
		if err == nil {
			err = s.nextTask(ctx)
		}
		if err == nil {
			err = s.workUntil(ctx, next)
		}
		if err == nil {
			err = s.measure()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
	}
	return nil
}

// nextTask does one of the longer pieces of an agent's work, which take turns.
func (s *soak) nextTask(ctx context.Context) error {
	tasks := []func(context.Context) error{s.clashAndLand, s.breakAndMend, s.renameAndBack}
	s.tasksDone++
	return tasks[(s.tasksDone-1)%len(tasks)](ctx)
}

// workUntil edits and asks in one checkout after another, and at least once in each.
func (s *soak) workUntil(ctx context.Context, end time.Time) error {
	for turn := 0; turn < len(s.checkouts) || time.Now().Before(end); turn++ {
		c := s.checkouts[turn%len(s.checkouts)]
		if err := errors.Join(c.edit(s.edits), s.question(c), process.Pause(ctx, min(editPause, time.Until(end)))); err != nil {
			return err
		}
	}
	return nil
}

// audit compares what the soak has left with what it should have.
func (s *soak) audit(ctx context.Context) error {
	for _, c := range s.checkouts {
		if err := s.compare(ctx, c); err != nil {
			return err
		}
	}
	// Only a new owner shows what is on the disk, and not just in memory.
	if err := s.replaceOwner(); err != nil {
		return err
	}
	var all protocol.Notes
	err := errors.Join(s.notes.audit(s.background), s.backgroundNotes.audit(s.background), s.background.ask("recall", mcp.Object{"limit": 1}, &all))
	want := len(s.notes.live) + len(s.backgroundNotes.live)
	s.tally.check(writesKept, all.Total == want, "there are %d notes, and should be %d", all.Total, want)
	return err
}

// quoteLogs shows the end of what roost has said, since its files go with the soak.
func (s *soak) quoteLogs(sandbox work.Sandbox) {
	const most = 8 << 10
	for _, path := range []string{filepath.Join(filepath.Dir(s.roost.IndexPath(sandbox)), "owner.log"), sandbox.Stderr.Name()} {
		text, _ := os.ReadFile(path) // there may be none
		fmt.Fprintf(os.Stderr, "%s ends:\n%s\n", filepath.Base(path), text[max(0, len(text)-most):])
	}
}
