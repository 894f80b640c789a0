package approval_test

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/approval"
	"github.com/roost/roost/state/infra/store/bolt"
)

// A fixture has one kind of request, which counts how often it is performed.
type fixture struct {
	*testing.T
	*approval.Requests
	file      approval.Submitter[string]
	now       time.Time
	fact      string
	obstacle  error
	performed atomic.Int64
}

func newFixture(t *testing.T) *fixture {
	b, shared := &fixture{T: t, now: time.Now()}, bolt.New(filepath.Join(t.TempDir(), "store.db"))
	t.Cleanup(func() { _ = shared.Close() })
	b.Requests = approval.New(shared, func() time.Time { return b.now })
	b.file = approval.Register(b.Requests, "count", func(_ context.Context, subject string) (approval.Proposal, error) {
		return approval.Proposal{Question: subject, Facts: []protocol.Fact{{Value: b.fact}}, Perform: func(context.Context) (protocol.Ruling, error) {
			b.performed.Add(1)
			return protocol.Ruling{Changed: true}, nil
		}}, b.obstacle
	})
	return b
}

func (b *fixture) request(key protocol.WriteKey) protocol.Request {
	request, err := b.file(b.Context(), key, "Count?")
	if err != nil {
		b.Fatal(err)
	}
	return request
}

// say returns the code of the refusal, if there is one.
func (b *fixture) say(verdict protocol.Verdict, r protocol.Request) protocol.Code {
	if _, err := b.Decide(b.Context(), protocol.Decision{Verdict: verdict, ID: r.ID, Digest: r.Digest}); err != nil {
		return protocol.AsRefusal(err).Code
	}
	return ""
}

func TestAnApprovalHoldsOnlyForWhatWasShown(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(*fixture, *protocol.Request)
		want      protocol.Code
	}{
		"in time":      {func(b *fixture, _ *protocol.Request) { b.now = b.now.Add(10*time.Minute - time.Second) }, ""},
		"too late":     {func(b *fixture, _ *protocol.Request) { b.now = b.now.Add(10 * time.Minute) }, protocol.NotFound},
		"declined":     {func(b *fixture, r *protocol.Request) { b.say(protocol.Decline, *r) }, protocol.NotFound},
		"shown":        {func(b *fixture, r *protocol.Request) { b.say(protocol.Show, *r) }, ""},
		"changed":      {func(b *fixture, _ *protocol.Request) { b.fact = "another" }, protocol.Conflict},
		"now refused":  {func(b *fixture, _ *protocol.Request) { b.obstacle = protocol.Refuse(protocol.BadChoice, "no") }, protocol.BadChoice},
		"never shown":  {func(_ *fixture, r *protocol.Request) { r.Digest = "" }, protocol.BadArgument},
		"another's id": {func(b *fixture, r *protocol.Request) { r.ID = b.request("").ID }, protocol.Conflict},
		"no id":        {func(_ *fixture, r *protocol.Request) { r.ID = "" }, protocol.NotFound},
	} {
		b := newFixture(t)
		request := b.request("")
		c.meanwhile(b, &request)
		if got := b.say(protocol.Approve, request); got != c.want || (b.performed.Load() == 1) != (c.want == "") {
			t.Errorf("%s: got %q after %d performances, want %q", name, got, b.performed.Load(), c.want)
		}
	}
}

func TestARequestIsFiledAndPerformedOnce(t *testing.T) {
	b, key := newFixture(t), protocol.NewWriteKey(time.Now())
	request := b.request(key)
	b.request(key)
	if shown, err := b.Decide(t.Context(), protocol.Decision{Verdict: protocol.Show}); len(shown.Requests) != 1 {
		t.Errorf("pending: %+v, %v", shown, err)
	}
	var people sync.WaitGroup
	for range 8 {
		people.Go(func() { b.say(protocol.Approve, request) })
	}
	if people.Wait(); b.performed.Load() != 1 {
		t.Errorf("it was performed %d times", b.performed.Load())
	}
}

func TestOnlyThePrivateSecretAdmits(t *testing.T) {
	home := t.TempDir()
	if approval.Admit(home, "") == nil {
		t.Error("with no secret yet, an empty one admits")
	}
	secret, err := approval.Secret(home)
	if again, _ := approval.Secret(home); err != nil || again != secret || approval.Admit(home, secret) != nil || approval.Admit(home, secret[1:]) == nil {
		t.Errorf("the secret is %q, then %q: %v", secret, again, err)
	}
	if err := os.Chmod(filepath.Join(home, "host-secret"), 0o644); err != nil || approval.Admit(home, secret) == nil {
		t.Errorf("a secret that others can read admits: %v", err)
	}
}
