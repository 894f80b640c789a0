package speed

import (
	"context"
	"slices"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/protocol"
)

// text puts each search to roost and to ripgrep in turn. ripgrep is the judge of roost's
// answers, so it runs even when it is not a contestant.
func (t *trial) text(ctx context.Context) error {
	roost, ok := t.server.(contestant.Roost)
	if !ok {
		return nil
	}
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	counter, err := contestant.Connect(ctx, t.sandbox, roost.ServeJSON(t.sandbox))
	if err != nil {
		return err
	}
	var times, ripgrepTimes []float64
	for _, text := range t.plan.Texts {
		request := roost.Search(text)
		result, err := t.client.Call(request.Call)
		if err != nil {
			return err
		}
		lines, elapsed, err := contestant.Ripgrep(ctx, t.sandbox, text)
		if err != nil {
			return err
		}
		ripgrepTimes = append(ripgrepTimes, stats.Milliseconds(elapsed))
		var hits protocol.Hits
		if !result.Refused {
			if err := counter.Decode(request.Call, &hits); err != nil {
				return err
			}
		}
		right := !result.Refused && hits.Total == len(lines) && isPageOf(request.Cited(result.Text), lines)
		if right {
			times = append(times, stats.Milliseconds(result.Elapsed))
		}
		t.log.Debug("text search", "pattern", text.Pattern, "right", right,
			"lines", hits.Total, "took", result.Elapsed, "ripgrep's lines", len(lines), "ripgrep took", elapsed)
	}
	t.record(textRight, stats.Percent(len(times), len(t.plan.Texts)))
	t.record(textP50, stats.Percentile(times, 50))
	t.record(textP95, stats.Percentile(times, 95))
	if slices.Contains(t.options.Contestants, contestant.RipgrepName) {
		t.figures.add(textP50, contestant.RipgrepName, stats.Percentile(ripgrepTimes, 50))
		t.figures.add(textP95, contestant.RipgrepName, stats.Percentile(ripgrepTimes, 95))
	}
	return nil
}

// isPageOf reports whether page shows some of all, if there are any, and nothing else.
func isPageOf(page, all []sample.Site) bool {
	stray := slices.ContainsFunc(page, func(site sample.Site) bool { return !slices.Contains(all, site) })
	return !stray && (len(page) > 0 || len(all) == 0)
}
