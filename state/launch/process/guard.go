package process

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
)

// guardName is the first argument of a process that is to be a guard. The next is the
// length of the cleanup command, and then come that command and the program's.
const guardName = "roost-guard"

// A guard is this program run again, as the parent of one other. It ends that program's
// [tree] when the program exits or its own input ends, as it does when this process dies.
// It prints two lines: the program's pid or why there is none, and then how it ended.
type guard struct {
	cmd *exec.Cmd
	// lifeline is the guard's input. Closing it stops the program.
	lifeline io.Closer
	reports  *bufio.Reader
	program  int
}

// A guard takes over here, before the rest of the program is initialized, so it starts
// quickly and any program that imports this package can be one.
func init() { //nolint:gochecknoinits // see above
	if len(os.Args) > 2 && os.Args[0] == guardName {
		n, _ := strconv.Atoi(os.Args[1])
		runGuard(os.Args[2:2+n], os.Args[2+n:])
		os.Exit(0)
	} else if len(os.Args) > 1 && os.Args[0] == foregroundName {
		runForegroundGuard(os.Args[1:])
		os.Exit(0)
	}
}

// startGuard returns once the command has started, with stdio as its first three files. args
// and attr are the guard's own.
func startGuard(c Command, args []string, attr *syscall.SysProcAttr, stdio ...*os.File) (*guard, error) {
	path, err := self()
	if err != nil {
		return nil, err
	}
	g := &guard{cmd: &exec.Cmd{Path: path, Args: args, Dir: c.Dir, Env: c.Env, ExtraFiles: stdio, SysProcAttr: attr}}
	lifeline, inErr := g.cmd.StdinPipe()
	reports, outErr := g.cmd.StdoutPipe()
	if err = errors.Join(inErr, outErr); err == nil {
		err = g.cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("start %s in %s: %w", c.Args[0], c.Dir, err)
	}
	g.lifeline, g.reports = lifeline, bufio.NewReader(reports)
	report := g.report()
	if g.program, err = strconv.Atoi(report); err != nil {
		return nil, errors.Join(errors.New(report), g.cmd.Wait())
	}
	return g, nil
}

func (g *guard) report() string {
	line, _ := g.reports.ReadString('\n')
	return strings.TrimSpace(line)
}

// wait returns the program's status once its whole tree has ended.
func (g *guard) wait() string {
	status := g.report()
	if status == "" {
		status = "its guard was killed"
		_ = syscall.Kill(-g.program, syscall.SIGKILL)
	}
	_ = g.cmd.Wait() // it has said all that it knows
	return status
}

// startGuarded starts a guard's program on the files that the guard was given for it, and
// prints the guard's first line. It returns nil if the program did not start.
func startGuarded(cmd *exec.Cmd, whole bool) *tree {
	// Signals that are caught, unlike those that are ignored, are as usual in the program.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGPIPE)
	var stdio []*os.File
	for fd := 3; fd < 6; fd++ {
		syscall.CloseOnExec(fd)
		stdio = append(stdio, os.NewFile(uintptr(fd), "pipe"))
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdio[0], stdio[1], stdio[2]
	t, err := startTree(cmd, whole, whole && adoptOrphans())
	if closeAll(stdio...); err != nil {
		fmt.Fprintln(os.Stdout, err)
		return nil
	}
	fmt.Fprintln(os.Stdout, cmd.Process.Pid)
	return t
}

// terminateOnceInputEnds waits for the program to exit or the guard's input to end, and reports
// whether it was the input.
func (t *tree) terminateOnceInputEnds() bool {
	ended := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		close(ended)
	}()
	select {
	case <-t.exited:
		return false
	case <-ended:
		t.Terminate()
		return true
	}
}

// runGuard is the guard's own side.
func runGuard(cleanup, args []string) {
	cmd := exec.Command(args[0], args[1:]...) //nolint:noctx // the tree ends it
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// What a container's engine leaves running may serve other containers too.
	tree := startGuarded(cmd, len(cleanup) == 0)
	if tree == nil {
		return
	}
	tree.terminateOnceInputEnds()
	if len(cleanup) > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), 10*grace)
		defer cancel()
		_ = exec.CommandContext(ctx, cleanup[0], cleanup[1:]...).Run() // it fails when there is nothing to clean up
	}
	tree.Kill()
	_ = cmd.Process.Kill() // in case it left its group
	if status := tree.Status(); status.Signaled() {
		fmt.Fprintln(os.Stdout, "signal:", status.Signal())
	} else {
		fmt.Fprintln(os.Stdout, "exit status", status.ExitStatus())
	}
}
