package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// A Command is a program to run. A nil Env means the benchmark's own environment.
type Command struct {
	Args []string
	Dir  string
	Env  []string
	// Input is what Output writes to the program.
	Input []byte
}

// Run runs a program in dir to its end, in the benchmark's own environment.
func Run(ctx context.Context, dir string, args ...string) error {
	_, err := Command{Args: args, Dir: dir}.Output(ctx)
	return err
}

// Output runs the command to its end. A failure quotes its standard error.
func (c Command) Output(ctx context.Context) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := c.prepare(ctx, &stderr)
	cmd.WaitDelay = time.Second
	if c.Input != nil {
		cmd.Stdin = bytes.NewReader(c.Input)
	}
	out, err := cmd.Output()
	if err != nil {
		return out, fmt.Errorf("%v: %w\n%s", c.Args, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// Start launches a server that speaks on its standard input and output. The stream is
// closed when ctx ends; the process is left for StopAll to end and reap.
func (c Command) Start(ctx context.Context, stderr *os.File) (Stream, error) {
	cmd := c.prepare(context.WithoutCancel(ctx), stderr)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return Stream{}, err
	}
	if err := cmd.Start(); err != nil {
		return Stream{}, err
	}
	s := Stream{out, in, cmd.Process.Pid}
	context.AfterFunc(ctx, func() { _ = s.Close() })
	return s, cmd.Process.Release()
}

func (c Command) prepare(ctx context.Context, stderr io.Writer) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = c.Dir, c.Env, stderr
	return cmd
}

// A Stream is a server's standard output and input.
type Stream struct {
	io.ReadCloser
	io.WriteCloser
	PID int
}

// Close closes both.
func (s Stream) Close() error {
	return errors.Join(s.WriteCloser.Close(), s.ReadCloser.Close())
}
