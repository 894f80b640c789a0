package peers

import (
	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/files"
)

// Poll announces a change of code if a project has gained or lost a worktree, or its main
// branch has moved, since the last look. No view sees either.
func (t *Tracker) Poll() {
	for _, p := range t.active() {
		p.refsMu.Lock()
		if p.linked && p.looked.Outdated() {
			p.looked = files.Stamp(append(p.shared.SharedRefs(), p.shared.WorktreeList())...)
			t.cfg.Changed(protocol.CodeTopic)
		}
		p.refsMu.Unlock()
	}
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
