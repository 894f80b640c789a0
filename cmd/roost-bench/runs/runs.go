// Package runs checks that agent runs leave nothing behind: not when they are stopped,
// and not when their owner is killed.
//
// All runs are open at once, and each has a child and a bridge of its own. The calls
// that launch and stop them are made one at a time, so that each can be timed.
package runs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// agent is a program on the persistent path, which answers each turn with roost's status.
const agent = `sleep 600 | "$ROOST_BIN" --attach auto >/dev/null &
while read -r _; do
	printf '{"type":"result","result":"%s"}\n' "$("$ROOST_BIN" status --attach auto | grep '^agent')"
done`

// Run reports on count runs of the given roost binary, or of a new build. It fails if
// anything is left behind.
func Run(ctx context.Context, folder *work.Folder, roost string, count int, out io.Writer) error {
	if count < 1 {
		return errors.New("--runs must be at least 1")
	}
	roost, repository, err := folder.RoostAlone(ctx, roost)
	if err != nil {
		return err
	}
	return folder.WithSandbox(ctx, repository, func(ctx context.Context, sandbox work.Sandbox) error {
		t := trial{count: count, rows: [][]string{{"", "processes", "owner's descriptors", "time"}}}
		if err := t.connect(ctx, sandbox, roost); err != nil {
			return err
		}
		err := t.run(ctx)
		fmt.Fprint(out, markdown.Table(t.rows))
		return err
	})
}

type trial struct {
	count  int
	client *mcp.Client
	owner  int
	rows   [][]string
}

func (t *trial) connect(ctx context.Context, sandbox work.Sandbox, roost string) error {
	command := contestant.Roost{Binary: roost}.ServeJSON(sandbox)
	command.Env = append(command.Env, "TMPDIR="+sandbox.Home) // for the folders of the killed runs
	stream, err := command.Start(ctx, sandbox.Stderr)
	if err != nil {
		return err
	}
	if t.client, err = mcp.Connect(stream, sandbox.Checkout); err != nil {
		return err
	}
	if err := t.findOwner(); err != nil {
		return err
	}
	providers, _ := json.Marshal(mcp.Object{"shell": mcp.Object{"path": "persistent", "command": []string{"sh", "-c", agent}}})
	if err := os.WriteFile(filepath.Join(sandbox.Home, ".roost", "providers.json"), providers, 0o600); err != nil {
		return err
	}
	return t.client.Decode(mcp.Call{Tool: "agent_create", Arguments: mcp.Object{"name": "ada", "provider": "shell"}}, new(any))
}

// findOwner makes a call, which starts an owner if there is none.
func (t *trial) findOwner() error {
	var status protocol.Status
	err := t.client.Decode(mcp.Call{Tool: "status"}, &status)
	t.owner = int(status.Owner.PID)
	return err
}

func (t *trial) run(ctx context.Context) error {
	// What an owner opens once, for its index and its stores, is open after one run.
	ids, _, err := t.launch(1)
	if err == nil {
		_, err = t.stop(ids)
	}
	if err = errors.Join(err, process.AwaitIdle(ctx)); err != nil {
		return err
	}
	before := t.record("before", t.measure(), "")

	ids, took, err := t.launch(t.count)
	if err != nil {
		return err
	}
	t.record(fmt.Sprintf("%d runs open", t.count), t.measure(), median(took)+" to launch one and finish a turn")
	if took, err = t.stop(ids); err != nil {
		return err
	}
	if left := t.record("all stopped", t.settle(ctx, before), median(took)+" to stop one"); left.exceeds(before) {
		return errors.New("stopped runs left something behind")
	}

	if _, _, err := t.launch(t.count); err != nil {
		return err
	}
	start := time.Now()
	if err := syscall.Kill(t.owner, syscall.SIGKILL); err != nil {
		return err
	}
	if err := t.findOwner(); err != nil {
		return err
	}
	left := t.settle(ctx, before)
	if t.record(fmt.Sprintf("%d more, and the owner killed and replaced", t.count), left, fmt.Sprintf("%.1f s until all are gone", time.Since(start).Seconds())).exceeds(before) {
		return errors.New("a killed owner left runs behind")
	}
	return nil
}

// launch returns once each run has been told by roost who it is.
func (t *trial) launch(count int) (ids []string, took []time.Duration, err error) {
	for range count {
		start := time.Now()
		var run protocol.Run
		if err := t.client.Decode(mcp.Call{Tool: "agent_launch", Arguments: mcp.Object{"agent": "ada", "prompt": "Who are you?"}}, &run); err != nil {
			return nil, nil, err
		}
		if err := t.client.Decode(mcp.Call{Tool: "agent_output", Arguments: mcp.Object{"run_id": run.ID, "wait_s": 60}}, &run); err != nil {
			return nil, nil, err
		}
		if len(run.Events) != 3 || !strings.HasPrefix(run.Events[1].Text, "agent: ada") {
			return nil, nil, fmt.Errorf("a run was not seen as itself: %v", run.Events)
		}
		ids, took = append(ids, run.ID), append(took, time.Since(start))
	}
	return ids, took, nil
}

func (t *trial) stop(ids []string) (took []time.Duration, err error) {
	for _, id := range ids {
		start := time.Now()
		if err := t.client.Decode(mcp.Call{Tool: "agent_stop", Arguments: mcp.Object{"run_id": id}}, new(any)); err != nil {
			return nil, err
		}
		took = append(took, time.Since(start))
	}
	return took, nil
}

func (t *trial) record(when string, u usage, time string) usage {
	t.rows = append(t.rows, []string{when, fmt.Sprint(u.processes), fmt.Sprint(u.descriptors), time})
	return u
}

func median(times []time.Duration) string {
	return fmt.Sprintf("%.1f ms", stats.Median(times))
}
