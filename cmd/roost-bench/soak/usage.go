package soak

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// A reading is one resource's level at one moment, and how far that may rise and count as flat.
type reading struct {
	name  string
	level float64
	// It may rise by slack and a share of itself.
	slack, share float64
}

// liveHeap is as the last collection found it, which may have been during a check or a merge.
// Such work only adds to it, so its lowest readings are compared. A leak raises those too.
const liveHeap = "its live heap at the lowest, MB"

// warmUp is the shortest soak by whose second half memory has stopped rising to its level.
const warmUp = 5 * time.Minute

// memory is a reading that a shorter soak shows, and does not judge.
func (s *soak) memory(name string, bytes uint64, slack, share float64) reading {
	if s.Duration < warmUp {
		slack = math.Inf(1)
	}
	return reading{name, stats.Megabytes(bytes), slack, share}
}

// usage has a reading of each resource, always in the same order.
type usage []reading

// measure notes what is in use, and checks that the owner has not died of something.
func (s *soak) measure() error {
	main := s.checkouts[0]
	pid, err := main.owner()
	s.tally.check(sameOwner, pid == s.owner, "the owner is %d, not %d", pid, s.owner)
	s.owner = pid
	var metrics protocol.Metrics
	if err := errors.Join(err, main.ask("metrics", nil, &metrics)); err != nil {
		return err
	}
	gauge := func(name string) float64 {
		level, ok := metrics.Gauges[name]
		if !ok {
			err = errors.Join(err, fmt.Errorf("metrics has no gauge %s", name))
		}
		return float64(level)
	}
	size := func(path string) float64 {
		bytes, sizeErr := work.Size(path)
		if !errors.Is(sizeErr, fs.ErrNotExist) {
			err = errors.Join(err, sizeErr)
		}
		return stats.Megabytes(bytes)
	}
	bridge := s.background.stream.PID
	store, index := size(filepath.Join(s.disk.dir, "store.db")), size(s.roost.IndexPath(main.Sandbox))
	now := usage{
		s.memory("owner's private memory, MB", process.Private([]int{pid}), 0, 0.15),
		s.memory(liveHeap, uint64(gauge(protocol.HeapGauge)), 3, 0),
		{"its descriptors", gauge(protocol.DescriptorsGauge), 3, 0},
		{"its goroutines", gauge(protocol.GoroutinesGauge), 4, 0},
		{"its views", gauge(protocol.ViewsGauge), 0, 0},
		s.memory("oldest bridge's private memory, MB", process.Private([]int{bridge}), 2, 0),
		{"its descriptors", float64(process.Descriptors(bridge)), 2, 0},
		{"processes", float64(process.Living()), 1, 0},
		// bbolt doubles a small file when it grows.
		{"`store.db`, which keeps every version, MB", store, 0.5, 1},
		// The cache keeps superseded contents up to a budget that the soak does not reach.
		{"`index.db`, MB", index, 4, 0},
		{"other disk, with unlinked files, MB", size(s.disk.dir) - store - index + stats.Megabytes(process.Unlinked(pid)), 0.1, 0},
	}
	s.log.Debug("usage", "levels", now)
	s.samples = append(s.samples, now)
	return err
}

func (r reading) String() string { return fmt.Sprintf("%.3g", r.level) }

// A trend is a resource's usual level in the first and the last third of some samples.
type trend struct {
	name              string
	early, late, most float64
}

func (t trend) flat() bool { return t.late <= t.most }

func trends(samples []usage) (all []trend) {
	third := max(1, len(samples)/3)
	for i, r := range samples[0] {
		usual := func(part []usage) float64 {
			var levels []float64
			for _, u := range part {
				levels = append(levels, u[i].level)
			}
			if r.name == liveHeap {
				return slices.Min(levels)
			}
			return stats.Percentile(levels, 50)
		}
		early := usual(samples[:third])
		all = append(all, trend{r.name, early, usual(samples[len(samples)-third:]), early*(1+r.share) + r.slack})
	}
	return all
}
