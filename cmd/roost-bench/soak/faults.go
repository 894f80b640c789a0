package soak

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/roost/roost/cmd/roost-bench/process"
)

// A fault is something that happens to roost. Its name is its row in the report.
type fault struct {
	name  string
	cause func(*soak, context.Context) error
}

// schedule returns the faults of one half in a seeded order. Each that is quick comes once
// or more for every two minutes of the soak, and each that lasts comes once.
func (s *soak) schedule(killOwners bool) []fault {
	quick := slices.Concat(
		slices.Repeat([]fault{
			{"branch switched", (*soak).switchBranch},
			{"worktree removed and another added", (*soak).replaceWorktree},
			{"client killed", (*soak).killClient},
		}, 2),
		[]fault{{"`index.db` truncated", (*soak).truncateIndex}, {"registry folder deleted", (*soak).deleteRegistry}},
	)
	if killOwners {
		quick = append(quick, slices.Repeat([]fault{{"owner killed during a write", (*soak).killOwner}}, 2)...)
	}
	schedule := slices.Repeat(quick, max(1, int(s.Duration/(2*time.Minute))))
	schedule = append(schedule, fault{"owner stopped for " + s.faultDuration().String(), (*soak).stopOwner})
	if s.disk.mountErr == nil {
		schedule = append(schedule, fault{"disk full for " + s.faultDuration().String(), (*soak).fillDisk})
	}
	s.random.Shuffle(len(schedule), func(i, j int) { schedule[i], schedule[j] = schedule[j], schedule[i] })
	return schedule
}

// faultDuration is how long a fault lasts: a minute in the usual soak, which is two stale heartbeats.
func (s *soak) faultDuration() time.Duration { return min(s.Duration/20, time.Minute) }

func (s *soak) switchBranch(ctx context.Context) error {
	c := pick(s.random, s.checkouts)
	return errors.Join(c.commit(ctx), c.Git(ctx, "switch", "-"))
}

// open gives a checkout its second branch and its client.
func (s *soak) open(ctx context.Context, c *checkout) (err error) {
	s.checkouts = append(s.checkouts, c)
	c.client, err = s.connect(ctx, c.Sandbox)
	return errors.Join(err, c.Git(ctx, "switch", "--create", c.name+"-other"))
}

func (s *soak) addWorktree(ctx context.Context) error {
	s.made++
	main, name := s.checkouts[0], fmt.Sprint("task", s.made)
	sandbox, err := main.Branch(ctx, name)
	if err != nil {
		return err
	}
	return s.open(ctx, &checkout{Sandbox: sandbox, name: name, corpus: main.corpus})
}

// replaceWorktree removes the oldest from under its client.
func (s *soak) replaceWorktree(ctx context.Context) error {
	main, old := s.checkouts[0], s.checkouts[1]
	s.checkouts = slices.Delete(s.checkouts, 1, 2)
	return errors.Join(
		main.Git(ctx, "worktree", "remove", "--force", old.Checkout), main.Git(ctx, "branch", "-D", old.name, old.name+"-other"),
		old.kill(), s.addWorktree(ctx),
	)
}

func (s *soak) killClient(ctx context.Context) error {
	c := pick(s.random, s.checkouts)
	// The bridge dies with a call under way, whose answer nobody will read.
	if _, err := fmt.Fprintln(c.stream, `{"jsonrpc":"2.0","id":0,"method":"tools/call","params":{"name":"impact"}}`); err != nil {
		return err
	}
	time.Sleep(s.randomDelay())
	err := c.kill()
	if err == nil {
		c.client, err = s.connect(ctx, c.Sandbox)
	}
	return err
}

// randomDelay is a delay that lands at some point of a call.
func (s *soak) randomDelay() time.Duration {
	return time.Duration(s.random.Int64N(int64(3 * time.Millisecond)))
}

// killOwner writes one note after another until the owner has died under one.
func (s *soak) killOwner(context.Context) error {
	c, pid, killed := pick(s.random, s.checkouts), s.owner, make(chan error, 1)
	time.AfterFunc(s.randomDelay(), func() { killed <- syscall.Kill(pid, syscall.SIGKILL) })
	for len(killed) == 0 {
		if err := s.notes.write(c.client); err != nil {
			return err
		}
	}
	return errors.Join(<-killed, s.awaitSuccessor())
}

func (s *soak) replaceOwner() error {
	return errors.Join(syscall.Kill(s.owner, syscall.SIGKILL), s.awaitSuccessor())
}

func (s *soak) awaitSuccessor() (err error) {
	for dead := s.owner; s.owner == dead && err == nil; {
		s.owner, err = s.checkouts[0].owner()
	}
	return err
}

func (s *soak) truncateIndex(context.Context) error {
	path, eighths := s.roost.IndexPath(s.checkouts[0].Sandbox), s.random.Int64N(8)
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return os.Truncate(path, info.Size()*eighths/8)
}

func (s *soak) deleteRegistry(ctx context.Context) error {
	// A heartbeat may land in a folder as it is being emptied.
	err := os.RemoveAll(filepath.Join(s.disk.dir, "registry"))
	if err != nil && !errors.Is(err, syscall.ENOTEMPTY) {
		return err
	}
	return s.probeOwner(ctx)
}

// probeOwner checks that a new client finds the owner, and starts no second one.
func (s *soak) probeOwner(ctx context.Context) error {
	c, err := s.connect(ctx, s.checkouts[0].Sandbox)
	if err != nil {
		return err
	}
	pid, err := c.owner()
	s.tally.check(sameOwner, pid == s.owner, "a new client found the owner %d, not %d: %v", pid, s.owner, err)
	return c.kill()
}

// stopOwner does what a laptop's sleep does, but the files go on changing, and a client
// comes when the heartbeat is long overdue.
func (s *soak) stopOwner(ctx context.Context) error {
	const early = 3 * time.Second // less than a client's timeout
	var probe errgroup.Group
	err := syscall.Kill(s.owner, syscall.SIGSTOP)
	probe.Go(func() error { return errors.Join(process.Pause(ctx, s.faultDuration()-early), s.probeOwner(ctx)) })
	for end := time.Now().Add(s.faultDuration()); err == nil && time.Now().Before(end); {
		err = errors.Join(pick(s.edits, s.checkouts).edit(s.edits), process.Pause(ctx, editPause))
	}
	return errors.Join(err, syscall.Kill(s.owner, syscall.SIGCONT), probe.Wait())
}

func (s *soak) fillDisk(ctx context.Context) error {
	return s.disk.whileFull(func() error {
		// The store has free pages of its own to use up first.
		const mostWrites = 2000
		for n, before := 0, s.tally.refusedWhenFull.Load(); s.tally.refusedWhenFull.Load() == before; n++ {
			if n == mostWrites {
				return fmt.Errorf("%d writes fitted on a full disk", n)
			}
			if err := s.notes.write(s.checkouts[0].client); err != nil {
				return err
			}
		}
		return errors.Join(s.replaceWorktree(ctx), s.workUntil(ctx, time.Now().Add(s.faultDuration())), s.probeOwner(ctx))
	})
}
