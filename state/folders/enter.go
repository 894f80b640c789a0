package folders

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/roost/roost/state/infra/store"
)

// budget is the longest that a launch waits for its memory.
const budget = time.Second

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
func (k *Syncer) Enter(ctx context.Context, l Launch) RunFolder {
	start := time.Now()
	ctx, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	at, err := k.locate(l)
	if err != nil {
		return RunFolder{Notices: []string{fmt.Sprint("the program's memory is not synced, since ", err)}}
	} else if at.dir == "" {
		return RunFolder{}
	}
	if err := k.porch(keyOf(at.dir)).knock(l.Agent); err != nil {
		k.cfg.Log.Warn("a claim will be lost if the store fails too", "folder", at.dir, "error", err)
	}

	stay := RunFolder{Dir: at.dir, Seen: at.seen}
	var notices []string
	done := k.start(func() {
		ctx, cancel := context.WithTimeout(k.life, syncLimit)
		defer cancel()
		k.catchUp(ctx, l.Agent, at.dir)
		report, err := k.sync(ctx, l.Agent, at.dir, l.Agent)
		notices = append(report.notices(at.dir, err), k.offer(ctx, l.Agent, at.offered)...)
	})
	select {
	case <-done:
		stay.Notices = notices
	case <-ctx.Done():
		stay.Notices = []string{fmt.Sprintf("the memory folder %q is still being synced", at.dir)}
	}
	k.launches.Add(1)
	k.launchMicros.Add(time.Since(start).Microseconds())
	return stay
}

// catchUp syncs the other folders in which an agent is running, since what it has just
// written there is still waiting for its quiet seconds. It leaves the launch's own folder
// half of the budget.
func (k *Syncer) catchUp(ctx context.Context, uid, dir string) {
	ctx, cancel := context.WithTimeout(ctx, budget/2)
	defer cancel()
	known, _ := k.known(ctx, uid) // the launch's own sync reports a fault of the store
	for _, f := range known {
		if ctx.Err() == nil && f.Dir != "" && f.Dir != dir && f.heldBy(uid) && k.porch(f.Key).attendedBy(uid) {
			k.syncOrLog(ctx, uid, f.Dir)
		}
	}
}

func (r report) notices(dir string, err error) (notices []string) {
	if _, shared := errors.AsType[doubt](err); shared {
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
func (k *Syncer) offer(ctx context.Context, uid, dir string) (notices []string) {
	if dir == "" {
		return nil
	}
	f, err := k.folder(ctx, keyOf(dir))
	if err != nil || f.knows(uid) {
		return nil // the sync has reported a fault of the store
	}
	err = k.edit(ctx, newFolder(dir), func(_ store.Tx, f *folder) error {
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
