package peers

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

const (
	// MaxText is the length of the longest message, in bytes.
	MaxText = 2000
	// maxQuoted bounds it as it is shown, where an escape takes up to four times the room.
	maxQuoted = MaxText * 3 / 2
	// maxWaiting bounds the messages that wait for one recipient, and those that are kept for it afterwards.
	maxWaiting = 32
)

// A Draft is a message as its sender gives it.
type Draft struct {
	From Client
	// Named is the folder that the call names, if any, as for [Tracker.Listen].
	Named string
	// To names a run, a worktree or everyone, unless Agent is the agent that it names.
	To    string
	Agent protocol.Agent
	Text  string
	Key   protocol.WriteKey
	// Offer, unless nil, gives a run the message as a turn, which it takes only if claim returns true.
	Offer func(run string, claim func() bool) (queued bool)
}

// Send stores a message for each recipient's next call in the sender's project.
func (t *Tracker) Send(ctx context.Context, d Draft) (protocol.Sent, error) {
	if err := cmp.Or(checkText(d.Text), t.cfg.Secrets.Scanner().Check(ctx, "the text", d.Text)); err != nil {
		return protocol.Sent{}, err
	}
	dir := cmp.Or(d.Named, d.From.Workspace)
	behind := t.FetchTeam(ctx, dir)
	ov, err := t.Overview(ctx, dir)
	if err != nil {
		return protocol.Sent{}, err
	}
	wl := t.wallOf(protocol.OrgOf(d.From.Agent.Name))
	ov = ov.behind(wl)
	crossed := wl.hidesAgent(d.Agent.Name)
	if crossed {
		d.Agent = protocol.Agent{}
	}
	runs := ov.projectRuns()
	recipients, err := ov.recipients(d, runs)
	if err != nil && behind {
		return protocol.Sent{}, store.Unavailable("the team's store is out of reach, so it is not known who %.100q is; see status", d.To)
	} else if err != nil && crossed {
		return protocol.Sent{}, protocol.OtherOrg{Refusal: err}
	} else if err != nil {
		return protocol.Sent{}, err
	}
	// The sender is where its news would come from, so naming the worktree of another
	// client does not let it speak as that one.
	sender := t.Listen(d.From, d.Named)
	id, box := "msg_"+strings.ToLower(rand.Text()[:12]), ov.own.project.mail
	copies := make([]Message, len(recipients))
	for i, r := range recipients {
		copies[i] = Message{ID: copyID(id, i), To: r.to, Machine: r.machine, Program: r.program, Text: d.Text, Sent: t.cfg.Now()}
		ov.setSender(&copies[i], d.From, sender, runs)
	}
	sent, err := store.Once(ctx, box.store, d.Key, []store.Zone{box.zone}, func(tx store.Tx) (protocol.Sent, error) {
		sent := protocol.Sent{ID: id, To: d.To}
		full, err := box.add(tx, copies)
		for i, r := range recipients {
			if full[i] {
				sent.Full = append(sent.Full, r.name)
			} else if len(recipients) > 1 {
				sent.Recipients = append(sent.Recipients, r.name)
			}
		}
		if len(sent.Full) == len(recipients) {
			return sent, protocol.Refuse(protocol.TooLarge, "%d messages already wait for %s, which is the limit; send again once it has made a call", maxWaiting, d.To)
		}
		return sent, err
	})
	if err != nil {
		return protocol.Sent{}, err
	}
	_ = t.sync(ctx, box) // it is stored, so a later sync will find it
	for i, r := range recipients {
		if d.Offer != nil && r.run.ID != "" && !slices.Contains(sent.Full, r.name) && d.Offer(r.run.ID, func() bool { return t.claimFor(r.run, copyID(sent.ID, i)) }) {
			sent.Prompted = append(sent.Prompted, r.run.ID)
		}
	}
	return sent, nil
}

// copyID returns the id of one recipient's copy of a message.
func copyID(id string, recipient int) string {
	if recipient == 0 {
		return id
	}
	return fmt.Sprintf("%s.%d", id, recipient)
}

// claimFor takes a message for a run, and reports whether it was still waiting.
func (t *Tracker) claimFor(run protocol.ListedRun, id string) bool {
	w := t.watching(run.Workspace)
	if w == nil {
		return false
	}
	_ = t.sync(context.Background(), w.project.mail) // what is in memory will do
	return w.project.claim(protocol.OrgOf(run.Agent), func(m Message) bool { return m.ID == id })
}

func checkText(text string) error {
	const advice = "remember it as a note, and send the note's id"
	switch {
	case strings.TrimSpace(text) == "":
		return protocol.Refuse(protocol.BadArgument, "the text is blank")
	case len(text) > MaxText:
		return protocol.Refuse(protocol.TooLarge, "the text has %d bytes, and the limit is %d; %s", len(text), MaxText, advice)
	case len(strconv.Quote(text)) > maxQuoted:
		return protocol.Refuse(protocol.TooLarge, "the text has over %d bytes once its special characters are escaped; %s", maxQuoted, advice)
	}
	return nil
}

// add adds each of some messages unless its recipient's mailbox is full. It drops those that have
// expired, and each recipient's oldest delivered ones.
func (box *mailbox) add(tx store.Tx, messages []Message) (full []bool, err error) {
	type slot struct {
		to      address
		machine string
	}
	var drop []string
	held := map[slot][]Message{}
	err = tx.Scan(box.zone, "", func(id string, value []byte) bool {
		if m, err := store.Decode[Message](box.zone, id, value); err == nil && m.expired(messages[0].Sent) {
			drop = append(drop, id)
		} else if err == nil {
			held[slot{m.To, m.Machine}] = append(held[slot{m.To, m.Machine}], m)
		}
		return true
	})
	for _, kept := range held {
		if kept[0].Read() {
			slices.SortFunc(kept, olderFirst)
			for _, m := range kept[:max(0, len(kept)-maxWaiting)] {
				drop = append(drop, m.ID)
			}
		}
	}
	full = make([]bool, len(messages))
	for i, m := range messages {
		if full[i] = len(held[slot{m.To, m.Machine}]) >= maxWaiting; !full[i] && err == nil {
			err = store.PutJSON(tx, box.zone, m.ID, m)
		}
	}
	if err != nil {
		return full, err
	}
	return full, store.DeleteKeys(tx, box.zone, drop)
}

// setSender says whom a message is from. Its recipient is set already.
func (ov Overview) setSender(m *Message, from Client, sender Listener, runs []projectRun) {
	m.From = "unknown"
	if w := sender.worktree; w != nil {
		if m.From = ov.label(w); ov.machine.ID != "" {
			m.From = ov.teamLabel(w)
		}
		if m.To == w.address() && m.Machine == ov.machine.ID {
			m.Except = sender.self
		}
	}
	if from.Agent.UID == "" {
		return
	}
	m.From, m.FromUID = from.Agent.Name, from.Agent.UID
	open := openRunsOf(from.Agent.UID, runs)
	if i := slices.IndexFunc(open, func(run projectRun) bool { return run.ID == from.Run }); i >= 0 && len(open) > 1 {
		m.FromRun = open[i].Handle()
	}
}
