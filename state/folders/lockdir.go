package folders

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	privateDir  = 0o700
	privateFile = 0o600
)

// A lockDir is a folder in roost's home through which the owners that use one memory folder
// coordinate, even while the store is down. It has these files:
//
//	lock       locked by whoever changes the memory folder
//	knock-UID  a pending claim: that of a launch, not yet in the store
//	launching  a launch has begun, and no sync has yet looked whether the folder was emptied
//	run-UID    locked, shared, by each of that agent's runs
type lockDir string

const pendingPrefix, runPrefix, launchingFile = "knock-", "run-", "launching"

func (sy *Syncer) lockDir(key string) lockDir {
	return lockDir(filepath.Join(sy.cfg.RoostHome, "memory", "locks", key))
}

func (l lockDir) path(name string) string { return filepath.Join(string(l), name) }

func (l lockDir) lock(ctx context.Context) (unlock func(), err error) {
	lock := flock.New(l.path("lock"))
	if err = os.MkdirAll(string(l), privateDir); err == nil {
		_, err = lock.TryLockContext(ctx, 2*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("lock a memory folder: %w", err)
	}
	return func() { _ = lock.Close() }, nil
}

// announceLaunch writes a pending claim and the launching file, for whichever sync comes first.
// If the agent is running there already, what is missing was deleted by that run, so it leaves
// the latter out.
func (l lockDir) announceLaunch(uid string) error {
	err := os.MkdirAll(string(l), privateDir)
	if err == nil && !l.hasRun(uid) {
		err = os.WriteFile(l.path(launchingFile), nil, privateFile)
	}
	return errors.Join(err, os.WriteFile(l.path(pendingPrefix+uid), nil, privateFile))
}

// watched reports whether the agent is running in the folder, and has been since its last sync.
func (l lockDir) watched(uid string) bool {
	_, err := os.Lstat(l.path(launchingFile))
	return errors.Is(err, fs.ErrNotExist) && l.hasRun(uid)
}

// endLaunch records that a sync has looked at the folder as a launch found it.
func (l lockDir) endLaunch() error { return absentIsFine(os.Remove(l.path(launchingFile))) }

// removePending removes an agent's pending claim, if there is one.
func (l lockDir) removePending(uid string) error {
	return absentIsFine(os.Remove(l.path(pendingPrefix + uid)))
}

// markRun marks a run of the agent's until leave is called, or the process ends.
func (l lockDir) markRun(uid string) (leave func(), err error) {
	lock := flock.New(l.path(runPrefix + uid))
	if err = os.MkdirAll(string(l), privateDir); err == nil {
		err = lock.RLock()
	}
	return func() { _ = lock.Close() }, err
}

func (l lockDir) hasRun(uid string) bool {
	return errors.Is(checkUnlocked(l.path(runPrefix+uid)), otherRun)
}

// agents returns the UIDs that have a file with this prefix.
func (l lockDir) agents(prefix string) (uids []string, err error) {
	entries, err := os.ReadDir(string(l))
	for _, entry := range entries {
		if uid, ok := strings.CutPrefix(entry.Name(), prefix); ok {
			uids = append(uids, uid)
		}
	}
	return uids, absentIsFine(err)
}

// checkSole returns a [notExclusive] if another agent has a pending claim, or a run there. A run
// can outlast its claim, and its program goes on writing.
func (l lockDir) checkSole(uid string) error {
	pending, err := l.agents(pendingPrefix)
	if err != nil {
		return err
	}
	for _, other := range pending {
		if other != uid {
			return otherClaim
		}
	}
	runs, err := l.agents(runPrefix)
	for i := 0; err == nil && i < len(runs); i++ {
		if runs[i] != uid {
			err = checkUnlocked(l.path(runPrefix + runs[i]))
		}
	}
	return err
}

func checkUnlocked(path string) error {
	lock := flock.New(path)
	defer lock.Close()
	if free, err := lock.TryLock(); err != nil || free {
		return err
	}
	return otherRun
}

func absentIsFine(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
