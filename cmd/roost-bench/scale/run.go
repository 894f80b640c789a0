// Package scale measures how the time and the memory of indexing grow with a checkout,
// and how much of that time a second start saves.
package scale

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/cmd/roost-bench/verdict"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// Options choose what is measured.
type Options struct {
	Roost string
	// Corpora are as [work.Subject] takes them.
	Corpora []string
}

// Run measures each corpus and writes the report.
func Run(ctx context.Context, folder *work.Folder, options Options, out io.Writer) error {
	binary, err := folder.Roost(ctx, options.Roost)
	if err != nil {
		return err
	}
	rows, targets := [][]string{{"Measure"}}, ""
	for _, given := range options.Corpora {
		corpus, function, err := work.Subject(given)
		if err != nil {
			return err
		}
		t := trial{roost: contestant.Roost{Binary: binary}, function: function}
		repository, err := folder.Corpus(ctx, corpus)
		if err == nil {
			err = folder.WithSandbox(ctx, repository, t.run)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", corpus, err)
		}
		if corpus == work.Linux {
			targets = "\n" + t.judge(&folder.Targets)
		}
		rows[0] = append(rows[0], corpus)
		for i, figure := range t.figures() {
			if i+1 == len(rows) {
				rows = append(rows, []string{figure.measure})
			}
			rows[i+1] = append(rows[i+1], figure.value)
		}
	}
	_, err = fmt.Fprint(out, markdown.Table(rows), targets)
	return err
}

// A trial is the measurement of one corpus.
type trial struct {
	roost    contestant.Roost
	function string

	source, disk    uint64
	built, reopened start
}

// A start is one life of the owner. Its times run from the client's launch.
type start struct {
	found, traced, settled time.Duration
	// oriented is the time of the first orient alone, once the owner has settled.
	oriented time.Duration
	peak     uint64
	callers  int
	status   protocol.IndexStatus
}

func (t *trial) run(ctx context.Context, sandbox work.Sandbox) (err error) {
	if t.source, err = work.Size(sandbox.Checkout); err != nil {
		return err
	}
	for _, s := range []*start{&t.built, &t.reopened} {
		s.peak, err = process.PeakDuring(ctx, func() error { return t.start(ctx, sandbox, s) })
		if err = errors.Join(err, process.StopAll()); err != nil {
			return err
		}
	}
	if t.built.callers == 0 || t.built.callers != t.reopened.callers || t.built.status.Symbols != t.reopened.status.Symbols {
		return fmt.Errorf("%d callers and %d symbols when built, and %d and %d when reopened",
			t.built.callers, t.built.status.Symbols, t.reopened.callers, t.reopened.status.Symbols)
	}
	t.disk, err = work.Size(filepath.Dir(t.roost.IndexPath(sandbox)))
	return err
}

func (t *trial) start(ctx context.Context, sandbox work.Sandbox, s *start) error {
	launched := time.Now()
	client, err := contestant.Connect(ctx, sandbox, t.roost.ServeJSON(sandbox))
	if err != nil {
		return err
	}
	var id string
	err = process.Poll(ctx, func() (bool, error) {
		var hits protocol.Hits
		err := client.Decode(mcp.Call{Tool: "search", Arguments: mcp.Object{"query": t.function, "mode": "symbol"}}, &hits)
		if len(hits.Hits) > 0 && strings.HasSuffix(hits.Hits[0].ID, "#"+t.function) {
			id = hits.Hits[0].ID
		} else if err == nil && hits.Unread == 0 {
			err = fmt.Errorf("there is no function %s", t.function)
		}
		return id != "", err
	})
	if s.found = time.Since(launched); err != nil {
		return err
	}
	var trace protocol.Trace
	if err := client.Decode(mcp.Call{Tool: "trace", Arguments: mcp.Object{"symbol": id, "relation": protocol.Callers}}, &trace); err != nil {
		return err
	}
	s.traced, s.callers = time.Since(launched), trace.Total
	err = process.Poll(ctx, func() (bool, error) {
		err := client.Decode(mcp.Call{Tool: "status"}, &s.status)
		return s.status.Settled, err
	})
	if s.settled = time.Since(launched); err != nil {
		return err
	}
	asked := time.Now()
	err = client.Decode(mcp.Call{Tool: "orient"}, new(any))
	s.oriented = time.Since(asked)
	return err
}

// judge gives the table of Linux's targets.
func (t *trial) judge(sheet *verdict.Sheet) string {
	row := func(measure string, value, most float64) []string {
		return []string{measure, fmt.Sprintf("%.4g", value), fmt.Sprint(most), sheet.Judge(value <= most, "%s: %s", work.Linux, measure)}
	}
	return markdown.Table([][]string{
		{"On Linux", "roost", "At most", "Met"},
		row("the slower first `orient`, s", max(t.built.oriented, t.reopened.oriented).Seconds(), 0.93),
		row("index on disk, MB", stats.Megabytes(t.disk), 800),
	})
}

type figure struct{ measure, value string }

func (t *trial) figures() []figure {
	whole := func(n float64) string { return fmt.Sprintf("%.0f", n) }
	short := func(n float64) string { return fmt.Sprintf("%.3g", n) }
	source, b, r := stats.Megabytes(t.source), t.built, t.reopened
	return []figure{
		{"files", fmt.Sprint(b.status.Files)},
		{"their size, MB", whole(source)},
		{"definitions", fmt.Sprint(b.status.Symbols)},
		{"cold start to a found symbol, s", short(b.found.Seconds())},
		{"cold start to its `callers`, s", short(b.traced.Seconds())},
		{"cold start to fully indexed, s", short(b.settled.Seconds())},
		{"the same for each MB, ms", whole(stats.Milliseconds(b.settled) / source)},
		{"peak memory, MB", whole(stats.Megabytes(max(b.peak, r.peak)))},
		{"the same for each MB, MB", short(stats.Megabytes(max(b.peak, r.peak)) / source)},
		{"index on disk, MB", whole(stats.Megabytes(t.disk))},
		{"the first `orient`, s", short(b.oriented.Seconds())},
		{"restart to `callers`, s", short(r.traced.Seconds())},
		{"restart to fully indexed, s", short(r.settled.Seconds())},
		{"the first `orient` after a restart, s", short(r.oriented.Seconds())},
		{"fully indexed, cold over restart", short(b.settled.Seconds()/r.settled.Seconds()) + "x"},
	}
}
