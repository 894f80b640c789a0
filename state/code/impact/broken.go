package impact

import (
	"slices"

	"github.com/roost/roost/state/code/graph"
)

// MarkBroken marks the dependents and tests that have a problem at one of some sites, and
// puts them first. Each then shows the first such site, and not its first use.
func (r *Affected) MarkBroken(sites []graph.Position) {
	first := map[graph.Symbol]int{}
	for _, site := range slices.Backward(sites) {
		first[site.File.Holder(site.At)] = site.At
	}
	for _, steps := range [][]*Step{r.Affected, r.Tests} {
		var broken, whole []*Step
		for _, step := range steps {
			if at, has := first[step.Symbol]; has {
				step.At, step.broken, broken = at, true, append(broken, step)
			} else {
				whole = append(whole, step)
			}
		}
		copy(steps, append(broken, whole...))
	}
}
