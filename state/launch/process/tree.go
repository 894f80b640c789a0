package process

import (
	"errors"
	"os/exec"
	"syscall"
	"time"
)

// A tree is a program and all that descends from it. It reaps every child of this process,
// so it is for a process that exists to run that one program.
type tree struct {
	cmd *exec.Cmd
	// whole is set if the tree reaches beyond the program's process group.
	whole bool
	// adopts is set if this process becomes the parent of each descendant that loses its own.
	adopts bool
	// seen are the descendants that have been listed.
	seen   map[identity]bool
	status syscall.WaitStatus
	// exited is closed once status is set. If the tree adopts, childless is closed once no child is left.
	exited, childless chan struct{}
}

// startTree starts a command, which must not be waited for.
func startTree(cmd *exec.Cmd, whole, adopts bool) (*tree, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	t := &tree{cmd: cmd, whole: whole, adopts: adopts, seen: map[identity]bool{}, exited: make(chan struct{}), childless: make(chan struct{})}
	go t.reap()
	return t, nil
}

func (t *tree) reap() {
	if t.adopts {
		defer close(t.childless)
	}
	for root := t.cmd.Process.Pid; ; {
		var status syscall.WaitStatus
		switch pid, err := syscall.Wait4(-1, &status, 0, nil); {
		case err != nil && !errors.Is(err, syscall.EINTR):
			return
		case pid == root:
			t.status, root = status, 0 // a descendant may get its pid
			close(t.exited)
		}
	}
}

// Status waits for the program to end, and says how it did.
func (t *tree) Status() syscall.WaitStatus {
	<-t.exited
	return t.status
}

// Terminate asks every process to end, and waits a while for the program to.
func (t *tree) Terminate() {
	t.signal(syscall.SIGTERM, syscall.SIGCONT) // a suspended process acts on no signal until it runs again
	select {
	case <-t.exited:
	case <-time.After(grace):
	}
}

// Kill ends every process. It goes on until none is left, since one may start another while
// they are listed, and gives up only on what it may not signal.
func (t *tree) Kill() {
	for giveUp := time.After(grace); !t.signal(syscall.SIGKILL); {
		select {
		case <-t.childless:
			return
		case <-giveUp:
			return
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// signal sends signals to each process once, and reports whether another pass would find
// none that this one missed. Sending fails only where a process is gone or is another user's.
func (t *tree) signal(signals ...syscall.Signal) (complete bool) {
	targets, complete := []int{t.cmd.Process.Pid}, true
	if t.leadsGroup() {
		targets[0] = -targets[0]
	}
	if t.whole {
		select {
		case <-t.childless:
			return true
		default:
		}
		switch pids, owners := t.descendants(); {
		case len(pids) > 0:
			targets, complete = pids, false
		case t.adopts:
			// With no owner left either, only the end of the last child proves that none was missed.
			return owners > 0
		case !t.leadsGroup() && t.hasExited():
			return true
		}
	}
	for _, target := range targets {
		for _, signal := range signals {
			_ = syscall.Kill(target, signal)
		}
	}
	return complete
}

func (t *tree) leadsGroup() bool { return t.cmd.SysProcAttr != nil && t.cmd.SysProcAttr.Setpgid }

func (t *tree) hasExited() bool {
	select {
	case <-t.exited:
		return true
	default:
		return false
	}
}
