package replay

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"time"

	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/owner"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

const (
	// On average one visit in restartEvery has a new owner on the old cache, and one in
	// settleEvery waits for the links that the owner makes in the background.
	restartEvery, settleEvery = 8, 6
	// tracesPerFile spreads a commit's questions over several files.
	tracesPerFile = 4
	// everything is a limit that leaves next to no row out.
	everything = 1000
	// callTimeout ends a run whose owner hangs.
	callTimeout = 15 * time.Minute
)

// relations are drawn from evenly. References and callees pass through the most links.
var relations = []protocol.Relation{
	protocol.References, protocol.References, protocol.Callees, protocol.Callees, protocol.Callers, protocol.Implementations,
}

// An answer is what a long-lived owner said, and when.
type answer struct {
	seed uint64
	// visit counts the walk's commits from 1, and previous is the one before.
	visit    int
	previous string
	call     mcp.Call
	result   string
}

// A walk takes one owner through the commits, in an order of its own.
type walk struct {
	*replay
	seed    uint64
	random  *rand.Rand
	sandbox work.Sandbox
	owner   *owner.Owner
}

func (r *replay) walk(ctx context.Context, seed uint64) (err error) {
	w := &walk{replay: r, seed: seed, random: rand.New(rand.NewPCG(seed, 1)), sandbox: r.sandbox}
	w.sandbox.Home = filepath.Join(r.sandbox.Home, fmt.Sprint("walk", seed))
	var previous string
	// The seed that drew the commits would only put them back in the order of the draw.
	for i, commit := range sample.Shuffled(r.commits, w.random.Uint64()) {
		if err := w.moveTo(ctx, commit); err != nil {
			return err
		}
		asked, err := w.question(ctx, previous)
		if err != nil {
			return fmt.Errorf("at %s: %w", commit, err)
		}
		for _, a := range asked {
			a.seed, a.visit, a.previous = seed, i+1, previous
			r.answers[commit] = append(r.answers[commit], a)
		}
		r.log.Debug("visited", "seed", seed, "visit", i+1, "commit", commit)
		previous = commit
	}
	return w.owner.Kill()
}

// moveTo checks out a commit, under the running owner or between two owners.
func (w *walk) moveTo(ctx context.Context, commit string) (err error) {
	restart, settle := w.random.IntN(restartEvery) == 0, w.random.IntN(settleEvery) == 0
	if w.owner != nil && restart {
		if err := w.owner.Stop(); err != nil {
			return err
		}
		w.owner = nil
	}
	if err := checkOut(ctx, w.sandbox, commit); err != nil {
		return err
	}
	if w.owner == nil {
		if w.owner, err = owner.Start(ctx, w.roost, w.sandbox); err != nil {
			return err
		}
	}
	if settle {
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		return w.owner.Settle(ctx)
	}
	return nil
}

// question asks about all routes, some of their handlers, and random files and their symbols. Every other file is one that differs
// from the previous commit, since stale links are those of the files that depend on it.
func (w *walk) question(ctx context.Context, previous string) (answers []answer, err error) {
	all, err := paths(ctx, w.sandbox, "ls-files", "-z")
	if err != nil || len(all) == 0 {
		return nil, err
	}
	changed := all
	if previous != "" {
		if changed, err = paths(ctx, w.sandbox, "diff-tree", "-r", "-z", "--name-only", "--diff-filter=d", previous, "HEAD"); err != nil {
			return nil, err
		}
	}
	ask := func(tool string, arguments mcp.Object) (result string) {
		if err == nil {
			call := mcp.Call{Tool: tool, Arguments: arguments}
			result, err = resultOf(w.owner, call)
			answers = append(answers, answer{call: call, result: result})
		}
		return result
	}
	if previous != "" {
		ask("check", mcp.Object{"base": previous, "limit": everything})
	}
	var listed protocol.Routes
	_ = json.Unmarshal([]byte(ask("routes", mcp.Object{})), &listed) // a refusal has no routes
	for range min(len(listed.Routes), w.options.Questions/tracesPerFile) {
		ask("trace", mcp.Object{"symbol": listed.Routes[w.random.IntN(len(listed.Routes))].Handler, "limit": everything})
	}
	// The number of tries is bounded for a commit that has next to no code.
	for traces, tries := 0, 0; traces < w.options.Questions && tries < 4*w.options.Questions && err == nil; tries++ {
		from := all
		if len(changed) > 0 && w.random.IntN(2) == 0 {
			from = changed
		}
		file := from[w.random.IntN(len(from))]
		var outline protocol.Definitions
		_ = json.Unmarshal([]byte(ask("editor_outline", mcp.Object{"path": file})), &outline) // a refusal has no definitions
		if len(outline.Definitions) == 0 {
			continue
		}
		ask("trace", mcp.Object{"symbol": file, "relation": protocol.Importers, "limit": everything})
		for range tracesPerFile - 1 {
			symbol := outline.Definitions[w.random.IntN(len(outline.Definitions))]
			ask("trace", mcp.Object{"symbol": symbol.ID, "relation": relations[w.random.IntN(len(relations))], "limit": everything})
		}
		traces += tracesPerFile
	}
	return answers, err
}

// resultOf returns a call's result as JSON, or its refusal. It asks for no news: that is told
// only once, so it would differ between an owner that has had calls and a new one.
func resultOf(o *owner.Owner, call mcp.Call) (string, error) {
	call.Meta = mcp.Object{"roost/onlooker": true}
	defer time.AfterFunc(callTimeout, o.Interrupt).Stop()
	result, err := o.Call(call)
	if result.Structured == nil {
		return result.Text, err
	}
	return string(result.Structured), err
}
