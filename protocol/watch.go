package protocol

import "fmt"

// WatchVariable chooses the [WatchMode] of an owner.
const WatchVariable = "ROOST_WATCH"

// A WatchMode is how changes to a checkout are noticed. The empty one is the best that works.
type WatchMode string

// The modes: the system's file events, git's file monitor, and a comparison of every file.
const (
	WatchEvents WatchMode = "events"
	WatchGit    WatchMode = "git"
	WatchSweep  WatchMode = "sweep"
)

// ParseWatchMode reads a value of [WatchVariable].
func ParseWatchMode(value string) (WatchMode, error) {
	switch mode := WatchMode(value); mode {
	case "", WatchEvents, WatchGit, WatchSweep:
		return mode, nil
	}
	return "", fmt.Errorf("%s is %q; it must be events, git or sweep, or not set", WatchVariable, value)
}
