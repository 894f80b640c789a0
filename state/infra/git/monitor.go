package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/roost/roost/state/infra/registry"
)

// guardScript runs a program until its own input closes, which it does however roost ends. It
// then removes the folder $0, and ends its process group. Only the program keeps standard
// error open, so the end of that shows that the program has ended.
const guardScript = `"$@" </dev/null & exec 2>/dev/null; read -r _; rm -rf "$0"; kill -s KILL 0`

// A Monitor is git's built-in file monitor, git-fsmonitor--daemon(1), on one folder.
//
// It has an empty git directory of its own. So it reads no repository's configuration, leaves
// alone any monitor that the user runs, and can follow a folder that is no checkout.
type Monitor struct {
	gitDir string
	guard  *exec.Cmd
	input  io.Closer
	// token names the moment of the last answer.
	token string
}

// StartMonitor returns once the monitor follows root. The context should have a deadline.
func StartMonitor(ctx context.Context, root string) (*Monitor, error) {
	// A socket's path may have about a hundred bytes, which rules out roost's own folders.
	temporary, err := registry.Canonical(os.TempDir())
	if err != nil {
		return nil, err
	}
	m := &Monitor{token: "builtin:none:0"}
	if m.gitDir, err = os.MkdirTemp(temporary, "roost-"); err != nil {
		return nil, err
	}
	ended, err := m.start(root)
	if err == nil {
		err = m.awaitAnswer(ctx, ended)
	}
	if err != nil {
		m.Stop()
		return nil, err
	}
	return m, nil
}

// start returns a channel that receives the daemon's complaint when it has ended.
func (m *Monitor) start(root string) (<-chan string, error) {
	in := func(name string) string { return filepath.Join(m.gitDir, name) }
	err := errors.Join(os.Mkdir(in("objects"), 0o700), os.Mkdir(in("refs"), 0o700), os.WriteFile(in("HEAD"), []byte("ref: refs/heads/main\n"), 0o600))
	if err != nil {
		return nil, err
	}
	// Given ".", git spells the root as the system does in its events, whatever the case of root.
	daemon := command(context.Background(), registry.Location{Root: ".", GitDir: m.gitDir}, root,
		"-c", "fsmonitor.allowRemote=false", "fsmonitor--daemon", "run", "--ipc-threads=2")
	if daemon.Err != nil {
		return nil, daemon.Err
	}
	guard := exec.Command("/bin/sh", append([]string{"-c", guardScript, m.gitDir, daemon.Path}, daemon.Args[1:]...)...)
	guard.Dir, guard.Env, guard.SysProcAttr = daemon.Dir, daemon.Env, &syscall.SysProcAttr{Setpgid: true}
	if m.input, err = guard.StdinPipe(); err != nil {
		return nil, err
	}
	complaints, err := guard.StderrPipe()
	if err != nil {
		return nil, errors.Join(err, m.input.Close())
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	m.guard = guard
	ended := make(chan string, 1)
	go func() {
		last := "it ended"
		for lines := bufio.NewScanner(complaints); lines.Scan(); {
			last = lines.Text()
		}
		ended <- strings.TrimPrefix(last, "fatal: ")
	}()
	return ended, nil
}

// awaitAnswer waits for the first token, and then for a complete answer, which shows that events arrive.
func (m *Monitor) awaitAnswer(ctx context.Context, ended <-chan string) error {
	for {
		_, complete, err := m.Changes(ctx)
		if complete || errors.Is(err, syscall.EINVAL) { // the socket's path is too long
			return err
		}
		select {
		case complaint := <-ended:
			return errors.New(complaint)
		case <-ctx.Done():
			return errors.New("it reports no events")
		case <-time.After(2 * time.Millisecond):
		}
	}
}

// Cookies returns the folder below which the monitor of root writes the files that it waits for.
func (m *Monitor) Cookies(root string) string {
	if info, err := os.Stat(filepath.Join(root, ".git")); err == nil && info.IsDir() {
		return root
	}
	return m.gitDir
}

// Changes returns the paths that had events since the last call, relative to the root. The monitor
// first writes a cookie file and waits for its event, so they include every earlier write, unless
// it has lost events and they are not complete. One goroutine at a time may call it.
func (m *Monitor) Changes(ctx context.Context) (paths []string, complete bool, err error) {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", filepath.Join(m.gitDir, "fsmonitor--daemon.ipc"))
	if err != nil {
		return nil, false, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
	if _, err := fmt.Fprintf(conn, "%04x%s0000", packetHeader+len(m.token), m.token); err != nil {
		return nil, false, err
	}
	answer, err := readPackets(bufio.NewReader(conn))
	if err != nil {
		return nil, false, err
	}
	fields := strings.Split(strings.TrimSuffix(answer, "\x00"), "\x00")
	m.token, paths = fields[0], fields[1:]
	for i, path := range paths {
		if path == "/" {
			return nil, false, nil
		}
		paths[i] = strings.TrimSuffix(path, "/")
	}
	return paths, true, nil
}

// packetHeader is the size of the length that starts a pkt-line; see gitprotocol-common(5).
const packetHeader = 4

// readPackets joins the pkt-lines before a flush.
func readPackets(r io.Reader) (string, error) {
	var joined bytes.Buffer
	for {
		var header [packetHeader]byte
		if _, err := io.ReadFull(r, header[:]); err != nil {
			return "", err
		}
		size, err := strconv.ParseUint(string(header[:]), 16, 16)
		if err != nil || size == 0 {
			return joined.String(), err
		}
		if _, err := io.CopyN(&joined, r, int64(size)-packetHeader); err != nil {
			return "", err
		}
	}
}

// Stop ends the monitor. A call of Changes that is under way fails.
func (m *Monitor) Stop() {
	if m.guard != nil {
		_ = m.input.Close()
		if m.guard.ProcessState == nil {
			// The guard may have been killed. Until it is waited for, no other group can have its id.
			_ = syscall.Kill(-m.guard.Process.Pid, syscall.SIGKILL)
		}
		_ = m.guard.Wait() // it ends by a signal
	}
	_ = os.RemoveAll(m.gitDir)
}
