package main

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A chromium is one tab of a real Chromium.
type chromium struct {
	*machine
	ctx context.Context //nolint:containedctx // it is how chromedp names a tab
}

func (m *machine) chromium() window {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(need(m, "chromium")), chromedp.Env("HOME="+m.dir("browser")), chromedp.StartTimeout(2*time.Minute),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	m.Cleanup(stop)
	return chromium{m, ctx}.sibling()
}

func (c chromium) sibling() window {
	ctx, closeTab := chromedp.NewContext(c.ctx)
	messages, quiet := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(quiet)
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.Source != "network" && (message.IsException() || message.Type == "error") {
				c.Errorf("the console has %s", message)
			}
		}
	}()
	c.Cleanup(func() {
		closeTab()
		<-quiet
	})
	next := chromium{c.machine, ctx}
	next.resize(deskWidth)
	_, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	must(c, err)
	return next
}

func (c chromium) do(step chromedp.Action[chromedp.Void]) {
	c.Helper()
	ctx, cancel := context.WithTimeout(c.ctx, 2*time.Minute)
	defer cancel()
	must(c, chromedp.Do(ctx, step))
}

func (c chromium) open(url string) { c.do(chromedp.Navigate(url)) }
func (c chromium) reload()         { c.do(chromedp.Reload()) }
func (c chromium) pressCtrlEnter() {
	c.do(chromedp.KeyEvent("\r", chromedp.KeyModifiers(kb.ModifierCtrl)))
}
func (c chromium) resize(width int64) { c.do(chromedp.EmulateViewport(width, windowHeight)) }

// press sends each key and its character as one event, as a keyboard does. Sent apart, the
// character would be typed even if the page has taken the key.
func (c chromium) press(keys string) {
	for _, key := range keys {
		events := kb.Encode(key)
		if len(events) == 3 { // down, character, up
			events[0].Text = events[1].Text
			events = slices.Delete(events, 1, 2)
		}
		for _, event := range events {
			_, err := chromedp.Call(c.ctx, input.DispatchKeyEvent, *event)
			must(c, err)
		}
	}
}

// clickTwice gives the clicks their own times, as a mouse does, so it matters not how late they arrive.
func (c chromium) clickTwice(x, y float64, apart time.Duration) {
	start := time.Now()
	for _, at := range []time.Time{start, start.Add(apart)} {
		time.Sleep(time.Until(at))
		c.do(chromedp.MouseClickXY(x, y, func(p *input.DispatchMouseEventParams) {
			p.Timestamp = input.TimeSinceEpoch(at.UnixMilli()) / 1000
		}))
	}
}

func (c chromium) evaluate(expression string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](expression, chromedp.EvalAwaitPromise))
}

func (c chromium) picture(scheme string) []byte {
	_, err := chromedp.Call(c.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	must(c, err)
	picture, err := chromedp.Run(c.ctx, chromedp.CaptureScreenshot())
	must(c, err)
	return picture
}
