package peers

import (
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/files"
)

// refsEvery is how often, at most, calls have the refs looked at.
const refsEvery = 100 * time.Millisecond

// Poll announces a change of code if a project has gained or lost a worktree, or one of them
// or its main branch has moved to another branch or commit, since the last look. No view sees those.
func (t *Tracker) Poll() {
	if t.refsMoved() {
		t.scanDue.Raise()
	}
}

// refsMoved is [Tracker.Poll] for the goroutine that scans.
func (t *Tracker) refsMoved() (moved bool) {
	for _, p := range t.active() {
		p.refsMu.Lock()
		if p.linked && p.looked.Outdated() {
			p.looked = files.Stamp(p.shared.AllRefs()...)
			t.cfg.Changed(protocol.CodeTopic)
			moved = true
		}
		p.refsMu.Unlock()
	}
	return moved
}

// mainlineNow returns a number that changes whenever the main branch may have.
func (p *project) mainlineNow() int {
	p.refsMu.Lock()
	defer p.refsMu.Unlock()
	if p.shared.GitDir != "" && p.refs.Outdated() {
		p.refs = files.Stamp(p.shared.SharedRefs()...)
		p.mainline++
	}
	return p.mainline
}
