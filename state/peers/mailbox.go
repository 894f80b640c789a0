package peers

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/store"
)

const (
	// mailEvery is how often, at most, calls have the store asked for messages that
	// came through other owners.
	mailEvery = 50 * time.Millisecond
	// messageLife is how long a message is kept, delivered or not.
	messageLife = 7 * 24 * time.Hour
)

// A Message is a text on its way to an agent, a run or a worktree, or one that has arrived.
type Message struct {
	ID   string  `json:"id"`
	To   address `json:"to"`
	Text string  `json:"text"`
	// From is where a reply goes: the name of the agent that FromUID proves, or with
	// none the worktree of one of the user's own clients.
	From    string `json:"from"`
	FromUID string `json:"from_uid,omitempty"`
	// FromRun is the handle of the agent's run, if it had several.
	FromRun string    `json:"from_run,omitempty"`
	Sent    time.Time `json:"sent"`
	// Machine is the id of the one that has the worktree To, in a team.
	Machine string `json:"machine,omitempty"`
	// A worktree may have several clients. Of these, Program picks the ones so named,
	// and Except leaves out the one that wrote the message.
	Program string  `json:"program,omitempty"`
	Except  address `json:"except,omitempty"`
	// ReaderOrg is the organization of the instance that it was delivered to, if any.
	ReaderOrg string `json:"reader_org,omitempty"`
}

// Shown returns the message as its recipient sees it.
func (m Message) Shown() protocol.Message {
	return protocol.Message{ID: m.ID, From: cmp.Or(m.FromRun, m.From), FromAgent: m.FromUID != "", Text: m.Text, SentAtMS: m.Sent.UnixMilli(), New: !m.Read()}
}

func olderFirst(a, b Message) int { return cmp.Or(a.Sent.Compare(b.Sent), cmp.Compare(a.ID, b.ID)) }

func (m Message) expired(now time.Time) bool { return now.Sub(m.Sent) > messageLife }

// A messageSet is a zone's messages, in memory. It is a [store.Replica].
type messageSet struct {
	byID map[string]Message
	// arrived is called for each new one.
	arrived func()
}

func (l messageSet) Reset() { clear(l.byID) }

func (l messageSet) Apply(change store.Change) {
	if m, err := store.Decode[Message]("", change.Key, change.Value); err == nil {
		l.byID[change.Key] = m
		l.arrived()
	} else {
		delete(l.byID, change.Key) // deleted, or of no use to anyone
	}
}

// A mailbox keeps one project's messages at hand, so that delivery never waits for
// the store. A message is marked in the store after it was delivered, so a crash in between
// repeats it and never loses it.
type mailbox struct {
	store  store.Store
	zone   store.Zone
	mirror *store.Mirror[messageSet]
	// syncing keeps an older state of the store from replacing a newer.
	syncing sync.Mutex
	// machine is the id of this one, in a team. Messages for others are left alone.
	machine string
	// forward brings in the messages that came with a copy of another store, and is nil
	// once it has. syncing guards it.
	forward func(context.Context) error
	// arrived is set when the mirror has got a message that waiting may lack.
	arrived atomic.Bool

	// The tracker's lock guards the rest.
	waiting []Message // oldest first
	// delivered has, by id, those that were taken and that the store may still have as waiting.
	delivered map[string]Message
	asked     time.Time
	due       bool
}

// A project's messages are in a zone named for its folder, or in a team for what that calls it.
const (
	localMailZone = "messages:"
	teamMailZone  = "team-messages:"
)

func (t *Tracker) newMailbox(key, teamName string, history git.History) *mailbox {
	box := &mailbox{store: t.cfg.Store, zone: store.Zone(localMailZone + key), delivered: map[string]Message{}}
	box.forward = func(ctx context.Context) error { return t.forwardFromTeam(ctx, box, history) }
	arrived := func() {}
	if team := t.cfg.Team; team != nil {
		box.zone, box.machine = store.Zone(teamMailZone+teamName), team.Machine.ID
		box.forward = func(ctx context.Context) error { return box.forwardToTeam(ctx, store.Zone(localMailZone+key)) }
		arrived = func() {
			box.arrived.Store(true)
			t.mailDue.Raise()
		}
	}
	box.mirror = store.NewMirror(box.store, box.zone, messageSet{map[string]Message{}, arrived})
	return box
}

// take removes the first most messages that a listener of an organization wants, and counts the rest.
func (box *mailbox) take(wanted func(Message) bool, most int, org string) (taken []Message, left int) {
	box.waiting = slices.DeleteFunc(box.waiting, func(m Message) bool {
		switch {
		case !wanted(m):
			return false
		case len(taken) == most:
			left++
			return false
		}
		taken, box.delivered[m.ID], box.due = append(taken, m), m.readBy(org), true
		return true
	})
	return taken, left
}

// sync marks the delivered messages in the store, and takes new ones in.
func (t *Tracker) sync(ctx context.Context, box *mailbox) error {
	box.syncing.Lock()
	defer box.syncing.Unlock()
	if box.forward != nil {
		if err := box.forward(ctx); err != nil {
			return err
		}
		box.forward = nil
	}
	t.mu.Lock()
	delivered := maps.Clone(box.delivered)
	t.mu.Unlock()
	if len(delivered) > 0 {
		err := box.store.Update(ctx, []store.Zone{box.zone}, func(tx store.Tx) (err error) {
			for id, m := range delivered {
				if err = store.PutJSON(tx, box.zone, id, m); err != nil {
					break
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	waiting, behind, err := box.stored(ctx, t.cfg.Now(), func(m Message) bool { return !m.Read() })
	if err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	box.waiting = slices.DeleteFunc(waiting, func(m Message) bool { return box.delivered[m.ID].Read() })
	if !behind { // or else the mirror may still have them as waiting
		for id := range delivered {
			delete(box.delivered, id)
		}
	}
	return nil
}

// stored returns the wanted ones of this machine's messages that have not expired, oldest first.
func (box *mailbox) stored(ctx context.Context, now time.Time, wanted func(Message) bool) (found []Message, behind bool, err error) {
	behind, err = box.mirror.Recent(ctx, func(l messageSet) error {
		for _, m := range l.byID {
			if wanted(m) && !m.expired(now) && (m.Machine == "" || m.Machine == box.machine) {
				found = append(found, m)
			}
		}
		return nil
	})
	slices.SortFunc(found, olderFirst)
	return found, behind, err
}

// syncMailboxes syncs the mailboxes that are due, and once more when the tracker closes.
func (t *Tracker) syncMailboxes(ctx context.Context) {
	for open := true; open; {
		select {
		case <-t.mailDue:
		case <-ctx.Done():
			open = false
		}
		for _, box := range t.dueMailboxes(open) {
			if !open && t.cfg.Team != nil && t.cfg.Team.Fault() != nil {
				return // each would wait out a store that hangs
			}
			// A store that is down is asked again by a later call; send reports it.
			if err := t.sync(context.WithoutCancel(ctx), box); err != nil {
				t.cfg.Log.Debug("messages are behind", "zone", box.zone, "cause", err)
			}
		}
	}
}

func (t *Tracker) dueMailboxes(open bool) (due []*mailbox) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, p := range t.projects {
		if box := p.mail; open && (box.arrived.Swap(false) || box.due) || len(box.delivered) > 0 {
			due, box.due = append(due, box), false
		}
	}
	return due
}
