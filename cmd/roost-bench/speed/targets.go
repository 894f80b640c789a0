package speed

import (
	"maps"
	"slices"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// applicationIndexing is how many times faster than codegraph an application must be indexed.
const applicationIndexing = 6

// bestPeer stands for whichever peer has the lowest figure.
const bestPeer = ""

// A target says how many times lower than a peer's figure roost's must be. A factor of 0
// shows the ratio and asks nothing.
type target struct {
	peer   string
	factor float64
}

// mostIdleMB is the target of idleMemory, which has no peer.
const mostIdleMB = 50

// A row is a metric with its targets. Any other with none is a share, which must be 100%.
type row struct {
	metric  metric
	targets []target
}

func rows(corpus string) []row {
	best := func(factor float64) []target { return []target{{bestPeer, factor}} }
	codegraph := func(factor float64) []target { return []target{{contestant.CodegraphName, factor}} }
	searchers := func(factor float64) []target {
		return []target{{contestant.RipgrepName, factor}, {contestant.ZoektName, factor}}
	}
	// Any other corpus is an application.
	indexed, text := best(applicationIndexing), searchers(0)
	switch corpus {
	case work.Go:
		indexed, text = best(10), searchers(2)
	case work.Django:
		indexed = best(8)
	}
	edits := append(codegraph(10), target{contestant.GoplsName, 0})
	return []row{
		{coldAnswer, append(codegraph(5), target{contestant.GoplsName, 2})},
		{coldIndexed, indexed},
		{peakMemory, best(5)},
		{indexSize, codegraph(3)},
		{warmLaunch, best(10)},
		{lookupP50, best(2)},
		{lookupP95, best(3)},
		{lookupRight, nil},
		{callersP50, best(4)},
		{callersP95, best(3)},
		{callersRight, nil},
		{textP50, text},
		{textP95, searchers(0)},
		{textRight, nil},
		{editAnswer, edits},
		{editRight, nil},
		{signatureAnswer, edits},
		{signatureRight, nil},
		{worktreeAnswer, best(20)},
		{clientMemory, codegraph(5)},
		{idleMemory, nil},
		{idleAnswer, codegraph(10)},
	}
}

// ratio gives the peer that the target is about, and its figure over roost's. It reports
// false when either has no figure.
func (t target) ratio(medians map[string]float64) (peer string, ratio float64, ok bool) {
	peer = t.peer
	if peer == bestPeer {
		for _, name := range slices.Sorted(maps.Keys(medians)) {
			if name != contestant.RoostName && (peer == bestPeer || medians[name] < medians[peer]) {
				peer = name
			}
		}
	}
	ours, measured := medians[contestant.RoostName]
	theirs, ok := medians[peer]
	return peer, theirs / ours, ok && measured
}
