package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

var allInFirefox = flag.Bool("firefox", false, "run all of the page's tests in Firefox") //nolint:gochecknoglobals // the testing package parses flags before any test runs

// TestThePageInFirefox runs again the tests that depend most on the browser: on its clicks, focus,
// dialogs, history and streams. For them [machine.browse] starts Firefox.
func TestThePageInFirefox(t *testing.T) {
	t.Parallel()
	t.Run("notes", TestThePageChangesOnlyTheNoteThatWasMeant)
	t.Run("place", TestThePageKeepsTheUsersPlace)
	t.Run("landing", TestThePageLandsAndDiscardsWork)
}

// firefoxSettings has Marionette take a free port, and Firefox look up no name and print each script's error.
const firefoxSettings = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("browser.dom.window.dump.enabled", true);
user_pref("devtools.console.stdout.content", true);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

// A marionette is a session of the protocol that Firefox has built in: WebDriver's commands
// as JSON, each after its length and a colon.
type marionette struct {
	*machine
	conn    net.Conn
	replies *bufio.Reader
	// current is the window that commands go to.
	current string
}

// A firefox is one window of a real Firefox.
type firefox struct {
	*marionette
	handle string
}

func (m *machine) firefox() window {
	profile := m.dir("firefox")
	m.put(filepath.Join(profile, "user.js"), firefoxSettings)
	var printed strings.Builder
	cmd := m.command(profile, need(m, "firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &printed, &printed, &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	must(m, cmd.Start())
	m.Cleanup(func() {
		_ = cmd.Wait() // the test's context has killed it by then
		for line := range strings.Lines(printed.String()) {
			if strings.HasPrefix(line, "JavaScript error: http://127.0.0.1") {
				m.Errorf("the console has %s", line)
			}
		}
	})

	s := &marionette{machine: m}
	m.eventually("Firefox listens", func() bool {
		port, err := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if err == nil && len(port) > 0 {
			s.conn, _ = new(net.Dialer).DialContext(m.Context(), "tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		return s.conn != nil
	})
	m.Cleanup(func() { _ = s.conn.Close() })
	s.replies = bufio.NewReader(s.conn)
	must(m, s.receive(new(any))) // its greeting
	must(m, s.send("NewSession", fields{}, new(any)))
	var first struct{ Value string }
	must(m, s.send("GetWindowHandle", fields{}, &first))
	s.current = first.Value
	f := firefox{s, first.Value}
	f.resize(deskWidth)
	return f
}

func (s *marionette) receive(message any) error {
	var length int
	if _, err := fmt.Fscanf(s.replies, "%d:", &length); err != nil {
		return err
	}
	data := make([]byte, length)
	_, err := io.ReadFull(s.replies, data)
	return errors.Join(err, json.Unmarshal(data, message))
}

func (s *marionette) send(command string, params fields, result any) error {
	request := jsonOf([]any{0, 1, "WebDriver:" + command, params})
	must(s, s.conn.SetDeadline(time.Now().Add(2*time.Minute)))
	_, err := fmt.Fprintf(s.conn, "%d:%s", len(request), request)
	must(s, err)
	var failure struct{ Error, Message string }
	must(s, s.receive(&[]any{new(int), new(int), &failure, result}))
	if failure.Error != "" {
		return fmt.Errorf("%s: %s: %s", command, failure.Error, failure.Message)
	}
	return nil
}

func (f firefox) call(command string, params fields, result any) error {
	if f.current != f.handle {
		must(f, f.send("SwitchToWindow", fields{"handle": f.handle}, new(any)))
		f.current = f.handle
	}
	return f.send(command, params, result)
}

func (f firefox) do(command string, params fields) { must(f, f.call(command, params, new(any))) }

// sibling is a window, since a tab behind another is hidden, and the page then reads nothing.
func (f firefox) sibling() window {
	var made struct{ Handle string }
	must(f, f.call("NewWindow", fields{"type": "window"}, &made))
	return firefox{f.marionette, made.Handle}
}

func (f firefox) open(url string) { f.do("Navigate", fields{"url": url}) }
func (f firefox) reload()         { f.do("Refresh", fields{}) }
func (f firefox) resize(width int64) {
	f.do("SetWindowRect", fields{"width": width, "height": windowHeight})
}

func (f firefox) evaluate(expression string) (string, error) {
	var result struct{ Value string }
	err := f.call("ExecuteScript", fields{"script": "return " + expression, "args": []any{}}, &result)
	return result.Value, err
}

func (f firefox) perform(device string, actions ...fields) {
	f.do("PerformActions", fields{"actions": []fields{{"type": device, "id": device, "actions": actions}}})
}

func (f firefox) press(keys string) {
	asWebDriver := strings.NewReplacer(kb.Backspace, "\ue003", "\t", "\ue004", "\r", "\ue006", kb.Escape, "\ue00c", kb.ArrowDown, "\ue015")
	var strokes []fields
	for _, key := range asWebDriver.Replace(keys) {
		strokes = append(strokes, fields{"type": "keyDown", "value": string(key)}, fields{"type": "keyUp", "value": string(key)})
	}
	f.perform("key", strokes...)
}

func (f firefox) pressCtrlEnter() {
	const control = "\ue009"
	f.perform("key", fields{"type": "keyDown", "value": control})
	f.press("\r")
	f.perform("key", fields{"type": "keyUp", "value": control})
}

func (f firefox) clickTwice(x, y float64, apart time.Duration) {
	down, up := fields{"type": "pointerDown", "button": 0}, fields{"type": "pointerUp", "button": 0}
	f.perform("pointer", fields{"type": "pointerMove", "x": int(x), "y": int(y)}, down, up, fields{"type": "pause", "duration": apart.Milliseconds()}, down, up)
}
