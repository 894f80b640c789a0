package attach

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"sync"

	"github.com/roost/roost/protocol"
)

// An Editor is what the links of one editor share: its unsaved buffers.
//
// Setting a buffer sends nothing. Before each call a link sends its owner the buffers that
// this owner has not had. So typing is free, and a new owner gets them all.
type Editor struct {
	mu sync.Mutex
	// buffers, by canonical path, is replaced and never changed. So is each text, which
	// is why a pointer tells whether it was sent.
	buffers map[string]*[]byte
}

// Set gives the file at a canonical path a text, which must not change afterwards. One
// that is too large to index counts as none.
func (e *Editor) Set(path string, text []byte) {
	if len(text) > protocol.LargestBuffer {
		e.Remove(path)
		return
	}
	e.edit(func(buffers map[string]*[]byte) { buffers[path] = &text })
}

// Remove lets the saved file at a canonical path show again.
func (e *Editor) Remove(path string) {
	e.edit(func(buffers map[string]*[]byte) { delete(buffers, path) })
}

func (e *Editor) edit(change func(map[string]*[]byte)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	next := map[string]*[]byte{}
	maps.Copy(next, e.buffers)
	change(next)
	e.buffers = next
}

func (e *Editor) current() map[string]*[]byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.buffers
}

// An Observer hears what becomes of an editor's registrations. Neither call may wait.
type Observer interface {
	// Registered is called for each owner that is reached. ctx ends with that registration.
	Registered(ctx context.Context)
	// Changed is called when the owner says that marks may be out of date.
	Changed()
}

// Link returns a link for a canonical folder whose calls see the editor's buffers. It
// stays registered until ctx ends or it is closed.
func (e *Editor) Link(ctx context.Context, cfg Config, dir string, observer Observer) *Link {
	l := NewLink(cfg, dir)
	if cfg.Credentials.Claim() == protocol.AsUser && cfg.Socket == "" { // an owner keeps no one else's buffers
		l.editor, l.observer = e, observer
	}
	l.stayRegistered(ctx, rand.Text())
	return l
}

// Connect finds or starts the owner ahead of a call.
func (l *Link) Connect(ctx context.Context) error {
	_, err := l.connect(ctx)
	return err
}

// A sentBuffers is the buffers that one owner has of an editor.
type sentBuffers struct {
	// turn holds a value while buffers are being sent, and until there is a registration
	// for them to belong to.
	turn chan struct{}
	sent map[string]*[]byte
}

func newSentBuffers() sentBuffers {
	m := sentBuffers{turn: make(chan struct{}, 1), sent: map[string]*[]byte{}}
	m.turn <- struct{}{}
	return m
}

// syncBuffers brings an owner's copy of the buffers up to date.
func (e *Editor) syncBuffers(ctx context.Context, owner *ownerClient) error {
	m := owner.buffers
	select {
	case m.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	buffers := e.current()
	if maps.Equal(buffers, m.sent) {
		<-m.turn
		return nil
	}
	// A send that was cut short could still arrive after a later one, so they go on
	// though the call is cancelled.
	done := make(chan error, 1)
	go func() {
		defer func() { <-m.turn }()
		done <- owner.sendBuffers(buffers)
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// sendBuffers sends how buffers differ from what the owner has. It needs sentBuffers.turn.
func (o *ownerClient) sendBuffers(buffers map[string]*[]byte) error {
	send := func(route, path string, text []byte) error {
		_, err := o.post(o.life, request{path: route, headers: headerLines([][2]string{{protocol.FileHeader, url.PathEscape(path)}}), body: text}, func([]byte) {})
		if errors.Is(err, errDelivered) { // the call itself has not been sent, so may be sent again
			return fmt.Errorf("send the buffer of %s: %s", path, err.Error())
		}
		return err
	}
	sent := o.buffers.sent
	for path := range sent {
		if buffers[path] == nil {
			if err := send(protocol.BufferClosePath, path, nil); err != nil {
				return err
			}
			delete(sent, path)
		}
	}
	for path, text := range buffers {
		if sent[path] != text {
			if err := send(protocol.BufferPath, path, *text); err != nil {
				return err
			}
			sent[path] = text
		}
	}
	return nil
}
