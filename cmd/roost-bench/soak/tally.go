package soak

import (
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
)

// An invariant is something that must hold each time that it is checked.
type invariant string

const (
	rightAnswers invariant = "`callers` and text searches that match the files"
	rightChecks  invariant = "checks that cite just the broken calls"
	rightHooks   invariant = "hooks that tell of a broken call, and of no other"
	rightRenames invariant = "renames that change just the lines with the name"
	rightMerges  invariant = "merges foreseen, refused or landed as they should be"
	otherCalls   invariant = "other calls answered"
	writesTaken  invariant = "writes acknowledged, unless the disk was full"
	sameOwner    invariant = "looks that found the same owner, unless it was killed"
	writesKept   invariant = "acknowledged writes found exactly once, by a new owner"
	sameGraph    invariant = "outlines and references equal to a fresh owner's"
)

// A tally counts faults and checks. It is safe for concurrent use.
type tally struct {
	log             *slog.Logger
	refusedWhenFull atomic.Int64

	mu            sync.Mutex
	faults        map[string]int
	checked, kept map[invariant]int
}

func newTally(log *slog.Logger) *tally {
	return &tally{log: log, faults: map[string]int{}, checked: map[invariant]int{}, kept: map[invariant]int{}}
}

func (t *tally) fault(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.faults[name]++
}

func (t *tally) check(p invariant, kept bool, format string, args ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.checked[p]++; kept {
		t.kept[p]++
	} else {
		t.log.Error(fmt.Sprintf("%.2000s", fmt.Sprintf(format, args...)))
	}
}

// answered counts a refusal against an invariant. It returns any other error, which ends the soak.
func (t *tally) answered(p invariant, err error) error {
	if err != nil && !refused(err) {
		return err
	}
	t.check(p, err == nil, "%v", err)
	return nil
}
