package speed

import (
	"math"

	"github.com/roost/roost/cmd/roost-bench/stats"
)

// A metric is one kind of figure, named as the report names it.
type metric string

const (
	coldAnswer      metric = "cold start to the first right `callers`, s"
	coldIndexed     metric = "cold start to fully indexed, s"
	peakMemory      metric = "peak memory, MB"
	indexSize       metric = "index on disk, MB"
	warmLaunch      metric = "launch to first answer, daemon running, ms"
	lookupP50       metric = "symbol lookup p50, ms"
	lookupP95       metric = "symbol lookup p95, ms"
	lookupRight     metric = "symbol lookups right, %"
	callersP50      metric = "`callers` p50, ms"
	callersP95      metric = "`callers` p95, ms"
	callersRight    metric = "`callers` right, %"
	textP50         metric = "text search p50, ms"
	textP95         metric = "text search p95, ms"
	textRight       metric = "text searches that agree with ripgrep, %"
	editAnswer      metric = "an edit to the right answer, ms"
	editRight       metric = "edits right on the first call, %"
	signatureAnswer metric = "a changed signature to the right answer, ms"
	signatureRight  metric = "changed signatures right on the first call, %"
	idleMemory      metric = "private memory after two idle minutes, MB"
	idleAnswer      metric = "the next `callers`, beside a peer's launch, ms"
	worktreeAnswer  metric = "a new worktree to its first right answer, s"
	clientMemory    metric = "memory (PSS) per extra client, MB"
)

// figures holds one value per trial, by metric and contestant.
type figures map[metric]map[string][]float64

// add ignores NaN, which stands for a figure that had nothing to be taken from.
func (f figures) add(m metric, name string, value float64) {
	if math.IsNaN(value) {
		return
	}
	if f[m] == nil {
		f[m] = map[string][]float64{}
	}
	f[m][name] = append(f[m][name], value)
}

// medians gives the figure of each contestant that has one.
func (f figures) medians(m metric) map[string]float64 {
	medians := map[string]float64{}
	for name, values := range f[m] {
		medians[name] = stats.Percentile(values, 50)
	}
	return medians
}
