// Package process runs a program so that none of it outlives its use.
//
// Each program runs under a guard process, which ends it and all its descendants when the
// program exits, when its context ends, and when this process dies, even by SIGKILL. By the
// time that [Process.Wait] returns, they have been killed and its descriptors are closed.
// On Linux the guard is a subreaper, so no descendant escapes, whatever its session or
// environment. On macOS one escapes if it has both left the program's process group and lost
// its parent before the end begins.
//
// A Process is safe for concurrent use, except that its output has one reader.
package process

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"
)

const (
	// grace is how long a program has to exit once it is asked to, and how long
	// something that escaped may hold its output open.
	grace = 2 * time.Second
	// longestLine leaves room for a message that carries a file or an image.
	longestLine = 16 << 20
)

// A Command is a program to run.
type Command struct {
	// Args starts with the program's path.
	Args []string
	Dir  string
	Env  []string
	// Cleanup is a command that ends what the program runs outside its tree, such as
	// a container. It may be nil.
	Cleanup []string
}

// An Exit is how a program ended.
type Exit struct {
	// Status is as in "exit status 3" or "signal: killed".
	Status  string
	Success bool
	// Stderr is the end of what it wrote there.
	Stderr string
}

func (e *Exit) Error() string { return e.Status }

// A Process is a running program.
type Process struct {
	stdin, stdout *os.File
	lines         *bufio.Reader
	stop          context.CancelFunc

	exited chan struct{} // closed once exit is set
	exit   *Exit
	// sending keeps messages whole.
	sending sync.Mutex
}

// Start starts a program, which is stopped when ctx ends. The caller must call
// [Process.Wait] or [Process.Stop].
func Start(ctx context.Context, c Command) (*Process, error) {
	// These pipes are not exec's, which would close them before they are read to the end.
	childIn, stdin, inErr := os.Pipe()
	stdout, childOut, outErr := os.Pipe()
	stderr, childErr, errErr := os.Pipe()
	defer closeAll(childIn, childOut, childErr)

	var g *guard
	err := errors.Join(inErr, outErr, errErr)
	if err == nil {
		args := slices.Concat([]string{guardName, strconv.Itoa(len(c.Cleanup))}, c.Cleanup, c.Args)
		g, err = startGuard(c, args, &syscall.SysProcAttr{Setpgid: true}, childIn, childOut, childErr)
	}
	if err != nil {
		closeAll(stdin, stdout, stderr)
		return nil, err
	}
	p := &Process{stdin: stdin, stdout: stdout, lines: bufio.NewReader(stdout), exited: make(chan struct{})}
	ctx, p.stop = context.WithCancel(ctx)
	go p.supervise(ctx, g, stderr)
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // a pipe has nothing to flush
	}
}

func (p *Process) supervise(ctx context.Context, g *guard, stderr *os.File) {
	var last tail
	var reading sync.WaitGroup
	reading.Go(func() { _, _ = io.Copy(&last, stderr) })
	cancel := context.AfterFunc(ctx, func() {
		p.CloseInput()
		_ = g.lifeline.Close()
	})
	status := g.wait()
	cancel()

	deadline := time.Now().Add(grace)
	_, _ = p.stdout.SetReadDeadline(deadline), stderr.SetReadDeadline(deadline)
	reading.Wait()
	closeAll(p.stdin, stderr)
	p.exit = &Exit{Status: status, Success: status == "exit status 0", Stderr: string(last)}
	close(p.exited)
}

// Write writes to the program's input.
func (p *Process) Write(data []byte) (int, error) {
	p.sending.Lock()
	defer p.sending.Unlock()
	return p.stdin.Write(data)
}

// Send writes a value to the program's input as one line of JSON.
func (p *Process) Send(value any) error { return json.NewEncoder(p).Encode(value) }

// CloseInput tells the program that there is no more input.
func (p *Process) CloseInput() { closeAll(p.stdin) }

// Line returns the next line of output without its ending, or false if there are no
// more. A line past the limit loses its end.
func (p *Process) Line() ([]byte, bool) {
	var line []byte
	for {
		part, err := p.lines.ReadSlice('\n')
		line = append(line, part[:min(len(part), longestLine-len(line))]...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimRight(line, "\r\n"), len(line) > 0
		}
	}
}

// Wait returns how the program ended. Output that has not been read by then is lost.
func (p *Process) Wait() *Exit {
	<-p.exited
	p.stop()
	closeAll(p.stdout)
	return p.exit
}

// Stop is [Process.Wait] for a program that is of no more use. One whose output has
// ended is about to exit, so it gets a moment to do that with a status of its own.
func (p *Process) Stop() *Exit {
	defer time.AfterFunc(grace/4, p.stop).Stop()
	return p.Wait()
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const size = 8 << 10
	*t = append(*t, data...)
	if extra := len(*t) - size; extra > 0 {
		*t = append((*t)[:0], (*t)[extra:]...)
	}
	return len(data), nil
}
