package speed

import (
	"context"
	"slices"
	"time"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/protocol"
)

// A searcher gives a page of the lines that match, their total, and the time that it took.
type searcher func(context.Context, sample.Text) (page []sample.Site, total int, elapsed time.Duration, err error)

// text puts each search to ripgrep, roost and zoekt in turn. ripgrep is the judge of the
// others' answers, so it runs even when it is not a contestant.
func (t *trial) text(ctx context.Context) error {
	roost, ok := t.server.(contestant.Roost)
	if !ok {
		return nil
	}
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	searchers, err := t.searchers(ctx, roost)
	if err != nil {
		return err
	}
	times := map[string][]float64{}
	for _, text := range t.plan.Texts {
		lines, elapsed, err := contestant.Ripgrep(ctx, t.sandbox, text)
		if err != nil {
			return err
		}
		if slices.Contains(t.options.Contestants, contestant.RipgrepName) {
			times[contestant.RipgrepName] = append(times[contestant.RipgrepName], stats.Milliseconds(elapsed))
		}
		for name, search := range searchers {
			page, total, elapsed, err := search(ctx, text)
			if err != nil {
				return err
			}
			right := total == len(lines) && isPageOf(page, lines)
			if right {
				times[name] = append(times[name], stats.Milliseconds(elapsed))
			}
			t.log.Debug("text search", "by", name, "pattern", text.Pattern, "right", right, "lines", total, "took", elapsed, "ripgrep's lines", len(lines))
		}
	}
	for name := range searchers {
		t.figures.add(textRight, name, stats.Percent(len(times[name]), len(t.plan.Texts)))
	}
	for name, values := range times {
		t.figures.add(textP50, name, stats.Percentile(values, 50))
		t.figures.add(textP95, name, stats.Percentile(values, 95))
	}
	return nil
}

func (t *trial) searchers(ctx context.Context, roost contestant.Roost) (map[string]searcher, error) {
	// The text result is what is timed, and the structured one gives its total.
	counter, err := contestant.Connect(ctx, t.sandbox, roost.ServeJSON(t.sandbox))
	if err != nil {
		return nil, err
	}
	searchers := map[string]searcher{contestant.RoostName: func(_ context.Context, text sample.Text) ([]sample.Site, int, time.Duration, error) {
		request := roost.Search(text)
		result, err := t.client.Call(request.Call)
		if err != nil || result.Refused {
			return nil, -1, 0, err
		}
		var hits protocol.Hits
		err = counter.Decode(request.Call, &hits)
		return request.Cited(result.Text), hits.Total, result.Elapsed, err
	}}
	if slices.Contains(t.options.Contestants, contestant.ZoektName) {
		defer t.offBudget(time.Now())
		indexer, server, err := t.folder.Zoekt(ctx)
		if err != nil {
			return nil, err
		}
		zoekt, err := contestant.StartZoekt(ctx, t.sandbox, indexer, server)
		if err != nil {
			return nil, err
		}
		searchers[contestant.ZoektName] = zoekt.Search
	}
	return searchers, nil
}

// isPageOf reports whether page shows some of all, if there are any, and nothing else.
func isPageOf(page, all []sample.Site) bool {
	stray := slices.ContainsFunc(page, func(site sample.Site) bool { return !slices.Contains(all, site) })
	return !stray && (len(page) > 0 || len(all) == 0)
}
