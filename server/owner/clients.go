package owner

import (
	"cmp"
	"sync"
	"time"
)

// A clientCount counts the open registrations and the requests in progress, and ends an idle
// owner once there have been none for its limit.
type clientCount struct {
	mu      sync.Mutex
	clients int
	limit   time.Duration
	// idle runs while there are no clients. It is nil for an owner that never idles out.
	idle *time.Timer
	// withdrawal is closed and replaced to wake every registration.
	withdrawal chan struct{}
}

func newClientCount(cfg Config, expire func()) *clientCount {
	c := &clientCount{limit: cmp.Or(cfg.IdleLimit, 30*time.Minute), withdrawal: make(chan struct{})}
	if cfg.AutoStarted {
		c.idle = time.AfterFunc(c.limit, expire)
	}
	return c
}

func (c *clientCount) enter() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.clients++; c.clients == 1 && c.idle != nil {
		c.idle.Stop()
	}
}

func (c *clientCount) leave() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.clients--; c.clients == 0 && c.idle != nil {
		c.idle.Reset(c.limit)
	}
}

func (c *clientCount) close() {
	c.enter() // and never leave, so that the timer stays stopped
}

// nextWithdrawal returns a channel that is closed when a root is next withdrawn.
func (c *clientCount) nextWithdrawal() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.withdrawal
}

func (c *clientCount) announceWithdrawal() {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.withdrawal)
	c.withdrawal = make(chan struct{})
}
