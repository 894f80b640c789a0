package tools

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	runtimemetrics "runtime/metrics"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
)

func metricsTool() Tool {
	return Tool{
		Name:        "metrics",
		Description: "Count the agent processes that carry no token, and what the owner holds. Counters are since this owner started, and gauges are of now.",
		Example:     "roost metrics",
		handler:     handle(metrics, metricsText),
	}
}

func metrics(ctx context.Context, req request, _ struct{}) (protocol.Metrics, error) {
	return req.Metrics(ctx), nil
}

// Metrics returns the counters and gauges of all the owner's parts.
func (e *Env) Metrics(ctx context.Context) protocol.Metrics {
	counters, gauges := e.Runs.Metrics(ctx)
	maps.Copy(counters, e.Folders.Counters())
	heap := []runtimemetrics.Sample{{Name: "/gc/heap/live:bytes"}}
	runtimemetrics.Read(heap)
	gauges[protocol.HeapGauge] = max(0, int64(heap[0].Value.Uint64())-int64(e.Ballast))
	gauges[protocol.GoroutinesGauge] = int64(runtime.NumGoroutine())
	gauges[protocol.ViewsGauge] = int64(e.Code.OpenViews())
	// Names alone, since macOS cannot stat a kqueue's descriptor.
	if open, _ := filepath.Glob("/dev/fd/*"); len(open) > 0 {
		gauges[protocol.DescriptorsGauge] = int64(len(open) - 1) // one is the listing's own
	}
	return protocol.Metrics{Counters: counters, Gauges: gauges}
}

func metricsText(m protocol.Metrics) string {
	var b strings.Builder
	for _, values := range []map[string]int64{m.Gauges, m.Counters} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			fmt.Fprintln(&b, name, values[name])
		}
	}
	return b.String()
}
