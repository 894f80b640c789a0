// Package agents measures what checking an agent's token adds to a call.
//
// The user's bridges and a launched agent's put the same calls to one owner. They take
// turns call by call, in a shuffled order, so that the machine's drift falls on both
// alike. Each side has several bridges, since two of one kind already differ a little.
package agents

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

const (
	targetPercent  = 5
	bridgesPerSide = 3
	// otherAgents fill the list of agents, whose length must not matter.
	otherAgents = 200
)

// A bridge is a client, and whether it carries a token.
type bridge struct {
	*mcp.Client
	token bool
}

// Run reports on the given roost binary, or on a new build.
func Run(ctx context.Context, folder *work.Folder, roost string, calls int, out io.Writer) error {
	if calls < 1 {
		return errors.New("--calls must be at least 1")
	}
	roost, repository, err := folder.RoostAlone(ctx, roost)
	if err != nil {
		return err
	}
	return folder.WithSandbox(ctx, repository, func(ctx context.Context, sandbox work.Sandbox) error {
		bridges, err := connect(ctx, sandbox, roost)
		if err := errors.Join(err, process.AwaitIdle(ctx)); err != nil {
			return err
		}
		rows := [][]string{{"call", "the user's p50, µs", "with a token, µs", "added", fmt.Sprintf("under %d%%", targetPercent)}}
		for _, call := range []mcp.Call{
			{Tool: "search", Arguments: mcp.Object{"query": "ExecuteC", "mode": "symbol"}},
			{Tool: "view", Arguments: mcp.Object{"target": "Command.Root"}},
			{Tool: "trace", Arguments: mcp.Object{"symbol": "Command.Traverse", "relation": protocol.Callers}},
		} {
			user, agent, err := compare(bridges, call, calls)
			if err != nil {
				return err
			}
			added := 100 * (agent/user - 1)
			met := folder.Targets.Judge(added < targetPercent, "what a token adds to %s", call.Tool)
			rows = append(rows, []string{"`" + call.Tool + "`", fmt.Sprintf("%.1f", user), fmt.Sprintf("%.1f", agent), fmt.Sprintf("%+.1f%%", added), met})
		}
		_, err = fmt.Fprint(out, markdown.Table(rows))
		return err
	})
}

// connect opens the bridges. The agent's program is a bridge itself, so `roost run` gives
// one with a real token.
func connect(ctx context.Context, sandbox work.Sandbox, roost string) (bridges []bridge, err error) {
	for i := range 2 * bridgesPerSide {
		b, command := bridge{token: i%2 == 1}, contestant.Roost{Binary: roost}.ServeJSON(sandbox)
		if b.token {
			command.Args = []string{roost, "run", "agent0"}
		}
		stream, err := command.Start(ctx, sandbox.Stderr)
		if err != nil {
			return nil, err
		}
		if b.Client, err = mcp.Connect(stream, sandbox.Checkout); err != nil {
			return nil, err
		}
		var status protocol.Status
		if err := b.Decode(mcp.Call{Tool: "status"}, &status); err != nil {
			return nil, err
		}
		if (status.Agent != nil) != b.token {
			return nil, fmt.Errorf("bridge %d was not seen as itself", i)
		}
		if i == 0 {
			if err := createAgents(b.Client, sandbox, roost); err != nil {
				return nil, err
			}
		}
		bridges = append(bridges, b)
	}
	return bridges, nil
}

func createAgents(user *mcp.Client, sandbox work.Sandbox, roost string) error {
	providers, _ := json.Marshal(mcp.Object{"bridge": mcp.Object{"path": "subprocess", "command": []string{roost, "--json"}}})
	err := os.WriteFile(filepath.Join(sandbox.Home, ".roost", "providers.json"), providers, 0o600)
	for i := 0; i <= otherAgents && err == nil; i++ {
		err = user.Decode(mcp.Call{Tool: "agent_create", Arguments: mcp.Object{"name": fmt.Sprint("agent", i), "provider": "bridge"}}, new(any))
	}
	return err
}

// compare returns each side's median in microseconds. Both must get the same answer.
func compare(bridges []bridge, call mcp.Call, rounds int) (user, agent float64, err error) {
	first, err := bridges[0].Call(call)
	if err != nil {
		return 0, 0, err
	}
	times := map[bool][]time.Duration{}
	for range rounds {
		for _, i := range rand.Perm(len(bridges)) {
			result, err := bridges[i].Call(call)
			if err != nil {
				return 0, 0, err
			}
			if result.Refused || result.Text != first.Text {
				return 0, 0, fmt.Errorf("%s gave bridge %d a refusal or another answer: %s", call.Tool, i, result.Text)
			}
			times[bridges[i].token] = append(times[bridges[i].token], result.Elapsed)
		}
	}
	return 1e3 * stats.Median(times[false]), 1e3 * stats.Median(times[true]), nil
}
