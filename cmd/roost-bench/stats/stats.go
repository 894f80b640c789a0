// Package stats turns measurements into the figures of a report. Its functions are pure.
package stats

import (
	"math"
	"slices"
	"time"
)

// Percentile interpolates between the two nearest values. It is NaN for no values.
func Percentile(values []float64, p float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(values))
	rank, fraction := math.Modf(p / 100 * float64(len(sorted)-1))
	if fraction == 0 {
		return sorted[int(rank)]
	}
	return (1-fraction)*sorted[int(rank)] + fraction*sorted[int(rank)+1]
}

// Median gives the middle of some times, in milliseconds.
func Median(times []time.Duration) float64 {
	values := make([]float64, len(times))
	for i, d := range times {
		values[i] = Milliseconds(d)
	}
	return Percentile(values, 50)
}

// Percent gives part of whole, out of 100.
func Percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }

// Milliseconds converts a duration.
func Milliseconds(d time.Duration) float64 { return d.Seconds() * 1e3 }

// Megabytes converts bytes, by the million.
func Megabytes(bytes uint64) float64 { return float64(bytes) / 1e6 }
