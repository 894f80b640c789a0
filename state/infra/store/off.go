package store

import "context"

// Off is the store of an owner that has none. It refuses everything.
type Off struct {
	// Cause is the refusal, unless the user turned the store off.
	Cause error
}

func (o Off) refusal() error {
	if o.Cause != nil {
		return o.Cause
	}
	return Unavailable("the store is off, so only the code tools work; restart the owner without --store off or ROOST_STORE=off")
}

// View implements [Store].
func (o Off) View(context.Context, []Zone, func(Reader) error) error { return o.refusal() }

// Update implements [Store].
func (o Off) Update(context.Context, []Zone, func(Tx) error) error { return o.refusal() }

// Changes implements [Store].
func (o Off) Changes(context.Context, Zone, Cursor) (Batch, error) { return Batch{}, o.refusal() }

// Zones implements [Store].
func (o Off) Zones(context.Context, string) ([]Zone, error) { return nil, o.refusal() }

// Close implements [Store].
func (Off) Close() error { return nil }
