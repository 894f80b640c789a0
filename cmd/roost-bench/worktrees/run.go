// Package worktrees measures a repository where many worktrees each have clients and changes
// of their own: the peers tool beside text searches, and the owner under their load.
package worktrees

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

const (
	editsEach = 3
	texts     = 60
	rounds    = 5
)

// Options choose what is measured.
type Options struct {
	Roost     string
	Seed      uint64
	Corpora   []string
	Worktrees int
}

// Run times peers on each corpus and writes the report.
func Run(ctx context.Context, folder *work.Folder, options Options, out io.Writer) error {
	if options.Worktrees < 1 {
		return errors.New("--worktrees must be at least 1")
	}
	binary, err := folder.Roost(ctx, options.Roost)
	if err != nil {
		return err
	}
	rows := [][]string{{"corpus", "peers p50, ms", "text search p50, ms", "peers p95", "text search p95", "peers after an edit p50", "peers, bytes", "no slower at p50"}}
	for _, corpus := range options.Corpora {
		t := trial{options: options, roost: contestant.Roost{Binary: binary}}
		repository, err := folder.Corpus(ctx, corpus)
		if err == nil {
			err = folder.WithSandbox(ctx, repository, t.run)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", corpus, err)
		}
		ms := func(times []float64, p float64) string { return fmt.Sprintf("%.2f", stats.Percentile(times, p)) }
		met := folder.Targets.Judge(stats.Percentile(t.peers, 50) <= stats.Percentile(t.texts, 50), "%s: peers is no slower than a text search", corpus)
		rows = append(rows, []string{corpus, ms(t.peers, 50), ms(t.texts, 50), ms(t.peers, 95), ms(t.texts, 95), ms(t.edited, 50), fmt.Sprint(t.bytes), met})
	}
	_, err = fmt.Fprint(out, markdown.Table(rows))
	return err
}

// A trial is the measurement of one corpus. Its times are in milliseconds.
type trial struct {
	options  Options
	roost    contestant.Roost
	sandboxs []work.Sandbox
	clients  []*mcp.Client

	peers, texts, edited []float64
	bytes                int
}

func (t *trial) run(ctx context.Context, sandbox work.Sandbox) error {
	source, err := sample.Scan(os.DirFS(sandbox.Checkout))
	if err != nil {
		return err
	}
	n := t.options.Worktrees
	plan, err := source.Plan(t.options.Seed, sample.Sizes{Symbols: (editsEach + 1) * n, Texts: texts})
	if err != nil {
		return err
	}
	if len(plan.Lookups) < (editsEach+1)*n {
		return fmt.Errorf("the corpus has too few functions for %d worktrees", n)
	}
	for edits := range slices.Chunk(plan.Lookups[:editsEach*n], editsEach) {
		if err := t.join(ctx, sandbox, edits); err != nil {
			return err
		}
	}
	if err := t.check(ctx, editsEach); err != nil {
		return err
	}
	for range rounds {
		for _, text := range plan.Texts {
			if err := errors.Join(t.time(&t.texts, t.roost.Search(text).Call), t.time(&t.peers, mcp.Call{Tool: "peers"})); err != nil {
				return err
			}
		}
	}
	for i, edit := range plan.Lookups[editsEach*n:][:n] {
		if err := errors.Join(appendUser(t.sandboxs[i], edit, edit.Name), t.time(&t.edited, mcp.Call{Tool: "peers"})); err != nil {
			return err
		}
	}
	return t.check(ctx, editsEach+1)
}

// join adds a worktree with some edits and a client, and waits until its index rests.
func (t *trial) join(ctx context.Context, main work.Sandbox, edits []sample.Question) error {
	sandbox, err := main.Branch(ctx, fmt.Sprintf("task-%d", len(t.sandboxs)))
	for _, edit := range edits {
		if err == nil {
			err = appendUser(sandbox, edit, edit.Name)
		}
	}
	if err != nil {
		return err
	}
	client, err := contestant.Connect(ctx, sandbox, t.roost.Serve(sandbox))
	t.sandboxs, t.clients = append(t.sandboxs, sandbox), append(t.clients, client)
	if err != nil {
		return err
	}
	return process.Poll(ctx, func() (bool, error) { return t.roost.Settled(client) })
}

// appendUser adds, after a function, another that uses it. Its name is after_ and suffix.
func appendUser(sandbox work.Sandbox, edit sample.Question, suffix string) error {
	form := "\nfunc after_%s() { _ = %s }\n"
	if filepath.Ext(edit.Path) == string(sample.Python) {
		form = "\ndef after_%s():\n    return %s\n"
	}
	file, err := os.OpenFile(filepath.Join(sandbox.Checkout, edit.Path), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, form, suffix, edit.Qualified())
	return errors.Join(err, file.Close())
}

func (t *trial) time(times *[]float64, call mcp.Call) error {
	result, err := t.clients[0].Call(call)
	if err == nil && result.Refused {
		err = fmt.Errorf("%s was refused: %s", call.Tool, result.Text)
	}
	if *times = append(*times, stats.Milliseconds(result.Elapsed)); call.Tool == "peers" {
		t.bytes = len(result.Text)
	}
	return err
}

// check fails unless peers knows every worktree's client and each of its changes.
func (t *trial) check(ctx context.Context, changes int) error {
	client, err := contestant.Connect(ctx, t.sandboxs[0], t.roost.ServeJSON(t.sandboxs[0]))
	if err != nil {
		return err
	}
	var list protocol.Peers
	if err := client.Decode(mcp.Call{Tool: "peers", Arguments: mcp.Object{"limit": 1000}}, &list); err != nil {
		return err
	}
	for _, sandbox := range t.sandboxs {
		i := slices.IndexFunc(list.Agents, func(p protocol.Peer) bool { return p.Workspace == sandbox.Checkout })
		if i < 0 || list.Agents[i].ChangingTotal != changes || len(list.Agents[i].Clients) == 0 {
			return fmt.Errorf("peers does not list a client and %d changes in %s: %+v", changes, sandbox.Checkout, list.Agents[max(i, 0):i+1])
		}
	}
	return nil
}
