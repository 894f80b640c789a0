package accuracy

import (
	"maps"
	"slices"

	"github.com/roost/roost/cmd/roost-bench/oracle"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/protocol"
)

// A result is the comparison on one project.
type result struct {
	subject
	repository  string
	definitions int
	// These count lines. roost found some of the oracle's calls.
	calls, found int
	exact, all   counts
	// These count callers, which is all that codegraph's answers name.
	roost, codegraph counts
	findings         []finding
}

// counts are the numbers of a tool's answers of each kind.
type counts struct{ right, wrong, missed, unseen, dispatched int }

func (m *counts) add(s label) {
	switch s {
	case unrelated:
		m.wrong++
	case unseen:
		m.unseen++
	case dispatched:
		m.dispatched++
	case named, called:
		m.right++
	}
}

// A finding is a line on which roost and the oracle may disagree.
type finding struct {
	kind       string
	definition oracle.Definition
	site       sample.Site
}

func (r *result) add(v labels, edges []protocol.Edge, peer []sample.Site) {
	r.definitions++
	exact := map[sample.Site]bool{}
	for _, e := range edges {
		site := sample.Site{Path: e.Path, Line: e.Line}
		exact[site] = exact[site] || e.Certainty == protocol.Exact
	}
	note := func(kind string, site sample.Site) {
		r.findings = append(r.findings, finding{kind, v.definition, site})
	}
	for site, isExact := range exact {
		s, certainty := v.line(site), protocol.Likely
		if isExact {
			if certainty = protocol.Exact; s == dispatched {
				s = unrelated
			}
			r.exact.add(s)
		}
		r.all.add(s)
		if kind, ok := map[label]string{unrelated: "wrong, ", unseen: "unseen by the oracle, "}[s]; ok {
			note(kind+string(certainty), site)
		}
	}
	for site, s := range v.lines {
		if s != called {
			continue
		}
		r.calls++
		if _, given := exact[site]; given {
			r.found++
		} else {
			note("missed", site)
		}
	}
	r.roost.addCallers(v, slices.Collect(maps.Keys(exact)))
	r.codegraph.addCallers(v, peer)
}

// addCallers scores an answer by the definitions around its sites. The oracle draws their
// bounds, so it does not matter what a tool takes for a definition, or for a call's line.
func (m *counts) addCallers(v labels, sites []sample.Site) {
	given := map[sample.Site]label{}
	for _, site := range sites {
		caller := v.caller(site)
		given[caller] = max(given[caller], v.callers[caller], v.line(site))
	}
	for _, s := range given {
		m.add(s)
	}
	for caller, s := range v.callers {
		if _, ok := given[caller]; !ok && s == called {
			m.missed++
		}
	}
}
