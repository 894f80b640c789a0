package files

import (
	"cmp"
	"context"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/wake"
)

const (
	// maxTouched bounds the memory of events; past it a sweep is cheaper anyway.
	maxTouched = 1 << 16
	// maxLate barriers in a row that learn nothing show that a source does not work here.
	maxLate = 5
	// longestPause is the longest that a source stays off between two attempts.
	longestPause = 10 * time.Minute
)

// A source tells a scan which paths to visit. While it has failed, every scan sweeps.
type source interface {
	// restart turns it on if it is off and an attempt is due. One goroutine at a time may call it.
	restart(ctx context.Context)
	// barrier waits until earlier writes have been noticed, and reports whether there is anything to take.
	// It calls meanwhile once, if it can while it waits.
	barrier(ctx context.Context, meanwhile func()) (bool, error)
	// take returns the paths that had events, and whether all others are suspect too.
	take() (touched map[string]bool, all bool)
	suspect(rel string)
	// add is told of a folder before it is read, and remove of one that may have moved or gone.
	add(dir string)
	remove(dir string)
	// failure says why it is off, or returns "".
	failure() string
	close()
}

func newSource(cfg Config, activity wake.Signal) (source, protocol.WatchMode) {
	switch mode := cmp.Or(cfg.Watch, bestMode); {
	case mode == protocol.WatchGit:
		return newMonitor(cfg.Root, activity), mode
	case mode == protocol.WatchSweep:
		return closedWatcher(cfg.Root, protocol.WatchVariable+" asks for it", activity), mode
	case eventsFault != "":
		return closedWatcher(cfg.Root, eventsFault, activity), mode
	default:
		return newWatcher(cfg.Root, cfg.Scratch, activity), mode
	}
}

// suspects are what a source has gathered for the next scan.
type suspects struct {
	touched map[string]bool
	lost    bool // events were missed
}

func (s *suspects) insert(rel string) {
	if len(s.touched) >= maxTouched {
		s.touched, s.lost = nil, true
	}
	if s.touched == nil {
		s.touched = map[string]bool{}
	}
	s.touched[rel] = true
}

func (s *suspects) pending() bool { return s.lost || len(s.touched) > 0 }

func (s *suspects) drain() (touched map[string]bool, lost bool) {
	touched, lost = s.touched, s.lost
	*s = suspects{}
	return touched, lost
}

// A backoff doubles the pause after each attempt.
type backoff struct {
	nextStart time.Time
	pause     time.Duration
}

func (b *backoff) due() bool { return !time.Now().Before(b.nextStart) }

func (b *backoff) attempted() {
	b.nextStart, b.pause = time.Now().Add(b.pause), min(2*b.pause+10*time.Millisecond, longestPause)
}
