package view

import (
	"runtime/debug"
	"time"

	"github.com/roost/roost/state/code/lang"
)

// restAfter is longer than an agent takes between the calls of one task.
const restAfter = 100 * time.Second

// use puts off the pool's rest until some time after done is called.
func (p *Pool) use() (done func()) {
	p.users.Add(1)
	return func() {
		p.users.Add(-1)
		p.unused.Reset(restAfter)
	}
}

func (p *Pool) restIfUnused() {
	if p.users.Load() == 0 {
		p.Rest()
		debug.FreeOSMemory()
	}
}

// Rest frees the texts, the links and the memos of resolvers. Snapshots stay, so the next
// query reads again only the little that it needs. Queries may run meanwhile.
func (p *Pool) Rest() {
	for v := range p.views.Range {
		for t := range v.(*View).latest().Trees() {
			t.dropMemos()
			for position, f := range t.entries {
				if t.free(position); f.Facts != nil {
					f.Facts.ForgetDecoded()
				}
			}
		}
	}
	p.links.clear()
	for _, language := range p.languages {
		if caching, ok := language.(lang.Caching); ok {
			caching.ClearCaches()
		}
	}
	p.store.Rest()
}
