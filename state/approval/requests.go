// Package approval keeps the requests that only the person at the host may approve, and the
// secret by which that person is known.
//
// Filing a request changes nothing else. It is in the shared store, so any owner can
// take the verdict. It lives ten minutes and is spent by its first verdict, before its
// work begins: so that work happens at most once, also across a crash. It is reviewed
// afresh each time that it is shown, and again when it is approved, and an approval
// counts only for the very words that were shown.
//
// The package does not know what a request is for, nor who is calling: the transport
// checks the secret. Kinds are registered while the owner is built. From then on
// [Requests] is safe for concurrent use, beside other processes.
package approval

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

const (
	// Life is how long a request waits for its verdict.
	Life = 10 * time.Minute
	// Zone holds each pending request under its id.
	Zone store.Zone = "host-requests"
)

// A Proposal is what a request would do, as things are now.
type Proposal struct {
	Question string
	Facts    []protocol.Fact
	// Perform does it, and says what came of it.
	Perform func(context.Context) (protocol.Ruling, error)
}

// Requests is the pending requests.
type Requests struct {
	store   store.Store
	now     func() time.Time
	reviews map[string]func(context.Context, json.RawMessage) (Proposal, error)
	// declined has, for some kinds, what to call once one has been declined.
	declined map[string]func(context.Context, pending)
}

// pending is a request as it is stored.
type pending struct {
	ID      string          `json:"id"`
	Kind    string          `json:"kind"`
	Subject json.RawMessage `json:"subject"`
	Expires time.Time       `json:"expires"`
}

// New returns the requests in a store. It reads nothing until it is asked.
func New(shared store.Store, now func() time.Time) *Requests {
	return &Requests{
		store: shared, now: now,
		reviews: map[string]func(context.Context, json.RawMessage) (Proposal, error){}, declined: map[string]func(context.Context, pending){},
	}
}

// A Submitter files a request about a subject, once for a key, unless its review refuses it.
type Submitter[S any] func(ctx context.Context, key protocol.WriteKey, subject S) (protocol.Request, error)

// Register adds a kind of request, named for the tool that files it. Its subject is
// stored as JSON, so must hold no secret. review changes nothing, and refuses a subject
// that can no longer be done.
func Register[S any](r *Requests, kind string, review func(context.Context, S) (Proposal, error)) Submitter[S] {
	r.reviews[kind] = func(ctx context.Context, data json.RawMessage) (Proposal, error) {
		subject, err := store.Decode[S](Zone, kind, data)
		if err != nil {
			return Proposal{}, err
		}
		return review(ctx, subject)
	}
	return func(ctx context.Context, key protocol.WriteKey, subject S) (protocol.Request, error) {
		proposal, err := review(ctx, subject)
		if err != nil {
			return protocol.Request{}, err
		}
		p := pending{ID: "req_" + strings.ToLower(rand.Text()[:12]), Kind: kind, Expires: r.now().Add(Life)}
		if p.Subject, err = json.Marshal(subject); err != nil {
			return protocol.Request{}, err
		}
		return store.Once(ctx, r.store, key, []store.Zone{Zone}, func(tx store.Tx) (protocol.Request, error) {
			if err := store.Expire(tx, Zone, "", r.expired); err != nil {
				return protocol.Request{}, err
			}
			return p.describe(proposal), store.PutJSON(tx, Zone, p.ID, p)
		})
	}
}

// OnDecline has hear called with each request of a kind that is declined, also one that could
// no longer have been approved.
func OnDecline[S any](r *Requests, kind string, hear func(ctx context.Context, id string, subject S)) {
	r.declined[kind] = func(ctx context.Context, p pending) {
		subject, _ := store.Decode[S](Zone, kind, p.Subject) // a damaged one was declined all the same
		hear(ctx, p.ID, subject)
	}
}

func (r *Requests) expired(p pending) bool { return !r.now().Before(p.Expires) }

// Decide carries out a decision of the person at the host.
func (r *Requests) Decide(ctx context.Context, d protocol.Decision) (protocol.Ruling, error) {
	if d.Verdict == protocol.Show {
		return r.show(ctx, d.ID)
	}
	if d.Verdict != protocol.Decline && (d.Verdict != protocol.Approve || d.Digest == "") {
		return protocol.Ruling{}, protocol.Refuse(protocol.BadArgument, "the verdict must be show, decline, or approve with the digest of the request as it was shown")
	}
	p, err := r.spend(ctx, d.ID)
	if err != nil {
		return protocol.Ruling{}, err
	}
	if d.Verdict == protocol.Decline {
		if hear := r.declined[p.Kind]; hear != nil {
			hear(ctx, p)
		}
		return protocol.Ruling{Outcome: "declined; nothing was changed"}, nil
	}
	proposal, err := r.review(ctx, p)
	if err != nil {
		return protocol.Ruling{}, err
	}
	if p.describe(proposal).Digest != d.Digest {
		return protocol.Ruling{}, protocol.Refuse(protocol.Conflict, "what %s would do changed after it was shown, so nothing was done; call %s again", p.ID, p.Kind)
	}
	// The request is spent, so a person who hangs up must not leave its work half done.
	return proposal.Perform(context.WithoutCancel(ctx))
}

// show returns one request, or with no id all of them, oldest first.
func (r *Requests) show(ctx context.Context, id string) (ruling protocol.Ruling, err error) {
	var all []pending
	err = r.store.View(ctx, []store.Zone{Zone}, func(tx store.Reader) error {
		return store.ScanJSON(tx, Zone, "", func(_ string, p pending) {
			if !r.expired(p) && (id == "" || id == p.ID) {
				all = append(all, p)
			}
		})
	})
	if err == nil && id != "" && len(all) == 0 {
		err = unknown(id)
	}
	if err != nil {
		return ruling, err
	}
	slices.SortFunc(all, func(a, b pending) int { return cmp.Or(a.Expires.Compare(b.Expires), cmp.Compare(a.ID, b.ID)) })
	for _, p := range all {
		proposal, err := r.review(ctx, p)
		request := p.describe(proposal)
		if err != nil {
			request.Obstacle = protocol.AsRefusal(err)
		}
		ruling.Requests = append(ruling.Requests, request)
	}
	return ruling, nil
}

// spend removes a request. Of all who try at once, one gets it.
func (r *Requests) spend(ctx context.Context, id string) (spent pending, err error) {
	err = r.store.Update(ctx, []store.Zone{Zone}, func(tx store.Tx) error {
		err := store.ScanJSON(tx, Zone, "", func(_ string, p pending) {
			if p.ID == id {
				spent = p
			}
		})
		if err == nil && r.expired(spent) {
			err = unknown(id)
		}
		if err != nil {
			return err
		}
		return tx.Delete(Zone, id)
	})
	return spent, err
}

func unknown(id string) error {
	return protocol.Refuse(protocol.NotFound, "there is no pending request %.40q; a request lives ten minutes and takes one answer, so file it again", id)
}

func (r *Requests) review(ctx context.Context, p pending) (Proposal, error) {
	review, ok := r.reviews[p.Kind]
	if !ok {
		return Proposal{}, protocol.Refuse(protocol.Conflict, "this owner does not know %.40q; confirm in the channel where the request was filed", p.Kind)
	}
	return review(ctx, p.Subject)
}

func (p pending) describe(proposal Proposal) protocol.Request {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", p.ID, proposal.Question, proposal.Facts))
	return protocol.Request{
		ID: p.ID, Kind: p.Kind, Question: proposal.Question, Facts: proposal.Facts,
		ExpiresAtMS: p.Expires.UnixMilli(), Digest: fmt.Sprintf("%x", digest[:16]),
	}
}
