// Package verdict keeps the targets that a run has missed, so that every benchmark finishes
// its report and then fails in the same way. A Sheet serves one goroutine.
package verdict

import (
	"fmt"
	"strings"
)

// A Sheet lists the misses of one run. Its zero value has none.
type Sheet struct{ missed []string }

// Judge notes a target that is not met, and gives the word for a report's table. The format
// and its arguments name the target.
func (s *Sheet) Judge(met bool, format string, args ...any) string {
	if met {
		return "yes"
	}
	s.missed = append(s.missed, fmt.Sprintf(format, args...))
	return "**no**"
}

// Err names each miss, and is nil if there is none.
func (s *Sheet) Err() error {
	if len(s.missed) == 0 {
		return nil
	}
	return fmt.Errorf("these targets are missed:\n  %s", strings.Join(s.missed, "\n  "))
}
