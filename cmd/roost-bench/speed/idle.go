package speed

import (
	"context"
	"fmt"
	"time"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/protocol"
)

const idleTime = 2 * time.Minute

// idle leaves roost alone with its clients connected, and then takes the owner's memory and
// the time of the next call. Only the first trial on a corpus does, because of the wait.
func (t *trial) idle(ctx context.Context) error {
	roost, ok := t.server.(contestant.Roost)
	if !ok || len(t.figures[idleMemory]) > 0 {
		return nil
	}
	defer t.offBudget(time.Now())
	for _, name := range t.options.Beside {
		if err := t.openBeside(ctx, roost, name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	client, err := contestant.Connect(ctx, t.sandbox, roost.ServeJSON(t.sandbox))
	if err != nil {
		return err
	}
	var status protocol.Status
	if err := client.Decode(mcp.Call{Tool: "status"}, &status); err != nil {
		return err
	}
	if err := process.Pause(ctx, idleTime); err != nil {
		return err
	}
	memory := process.Private([]int{int(status.Owner.PID)})
	if memory == 0 {
		return fmt.Errorf("the owner, process %d, has gone", status.Owner.PID)
	}
	t.record(idleMemory, stats.Megabytes(memory))
	result, right, err := t.ask(t.client, roost.Callers(t.sandbox, t.plan.First.Definition), t.plan.First)
	if err == nil && !right {
		err = fmt.Errorf("the answer about %s is wrong: %.500s", t.plan.First.ID(), result.Text)
	}
	t.record(idleAnswer, stats.Milliseconds(result.Elapsed))
	return err
}

// openBeside gives the owner another repository, with a client that has begun its work there.
func (t *trial) openBeside(ctx context.Context, roost contestant.Roost, name string) error {
	repository, err := t.folder.Corpus(ctx, name)
	if err != nil {
		return err
	}
	sandbox, err := t.sandbox.Beside(ctx, repository)
	if err != nil {
		return err
	}
	client, err := contestant.Connect(ctx, sandbox, roost.Serve(sandbox))
	if err != nil {
		return err
	}
	if err := process.Poll(ctx, func() (bool, error) { return roost.Settled(client) }); err != nil {
		return err
	}
	result, err := client.Call(roost.Brief("check the user's password at login").Call)
	if err == nil && result.Refused {
		err = fmt.Errorf("orient was refused: %s", result.Text)
	}
	return err
}
