package memory

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/cmd/roost-bench/verdict"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

const (
	// project is the code beside the notes, which has the symbol viewed.
	project, viewed = "github.com/spf13/cobra@v1.10.2", "Command.Execute"
	peerNotes       = 10_000
	fewNotes        = 1_000
	manyNotes       = 100_000
	starts          = 5
)

// timings are the times of calls of one kind.
type timings []time.Duration

func (t *timings) take(client *mcp.Client, tool string, arguments mcp.Object) error {
	result, err := client.Call(mcp.Call{Tool: tool, Arguments: arguments})
	if err == nil && result.Refused {
		err = fmt.Errorf("%s was refused: %s", tool, result.Text)
	}
	*t = append(*t, result.Elapsed)
	return err
}

// median is in milliseconds.
func (t timings) median() float64 { return stats.Median(t) }

// A bound is the target of a ratio. The zero bound asks nothing.
type bound struct{ least, most float64 }

// judge gives a row's last two cells: the target, and whether all the ratios meet it.
func (b bound) judge(sheet *verdict.Sheet, name string, ratios ...float64) []string {
	var target string
	var met bool
	switch {
	case b.least > 0:
		target, met = fmt.Sprintf("at least %gx", b.least), slices.Min(ratios) >= b.least
	case b.most > 0:
		target, met = fmt.Sprintf("at most %gx", b.most), slices.Max(ratios) <= b.most
	default:
		return []string{"", ""}
	}
	return []string{target, sheet.Judge(met, "%s: %s", name, target)}
}

// row compares two kinds of timing.
func (b bench) row(name string, first, second timings, target bound) []string {
	ratio := second.median() / first.median()
	cells := []string{name, fmt.Sprintf("%.2f", first.median()), fmt.Sprintf("%.2f", second.median()), fmt.Sprintf("%.1fx", ratio)}
	return append(cells, target.judge(&b.folder.Targets, name, ratio)...)
}

// importNotes gives a sandbox's roost some notes, and leaves the last file of them.
func (b bench) importNotes(ctx context.Context, sandbox work.Sandbox, w *generator, notes int) (file string, err error) {
	client, err := contestant.Connect(ctx, sandbox, b.roost.ServeJSON(sandbox))
	for err == nil && w.notes < notes {
		file = filepath.Join(sandbox.Home, fmt.Sprint(w.notes, ".jsonl"))
		size := min(notes-w.notes, peerNotes)
		if err = w.file(file, size); err != nil {
			break
		}
		var imported protocol.Imported
		if err = client.Decode(mcp.Call{Tool: "import", Arguments: mcp.Object{"path": file}}, &imported); err == nil && imported.Added != size {
			err = fmt.Errorf("roost imported %+v of %d notes", imported, size)
		}
	}
	for settled := false; err == nil && !settled; time.Sleep(10 * time.Millisecond) {
		var status protocol.IndexStatus
		err = client.Decode(mcp.Call{Tool: "status"}, &status)
		settled = status.Settled
	}
	syscall.Sync()
	return file, err
}

// exercise times some writes and then some recalls, of the same notes and queries for
// generators of one seed.
func (b bench) exercise(w *generator, write func(t *timings, title, text string) error, recall func(t *timings, query string) error) (writes, recalls timings, err error) {
	for i := 0; err == nil && i < b.Calls; i++ {
		title, text := w.note()
		err = write(&writes, title, text)
	}
	for i := 0; err == nil && i < b.Calls; i++ {
		err = recall(&recalls, w.query())
	}
	return writes, recalls, err
}

func (b bench) exerciseRoost(ctx context.Context, sandbox work.Sandbox) (writes, recalls timings, err error) {
	client, err := contestant.Connect(ctx, sandbox, b.roost.Serve(sandbox))
	if err != nil {
		return nil, nil, err
	}
	return b.exercise(b.freshGenerator(), func(t *timings, title, text string) error {
		return t.take(client, "remember", mcp.Object{"title": title, "text": text})
	}, func(t *timings, query string) error {
		return t.take(client, "recall", mcp.Object{"query": query})
	})
}

// freshGenerator returns one that makes notes that no store has yet.
func (b bench) freshGenerator() *generator {
	w := newGenerator(b.Seed + 1)
	w.notes = manyNotes
	return w
}

func (b bench) inProject(ctx context.Context, use func(context.Context, work.Sandbox) error) error {
	repository, err := b.folder.Module(ctx, project)
	if err != nil {
		return err
	}
	return b.folder.WithSandbox(ctx, repository, use)
}

func (b bench) peer(ctx context.Context) (report string, err error) {
	program, err := b.folder.ServerMemory(ctx)
	if err != nil {
		return "", err
	}
	err = b.inProject(ctx, func(ctx context.Context, sandbox work.Sandbox) error {
		file, err := b.importNotes(ctx, sandbox, newGenerator(b.Seed), peerNotes)
		if err != nil {
			return err
		}
		writes, recalls, err := b.exerciseRoost(ctx, sandbox)
		if err != nil {
			return err
		}
		client, err := contestant.Connect(ctx, sandbox, sandbox.Command([]string{program}, "MEMORY_FILE_PATH="+file))
		if err != nil {
			return err
		}
		peerWrites, peerRecalls, err := b.exercise(b.freshGenerator(), func(t *timings, title, text string) error {
			return t.take(client, "create_entities", mcp.Object{"entities": []mcp.Object{entity(title, text)}})
		}, func(t *timings, query string) error {
			return t.take(client, "search_nodes", mcp.Object{"query": query})
		})
		if err != nil {
			return err
		}
		report = markdown.Table([][]string{
			{"10,000 notes, median ms", "roost", "server-memory " + work.ServerMemoryVersion, "ratio", "target", "met"},
			b.row("write", writes, peerWrites, bound{least: 5}),
			b.row("recall", recalls, peerRecalls, bound{least: 10}),
		})
		return nil
	})
	return report, err
}

// A size holds the timings of one store.
type size struct{ writes, recalls, starts, firstWrites, firstRecalls, views timings }

func (b bench) scale(ctx context.Context) (string, error) {
	var few, many size
	for notes, s := range map[int]*size{fewNotes: &few, manyNotes: &many} {
		err := b.inProject(ctx, func(ctx context.Context, sandbox work.Sandbox) (err error) {
			if _, err = b.importNotes(ctx, sandbox, newGenerator(b.Seed), notes); err == nil {
				s.writes, s.recalls, err = b.exerciseRoost(ctx, sandbox)
			}
			for i := 0; err == nil && i < starts; i++ {
				err = b.restart(ctx, sandbox, s)
			}
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return markdown.Table([][]string{
		{"median ms", "1,000 notes", "100,000 notes", "ratio", "target", "met"},
		b.row("write", few.writes, many.writes, bound{most: 2}),
		b.row("recall", few.recalls, many.recalls, bound{}),
		b.row("view", few.views, many.views, bound{}),
		b.row("launch to first search, no owner running", few.starts, many.starts, bound{most: 1.5}),
		b.row("that owner's first write", few.firstWrites, many.firstWrites, bound{}),
		b.row("that owner's first recall", few.firstRecalls, many.firstRecalls, bound{most: 10}),
	}), nil
}

// restart stops the owner, and times the first calls to the next.
func (b bench) restart(ctx context.Context, sandbox work.Sandbox, s *size) error {
	stop := b.roost.Serve(sandbox)
	stop.Args = append(stop.Args, "stop")
	if _, err := stop.Output(ctx); err != nil {
		return err
	}
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	began := time.Now()
	client, err := contestant.Connect(ctx, sandbox, b.roost.Serve(sandbox))
	if err == nil {
		err = new(timings).take(client, "search", mcp.Object{"query": viewed, "mode": "symbol"})
	}
	if s.starts = append(s.starts, time.Since(began)); err == nil {
		err = s.firstWrites.take(client, "remember", mcp.Object{"text": fmt.Sprint("start ", len(s.starts)), "about": []string{viewed}})
	}
	if err == nil {
		err = s.firstRecalls.take(client, "recall", mcp.Object{"query": b.freshGenerator().query()})
	}
	for i := 0; err == nil && i < b.Calls; i++ {
		err = s.views.take(client, "view", mcp.Object{"target": viewed})
	}
	return err
}
