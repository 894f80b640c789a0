package compact

import (
	"slices"

	"github.com/roost/roost/state/code/lang"
)

// An excuse is two checks without a node. The first has a bit of its Access for each kind of
// problem that is expected from there on, and the second has none.
func excuseOf(kind lang.ProblemKind) Access { return 1 << (kind - lang.Missing) }

// Excuse records that a stretch of code is meant to have some kinds of problem, or with none
// any kind: a comment says so, or the code catches the error.
func (l *FactsBuilder) Excuse(from, to uint32, kinds ...lang.ProblemKind) {
	if len(kinds) == 0 {
		kinds = []lang.ProblemKind{lang.Missing, lang.Arguments, lang.Unimplemented}
	}
	var bits Access
	for _, kind := range kinds {
		bits |= excuseOf(kind)
	}
	l.Checks = append(l.Checks, Site{At: from, Access: bits}, Site{At: to})
}

// Unexcused returns those of some sorted problems that the file does not expect. It changes them in place.
func (s *IR) Unexcused(problems []lang.Problem) []lang.Problem {
	var bounds []Site
	for site := range s.Checks() {
		if site.Node == 0 {
			bounds = append(bounds, site)
		}
	}
	open := []Access{0}
	return slices.DeleteFunc(problems, func(p lang.Problem) bool {
		for ; len(bounds) > 0 && bounds[0].At <= p.At; bounds = bounds[1:] {
			if bounds[0].Access != 0 {
				open = append(open, open[len(open)-1]|bounds[0].Access)
			} else if len(open) > 1 {
				open = open[:len(open)-1]
			}
		}
		return open[len(open)-1]&excuseOf(p.Kind) != 0
	})
}
