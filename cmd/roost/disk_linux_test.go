package main

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/roost/roost/state/infra/programtest"
)

func TestAHomeThatCannotBeWrittenIsNamed(t *testing.T) {
	const fill, freeze = `cat /dev/zero > "$HOME/fill" 2>/dev/null || true`, `mount -o remount,ro "$HOME"`
	for name, test := range map[string]struct{ script, says string }{
		"full at the start":  {fill + `; refused search Callee`, "disk is full"},
		"full while it runs": {`roost remember x; ` + fill + `; refused ingest ../other; refused store backup "$HOME/b.db"`, "disk is full"},
		"full under a file with two names": {`mkdir "$HOME/.cursor"; f="$HOME/.cursor/mcp.json"; printf '{"a": "%04080d"}' 0 > "$f"; cp "$f" old; ln "$f" "$HOME/link"
			` + fill + `; ROOST_HOME="$PWD/../other" refused install cursor; cmp "$f" old; export ROOST_HOME="$HOME/.roost"; refused search Callee`, "was left alone"},
		"read-only at the start": {freeze + `; refused search Callee; refused install cursor`, "read-only"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.dir("other")
			// The file system is the test's own, in its own namespace.
			cmd := m.command(m.repo("repo"), "sh", "-ec", `mount -t tmpfs -o size=4m,mode=700 none "$HOME"; echo mounted
				trap 'roost stop' EXIT
				refused() { if roost "$@"; then exit 1; fi; }
				`+test.script+`; refused doctor`)
			cmd.SysProcAttr = &syscall.SysProcAttr{
				Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
				UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
				GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
			}
			out, err := cmd.CombinedOutput()
			if !strings.Contains(string(out), "mounted") {
				programtest.Lacks(t, "user namespaces that may mount a tmpfs")
			} else if err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			m.omits(string(out), "internal")
			m.mentions(string(out), "roost: file-system: ", test.says, "problem  permissions: ")
		})
	}
}
