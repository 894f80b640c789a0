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

// A porch is where the owners that use one memory folder meet without the store. It is a
// folder in roost's home, with these files:
//
//	lock       held by whoever changes the memory folder
//	knock-UID  a launch whose claim is not yet in the store
//	run-UID    held, shared, by each of that agent's runs
type porch string

const knockPrefix, runPrefix = "knock-", "run-"

func (k *Syncer) porch(key string) porch {
	return porch(filepath.Join(k.cfg.RoostHome, "memory", "locks", key))
}

func (p porch) path(name string) string { return filepath.Join(string(p), name) }

func (p porch) lock(ctx context.Context) (unlock func(), err error) {
	lock := flock.New(p.path("lock"))
	if err = os.MkdirAll(string(p), privateDir); err == nil {
		_, err = lock.TryLockContext(ctx, 2*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("lock a memory folder: %w", err)
	}
	return func() { _ = lock.Close() }, nil
}

func (p porch) knock(uid string) error {
	if err := os.MkdirAll(string(p), privateDir); err != nil {
		return err
	}
	return os.WriteFile(p.path(knockPrefix+uid), nil, privateFile)
}

// answer removes an agent's knock, if there is one.
func (p porch) answer(uid string) error { return absentIsFine(os.Remove(p.path(knockPrefix + uid))) }

// attend marks a run of the agent's until leave is called, or the process ends.
func (p porch) attend(uid string) (leave func(), err error) {
	lock := flock.New(p.path(runPrefix + uid))
	if err = os.MkdirAll(string(p), privateDir); err == nil {
		err = lock.RLock()
	}
	return func() { _ = lock.Close() }, err
}

func (p porch) attendedBy(uid string) bool {
	return errors.Is(vacant(p.path(runPrefix+uid)), hasVisitors)
}

// agents returns the UIDs that have a file with this prefix.
func (p porch) agents(prefix string) (uids []string, err error) {
	entries, err := os.ReadDir(string(p))
	for _, entry := range entries {
		if uid, ok := strings.CutPrefix(entry.Name(), prefix); ok {
			uids = append(uids, uid)
		}
	}
	return uids, absentIsFine(err)
}

// clearFor returns a [doubt] if another agent has knocked, or has a run there. A run can
// outlast its claim, and its program goes on writing.
func (p porch) clearFor(uid string) error {
	knocks, err := p.agents(knockPrefix)
	if err != nil {
		return err
	}
	for _, other := range knocks {
		if other != uid {
			return hasRivals
		}
	}
	runs, err := p.agents(runPrefix)
	for i := 0; err == nil && i < len(runs); i++ {
		if runs[i] != uid {
			err = vacant(p.path(runPrefix + runs[i]))
		}
	}
	return err
}

func vacant(path string) error {
	lock := flock.New(path)
	defer lock.Close()
	if free, err := lock.TryLock(); err != nil || free {
		return err
	}
	return hasVisitors
}

func absentIsFine(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
