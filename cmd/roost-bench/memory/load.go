package memory

import (
	"context"
	"fmt"
	"time"

	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/stats"
)

// The team for which a database's capacity is worked out.
const (
	perProject      = 10
	writesPerMinute = 20
)

// A load is what one owner costs the database. Times are of its processors.
type load struct {
	// idle is for each second, and write includes the fetches of two owners.
	idle, write, fetch time.Duration
	connections        float64
	memory             uint64
}

func (c *teamBench) measureLoad(ctx context.Context, l *load) (err error) {
	const owners, seconds = 2, 20 // which covers whole periods of renewal, and lets spare connections close
	cost := func(times int, do func() error) time.Duration {
		before := process.Busy(c.db.PID())
		for i := 0; err == nil && i < times; i++ {
			err = do()
		}
		return (process.Busy(c.db.PID()) - before) / time.Duration(times)
	}
	l.write = cost(c.Calls, func() error {
		return new(timings).take(c.writer.Client, "remember", mcp.Object{"text": c.uniqueText()})
	})
	l.fetch = cost(c.Calls, func() error { return new(timings).take(c.reader.Client, "agent_list", nil) })
	l.idle = cost(seconds, func() error { return process.Pause(ctx, time.Second) }) / owners
	if err != nil {
		return err
	}
	var pids []int
	err = c.db.Exec(ctx, database, `SELECT array_agg(pid) FROM pg_stat_activity WHERE application_name = 'roost'`, &pids)
	l.connections, l.memory = float64(len(pids))/owners, process.Private(pids)/owners
	return err
}

func (l load) table() string {
	perSecond := l.idle + (l.write+perProject*l.fetch)*writesPerMinute/60
	ms := func(d time.Duration) string { return fmt.Sprintf("%.2f", stats.Milliseconds(d)) }
	return markdown.Table([][]string{
		{"load on the database", "for one owner"},
		{"connections at rest", fmt.Sprint(l.connections)},
		{"their memory, MB", fmt.Sprintf("%.1f", stats.Megabytes(l.memory))},
		{"CPU at rest, ms a second", ms(l.idle)},
		{"CPU for a write, ms", ms(l.write)},
		{"CPU for a fetch, ms", ms(l.fetch)},
		{fmt.Sprintf("CPU at %d writes a minute, each fetched by %d, ms a second", writesPerMinute, perProject), ms(perSecond)},
		{"machines that keep one core half busy", fmt.Sprint(int64(time.Second / 2 / max(perSecond, 1)))},
	})
}
