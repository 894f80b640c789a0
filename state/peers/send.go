package peers

import (
	"cmp"
	"context"
	"crypto/rand"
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
	// maxWaiting bounds the messages that wait for one recipient.
	maxWaiting = 32
)

// A Draft is a message as its sender gives it.
type Draft struct {
	From Client
	// Named is the folder that the call names, if any, as for [Tracker.Listen].
	Named string
	// To names a worktree, unless Agent is the agent that it names.
	To    string
	Agent protocol.Agent
	Text  string
	Key   protocol.WriteKey
}

// Send stores a message for its recipient's next call in the sender's project.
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
	m := Message{ID: "msg_" + strings.ToLower(rand.Text()[:12]), Text: d.Text, Sent: t.cfg.Now()}
	if err := ov.setRecipient(&m, d); err != nil && behind {
		return protocol.Sent{}, store.Unavailable("the team's store is out of reach, so it is not known who %.100q is; see status", d.To)
	} else if err != nil && crossed {
		return protocol.Sent{}, protocol.OtherOrg{Refusal: err}
	} else if err != nil {
		return protocol.Sent{}, err
	}
	// The sender is where its news would come from, so naming the worktree of another
	// client does not let it speak as that one.
	ov.setSender(&m, d.From.Agent, t.Listen(d.From, d.Named))
	box := ov.own.project.mail
	sent, err := store.Once(ctx, box.store, d.Key, []store.Zone{box.zone}, func(tx store.Tx) (protocol.Sent, error) {
		return protocol.Sent{ID: m.ID, To: d.To}, box.add(tx, m, d.To)
	})
	if err == nil {
		_ = t.sync(ctx, box) // it is stored, so a later sync will find it
	}
	return sent, err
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

// add adds a message unless its mailbox is full, and drops those that have expired.
func (box *mailbox) add(tx store.Tx, m Message, to string) error {
	var expired []string
	waiting := 0
	err := tx.Scan(box.zone, "", func(id string, value []byte) bool {
		switch other, err := store.Decode[Message](box.zone, id, value); {
		case err != nil:
		case other.expired(m.Sent):
			expired = append(expired, id)
		case other.To == m.To && other.Machine == m.Machine:
			waiting++
		}
		return true
	})
	if err != nil {
		return err
	}
	if waiting >= maxWaiting {
		return protocol.Refuse(protocol.TooLarge, "%d messages already wait for %s, which is the limit; send again once it has made a call", waiting, to)
	}
	if err := store.DeleteKeys(tx, box.zone, expired); err != nil {
		return err
	}
	return store.PutJSON(tx, box.zone, m.ID, m)
}

// setSender says whom a message is from. Its recipient is set already.
func (ov Overview) setSender(m *Message, agent protocol.Agent, sender Listener) {
	m.From = "unknown"
	if w := sender.worktree; w != nil {
		if m.From = ov.label(w); ov.machine.ID != "" {
			m.From = ov.teamLabel(w)
		}
		if m.To == w.address() && m.Machine == ov.machine.ID {
			m.Except = sender.self
		}
	}
	if agent.UID != "" {
		m.From, m.FromUID = agent.Name, agent.UID
	}
}

// setRecipient says whom a message is for.
func (ov Overview) setRecipient(m *Message, d Draft) error {
	if d.Agent.UID != "" {
		m.To = agentAddress(d.Agent.UID)
		return nil
	}
	var refusal *protocol.Refusal
	var names []string
	switch found := ov.resolveName(d.To); len(found) {
	case 1:
		if m.To, m.Machine = found[0].address(), ov.machineOf(found[0]).ID; ov.hasProgram(found[0], d.To) {
			m.Program = d.To
		}
		return nil
	case 0:
		if names = ov.connectedNames(); names == nil {
			return protocol.Refuse(protocol.NotFound, "no agent or worktree is called %.100q, and nobody is connected to this project; peers lists its worktrees", d.To)
		}
		refusal = protocol.Refuse(protocol.NotFound, "no agent or worktree is called %.100q; connected now: %s", d.To, strings.Join(names, ", "))
	default:
		for _, w := range found {
			names = append(names, w.folder())
		}
		refusal = protocol.Refuse(protocol.Ambiguous, "%.100q fits %d worktrees; pass one of these: %s", d.To, len(found), strings.Join(names, ", "))
	}
	refusal.Candidates = names
	return refusal
}

// connectedNames returns the names under which the first few connected clients can be reached.
func (ov Overview) connectedNames() []string {
	const most = 50
	var names []string
	for w, clients := range ov.clients {
		for _, c := range clients {
			names = append(names, cmp.Or(c.Agent.Name, ov.label(w)))
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	return names[:min(len(names), most)]
}
