package main

import (
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
)

var screenshots = flag.String("screenshots", "", "a `folder` for pictures of each of the page's views") //nolint:gochecknoglobals // the testing package parses flags before any test runs

const deskWidth, phoneWidth, windowHeight = 1360, 390, 860

// A window is one of a real browser. A script's error there fails the test.
type window interface {
	open(url string)
	reload()
	// evaluate returns the string that an expression gives, or promises.
	evaluate(expression string) (string, error)
	// press takes characters, and the keys of the package kb.
	press(keys string)
	pressCtrlEnter()
	clickTwice(x, y float64, apart time.Duration)
	resize(width int64)
	// sibling opens another in the same browser.
	sibling() window
}

// A tab is a window, with what a user does there and looks for.
type tab struct {
	*machine
	window
}

// browse starts Firefox under [TestThePageInFirefox] or if asked to, and otherwise Chromium.
func (m *machine) browse() *tab {
	if *allInFirefox || strings.HasPrefix(m.Name(), "TestThePageInFirefox/") {
		return &tab{m, m.firefox()}
	}
	return &tab{m, m.chromium()}
}

func (b *tab) another() *tab { return &tab{b.machine, b.sibling()} }

// eval returns the value of an expression, as a string.
func (b *tab) eval(expression string, args ...any) string {
	b.Helper()
	value, err := b.evaluate("Promise.resolve(" + withArguments(expression, args) + ").then(String)")
	must(b, err)
	return value
}

// withArguments puts values, as JavaScript, in the places of a script's %s.
func withArguments(script string, args []any) string {
	for _, arg := range args {
		script = strings.Replace(script, "%s", jsonOf(arg), 1)
	}
	return script
}

// await returns when a condition holds in the page.
func (b *tab) await(condition string, args ...any) {
	b.Helper()
	condition = withArguments(condition, args)
	for start := time.Now(); ; time.Sleep(25 * time.Millisecond) {
		holds, err := b.evaluate("String(Boolean(" + condition + "))")
		if holds == "true" {
			return
		}
		if time.Since(start) > time.Minute {
			text, _ := b.evaluate("location.hash + '\\n' + document.body.innerText")
			b.Fatalf("never true: %s (%v)\n%.3000s", condition, err, text)
		}
	}
}

// shows waits for each text to be in some element that a selector names.
func (b *tab) shows(selector string, texts ...string) {
	b.Helper()
	b.await("%s.every(text => [...document.querySelectorAll(%s)].some(e => e.textContent.includes(text)))", texts, selector)
}

func (b *tab) counts(selector string, want int) {
	b.Helper()
	b.await("document.querySelectorAll(%s).length === %s", selector, want)
}

// focus gives it to the first element with a text.
func (b *tab) focus(selector, text string) {
	b.Helper()
	b.await("(e => (e?.focus(), e === document.activeElement))([...document.querySelectorAll(%s)].find(e => e.textContent.includes(%s)))", selector, text)
}

// choose presses Enter on the link or button with a text.
func (b *tab) choose(selector, text string) {
	b.Helper()
	b.focus(selector, text)
	b.press("\r")
}

// doubleClick clicks twice on the place of an element, as far apart as a hand does. By the second
// click the page has shown what the first one did, unless the machine is busy.
func (b *tab) doubleClick(selector string) {
	b.Helper()
	b.await("document.querySelector(%s)", selector)
	var x, y float64
	_, err := fmt.Sscanf(b.eval(`(e => (e.scrollIntoView({block: "center"}), (r => [r.x + r.width / 2, r.y + r.height / 2])(e.getBoundingClientRect())))(document.querySelector(%s))`, selector), "%f,%f", &x, &y)
	must(b, err)
	b.clickTwice(x, y, 250*time.Millisecond)
}

// lacks checks that a text is in no element that a selector names.
func (b *tab) lacks(selector, text string) {
	b.Helper()
	b.await("![...document.querySelectorAll(%s)].some(e => e.textContent.includes(%s))", selector, text)
}

// param returns one of the address.
func (b *tab) param(name string) string {
	return b.eval(`new URLSearchParams(location.hash.split("?")[1]).get(%s)`, name)
}

// visit goes to an address within the page, in the same checkout, and waits for its view.
func (b *tab) visit(view string, params ...string) {
	b.Helper()
	query := url.Values{"in": {b.param("in")}}
	for i := 0; i < len(params); i += 2 {
		query.Set(params[i], params[i+1])
	}
	b.eval(`(address => address === location.hash || new Promise(resolve => {
		addEventListener("hashchange", () => resolve(), {once: true});
		location.hash = address;
	}))(%s)`, "#/"+view+"?"+query.Encode())
	b.counts(".bar.loading", 0)
}

// look checks that what is shown fits a phone as it does a desk, and takes its pictures if asked.
func (b *tab) look(name string) {
	b.Helper()
	for _, way := range []struct {
		name, scheme string
		width        int64
	}{{"narrow", "light", phoneWidth}, {"dark", "dark", deskWidth}, {"light", "light", deskWidth}} {
		b.resize(way.width)
		b.await("document.documentElement.scrollWidth <= innerWidth")
		if c, ok := b.window.(chromium); ok && *screenshots != "" {
			must(b, os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("%s.%s.png", name, way.name)), c.picture(way.scheme), 0o644))
		}
	}
}
