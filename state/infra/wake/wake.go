// Package wake tells a goroutine that there is something to look at.
//
// Signals that it has yet to receive merge into one, so it must look at everything each
// time. A [Signal] has one receiver, and may be raised from any goroutine.
package wake

// A Signal is received from like any channel.
type Signal chan struct{}

// New returns a signal that is not raised.
func New() Signal { return make(Signal, 1) }

// Raise never waits, so it may be called under any lock.
func (s Signal) Raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}
