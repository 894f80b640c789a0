// Package folders measures how long a launch waits for its memory folder.
//
// The owner counts that wait, from choosing the folder to the end of the sync. The time of
// the whole agent_launch call, taken here, bounds it from outside. After each launch the
// folder must hold exactly the agent's files. One launch runs at a time.
package folders

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// targetMS is a twentieth of a launch's budget.
const targetMS = 50

// Size says how much to measure.
type Size struct{ Files, Launches int }

// A fixture is the user's client, and an agent's memory folder with what it should hold.
type fixture struct {
	*mcp.Client
	dir   string
	files map[string]string
}

// Run reports on the given roost binary, or on a new build.
func Run(ctx context.Context, folder *work.Folder, roost string, size Size, out io.Writer) error {
	if size.Files < 1 || size.Launches < 1 {
		return errors.New("--files and --launches must be at least 1")
	}
	roost, repository, err := folder.RoostAlone(ctx, roost)
	if err != nil {
		return err
	}
	return folder.WithSandbox(ctx, repository, func(ctx context.Context, sandbox work.Sandbox) error {
		r, err := setUp(ctx, sandbox, roost, size.Files)
		if err := errors.Join(err, process.AwaitIdle(ctx)); err != nil {
			return err
		}
		rows := [][]string{{fmt.Sprintf("of %d files", size.Files), "sync p50, ms", "sync p95, ms", "whole launch p50, ms", fmt.Sprintf("p95 under %d ms", targetMS)}}
		for i, kind := range []struct {
			name   string
			before func(round int) error
		}{
			{"none changed", func(int) error { return nil }},
			{"none changed, new owner", func(int) error { return restart(ctx, sandbox, roost) }},
			{"one changed", func(round int) error { return r.write(0, round+1) }},
			{"all missing", func(int) error { return os.RemoveAll(r.dir) }},
		} {
			syncs, launches, err := r.measure(size.Launches, kind.before)
			if err != nil {
				return fmt.Errorf("%s: %w", kind.name, err)
			}
			p95, met := stats.Percentile(syncs, 95), "no target"
			if i < 2 {
				met = folder.Targets.Judge(p95 < targetMS, "the sync with %s", kind.name)
			}
			rows = append(rows, []string{kind.name, fmt.Sprintf("%.1f", stats.Percentile(syncs, 50)), fmt.Sprintf("%.1f", p95), fmt.Sprintf("%.1f", stats.Percentile(launches, 50)), met})
		}
		_, err = fmt.Fprint(out, markdown.Table(rows))
		return err
	})
}

func restart(ctx context.Context, sandbox work.Sandbox, roost string) error {
	_, err := sandbox.Command([]string{roost, "restart"}).Output(ctx)
	return errors.Join(err, process.AwaitIdle(ctx))
}

// setUp makes an agent whose record has the files. Its program has a process for each
// turn, so a launch without a prompt starts none.
func setUp(ctx context.Context, sandbox work.Sandbox, roost string, files int) (*fixture, error) {
	stream, err := contestant.Roost{Binary: roost}.ServeJSON(sandbox).Start(ctx, sandbox.Stderr)
	if err != nil {
		return nil, err
	}
	r := &fixture{dir: filepath.Join(sandbox.Home, "memory"), files: map[string]string{}}
	if r.Client, err = mcp.Connect(stream, sandbox.Checkout); err != nil {
		return nil, err
	}
	if err := r.Decode(mcp.Call{Tool: "agent_create", Arguments: mcp.Object{"name": "ada", "provider": "mine"}}, new(any)); err != nil {
		return nil, err
	}
	providers, _ := json.Marshal(mcp.Object{"mine": mcp.Object{"path": "subprocess", "command": []string{"cat"}, "memory_dir": r.dir}})
	if err := os.WriteFile(filepath.Join(sandbox.Home, ".roost", "providers.json"), providers, 0o600); err != nil {
		return nil, err
	}
	_, _, err = r.launch()
	for i := 0; i < files && err == nil; i++ {
		err = r.write(i, 0)
	}
	if err == nil {
		_, _, err = r.launch()
	}
	return r, err
}

func (r *fixture) write(file, version int) error {
	name := fmt.Sprintf("topic-%d.md", file)
	r.files[name] = fmt.Sprintf("# Topic %d, version %d\n", file, version) + strings.Repeat("Something that the agent has learned here.\n", 46)
	return os.WriteFile(filepath.Join(r.dir, name), []byte(r.files[name]), 0o600)
}

// measure returns the milliseconds of each sync, and of each whole launch.
func (r *fixture) measure(rounds int, before func(round int) error) (syncs, launches []float64, err error) {
	for round := range rounds {
		if err := before(round); err != nil {
			return nil, nil, err
		}
		sync, launch, err := r.launch()
		if err != nil {
			return nil, nil, err
		}
		syncs, launches = append(syncs, sync), append(launches, launch)
	}
	return syncs, launches, nil
}

func (r *fixture) launch() (syncMS, launchMS float64, err error) {
	var before, after protocol.Metrics
	if err := r.Decode(mcp.Call{Tool: "metrics"}, &before); err != nil {
		return 0, 0, err
	}
	result, err := r.Call(mcp.Call{Tool: "agent_launch", Arguments: mcp.Object{"agent": "ada"}})
	var run protocol.Run
	if err != nil || result.Refused || json.Unmarshal(result.Structured, &run) != nil {
		return 0, 0, errors.Join(err, fmt.Errorf("the launch gave %s", result.Text))
	}
	err = errors.Join(r.Decode(mcp.Call{Tool: "metrics"}, &after), r.Decode(mcp.Call{Tool: "agent_stop", Arguments: mcp.Object{"run_id": run.ID}}, new(any)), r.check())
	const counter = "memory.launch_sync_us"
	return float64(after.Counters[counter]-before.Counters[counter]) / 1e3, stats.Milliseconds(result.Elapsed), err
}

func (r *fixture) check() error {
	for name, want := range r.files {
		if got, err := os.ReadFile(filepath.Join(r.dir, name)); err != nil || string(got) != want {
			return errors.Join(err, fmt.Errorf("%s is not as it was written", name))
		}
	}
	if entries, err := os.ReadDir(r.dir); err != nil || len(entries) != len(r.files) {
		return errors.Join(err, fmt.Errorf("the folder has %d entries, not %d", len(entries), len(r.files)))
	}
	return nil
}
