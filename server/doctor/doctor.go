// Package doctor looks for what is wrong with roost's set-up on this machine, and gives
// for each fault a command that mends it.
//
// It starts no owner and changes no file, so it may be run at any time. It judges a file
// with the code that reads that file in earnest, so the two cannot disagree. A [Doctor]
// is immutable.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/attach"
	"github.com/roost/roost/server/install"
)

// A Doctor examines one channel, as a client in one folder would meet it.
type Doctor struct {
	attach.Config
	RoostHome, Workspace string
	// Clients is for the user's own configuration. Its machine is also the doctor's.
	Clients install.Installer
	// Proc is where the system's proc file system is.
	Proc string
}

// A Level says how bad a finding is.
type Level string

// The levels. A warning is for what does no harm, or may be meant.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Problem Level = "problem"
)

// A Finding is one result of a check.
type Finding struct {
	Check  string `json:"check"`
	Level  Level  `json:"level"`
	Detail string `json:"detail"`
	// Fix is a command for a shell. Every warning and problem has one.
	Fix string `json:"fix,omitempty"`
}

// Examine runs every check. Each gives at least one finding.
func (d Doctor) Examine(ctx context.Context) (all []Finding) {
	for _, check := range []struct {
		name string
		run  func(context.Context) []Finding
	}{
		{"git", d.git}, {"registry", d.registry}, {"owner", d.owner}, {"permissions", d.permissions}, {"watches", d.watches},
		{"stores", d.stores}, {"configuration", d.configuration}, {"clients", d.clients}, {"hooks", d.hooks},
	} {
		for _, finding := range check.run(ctx) {
			finding.Check = check.name
			all = append(all, finding)
		}
	}
	return all
}

func passed(format string, args ...any) Finding {
	return Finding{Level: OK, Detail: fmt.Sprintf(format, args...)}
}

func warning(fix, format string, args ...any) Finding {
	return Finding{Level: Warning, Detail: fmt.Sprintf(format, args...), Fix: fix}
}

func problem(fix, format string, args ...any) Finding {
	return Finding{Level: Problem, Detail: fmt.Sprintf(format, args...), Fix: fix}
}

// orElse returns the faults, or if there are none says so.
func orElse(faults []Finding, format string, args ...any) []Finding {
	if len(faults) > 0 {
		return faults
	}
	return []Finding{passed(format, args...)}
}

// reason is an error without its code, which is for programs.
func reason(err error) string { return protocol.AsRefusal(err).Message }

func command(words ...string) string { return shellescape.QuoteCommand(words) }

// roost returns a command of this very program.
func (d Doctor) roost(args ...string) string {
	if d.Clients.OnPath() {
		return "roost " + command(args...)
	}
	return command(d.Program) + " " + command(args...)
}

// onChannel returns such a command for the channel that is being examined.
func (d Doctor) onChannel(args ...string) string {
	if d.Channel != protocol.DefaultChannel {
		args = append(args, "--channel", d.Channel)
	}
	if d.OwnRuntime != "" {
		args = append(args, "--runtime-dir", string(d.OwnRuntime))
	}
	if d.Registry.Dir != filepath.Join(d.RoostHome, "registry") {
		args = append(args, "--registry-dir", d.Registry.Dir)
	}
	return d.roost(args...)
}

// thenRestart adds a restart to a command, if there is an owner to restart.
func (d Doctor) thenRestart(fix string) string {
	if !d.Runtime.Held() {
		return fix
	}
	return fix + " && " + d.onChannel("restart")
}

// edit returns the command for a file that only its author can put right.
func (d Doctor) edit(path string) string {
	return cmp.Or(d.Clients.Getenv("VISUAL"), d.Clients.Getenv("EDITOR"), "vi") + " " + command(path)
}
