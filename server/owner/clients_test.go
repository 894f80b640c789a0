package owner

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestAnOwnerThatRoostStartedEndsAfterThirtyIdleMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ended atomic.Bool
		after := func(d time.Duration, want bool) {
			t.Helper()
			time.Sleep(d)
			if synctest.Wait(); ended.Load() != want {
				t.Fatalf("ended is %v", !want)
			}
		}
		newClientCount(Config{}, func() { t.Error("a hand-served owner idled out") })
		p := newClientCount(Config{AutoStarted: true}, func() { ended.Store(true) })
		after(29*time.Minute, false)
		p.enter()
		p.enter()
		p.leave()
		after(24*time.Hour, false)
		p.leave()
		after(30*time.Minute-time.Second, false)
		after(time.Second, true)
	})
}
