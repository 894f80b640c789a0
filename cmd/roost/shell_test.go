package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/spf13/cobra"
)

func TestEveryCommandHasAnExampleOfItself(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) || cmd.Short == "" {
			t.Errorf("%s has the summary %q and the example %q", cmd.CommandPath(), cmd.Short, cmd.Example)
		}
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	root := rootCommand([]string{"help"})
	root.SetArgs([]string{"help"})
	root.SetOut(io.Discard)
	must(t, root.Execute()) // which adds cobra's own
	visit(root)
}

func TestTheVersionNamesTheCommit(t *testing.T) {
	const commit = "0123456789ab"
	for module, want := range map[string]string{
		"v0.0.0-20270102030405-" + commit: "v0.0.0-20270102030405-" + commit,
		"v1.2.0":                          "v1.2.0+" + commit,
		"v1.2.0+dirty":                    "v1.2.0+" + commit + ".dirty",
		"(devel)":                         "devel+" + commit,
	} {
		info := debug.BuildInfo{Main: debug.Module{Version: module}, Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: commit + "cdef"}}}
		if got := versionOf(&info); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// A screen is a program on a terminal.
type screen struct {
	*machine
	keyboard *os.File
	in       *bufio.Reader
}

func (m *machine) onTerminal(dir, program string, args ...string) screen {
	cmd := m.command(dir, program, args...)
	keyboard, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 200})
	must(m, err)
	hangUp := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	m.Cleanup(func() { hangUp.Stop(); _ = keyboard.Close(); _ = cmd.Wait() })
	return screen{m, keyboard, bufio.NewReader(keyboard)}
}

// until returns what is shown up to and with the text.
func (s screen) until(text string) string {
	s.Helper()
	var shown []byte
	for !strings.HasSuffix(string(shown), text) {
		next, err := s.in.ReadByte()
		if err != nil {
			s.Fatalf("%q never came after %q", text, shown)
		}
		shown = append(shown, next)
	}
	return string(shown)
}

func (s screen) rest() string {
	shown, _ := io.ReadAll(s.in) // a terminal ends with an error
	return string(shown)
}

func TestColourIsOnlyForATerminalThatWantsIt(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("app")
	xterm := m.carrying("TERM=xterm")
	for _, args := range [][]string{{"search", "Callee"}, {"view", "Nothing"}, {"doctor"}, {"install", "zed", "--dry-run"}} {
		if shown := xterm.onTerminal(repo, m.program, args...).rest(); !strings.Contains(shown, "\x1b[0m") {
			t.Errorf("%v has no colour: %q", args, shown)
		}
		piped, _ := xterm.command(repo, m.program, args...).CombinedOutput()
		for _, shown := range []string{
			string(piped),
			m.carrying("TERM=xterm", "NO_COLOR=1").onTerminal(repo, m.program, args...).rest(),
			m.carrying("TERM=dumb").onTerminal(repo, m.program, args...).rest(),
		} {
			if shown == "" || strings.Contains(shown, "\x1b[0m") {
				t.Errorf("%v shows %q", args, shown)
			}
		}
	}
}

func TestLongWorkShowsProgressOnATerminal(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("app")
	stalled, release := m.stallGit()
	s := stalled.onTerminal(repo, m.program, "view", "Caller")
	var piped strings.Builder
	beside := stalled.command(repo, m.program, "view", "Caller")
	beside.Stderr = &piped
	must(t, beside.Start())
	for range 3 {
		s.until("\rreading files")
	}
	release()
	s.until("\r\x1b[K")
	m.mentions(s.rest(), "func Caller")
	if must(t, beside.Wait()); piped.Len() > 0 {
		t.Errorf("a pipe got %q", piped.String())
	}
}

func TestNoControlCharacterReachesTheTerminal(t *testing.T) {
	const hostile = "\x1b]0;x\a\u009b2J\u202e\u2066\b\r!"
	m := newMachine(t)
	repo := m.repo("app" + hostile)
	m.put(repo+"/b"+hostile+".go", "package a\n\nfunc Loud() { Callee() } // "+hostile+"\n")
	m.put(repo+"/.zed/settings.json", "// "+hostile+"\n{}")
	m.put(m.home+"/.roost/roles/"+hostile+".json", "{")
	m.run(repo, m.program, "remember", "Mind "+hostile, "--title", "t", "--about", "Loud")
	own, raw := regexp.MustCompile(`\x1b\[(\d+m|K)|\r\n|\r(reading|resolving|\x1b\[K)`), regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x7f-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)
	for _, args := range [][]string{
		{"view", "Loud"}, {"view", "Loud", "--json"}, {"search", "Callee", "--mode", "text"}, {"trace", "Callee"}, {"recall"}, {"status"}, {"peers"},
		{"view", hostile}, {hostile}, {"--" + hostile}, {"help", hostile}, {"confirm", hostile}, {"run", hostile}, {"doctor"}, {"discover"},
		{"install", "zed", "--project", "--dry-run"}, {"status", "--workspace", hostile},
	} {
		shown := m.carrying("TERM=xterm").onTerminal(repo, m.program, args...).rest()
		if raw.MatchString(own.ReplaceAllString(shown, "")) || shown == "" {
			t.Errorf("%q shows %q", args, shown)
		}
	}
}

func TestCompletionInRealShells(t *testing.T) {
	for shell, start := range map[string][]string{
		"bash": {"source /usr/share/bash-completion/bash_completion; source <(roost completion bash)", "--norc", "-i"},
		"zsh":  {"autoload -U compinit; compinit -u -D; source <(roost completion zsh)", "-f", "-i"},
		"fish": {"set -g fish_autosuggestion_enabled 0; roost completion fish | source", "--no-config", "-i"},
	} {
		t.Run(shell, func(t *testing.T) {
			m := newMachine(t)
			repo := m.repo("app")
			if shell == "bash" && exec.Command("test", "-e", "/usr/share/bash-completion/bash_completion").Run() != nil {
				need(t, "bash-completion")
			}
			s := m.carrying("TERM=xterm").onTerminal(repo, need(t, shell), start[1:]...)
			m.put(repo+"/b.go", "package a\n\nfunc UniqueName() {}\n")
			m.run(repo, m.program, "view", "Callee")
			m.run(repo, m.program, "agent", "create", "grace", "codex")
			_, err := s.keyboard.WriteString(start[0] + "; printf '%s-%s\\n' all set\r")
			must(t, err)
			s.until("all-set")
			for typed, want := range map[string]string{
				"unins\t": "uninstall", "trace X --relat\t impl\t": "trace X --relation implementations", "trace Uniq\t": "trace UniqueName",
				"install vs\t": "install vscode", "bundle g\t gr\t": "bundle get grace",
			} {
				// Control-A goes to the start of the line, which then prints itself.
				_, err := s.keyboard.WriteString("roost " + typed + "\x01printf '<%s>' \r")
				must(t, err)
				s.until("<roost><" + strings.Join(strings.Fields(want), "><") + ">")
			}
		})
	}
}

func TestCompletionStartsNoOwnerAndTakesNoNews(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("app")
	if m.run(repo, m.program, "__complete", "trace", "Call"); len(m.owners()) > 0 {
		t.Fatal("an owner was started")
	}
	_, token := m.createAgent("ada", repo)
	m.run(repo, m.program, "view", "Callee")
	m.run(repo, m.program, "send", "ada", "Rebase first.")
	if offered := strings.Fields(m.as(token).run(repo, m.program, "__complete", "trace", "Call")); !slices.Equal(offered[:2], []string{"Callee", "Caller"}) {
		t.Errorf("got %q", offered)
	}
	m.mentions(m.as(token).run(repo, m.program, "status"), "Rebase first.")
}
