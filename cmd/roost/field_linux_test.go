package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/roost/roost/state/infra/registry"
)

// cpuTime is what a process has used, which the machine's load does not change.
func (m *machine) cpuTime(pid int64) time.Duration {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	must(m, err)
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')'):]))
	user, _ := strconv.Atoi(fields[12])
	system, _ := strconv.Atoi(fields[13])
	return time.Duration(user+system) * 10 * time.Millisecond
}

func TestAnIdleOwnerWritesOnlyItsHeartbeat(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("repo")
	for i := range 300 {
		m.put(fmt.Sprintf("%s/p%d/a.go", repo, i), fmt.Sprintf("package p\n\nfunc F%d() {}\n", i))
	}
	client := m.start(repo, "--json")
	client.call("remember", `{"text": "Keep it short.", "about": ["Callee"]}`)
	client.call("peers", "{}")
	m.eventually("it has settled", func() bool { return client.status("{}").Settled })
	pid := client.owner()
	beats := func(n int) {
		for range n {
			last := m.owners()[0].LastHeartbeatMS
			for m.owners()[0].LastHeartbeatMS == last {
				time.Sleep(registry.Heartbeat / 50)
			}
		}
	}
	written := func() map[string]time.Time {
		times := map[string]time.Time{}
		must(t, filepath.WalkDir(m.root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == "instances" {
				return fs.SkipDir
			} else if info, err := os.Lstat(path); err == nil {
				times[path] = info.ModTime()
			}
			return err
		}))
		return times
	}

	beats(2) // by which what the calls began has been written
	files, used := written(), m.cpuTime(pid)+m.cpuTime(client.pid())
	beats(2)
	if used = m.cpuTime(pid) + m.cpuTime(client.pid()) - used; used > 2*registry.Heartbeat/100 {
		t.Errorf("the owner and its bridge used %v in two heartbeats, which is over 1%%", used)
	}
	changed := written()
	if maps.DeleteFunc(changed, func(path string, at time.Time) bool { return files[path].Equal(at) }); len(changed) > 0 {
		t.Errorf("these were written: %v", changed)
	}
}

func TestMoreFoldersThanDescriptorsOrWatchers(t *testing.T) {
	for name, test := range map[string]struct{ limit, watch string }{
		"descriptors": {"ulimit -n 64", "watch: events"},
		// This is the limit of the test's own user namespace, and not the machine's.
		"watchers": {"echo 0 > /proc/sys/user/max_inotify_instances", "watch: sweep, because "},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			repo := m.repo("repo")
			for i := range 500 {
				m.put(fmt.Sprintf("%s/p%d/a.go", repo, i), "package p\n")
			}
			cmd := m.command(repo, "sh", "-ec", test.limit+`
				"$0" search Callee
				echo 'func Late() {}' >> p499/a.go
				"$0" search Late
				"$0" status
				"$0" stop`, m.program)
			cmd.SysProcAttr = &syscall.SysProcAttr{
				Cloneflags:  syscall.CLONE_NEWUSER,
				UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
				GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
			}
			out, err := cmd.CombinedOutput()
			if err != nil && os.Getenv("CI") == "" && (cmd.ProcessState == nil || strings.Contains(string(out), "/proc/sys")) {
				t.Skipf("no user namespaces here: %v", err)
			} else if err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			m.mentions(string(out), "501 files", test.watch, "p499/a.go:2")
		})
	}
}
