package speed

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/lsp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/cmd/roost-bench/work"
)

const (
	firstSymbol     metric = "launch to the first `workspace/symbol`, ms"
	firstReferences metric = "launch to the first `references`, ms"
	symbolP50       metric = "`workspace/symbol` p50, ms"
	symbolP95       metric = "`workspace/symbol` p95, ms"
	symbolRight     metric = "`workspace/symbol` right, %"
	referencesP50   metric = "`references` p50, ms"
	referencesP95   metric = "`references` p95, ms"
	referencesRight metric = "`references` right, %"
)

// editorLaunches is how often each first answer is timed.
const editorLaunches = 3

func editorRows() []row {
	gopls := func(factor float64) []target { return []target{{contestant.GoplsName, factor}} }
	return []row{
		{symbolP50, gopls(2)}, {symbolP95, gopls(2)}, {symbolRight, nil},
		{referencesP50, gopls(2)}, {referencesP95, gopls(2)}, {referencesRight, nil},
		{firstSymbol, gopls(10)}, {firstReferences, gopls(10)},
	}
}

// A languageServer is a contestant that an editor can launch.
type languageServer interface {
	contestant.Server
	ServeLSP(work.Sandbox) process.Command
}

// RunEditor times roost and gopls as language servers on a corpus of Go, and writes a
// Markdown report to out.
func RunEditor(ctx context.Context, folder *work.Folder, options Options, corpus string, out io.Writer) error {
	options.Contestants = []string{contestant.RoostName, contestant.GoplsName}
	servers, err := install(ctx, folder, options)
	if err != nil {
		return err
	}
	repository, err := folder.Corpus(ctx, corpus)
	if err != nil {
		return err
	}
	language, plan, err := draw(ctx, folder, options, repository)
	if err != nil {
		return err
	} else if language != sample.Go {
		return fmt.Errorf("the corpus %s is not of Go, which is all that gopls reads", corpus)
	}
	results := figures{}
	for _, server := range servers {
		t := editorTrial{trial{server: server, plan: plan, figures: results, log: folder.Log.With("server", server.Name())}}
		t.log.Info("trial", "corpus", corpus)
		if err := folder.WithSandbox(ctx, repository, t.run); err != nil {
			return fmt.Errorf("%s: %w", server.Name(), err)
		}
	}
	_, err = fmt.Fprintf(out, "Seed %d, %d functions; the first question is about `%s`.\n\n%s",
		options.Seed, len(plan.Callers), plan.First.ID(), results.table(&folder.Targets, corpus, editorRows()))
	return err
}

// An editorTrial is one language server's pass through the measures.
type editorTrial struct{ trial }

// A prepareRequest builds a request about a definition, so that only sending it is timed.
type prepareRequest func(sample.Definition) (sendRequest, error)

type sendRequest func(context.Context, *lsp.Client) ([]lsp.Location, error)

func (t editorTrial) run(ctx context.Context, sandbox work.Sandbox) error {
	t.sandbox = sandbox
	if err := t.prepare(sandbox); err != nil {
		return err
	}
	// The first session stays open, so that later ones find its work in gopls's daemon or roost's owner.
	return t.session(ctx, func(client *lsp.Client) error {
		err := t.latencies(ctx, client, t.plan.Lookups, t.symbol, symbolP50, symbolP95, symbolRight)
		if err == nil {
			err = t.latencies(ctx, client, t.plan.Callers, t.references, referencesP50, referencesP95, referencesRight)
		}
		for launch := 0; launch < editorLaunches && err == nil; launch++ {
			if err = t.first(ctx, t.plan.Lookups[launch%len(t.plan.Lookups)], t.symbol, firstSymbol); err == nil {
				err = t.first(ctx, t.plan.First, t.references, firstReferences)
			}
		}
		return err
	})
}

// session launches the server and opens a file, as an editor does.
func (t editorTrial) session(ctx context.Context, use func(*lsp.Client) error) error {
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	client, err := lsp.Start(ctx, t.sandbox, t.server.(languageServer).ServeLSP(t.sandbox), nil)
	if err != nil {
		return err
	}
	text, err := os.ReadFile(filepath.Join(t.sandbox.Checkout, t.plan.First.Path))
	if err != nil {
		return err
	}
	if _, err := client.Open(ctx, t.plan.First.Path, "go", string(text)); err != nil {
		return err
	}
	return use(client)
}

// first times a launch up to its first answer, which must be right.
func (t editorTrial) first(ctx context.Context, q sample.Question, ask prepareRequest, m metric) error {
	if err := process.AwaitIdle(ctx); err != nil {
		return err
	}
	start := time.Now()
	return t.session(ctx, func(client *lsp.Client) error {
		_, right, err := answer(ctx, client, q, ask)
		if err == nil && !right {
			err = fmt.Errorf("the first answer, about %s, is wrong", q.ID())
		}
		t.record(m, stats.Milliseconds(time.Since(start)))
		return err
	})
}

// latencies is [trial.latency] over LSP. It lets the server finish what the warm-up set off.
func (t editorTrial) latencies(ctx context.Context, client *lsp.Client, questions []sample.Question, ask prepareRequest, p50, p95, share metric) error {
	for _, d := range t.plan.WarmUp {
		if _, _, err := answer(ctx, client, sample.Question{Definition: d}, ask); err != nil {
			return err
		}
	}
	if err := process.AwaitIdle(ctx); err != nil {
		return err
	}
	var times []float64
	for _, q := range questions {
		elapsed, right, err := answer(ctx, client, q, ask)
		if right {
			times = append(times, stats.Milliseconds(elapsed))
		} else {
			t.log.Debug("wrong answer", "in", share, "about", q.ID(), "error", err)
		}
	}
	t.record(share, stats.Percent(len(times), len(questions)))
	t.record(p50, stats.Percentile(times, 50))
	t.record(p95, stats.Percentile(times, 95))
	return ctx.Err()
}

func answer(ctx context.Context, client *lsp.Client, q sample.Question, ask prepareRequest) (elapsed time.Duration, right bool, err error) {
	send, err := ask(q.Definition)
	if err != nil {
		return 0, false, err
	}
	start := time.Now()
	locations, err := send(ctx, client)
	elapsed = time.Since(start)
	cited := make([]sample.Site, len(locations))
	for i, at := range locations {
		cited[i] = sample.Site{Path: at.Path, Line: at.Line + 1}
	}
	return elapsed, err == nil && q.AnsweredBy(cited), err
}

func (t editorTrial) symbol(d sample.Definition) (sendRequest, error) {
	return func(ctx context.Context, client *lsp.Client) ([]lsp.Location, error) {
		return client.Search(ctx, d.Name)
	}, nil
}

// beforeName matches the start of a function's declaration, with any receiver.
var beforeName = regexp.MustCompile(`^\s*func\s*(\([^)]*\)\s*)?`)

func (t editorTrial) references(d sample.Definition) (sendRequest, error) {
	text, err := os.ReadFile(filepath.Join(t.sandbox.Checkout, d.Path))
	if err != nil {
		return nil, err
	}
	at := lsp.Location{Path: d.Path, Position: lsp.After(d.Line, beforeName.FindString(strings.Split(string(text), "\n")[d.Line-1]))}
	return func(ctx context.Context, client *lsp.Client) ([]lsp.Location, error) {
		return client.Locate(ctx, "references", at)
	}, nil
}
