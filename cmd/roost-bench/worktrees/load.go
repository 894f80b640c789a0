package worktrees

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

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
	clientsEach = 2
	// Each client makes loadEdits edits, and asks loadQuestions other questions after each.
	loadEdits, loadQuestions = 5, 10
	// Many worktrees must cost less than mostMemory times the memory of one.
	mostMemory = 1.5
	// slowPattern has no literal to rule a file out by, and is tried at every letter.
	slowPattern = `(?i)\pL{3,40}\W{0,9}\pL{3,40}\W{0,9}\d{3}$`
)

// Load has clients edit and ask at once, first in one worktree and then in many, and
// writes how right and how fast the answers were, and what the owner's memory came to.
func Load(ctx context.Context, folder *work.Folder, options Options, out io.Writer) error {
	binary, err := folder.Roost(ctx, options.Roost)
	if err != nil {
		return err
	}
	rows := [][]string{{
		"corpus", "worktrees", "clients", "right answers", "`callers` p50, ms", "after an edit p50, ms", "owner's memory, MB", "over one worktree",
		"a slow query, ms", "a lookup beside it p50, ms", "p95", "met",
	}}
	for _, corpus := range options.Corpora {
		repository, err := folder.Corpus(ctx, corpus)
		if err != nil {
			return err
		}
		var alone uint64
		for _, worktrees := range []int{1, options.Worktrees} {
			l := load{roost: contestant.Roost{Binary: binary}, seed: options.Seed, worktrees: worktrees, log: folder.Log.Warn}
			if err := folder.WithSandbox(ctx, repository, l.run); err != nil {
				return fmt.Errorf("%s: %w", corpus, err)
			}
			if worktrees == 1 {
				alone = l.memory
			}
			ms := func(times []float64, p float64) string { return fmt.Sprintf("%.3g", stats.Percentile(times, p)) }
			// A lookup that waited for the slow query would take about as long as that.
			met := l.right == len(l.asked)+len(l.edited) && float64(l.memory) < mostMemory*float64(alone) &&
				stats.Percentile(l.beside, 50) < stats.Milliseconds(l.slow)/2
			rows = append(rows, []string{
				corpus, fmt.Sprint(worktrees), fmt.Sprint(len(l.clients)), fmt.Sprintf("%d of %d", l.right, len(l.asked)+len(l.edited)),
				ms(l.asked, 50), ms(l.edited, 50), fmt.Sprintf("%.0f", stats.Megabytes(l.memory)), fmt.Sprintf("%.2fx", float64(l.memory)/float64(alone)),
				fmt.Sprintf("%.0f", stats.Milliseconds(l.slow)), ms(l.beside, 50), ms(l.beside, 95),
				folder.Targets.Judge(met, "%s in %d worktrees: right answers, under %gx the memory, and no lookup held up", corpus, worktrees, mostMemory),
			})
		}
	}
	_, err = fmt.Fprint(out, markdown.Table(rows))
	return err
}

// A load is one run of many clients. Its lists of times are in milliseconds.
type load struct {
	roost     contestant.Roost
	seed      uint64
	worktrees int
	log       func(message string, attributes ...any)
	plan      sample.Plan
	clients   []clientAt

	mu                    sync.Mutex
	asked, edited, beside []float64
	right                 int
	memory                uint64
	slow                  time.Duration
}

type clientAt struct {
	*mcp.Client
	work.Sandbox
}

func (l *load) run(ctx context.Context, main work.Sandbox) error {
	source, err := sample.Scan(os.DirFS(main.Checkout))
	if err != nil {
		return err
	}
	if l.plan, err = source.Plan(l.seed, sample.Sizes{Symbols: 300, Edits: clientsEach * loadEdits}); err != nil {
		return err
	}
	if len(l.plan.Edits) < clientsEach*loadEdits {
		return errors.New("the corpus has too few functions to edit")
	}
	for n := range l.worktrees {
		sandbox := main
		if n > 0 {
			if sandbox, err = main.Branch(ctx, fmt.Sprintf("task-%d", n)); err != nil {
				return err
			}
		}
		for range clientsEach {
			client, err := contestant.Connect(ctx, sandbox, l.roost.Serve(sandbox))
			if err != nil {
				return err
			}
			l.clients = append(l.clients, clientAt{client, sandbox})
		}
	}
	if err := l.settle(ctx); err != nil {
		return err
	}
	var working errgroup.Group
	for n := range l.clients {
		working.Go(func() error { return l.work(n) })
	}
	if err := errors.Join(working.Wait(), l.settle(ctx), l.measureMemory(ctx, main)); err != nil {
		return err
	}
	return l.measureContention()
}

func (l *load) settle(ctx context.Context) error {
	for _, c := range l.clients {
		if err := process.Poll(ctx, func() (bool, error) { return l.roost.Settled(c.Client) }); err != nil {
			return err
		}
	}
	return process.AwaitIdle(ctx)
}

// work is one client's. Every worktree adds a caller to the same functions, under a name
// of its own, so an answer is right only if it has that one and no other worktree's.
func (l *load) work(n int) error {
	c := l.clients[n]
	own := fmt.Sprintf("client%dz", n)
	for round, edit := range l.plan.Edits[n%clientsEach*loadEdits:][:loadEdits] {
		if err := appendUser(c.Sandbox, edit.Question, fmt.Sprint(own, round)); err != nil {
			return err
		}
		result, err := c.Call(mcp.Call{Tool: "trace", Arguments: mcp.Object{"symbol": edit.ID(), "relation": protocol.References, "limit": 1000}})
		if err != nil {
			return err
		}
		added := strings.Count(result.Text, "after_client")
		l.record(&l.edited, result, added > 0 && added == strings.Count(result.Text, "after_"+own))
		for i := range loadQuestions {
			question := l.plan.Callers[((n*loadEdits+round)*loadQuestions+i)%len(l.plan.Callers)]
			request := l.roost.Callers(c.Sandbox, question.Definition)
			if result, err = c.Call(request.Call); err != nil {
				return err
			}
			l.record(&l.asked, result, question.AnsweredBy(request.Cited(result.Text)))
		}
	}
	return nil
}

func (l *load) record(times *[]float64, result mcp.Result, right bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if *times = append(*times, stats.Milliseconds(result.Elapsed)); right {
		l.right++
	} else {
		l.log("a wrong answer", "text", result.Text)
	}
}

// measureMemory takes the owner's proportional set size, once it has had time to give memory back.
func (l *load) measureMemory(ctx context.Context, sandbox work.Sandbox) error {
	client, err := contestant.Connect(ctx, sandbox, l.roost.ServeJSON(sandbox))
	if err != nil {
		return err
	}
	var status protocol.Status
	err = errors.Join(client.Decode(mcp.Call{Tool: "status"}, &status), process.Pause(ctx, 5*time.Second))
	l.memory = process.PSS([]int{int(status.Owner.PID)})
	return err
}

// measureContention times one client's lookups for as long as another's slow query runs.
func (l *load) measureContention() error {
	var done atomic.Bool
	var slow errgroup.Group
	slow.Go(func() error {
		defer done.Store(true)
		result, err := l.clients[0].Call(l.roost.Search(sample.Text{Pattern: slowPattern, Regex: true}).Call)
		if l.slow = result.Elapsed; result.Refused {
			return errors.New(result.Text)
		}
		return err
	})
	c := l.clients[1]
	for !done.Load() {
		for _, lookup := range l.plan.Lookups {
			result, err := c.Call(l.roost.Lookup(c.Sandbox, lookup.Definition).Call)
			if err != nil || done.Load() {
				return errors.Join(err, slow.Wait())
			}
			l.beside = append(l.beside, stats.Milliseconds(result.Elapsed))
		}
	}
	return slow.Wait()
}
