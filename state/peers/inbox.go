package peers

import (
	"context"
	"slices"
	"strings"
)

// readPrefix goes before the address of a message that has been delivered. Nobody listens at
// such an address, so no owner, of whatever version, delivers it again.
const readPrefix = "read:"

// Read reports whether the message has been delivered.
func (m Message) Read() bool { return strings.HasPrefix(string(m.To), readPrefix) }

// readBy returns the message as it is kept once an organization's instance, or with "" anyone
// else, has had it.
func (m Message) readBy(org string) Message {
	m.To, m.ReaderOrg = readPrefix+m.To, org
	return m
}

// Inbox returns the listener's recent messages, delivered or not, newest first.
func (l Listener) Inbox(ctx context.Context) ([]Message, error) {
	if l.worktree == nil {
		return nil, nil
	}
	t, box := l.worktree.project.tracker, l.worktree.project.mail
	if !t.cfg.ReadOnly {
		if err := t.sync(ctx, box); err != nil {
			return nil, err
		}
	}
	all, _, err := box.stored(ctx, t.cfg.Now(), func(Message) bool { return true })
	t.mu.Lock()
	defer t.mu.Unlock()
	var own []Message
	for _, m := range slices.Backward(all) {
		if read, ok := box.delivered[m.ID]; ok {
			m = read
		}
		// Organizations may share a worktree, and what one of them took there is its own.
		crosses := m.Read() && l.wall.org != "" && m.ReaderOrg != l.wall.org
		unread := m
		if unread.To = address(strings.TrimPrefix(string(m.To), readPrefix)); !crosses && l.isFor(unread) {
			own = append(own, m)
		}
	}
	return own, err
}

// MarkRead keeps some messages from coming as the listener's news.
func (l Listener) MarkRead(shown []Message) {
	if l.worktree != nil {
		l.worktree.project.claim(l.wall.org, func(m Message) bool {
			return l.wants(m) && slices.ContainsFunc(shown, func(s Message) bool { return s.ID == m.ID })
		})
	}
}

// claim marks the waiting messages that are wanted as delivered, and reports whether there were any.
func (p *project) claim(org string, wanted func(Message) bool) bool {
	p.tracker.mu.Lock()
	defer p.tracker.mu.Unlock()
	taken, _ := p.mail.take(wanted, len(p.mail.waiting), org)
	if taken != nil {
		p.tracker.mailDue.Raise()
	}
	return taken != nil
}
