package process

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"
)

// foregroundName is the first argument of the guard of a [Foreground]. The program's follow.
const foregroundName = "roost-terminal-guard"

// A Foreground is a program that has this process's terminal and process group. Its guard ends
// it and its descendants when it is stopped, and when this process dies. What it leaves running
// when it exits by itself, such as an editor that the person opened, stays.
type Foreground struct{ guard *guard }

// StartForeground starts a program on this process's standard files. The caller must call
// [Foreground.Wait].
func StartForeground(c Command) (*Foreground, error) {
	g, err := startGuard(c, append([]string{foregroundName}, c.Args...), nil, os.Stdin, os.Stdout, os.Stderr)
	if err != nil {
		return nil, err
	}
	return &Foreground{g}, nil
}

// HangUp sends the program SIGHUP.
func (f *Foreground) HangUp() {
	_ = syscall.Kill(f.guard.program, syscall.SIGHUP) // it may have ended already
}

// Stop begins to end the program and its descendants.
func (f *Foreground) Stop() { _ = f.guard.lifeline.Close() }

// Wait returns the program's exit status, as a shell reports it.
func (f *Foreground) Wait() int {
	status, err := strconv.Atoi(f.guard.report())
	if err != nil { // its guard was killed
		_, status = syscall.Kill(f.guard.program, syscall.SIGKILL), signalled+int(syscall.SIGKILL)
	}
	_ = f.guard.cmd.Wait() // it has said all that it knows
	return status
}

// signalled is what a shell adds to the number of the signal that ended a program.
const signalled = 128

// runForegroundGuard is the guard's own side.
func runForegroundGuard(args []string) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGQUIT)
	tree := startGuarded(exec.Command(args[0], args[1:]...), true) //nolint:noctx // the tree ends it
	if tree == nil {
		return
	}
	// The program stays in the terminal's group, and what kills or suspends that spares the guard.
	// In a mere group of its own, the guard would make the kernel think that a shell can resume the program.
	_, _ = syscall.Setsid() // it fails only for a group's leader
	// When the whole group is killed, the program's end may be seen before the input's.
	if tree.terminateOnceInputEnds() || tree.Status().Signal() == syscall.SIGKILL {
		tree.Kill()
	}
	if status := tree.Status(); status.Signaled() {
		fmt.Fprintln(os.Stdout, signalled+int(status.Signal()))
	} else {
		fmt.Fprintln(os.Stdout, status.ExitStatus())
	}
}
