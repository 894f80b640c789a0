package view

import (
	"math"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"github.com/roost/roost/state/code/graph/content"
	"github.com/roost/roost/state/code/graph/schedule"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/infra/wake"
)

// A Pool is what all views share: the contents, the scheduler and the memory for links.
type Pool struct {
	languages []lang.Language
	store     *content.Store
	scheduler *schedule.Scheduler
	links     linkCache
	published func()
	changed   wake.Signal
	// warmed is the view that was warmed last. Only it keeps the memos of its resolvers.
	warmed atomic.Pointer[weak.Pointer[View]]
	// views has each open *View as a key.
	views sync.Map
	// users counts the queries and background jobs under way, and unused fires some time after the last.
	users  atomic.Int32
	unused *time.Timer
}

// NewPool returns a pool that has no views. It calls published, if that is not nil, after
// any file of a view has changed.
func NewPool(cfg content.Config, published func()) *Pool {
	store := content.NewStore(cfg)
	p := &Pool{
		languages: cfg.Languages, store: store, scheduler: schedule.New(), links: linkCache{budget: store.Budget()},
		published: published, changed: wake.New(),
	}
	p.unused = time.AfterFunc(math.MaxInt64, p.restIfUnused)
	return p
}

// Changed receives a value after a file of any view has changed. It is for one receiver.
func (p *Pool) Changed() <-chan struct{} { return p.changed }

// Close saves what the next run can use. The views must be closed before, and the cache after.
func (p *Pool) Close() error {
	p.unused.Stop()
	return p.store.Close()
}
