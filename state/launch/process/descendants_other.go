//go:build !linux

package process

import "os"

func self() (string, error) { return os.Executable() }

// adoptOrphans reports that this system has no subreapers, so a tree is a process group.
func adoptOrphans() bool { return false }

func descendants() (pids []int, onlyOwners bool) { return nil, true }
