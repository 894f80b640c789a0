package folders

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/roost/roost/state/infra/store"
)

// launchBudget is the longest that a launch waits for its memory.
const launchBudget = time.Second

// A RunFolder is the memory folder of one run.
type RunFolder struct {
	// Dir is canonical, or "" if the program keeps no memory. Seen is the path by which
	// the program knows it, which differs only in a container.
	Dir, Seen string
	// Notices are what the user should know.
	Notices []string
}

// Enter claims the folder that a program is about to use, and syncs it. It never fails.
// A sync that takes longer than the budget goes on beside the program.
func (sy *Syncer) Enter(ctx context.Context, l Launch) RunFolder {
	start := time.Now()
	ctx, cancel := context.WithTimeout(ctx, launchBudget)
	defer cancel()
	at, err := sy.locate(l)
	if err != nil {
		return RunFolder{Notices: []string{fmt.Sprint("the program's memory is not synced, since ", err)}}
	} else if at.dir == "" {
		return RunFolder{}
	}
	if err := sy.lockDir(keyOf(at.dir)).announceLaunch(l.Agent); err != nil {
		sy.cfg.Log.Warn("a claim will be lost if the store fails too", "folder", at.dir, "error", err)
	}

	entered := RunFolder{Dir: at.dir, Seen: at.seen}
	var notices []string
	done := sy.start(func() {
		ctx, cancel := context.WithTimeout(sy.life, syncLimit)
		defer cancel()
		sy.CatchUp(ctx, l.Agent, at.dir)
		report, err := sy.sync(ctx, l.Agent, at.dir, l.Agent)
		notices = append(report.notices(at.dir, err), sy.offer(ctx, l.Agent, at.offered)...)
	})
	select {
	case <-done:
		entered.Notices = notices
	case <-ctx.Done():
		entered.Notices = []string{fmt.Sprintf("the memory folder %q is still being synced", at.dir)}
	}
	sy.launches.Add(1)
	sy.launchMicros.Add(time.Since(start).Microseconds())
	return entered
}

// CatchUp syncs the folders besides dir in which an agent is running, since what it has just
// written there is still waiting for its quiet seconds. It leaves a launch's own folder
// half of the budget.
func (sy *Syncer) CatchUp(ctx context.Context, uid, dir string) {
	ctx, cancel := context.WithTimeout(ctx, launchBudget/2)
	defer cancel()
	known, _ := sy.known(ctx, uid) // the launch's own sync reports a fault of the store
	for _, f := range known {
		if ctx.Err() == nil && f.Dir != "" && f.Dir != dir && f.heldBy(uid) && sy.lockDir(f.Key).hasRun(uid) {
			sy.syncOrLog(ctx, uid, f.Dir)
		}
	}
}

func (r report) notices(dir string, err error) (notices []string) {
	if _, shared := errors.AsType[notExclusive](err); shared {
		notices = append(notices, fmt.Sprintf("the memory folder %q is not synced, since %v; see memory_folders", dir, err))
	} else if err != nil {
		notices = append(notices, fmt.Sprintf("the memory folder %q could not be synced: %v", dir, err))
	}
	if r.setAside > 0 {
		notices = append(notices, fmt.Sprintf("files in %q that are not this agent's were set aside (%d); memory_folders offers them for adoption", dir, r.setAside))
	}
	for _, skipped := range firstSkipped(r.skipped) {
		notices = append(notices, fmt.Sprintf("the memory file %q is left alone, since %s", skipped.Path, skipped.Reason))
	}
	return notices
}

// offer lets an agent adopt from the folder that its program would have used, if there
// is one. It has a notice only the first time.
func (sy *Syncer) offer(ctx context.Context, uid, dir string) (notices []string) {
	if dir == "" {
		return nil
	}
	f, err := sy.folder(ctx, keyOf(dir))
	if err != nil || f.knows(uid) {
		return nil // the sync has reported a fault of the store
	}
	err = sy.edit(ctx, newFolder(dir), func(_ store.Tx, f *folder) error {
		if !f.knows(uid) {
			f.Known[uid] = false
		}
		return nil
	})
	if entries, _ := os.ReadDir(dir); err != nil || len(entries) == 0 || f.Files == own {
		return nil
	}
	return []string{fmt.Sprintf("this agent has a memory folder of its own; to give it what is in %q, see memory_folders", dir)}
}
