package view_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/graph/graphtest"
	"github.com/roost/roost/state/infra/bug"
)

var threeCallers = map[string]string{"a.toy": "a target\n", "bad.toy": "bad target\n", "c.toy": "c target\n", "target.toy": "target\n"}

func TestAPanicCostsOneFile(t *testing.T) {
	for method, losesLinks := range map[string]bool{"Role": true, "Extract": true, "Resolve": true, "Unit": false, "Imports": false, "Current": false} {
		t.Run(method, func(t *testing.T) {
			t.Parallel()
			bug.Expect(t, "in "+method)
			var mended atomic.Bool
			c := graphtest.NewCheckout(t, graphtest.NewPool(t, func(in, subject string) {
				if in == method && strings.HasPrefix(subject, "bad") && !mended.Load() {
					panic("in " + method)
				}
			}), threeCallers)
			c.Settle()
			c.Write("d.toy", "d\n")
			if skipped := c.Settle().Skipped; len(skipped) != 1 || skipped[0].Path != "bad.toy" || !strings.Contains(skipped[0].Reason, "in "+method) {
				t.Errorf("status names %+v", skipped)
			}
			all := []string{"a.toy#a", "bad.toy#bad", "c.toy#c"}
			if !losesLinks {
				c.WantCallers("target", all...)
			} else if unparsed := c.WantCallers("target", all[0], all[2]); method != "Role" && !slices.Equal(unparsed, []string{"bad.toy"}) {
				t.Errorf("the answer admits to missing %q", unparsed)
			}

			// Nothing of the panic is in memory or in the cache when the same text comes back.
			mended.Store(true)
			c.Write("bad.toy", "")
			c.Settle()
			c.Write("bad.toy", threeCallers["bad.toy"])
			c.WantCallers("target", all...)
			if skipped := c.Settle().Skipped; len(skipped) > 0 {
				t.Errorf("status still names %+v", skipped)
			}
		})
	}
}

func TestAPanicAboutOneSymbolCostsItsFile(t *testing.T) {
	for method, relation := range map[string]protocol.Relation{"Spellings": protocol.Callers, "Implementations": protocol.Implementations} {
		bug.Expect(t, "in "+method)
		c := graphtest.NewCheckout(t, graphtest.NewPool(t, func(in, _ string) {
			if in == method {
				panic("in " + method)
			}
		}), threeCallers)
		check(t, c.Query(t.Context(), func(s *graph.Snapshot) error {
			target, err := s.Find("target.toy#target")
			check(t, err)
			trace, err := s.Trace(t.Context(), target, relation, 1)
			if err == nil && !slices.Equal(trace.Unparsed, []string{"target.toy"}) {
				t.Errorf("%s: the answer admits to missing %q", method, trace.Unparsed)
			}
			return err
		}))
		if skipped := c.Settle().Skipped; len(skipped) != 1 || skipped[0].Path != "target.toy" {
			t.Errorf("%s: status names %+v", method, skipped)
		}
	}
}

func TestAResolverIsNotUsedAfterItsPanic(t *testing.T) {
	bug.Expect(t, "half-way")
	var tainted atomic.Bool
	c := graphtest.NewCheckout(t, graphtest.NewPool(t, func(method, subject string) {
		switch {
		case method == "Resolver":
			tainted.Store(false)
		case method == "Resolve" && tainted.Load():
			t.Errorf("%s is resolved by a resolver that has panicked", subject)
		case method == "Resolve" && subject == "bad.toy":
			tainted.Store(true)
			panic("half-way")
		}
	}), threeCallers)
	c.Settle()
	c.WantCallers("target", "a.toy#a", "c.toy#c")
}

func TestALanguageThatAlwaysPanicsIsGivenUp(t *testing.T) {
	for _, method := range []string{"Resolver", "Resolve"} {
		bug.Expect(t, "always in "+method)
		texts := map[string]string{}
		for i := range 600 {
			texts[fmt.Sprint(i, ".toy")] = fmt.Sprint("f", i)
		}
		if method == "Resolve" {
			bug.Expect(t, "has panicked")
		}
		var panics atomic.Int32
		status := graphtest.NewCheckout(t, graphtest.NewPool(t, func(in, _ string) {
			if in == method {
				panics.Add(1)
				panic("always in " + method)
			}
		}), texts).Settle()
		if status.SkippedTotal != len(texts) || panics.Load() > 300 {
			t.Errorf("%s: %d files are named after %d panics", method, status.SkippedTotal, panics.Load())
		}
	}
}

func TestAPanicInAQueryFailsOnlyThatQuery(t *testing.T) {
	bug.Expect(t, "in a query")
	c := graphtest.NewCheckout(t, graphtest.NewPool(t, nil), threeCallers)
	if err := c.Query(t.Context(), func(*graph.Snapshot) error { panic("in a query") }); !bug.Is(err) {
		t.Errorf("got %v", err)
	}
	c.WantCallers("target", "a.toy#a", "bad.toy#bad", "c.toy#c")
}

func TestADefinitionWithoutANameHarmsNothing(t *testing.T) {
	c := graphtest.NewCheckout(t, graphtest.NewPool(t, nil), map[string]string{"a.toy": " target\ntarget\n"})
	c.Settle()
	c.WantCallers("target", "a.toy#")
}

func TestAClosedViewHoldsUpNoOther(t *testing.T) {
	stuck, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	entered := sync.OnceFunc(func() { close(stuck) })
	pool := graphtest.NewPool(t, func(method, subject string) {
		if method == "Resolve" && subject == "endless.toy" {
			entered()
			<-release // with no look at its context
		}
	})
	first := graphtest.NewCheckout(t, pool, map[string]string{"endless.toy": "f\n"})
	<-stuck
	first.Close()
	graphtest.NewCheckout(t, pool, threeCallers).Settle()
}

func TestResolvingEndsWithItsCheckout(t *testing.T) {
	for name, end := range map[string]func(graphtest.Checkout){
		"closed":  func(c graphtest.Checkout) { c.Close() },
		"deleted": func(c graphtest.Checkout) { check(t, os.RemoveAll(c.Root())) },
	} {
		events := map[string]chan string{"Resolve": make(chan string, 8), "Cancelled": make(chan string, 8)}
		c := graphtest.NewCheckout(t, graphtest.NewPool(t, func(method, subject string) {
			if events[method] != nil {
				events[method] <- subject
			}
		}), map[string]string{"a.toy": "forever\n"})
		<-events["Resolve"]
		end(c)
		select {
		case <-events["Cancelled"]:
		case <-time.After(time.Minute):
			t.Errorf("a %s checkout is still resolved", name)
		}
	}
}

func TestAPanicInATokenizerFallsBackToLines(t *testing.T) {
	bug.Expect(t, "in a tokenizer")
	c := graphtest.NewCheckout(t, graphtest.NewPool(t, func(method, code string) {
		if method == "Tokens" && strings.HasPrefix(code, "bad") {
			panic("in a tokenizer")
		}
	}), threeCallers)
	s := snapshotOf(t, c)
	if got := append(s.Tokens("bad.toy", "bad target\n"), s.Tokens("a.toy", "a target\n")...); !slices.Equal(got, []string{"bad target", "a", "target"}) {
		t.Errorf("got %q", got)
	}
	if skipped := c.Settle().Skipped; len(skipped) != 1 || skipped[0].Path != "bad.toy" {
		t.Errorf("status names %+v", skipped)
	}
}

func TestAFileIsReadAgainWhenDescriptorsAreBack(t *testing.T) {
	c := graphtest.NewCheckout(t, graphtest.NewPool(t, nil), threeCallers)
	c.Settle()
	saved, err := os.OpenFile(c.Root()+"/a.toy", os.O_WRONLY|os.O_TRUNC, 0)
	check(t, err)
	defer saved.Close()

	var usual syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &usual))
	restore := func() { check(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &usual)) }
	defer restore()
	check(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 0, Max: usual.Max}))
	_, err = saved.WriteString("saved target\n")
	check(t, err)
	if status := c.StatusNow(); status.Settled || !strings.Contains(status.Progress, "too many open files") {
		t.Errorf("without descriptors the status is %+v", status)
	}
	restore()
	c.WantCallers("target", "a.toy#saved", "bad.toy#bad", "c.toy#c")
	c.Settle()
}
