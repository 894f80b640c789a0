package speed

import (
	"context"

	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// queries times lookups and callers, and then takes the footprint. That comes no sooner
// because a server that works on demand has not grown to its size until it has been asked.
func (t *trial) queries(ctx context.Context) error {
	if err := t.latency(t.plan.Lookups, t.server.Lookup, lookupP50, lookupP95, lookupRight); err != nil {
		return err
	}
	if err := t.latency(t.plan.Callers, t.server.Callers, callersP50, callersP95, callersRight); err != nil {
		return err
	}
	if err := process.AwaitIdle(ctx); err != nil {
		return err
	}
	t.record(peakMemory, stats.Megabytes(max(t.peak, process.Resident())))
	size, err := work.Size(t.server.IndexPath(t.sandbox))
	t.record(indexSize, stats.Megabytes(size))
	return err
}

// latency asks each question once, so that no answer comes from a cache of answers. Other
// questions go first, to let a JIT compiler do its work. Only right answers are timed.
func (t *trial) latency(questions []sample.Question, request makeRequest, p50, p95, share metric) error {
	for _, d := range t.plan.WarmUp {
		if _, err := t.client.Call(request(t.sandbox, d).Call); err != nil {
			return err
		}
	}
	var times []float64
	for _, q := range questions {
		result, right, err := t.ask(t.client, request(t.sandbox, q.Definition), q)
		if err != nil {
			return err
		}
		if right {
			times = append(times, stats.Milliseconds(result.Elapsed))
		} else {
			t.log.Debug("wrong answer", "in", share, "about", q.ID(), "answer", result.Text)
		}
	}
	t.record(share, stats.Percent(len(times), len(questions)))
	t.record(p50, stats.Percentile(times, 50))
	t.record(p95, stats.Percentile(times, 95))
	return nil
}
