package speed

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// retryTimeout is how long a server may keep giving a wrong answer before it has no figure.
const retryTimeout = time.Minute

// A trial is one server's pass through the measures.
type trial struct {
	server  contestant.Server
	plan    sample.Plan
	options Options
	figures figures
	folder  *work.Folder
	log     *slog.Logger

	sandbox work.Sandbox
	// client is the one that the cold start launched. It stays for the whole trial.
	client *mcp.Client
	peak   uint64
	// shared connects to the daemon of a [contestant.Sharer], once that runs.
	shared contestant.Connector
	// waited is the time that does not count against the server's budget.
	waited time.Duration
}

// offBudget adds the time since start to waited.
func (t *trial) offBudget(start time.Time) { t.waited += time.Since(start) }

// A makeRequest is one of a server's ways to ask about a definition.
type makeRequest func(work.Sandbox, sample.Definition) contestant.Request

type measure struct {
	name string
	take func(*trial, context.Context) error
}

// measures follow the cold start, in this order. Edits come late, since they change the files.
func measures() []measure {
	return []measure{
		{"queries", (*trial).queries},
		{"clients", (*trial).clients},
		{"text", (*trial).text},
		{"worktree", (*trial).worktree},
		{"edit", (*trial).edits},
		{"idle", (*trial).idle},
	}
}

// coldMeasure is always taken, because every other measure needs the index.
const coldMeasure = "cold"

// Measures lists the names that Options.Measures may hold.
func Measures() []string {
	names := []string{coldMeasure}
	for _, m := range measures() {
		names = append(names, m.name)
	}
	return names
}

func (t *trial) run(ctx context.Context, repository string) error {
	return t.folder.WithSandbox(ctx, repository, func(ctx context.Context, sandbox work.Sandbox) error {
		t.sandbox = sandbox
		if err := t.cold(ctx); err != nil {
			return fmt.Errorf("%s: %w", coldMeasure, err)
		}
		for _, m := range measures() {
			if !slices.Contains(t.options.Measures, m.name) {
				continue
			}
			if err := process.AwaitIdle(ctx); err != nil {
				return err
			}
			if err := m.take(t, ctx); err != nil {
				return fmt.Errorf("%s: %w", m.name, err)
			}
		}
		return nil
	})
}

func (t *trial) record(m metric, value float64) {
	t.log.Debug("figure", "of", m, "value", value)
	t.figures.add(m, t.server.Name(), value)
}

// ask puts one question, and gives the time of the answer and whether it was right.
func (t *trial) ask(client *mcp.Client, request contestant.Request, q sample.Question) (mcp.Result, bool, error) {
	result, err := client.Call(request.Call)
	return result, err == nil && !result.Refused && q.AnsweredBy(request.Cited(result.Text)), err
}

// askUntilRight asks until the answer is right, and counts the wrong ones.
func (t *trial) askUntilRight(ctx context.Context, client *mcp.Client, request contestant.Request, q sample.Question) (int, error) {
	wrong := 0
	var firstWrong time.Time
	err := process.Poll(ctx, func() (bool, error) {
		result, right, err := t.ask(client, request, q)
		if right || err != nil {
			return right, err
		}
		if wrong++; wrong == 1 {
			firstWrong = time.Now()
		}
		if time.Since(firstWrong) > retryTimeout {
			return false, fmt.Errorf("%w about %s; the last was: %.500s", errNeverRight, q.ID(), result.Text)
		}
		return false, nil
	})
	return wrong, err
}
