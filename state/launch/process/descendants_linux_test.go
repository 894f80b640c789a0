package process

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// daemon prints its pid once it has a session of its own, no environment and no parent. It ignores SIGTERM.
const daemon = `(env -i setsid sh -c 'trap "" TERM; echo $$; exec sleep 120 >/dev/null 2>&1' &); `

// startDaemon starts a program that starts the daemon, and returns a check of whether that lives.
func startDaemon(ctx context.Context, t *testing.T, then string) (_ *Process, alive func() bool) {
	p, err := Start(ctx, Command{Args: []string{"/bin/sh", "-c", daemon + then}})
	if err != nil {
		t.Fatal(err)
	}
	line, _ := p.Line()
	if _, err := strconv.Atoi(string(line)); err != nil {
		t.Fatalf("the daemon said %q: %s", line, p.Stop().Stderr)
	}
	return p, func() bool { return lives(string(line)) }
}

func lives(pid string) bool {
	_, err := os.Readlink("/proc/" + pid + "/cwd") // a zombie has none
	return err == nil
}

func awaitEnd(t *testing.T, alive func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); alive(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the daemon lives on")
		}
	}
}

func TestAStopEndsWhatLeftTheGroupAndNothingOfAnotherProgram(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stopped, itsDaemon := startDaemon(ctx, t, "exec sleep 120")
	other, othersDaemon := startDaemon(t.Context(), t, "read -r _")
	stop()
	_ = stopped.Wait()
	awaitEnd(t, itsDaemon)
	if !othersDaemon() {
		t.Error("the daemon of another program was ended")
	}
	other.CloseInput()
	_ = other.Wait()
	awaitEnd(t, othersDaemon)
}

func TestNoDescendantOutlivesWait(t *testing.T) {
	// Each link of the chain starts the next and exits, so a list of them is stale at once.
	const chain = `f='echo >>beats || exit; env -i f="$f" PATH="$PATH" setsid sh -c "$f" &'; export f; sh -c "$f" >/dev/null 2>&1; `
	dir := t.TempDir()
	p, err := Start(t.Context(), Command{Args: []string{"/bin/sh", "-c", chain + "sleep 0.1; exit 3"}, Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	if exit := p.Wait(); exit.Status != "exit status 3" || exit.Success {
		t.Errorf("got %+v", exit)
	}
	before, _ := os.ReadFile(dir + "/beats")
	time.Sleep(100 * time.Millisecond)
	if after, _ := os.ReadFile(dir + "/beats"); len(before) == 0 || len(after) != len(before) {
		t.Errorf("the chain had %d links at the end, and then %d", len(before), len(after))
	}
}

// This is how it goes on macOS. A tree reaps every child, so no other test may run meanwhile.
func TestATreeThatAdoptsNothingEndsWhatItCanStillTrace(t *testing.T) {
	const stubborn = `sh -c 'trap "" TERM; echo $$; exec sleep 120'`
	for name, script := range map[string]string{
		"another session, orphaned by the stop": "setsid " + stubborn + " & wait",
		"an orphan in the group":                "(" + stubborn + " &); exec sleep 120",
		"another session below that orphan":     `( (setsid ` + stubborn + ` & wait) &); exec sleep 120`,
	} {
		t.Run(name, func(t *testing.T) {
			cmd := exec.CommandContext(context.Background(), "/bin/sh", "-c", script)
			cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			out, err := cmd.StdoutPipe()
			if err != nil {
				t.Fatal(err)
			}
			defer out.Close()
			tree, err := startTree(cmd, true, false)
			if err != nil {
				t.Fatal(err)
			}
			var pid string
			if _, err := fmt.Fscan(out, &pid); err != nil {
				t.Fatal(err)
			}
			if tree.Terminate(); !lives(pid) {
				t.Fatal("it was meant to outlive SIGTERM")
			}
			tree.Kill()
			awaitEnd(t, func() bool { return lives(pid) })
		})
	}
}
